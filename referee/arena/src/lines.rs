//! Cutting a bot's standard output into lines of bounded length.

use std::borrow::Cow;

use rules::protocol::LINE_LIMIT;

const CHUNK: usize = 8 << 10;

/// A line went past [`LINE_LIMIT`].
pub(crate) struct Overlong;

/// Output that has been read and not yet judged.
#[derive(Default)]
pub(crate) struct Lines {
    buffer: Vec<u8>,
    /// Where the next line starts.
    start: usize,
    /// There is no newline between `start` and here.
    searched: usize,
    /// Whether the output has ended, which also ends its last line.
    pub(crate) closed: bool,
    /// Whether a carriage return alone ends a line.
    ends_at_return: bool,
}

impl Lines {
    pub(crate) fn new(ends_at_return: bool) -> Lines {
        Lines { ends_at_return, ..Lines::default() }
    }

    /// The buffer, with room to read more into.
    pub(crate) fn room(&mut self) -> &mut Vec<u8> {
        self.buffer.drain(..self.start);
        self.searched -= self.start;
        self.start = 0;
        self.buffer.reserve(CHUNK);
        &mut self.buffer
    }

    /// The next whole line, without its ending or a byte-order mark.
    pub(crate) fn next(&mut self) -> Result<Option<Cow<'_, str>>, Overlong> {
        let other_ending = if self.ends_at_return { b'\r' } else { b'\n' };
        let newline = memchr::memchr2(b'\n', other_ending, &self.buffer[self.searched..]);
        let end = newline.map_or(self.buffer.len(), |offset| self.searched + offset);
        let line = &self.buffer[self.start..end];
        let line = line.strip_suffix(b"\r").unwrap_or(line);
        if line.len() > LINE_LIMIT {
            return Err(Overlong);
        }
        self.searched = end + usize::from(newline.is_some());
        if newline.is_none() && (!self.closed || line.is_empty()) {
            return Ok(None);
        }
        self.start = self.searched;
        Ok(Some(String::from_utf8_lossy(line.strip_prefix(b"\xef\xbb\xbf").unwrap_or(line))))
    }

    /// What follows the last line taken.
    pub(crate) fn rest(&self) -> &[u8] {
        &self.buffer[self.start..]
    }
}
