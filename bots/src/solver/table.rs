//! The transposition table: proven bounds on scores, shared by all threads with no lock.

use std::sync::atomic::Ordering::Relaxed;

use super::pages::{Bucket, Pages, prefetch};
use super::value::Scores;

const LEAST_BYTES: u64 = 1 << 20;
const SMALL_BYTES: u64 = 2 << 20;
/// A virtual machine may take 10 ms to supply a huge page, and a search touches all of them at once.
/// That would make a bot late, so tables of a bot's size have small pages.
pub(crate) const MOST_PUNCTUAL_BYTES: u64 = 16 << 20;
/// The most empty cells that a position in the small table has.
const SMALL_UP_TO: i32 = 20;
/// The longest key that the check and the smallest table's index hold between them, whole.
pub(super) const SHORT_KEY_BITS: u32 = 58;
const CHECK_BITS: u32 = 42;
const UNKNOWN: Scores = Scores { lower: -4000, upper: 4000 };

/// The table could not be allocated.
#[derive(Debug, thiserror::Error)]
#[error("there is not enough memory for the solver's table")]
pub struct NoMemory;

/// A position's name in the table.
#[derive(Clone, Copy)]
pub(super) enum Key {
    /// No two positions have the same. A bucket holds two, each in one word.
    Short(u64),
    /// A hash, of which 96 bits and the index are checked. A bucket holds one.
    Long(u128),
}

impl Key {
    /// Spreads a position's own [`SHORT_KEY_BITS`], and loses none of them.
    #[inline]
    pub(super) fn short(bits: u64) -> Key {
        Key::Short(bits.wrapping_mul(0x9e37_79b9_7f4a_7c15) << (64 - SHORT_KEY_BITS))
    }

    #[inline]
    pub(super) fn hash(self) -> u64 {
        match self {
            Key::Short(hash) => hash,
            Key::Long(hash) => (hash >> 64) as u64,
        }
    }
}

/// Positions near the end are many and cheap, so they have a table that fits the processor's cache.
pub(super) struct Tables {
    pub(super) large: Table,
    small: Table,
}

impl Tables {
    pub(super) fn new(bytes: u64) -> Result<Tables, NoMemory> {
        let table = |size| Table::new(size, bytes > MOST_PUNCTUAL_BYTES);
        Ok(Tables { large: table(bytes)?, small: table(bytes.min(SMALL_BYTES))? })
    }

    #[inline]
    pub(super) fn for_empties(&self, empties: i32) -> &Table {
        if empties <= SMALL_UP_TO { &self.small } else { &self.large }
    }
}

pub(super) struct Table {
    pages: Pages,
    shift: u32,
}

impl Table {
    fn new(bytes: u64, has_huge_pages: bool) -> Result<Table, NoMemory> {
        let bits = (bytes.max(LEAST_BYTES) / 16).ilog2();
        let pages = Pages::new(1 << bits, has_huge_pages).map_err(|_| NoMemory)?;
        Ok(Table { pages, shift: 64 - bits })
    }

    #[inline]
    fn bucket(&self, key: Key) -> &Bucket {
        &self.pages.buckets()[(key.hash() >> self.shift) as usize]
    }

    #[inline]
    pub(super) fn prefetch(&self, key: Key) {
        prefetch(self.bucket(key));
    }

    #[inline]
    pub(super) fn get(&self, key: Key) -> Scores {
        let [first, second] = self.bucket(key).each_ref().map(|word| word.load(Relaxed));
        match key {
            Key::Short(hash) => {
                let word = if is_for(first, hash) { first } else { second };
                let scores = Scores { lower: (word >> 8) as i8 as i32, upper: word as i8 as i32 };
                if is_for(word, hash) { scores } else { UNKNOWN }
            }
            // The scores are mixed into both words, so a pair from two writers matches no key.
            Key::Long(hash) => {
                let scores =
                    Scores { lower: (first >> 16) as i16 as i32, upper: first as i16 as i32 };
                if [first, second] == long_words(hash, scores) { scores } else { UNKNOWN }
            }
        }
    }

    /// Stores bounds that took `visited` positions to prove.
    #[inline(always)]
    pub(super) fn put(&self, key: Key, scores: Scores, visited: u64) {
        let [first, second] = self.bucket(key);
        match key {
            Key::Short(hash) => {
                let work = u64::from((visited + 1).ilog2() + 1);
                let bounds = u64::from(scores.lower as u8) << 8 | u64::from(scores.upper as u8);
                let word = check(hash) | work << 16 | bounds;
                // The first word keeps the costlier entry, and the second the newer.
                let kept = first.load(Relaxed);
                if is_for(kept, hash) {
                    first.store(check(hash) | work.max(work_of(kept)) << 16 | bounds, Relaxed);
                } else if work >= work_of(kept) {
                    first.store(word, Relaxed);
                    second.store(kept, Relaxed);
                } else {
                    second.store(word, Relaxed);
                }
            }
            Key::Long(hash) => {
                let words = long_words(hash, scores);
                first.store(words[0], Relaxed);
                second.store(words[1], Relaxed);
            }
        }
    }
}

/// The bits of a short key that the smallest table's index leaves out, at the top of a word.
#[inline]
fn check(hash: u64) -> u64 {
    hash << (SHORT_KEY_BITS - CHECK_BITS)
}

#[inline]
fn work_of(word: u64) -> u64 {
    word >> 16 & 63
}

#[inline]
fn is_for(word: u64, hash: u64) -> bool {
    (word ^ check(hash)) >> (64 - CHECK_BITS) == 0 && work_of(word) > 0
}

fn long_words(hash: u128, scores: Scores) -> [u64; 2] {
    let bounds = u64::from(scores.lower as u16) << 16 | u64::from(scores.upper as u16);
    [((hash >> 64) as u64) << 32 | bounds, (hash as u64 ^ bounds) | 1 << 63]
}
