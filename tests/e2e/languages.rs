//! Bots in each language, as students hand them in.

use std::fs;

use crate::harness::{Desk, column, project, says};

const AMPLE: &str = "--game tictactoe --time 60s --startup 60s";

fn source(name: &str) -> String {
    fs::read_to_string(project(&format!("tests/bots/languages/{name}"))).unwrap()
}

fn windows(text: &str) -> String {
    format!("\u{feff}{}", text.replace('\n', "\r\n"))
}

#[test]
#[ignore = "needs Python, Node.js, Java, Racket, and C and C++ compilers"]
fn a_class_of_every_language_and_several_mistakes_is_ranked() {
    let desk = Desk::new();
    let good = [
        ("Zoë Müller.py", "bot.py"),
        ("José Ñ.js", "bot.js"),
        ("Åsa Berg.java", "Bot.java"),
        ("Renée R.rkt", "bot.rkt"),
        ("-Çelik.c", "bot.c"),
        ("李 雷/main.CPP", "bot.cpp"),
        ("Søren K/bot.rs", "bot.rs"),
    ];
    for (name, sample) in good {
        desk.write(&format!("my class/{name}"), windows(&source(sample)));
    }
    let broken = [
        ("bad é.py", "import nonesuch", "No module named 'nonesuch'"),
        ("bad js.js", "let = ;", "SyntaxError"),
        ("bad java/Main.java", "public class Main { int x = ; }", "Main.java:1: error"),
        ("bad racket.rkt", "#lang racket/base\n(nonesuch)", "nonesuch: unbound identifier"),
        ("bad c.c", "int main(void) { return }", "bad c.c:1"),
        ("bad cpp.cpp", "int f(); int main() { return f(); }", "undefined reference"),
    ];
    for (name, text, _) in broken {
        desk.write(&format!("my class/{name}"), text);
    }
    let out = desk.run(&format!("tournament 'my class' {AMPLE}")).ok().out;
    says(&out, &broken.map(|(_, _, evidence)| evidence));
    let forfeits = column(&desk.json("standings")["standings"], "forfeits");
    assert_eq!(forfeits, [[0; 7].as_slice(), &[24; 6]].concat(), "{out}");
    assert_eq!(desk.list("my class").len(), good.len() + broken.len(), "nothing is left there");
}

#[test]
#[ignore = "needs Python, Java, make and a C compiler"]
fn bots_of_several_files_run() {
    let uses_helper = source("bot.c")
        .replace("int main(void) {", "#include \"help.h\"\nint main(void) { help();");
    let packaged = format!(
        "package edu.bots;\n{}",
        source("Bot.java").replace("BufferedReader input", "Help.help(); BufferedReader input")
    );
    let script = format!("#!/opt/elsewhere/python3\n{}", source("bot.py")).replace('\n', "\r\n");
    let layouts: [(&str, &[(&str, &str)]); 7] = [
        ("a.py", &[("a.py", "import helper"), ("helper.py", &source("bot.py"))]),
        (
            "'python3 a/b.py --fast'",
            &[("a/b.py", "import helper"), ("a/helper.py", &source("bot.py"))],
        ),
        ("script", &[("script", &script)]),
        (
            "a.c",
            &[
                ("a.c", &uses_helper),
                ("help.h", "void help(void);"),
                ("help.c", "void help(void) {}"),
                ("old.c", &source("bot.c")),
            ],
        ),
        ("Bot.java", &[("Bot.java", &source("Bot.java")), ("Unrelated.java", "class {")]),
        (
            "a",
            &[
                ("a/README.md", ""),
                ("a/src/edu/bots/Bot-1.java", &packaged),
                (
                    "a/src/edu/bots/Help.java",
                    "package edu.bots; class Help { static void help() {} }",
                ),
            ],
        ),
        (
            "a",
            &[
                ("a/bot.toml", "build = 'make'\nrun = './x'"),
                ("a/Makefile", "x: x.c"),
                ("a/x.c", &source("bot.c")),
            ],
        ),
    ];
    for (bot, files) in layouts {
        let desk = Desk::new();
        for (name, text) in files {
            desk.write(name, text);
        }
        let result = desk.json(&format!("play {bot} first {AMPLE}"))["result"].take();
        assert_eq!(result["reason"], "line", "{bot}: {result}");
    }
}
