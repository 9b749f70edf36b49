//! Prints the opening book of Connect Four, which is in `src/reference/book/connect4.txt`.
//!
//! `cargo run --release -p connectn-bots --features tools --example book > book.txt`

#![expect(clippy::disallowed_methods, reason = "it is a program, so it may print")]

use std::io;

/// The book starts from every position with up to this many stones, so it also serves `--opening`.
const OPENING: usize = 4;

fn main() -> io::Result<()> {
    connectn_bots::tools::make_book("", OPENING, io::stdout())
}
