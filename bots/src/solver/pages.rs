//! The memory of the table. Most of a search's time goes in waiting for it.

#![expect(unsafe_code)]

use std::io;
use std::sync::atomic::AtomicU64;

use memmap2::{MmapOptions, MmapRaw};

pub(super) type Bucket = [AtomicU64; 2];

/// Zeroed buckets. They cost nothing until they are used, so an easy position is solved at once.
pub(super) struct Pages(MmapRaw);

impl Pages {
    /// With small pages nearly every look also misses the processor's cache of addresses, so the
    /// pages are huge if `_are_huge` asks for that and the system has them.
    pub(super) fn new(buckets: usize, _are_huge: bool) -> io::Result<Pages> {
        let map = MmapOptions::new().len(buckets * size_of::<Bucket>()).map_anon()?;
        #[cfg(target_os = "linux")]
        let _ = _are_huge.then(|| map.advise(memmap2::Advice::HugePage));
        Ok(Pages(map.into()))
    }

    #[inline]
    pub(super) fn buckets(&self) -> &[Bucket] {
        // SAFETY: the mapping is aligned, starts as zeros, lives as long as `self`, and is reached
        // only through these atomics.
        unsafe {
            std::slice::from_raw_parts(
                self.0.as_mut_ptr().cast(),
                self.0.len() / size_of::<Bucket>(),
            )
        }
    }
}

/// Starts to bring a bucket into the cache.
#[inline]
pub(super) fn prefetch(_bucket: &Bucket) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch changes nothing, and every x86-64 has the instruction.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(_bucket.as_ptr().cast());
    }
}
