//! The languages whose source files run with no set-up.

use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Python,
    JavaScript,
    Java,
    Racket,
    C,
    Cpp,
    Rust,
}

impl Language {
    pub(crate) const NAMES: &str = "Python, JavaScript, Java, Racket, C, C++ or Rust";

    pub fn of(path: &Path) -> Option<Language> {
        Some(match extension(path).as_str() {
            "py" => Language::Python,
            "js" | "mjs" | "cjs" => Language::JavaScript,
            "java" => Language::Java,
            "rkt" => Language::Racket,
            "c" => Language::C,
            "cpp" | "cc" | "cxx" | "c++" => Language::Cpp,
            "rs" => Language::Rust,
            _ => return None,
        })
    }

    /// Whether a program in this language can have `path` among its sources.
    pub(crate) fn uses(self, path: &Path) -> bool {
        match (self, Language::of(path)) {
            (Language::C | Language::Cpp, None) => is_header(path),
            (Language::Cpp, Some(Language::C)) => true,
            (_, other) => other == Some(self),
        }
    }

    /// Whether a source file looks like the start of a program.
    pub(crate) fn has_main(self, text: &str) -> bool {
        static PATTERNS: LazyLock<[Regex; 7]> = LazyLock::new(|| {
            const C: &str = r"(?m)^[ \t]*((int|void|auto|signed|int32_t)\s+)?main\s*\(";
            [
                r#"(?m)^(if\s*\(?\s*__name__\s*==|def\s+main\s*\()"#,
                r"require\.main\s*===?\s*module|function\s+main\s*\(|process\.stdin",
                r"(?m)^[^/*\n]*\bvoid\s+main\s*\(",
                r"[(\[]module[+*]?\s+main\b|\(define\s+\(main\b",
                C,
                C,
                r"(?m)^[^/\n]*\bfn\s+main\s*\(",
            ]
            .map(|pattern| Regex::new(pattern).expect("the pattern is valid"))
        });
        PATTERNS[self as usize].is_match(text)
    }
}

pub(crate) fn is_header(path: &Path) -> bool {
    matches!(extension(path).as_str(), "h" | "hh" | "hpp" | "hxx")
}

/// The extension of `path` in lower case, or an empty string if it has none.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The name by which [`imports`] lists this source file.
pub(crate) fn module_name(path: &Path) -> String {
    common::input::stem_of(path).to_lowercase()
}

/// Whether a file within a bot's folder is one of its tests.
pub(crate) fn is_test(path: &Path) -> bool {
    path.iter().any(|part| part.to_string_lossy().to_lowercase().starts_with("test"))
}

/// The words, in lower case, of the lines with which a source brings in others.
pub(crate) fn imports(text: &str) -> impl Iterator<Item = String> {
    let is_import = |line: &&str| {
        let line = line.trim_start();
        ["import ", "from ", "#include \"", "mod "].iter().any(|start| line.starts_with(start))
            || ["require(", "(require "].iter().any(|call| line.contains(call))
    };
    let lines = text.lines().filter(is_import);
    let words = lines.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_'));
    words.map(str::to_lowercase)
}

/// Whether a file is source code that the referee can run, and not a test.
pub fn is_source(path: &Path) -> bool {
    Language::of(path).is_some() && !is_test(path)
}
