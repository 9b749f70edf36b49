//! How a layer tells the user what it is doing. Only the `referee` program implements this.

use std::ops::Range;

pub trait Reporter: Sync {
    fn note(&self, text: &str);
    fn warn(&self, text: &str);
    /// Starts a piece of work, as in `progress("Checking", "bots", 0..30)`. `steps` runs from the
    /// number that are done already to the total.
    fn progress(&self, label: &str, noun: &'static str, steps: Range<usize>) -> Box<dyn Progress>;
    /// Starts a piece of work whose total is not known.
    fn open_ended(&self, noun: &'static str, done: usize) -> Box<dyn Progress>;
}

/// A piece of work that is under way. It is over when this is dropped.
pub trait Progress {
    fn advance(&self);
    /// Sets the text that follows the count.
    fn remark(&self, text: String);
    /// Stops drawing a bar, because other text is about to be printed.
    fn hide(&self);
    /// Like [`Reporter::note`], but it keeps clear of the bar.
    fn note(&self, text: &str);
    fn warn(&self, text: &str);
}

/// A reporter for tests, which says nothing.
pub struct Silent;

impl Reporter for Silent {
    fn note(&self, _: &str) {}
    fn warn(&self, _: &str) {}
    fn progress(&self, _: &str, _: &'static str, _: Range<usize>) -> Box<dyn Progress> {
        Box::new(Silent)
    }
    fn open_ended(&self, _: &'static str, _: usize) -> Box<dyn Progress> {
        Box::new(Silent)
    }
}

impl Progress for Silent {
    fn advance(&self) {}
    fn remark(&self, _: String) {}
    fn hide(&self) {}
    fn note(&self, _: &str) {}
    fn warn(&self, _: &str) {}
}
