//! The files with which a student begins a bot.

use rules::Rules;

/// Each file's name and text. The first is the one that the student edits.
pub type Sources = &'static [(&'static str, &'static str)];

/// A starter bot in one language.
pub struct Starter {
    /// What users call the language, the usual name first.
    pub names: &'static [&'static str],
    /// What must be installed to run it.
    pub needs: &'static str,
    pub(crate) connect: Sources,
    pub(crate) chess: Option<Sources>,
    /// For the game of any rules program.
    pub(crate) program: Option<Sources>,
    /// The files for Connect-N that have changed since version 0.1.0, as students still have them.
    pub(crate) released_connect: Sources,
    /// The same for chess.
    pub(crate) released_chess: Sources,
}

macro_rules! sources {
    ($folder:literal: $($file:literal),+) => {
        &[$(($file, include_str!(concat!("../starters/", $folder, "/", $file)))),+]
    };
}

/// Every starter.
pub const ALL: &[Starter] = &[
    Starter {
        names: &["python", "py", "python3"],
        needs: "Python 3",
        connect: sources!("python": "bot.py", "protocol.py"),
        chess: Some(sources!("chess/python": "bot.py", "board.py", "protocol.py")),
        program: Some(sources!("any/python": "bot.py", "protocol.py")),
        released_connect: sources!("released/python": "bot.py", "protocol.py"),
        released_chess: sources!("released/chess/python": "bot.py", "board.py", "protocol.py"),
    },
    Starter {
        names: &["javascript", "js", "node"],
        needs: "Node.js",
        connect: sources!("javascript": "bot.js", "protocol.js"),
        chess: None,
        program: None,
        released_connect: sources!("released/javascript": "bot.js", "protocol.js", "protocol-node14.js"),
        released_chess: &[],
    },
    Starter {
        names: &["java"],
        needs: "a Java JDK",
        connect: sources!("java": "Bot.java", "Board.java", "Move.java", "Protocol.java"),
        chess: Some(sources!("chess/java": "Bot.java", "Board.java", "Move.java", "Protocol.java")),
        program: Some(sources!("any/java": "Bot.java", "Turn.java", "Json.java", "Protocol.java")),
        released_connect: sources!("released/java": "Bot.java", "Board.java", "Protocol.java"),
        released_chess: sources!("released/chess/java": "Bot.java", "Board.java", "Protocol.java"),
    },
    Starter {
        names: &["racket", "rkt"],
        needs: "Racket",
        connect: sources!("racket": "bot.rkt", "protocol.rkt"),
        chess: None,
        program: None,
        released_connect: sources!("released/racket": "bot.rkt", "protocol.rkt"),
        released_chess: &[],
    },
    Starter {
        names: &["c"],
        needs: "a C compiler",
        connect: sources!("c": "bot.c", "protocol.h", "protocol.c"),
        chess: None,
        program: None,
        released_connect: sources!("released/c": "bot.c", "protocol.h", "protocol.c"),
        released_chess: &[],
    },
    Starter {
        names: &["rust", "rs"],
        needs: "Rust",
        connect: sources!("rust": "bot.rs", "protocol.rs"),
        chess: None,
        program: None,
        released_connect: sources!("released/rust": "bot.rs", "protocol.rs"),
        released_chess: &[],
    },
];

impl Starter {
    /// Its files for a game, if it has any.
    pub fn sources(&self, rules: Rules) -> Option<Sources> {
        match rules {
            Rules::Connect(_) => Some(self.connect),
            Rules::Chess => self.chess,
        }
    }

    /// The text of its `README.md`, whose commands end in `flags`.
    pub fn readme(&self, file: &str, flags: &str) -> String {
        self.fill_in(include_str!("../starters/README.md"), file, flags)
    }

    pub(crate) fn fill_in(&self, readme: &str, file: &str, flags: &str) -> String {
        readme.replace("{file}", file).replace("{needs}", self.needs).replace("{flags}", flags)
    }
}
