//! What the unit tests share.

#[track_caller]
pub(crate) fn says(text: &str, phrase: &str) {
    assert!(text.contains(phrase), "`{phrase}` is missing from:\n{text}");
}
