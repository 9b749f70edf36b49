//! Java, which ties a file's name to its class and is started by a class's name.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use common::Result;
use common::input::stem_of;
use regex_lite::Regex;

use super::Argv;
use super::build::{Build, OUTPUT};
use super::recipe::{argument, command};
use crate::files::Files;
use crate::language::{Language, extension, is_test};
use crate::toolchain::Tool;

/// The start of a command that runs Java. A bot has one core, so one collector thread is best.
pub(crate) fn runtime() -> Result<Argv> {
    command(Tool::Java, &["-XX:+UseSerialGC", "-XX:-UsePerfData", "-Dfile.encoding=UTF-8"])
}

/// A build that first tries every source, then only `entry` and the sources that it refers to.
pub(crate) fn build(files: &Files, entry: &Path) -> Result<Build> {
    let mut build = Build::new(files, Vec::new(), runtime()?);
    // The entry comes first, so that it gets the name that it wants and its errors lead.
    build.copies.sort_by_key(|copy| copy.from != entry);
    let mut sources = Vec::new();
    let mut used = HashSet::new();
    build.copies.retain_mut(|copy| {
        if Language::of(&copy.from) != Some(Language::Java) {
            return true;
        }
        // A course platform or an instructor may have renamed the file.
        copy.to = match Outline::of(&files.text(&copy.from)).public {
            Some(class) => copy.from.with_file_name(class + ".java"),
            None => copy.from.with_extension("java"),
        };
        copy.as_text = true;
        let is_new = used.insert(copy.to.clone());
        sources.extend(is_new.then(|| argument(&copy.to)));
        is_new
    });

    let outline = Outline::of(&files.text(entry));
    let jars = files.paths.iter().filter(|path| extension(path) == "jar").cloned();
    let class_path = [PathBuf::from(OUTPUT), ".".into()].into_iter().chain(jars);
    let class_path = std::env::join_paths(class_path).unwrap_or_else(|_| OUTPUT.into());
    let depth = outline.package.as_ref().map_or(0, |package| package.split('.').count());
    let source_root =
        Path::new(".").join(entry.ancestors().nth(depth + 1).unwrap_or(Path::new("")));

    let mut javac = command(Tool::Javac, &["-J-XX:+UseSerialGC", "-J-XX:-UsePerfData", "-nowarn"])?;
    // Joining strings the usual way costs every launch about 50 ms, as the JVM generates code for it.
    javac.push("-XDstringConcat=inline".into());
    javac.extend(["-proc:none", "-encoding", "UTF-8", "-d", OUTPUT, "-cp"].map(OsString::from));
    javac.extend([class_path.clone(), "-sourcepath".into(), source_root.into()]);
    build.attempts = vec![[&javac, &sources[..]].concat(), [&javac, &sources[..1]].concat()];
    build.attempts.dedup();

    let class = outline.with_main.or(outline.public).unwrap_or_else(|| stem_of(entry));
    let class = outline.package.map_or(class.clone(), |package| format!("{package}.{class}"));
    build.run.extend(["-cp".into(), class_path, class.into()]);
    Ok(build)
}

/// Adds the `required` sources, except tests, to the second attempt of a Java build. A harness
/// loads them only at run time, so the compiler would not find them from the harness's source.
pub(crate) fn require(build: &mut Build, files: &Files, required: &[PathBuf]) {
    let is_required = |from: &PathBuf| {
        let is_a_test = || is_test(from) || files.text(from).contains("org.junit");
        Language::of(from) == Some(Language::Java) && required.contains(from) && !is_a_test()
    };
    let copies = build.copies.iter().filter(|copy| copy.as_text && is_required(&copy.from));
    let sources: Vec<_> = copies.map(|copy| argument(&copy.to)).collect();
    if let Some(second) = build.attempts.get_mut(1).filter(|_| !sources.is_empty()) {
        second.extend(sources);
        // The errors of the first attempt may be about a test that nobody needs.
        build.shown_attempt = 1;
    }
}

/// The class that a source file is called after, as in `game/Board`.
pub(crate) fn class_of(path: &Path, text: &str) -> String {
    let Outline { package, public, .. } = Outline::of(text);
    let class = public.unwrap_or_else(|| stem_of(path));
    package.map_or(class.clone(), |package| format!("{}/{class}", package.replace('.', "/")))
}

/// The classes among `files`, whether as source, compiled, or in a jar.
pub(crate) fn classes_in(files: &Files) -> HashSet<String> {
    let compiled = |name: &str| name.strip_suffix(".class").map(|class| class.replace('\\', "/"));
    let mut classes = HashSet::new();
    for path in &files.paths {
        match extension(path).as_str() {
            "java" => _ = classes.insert(class_of(path, &files.text(path))),
            "jar" => {
                let Ok(file) = File::open(files.root.join(path)) else { continue };
                let Ok(jar) = zip::ZipArchive::new(file) else { continue };
                classes.extend(jar.file_names().flatten().filter_map(|name| compiled(&name)));
            }
            _ => classes.extend(compiled(&path.to_string_lossy())),
        }
    }
    classes
}

/// The names that a source file declares at its top level.
#[derive(Default)]
struct Outline {
    package: Option<String>,
    public: Option<String>,
    with_main: Option<String>,
}

impl Outline {
    fn of(text: &str) -> Outline {
        static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
            // An unclosed comment or string matches too, so that it is not searched repeatedly.
            let long = r#"//[^\n]*|/\*.*?(?:\*/|$)|""".*?(?:"""|$)"#;
            let quoted = r#""(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?"#;
            let word = r"[\w$.\x{80}-\x{10ffff}]+";
            Regex::new(&format!("(?s){long}|{quoted}|{word}|[{{}}]")).expect("the pattern is valid")
        });
        let mut outline = Outline::default();
        let (mut depth, mut previous, mut class, mut is_public) = (0, "", "", false);
        let tokens = TOKEN.find_iter(text).map(|token| token.as_str());
        for token in tokens.filter(|token| !token.starts_with(['/', '"', '\''])) {
            match (depth, previous, token) {
                (_, _, "{") => depth += 1,
                (_, _, "}") => depth -= 1,
                (0, _, "public") => is_public = true,
                (0, "package", name) => outline.package = Some(name.into()),
                (0, "class" | "interface" | "enum" | "record", name) => {
                    class = name;
                    if std::mem::take(&mut is_public) {
                        outline.public.get_or_insert(name.into());
                    }
                }
                (1, "void", "main") => _ = outline.with_main.get_or_insert(class.into()),
                _ => {}
            }
            previous = token;
        }
        outline
    }
}
