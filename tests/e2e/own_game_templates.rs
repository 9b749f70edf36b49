//! The template of a rules program, and the starters and harnesses under such a program.

use serde_json::Value;

use crate::support::{TestDir, column, says};

const AMPLE: &str = "--time 60s --startup 60s";

/// Its options and its view have the names of a turn's fields, its rows differ in length, and its
/// moves are of three kinds. Player 1 moves twice, and must answer the first turn with 1,0.
const ODD_RULES: &str = r#"
from rules_support import run
OPTIONS = {"rows": 0, "cols": 0, "gravity": False, "you": 0, "legal": []}
run(
    lambda options: {"mover": 1, "left": 2},
    lambda state: [{"pass": True}, {"row": 0, "col": 1, "x": "]"}, {"col": 0, "row": 1}],
    lambda state, move: {"mover": 1, "left": state["left"] - 1},
    lambda state: None if state["left"] else {"winner": 1},
    view=lambda state: {
        "note": {"board": '"},', "moves": 3}, "board": [[-2, "a,1]"], [10]], "left": state["left"]
    },
    options=OPTIONS,
)
"#;
const ODD_OPTIONS: &str =
    "--option rows=9 --option cols=9 --option gravity=true --option you=7 --option legal=[5]";

fn with_template() -> TestDir {
    let dir = TestDir::basic();
    dir.run("new heap --rules").ok();
    dir
}

#[track_caller]
fn plays_out(dir: &TestDir, bot: &str, game: &str) -> Value {
    let record = dir.json(&format!("play {bot} first --game {game} {AMPLE}"));
    assert_eq!(record["result"]["reason"], "rules", "{bot}: {}", record["result"]);
    record
}

#[test]
#[ignore = "needs Python, Java, Racket and a C++ compiler"]
fn each_harness_reads_an_odd_view_and_sends_both_kinds_of_move() {
    for (language, main, student, call, changed) in [
        (
            "python",
            "harness.py",
            ("player.py", "def choose_move(): pass"),
            "return choose_move(turn.board, game.me)",
            r#"assert (turn.board, game.me, game.options["rows"]) == ([[-2, "a,1]"], [10]], 1, 9)
        return turn.legal[2 if turn.message["left"] == 2 else 0]"#,
        ),
        (
            "java",
            "Harness.java",
            ("Player.java", "class Player {}"),
            r#"HarnessSupport.call(player, "chooseMove", turn.board, game.me)"#,
            r#"!java.util.Arrays.deepToString(turn.board).equals("[[-2, -1], [10]]") || game.me != 1
                || !game.options.get("rows").equals(9) ? null
                : turn.message.get("left").equals(2) ? turn.legal.get(0) : java.util.Map.of("pass", true)"#,
        ),
        (
            "racket",
            "harness.rkt",
            ("player.rkt", "(define (choose-move) 0)"),
            "(choose-move (turn-board turn) (game-me game))",
            r#"(and (equal? (turn-board turn) '((-2 "a,1]") (10))) (= 9 (hash-ref (game-options game) 'rows))
                 (list-ref (turn-legal turn) (if (= 2 (hash-ref (turn-message turn) 'left)) 2 0)))"#,
        ),
        (
            "c++",
            "harness.cpp",
            ("player.cpp", "int unused;"),
            "{ return choose_move(turn.board, game.me); }",
            r#"-> Reply {
                std::vector<std::vector<int>> board{{-2, -1}, {10}};
                if (turn.board != board || game.me != 1 || game.rows || game.number("rows") != 9) throw 0;
                if (turn.number("left") == 2) return turn.legal.at(0);
                return std::string("{\"pass\":true}");
            }"#,
        ),
    ] {
        let dir = TestDir::basic();
        dir.write("odd.py", ODD_RULES).write(&format!("ada/{}", student.0), student.1);
        dir.run(&format!("new staff --lang {language} --staff --game odd.py")).ok();
        dir.edit(&format!("staff/{main}"), |text| text.replace(call, changed));
        let game = plays_out(&dir, "ada --harness staff", &format!("odd.py {ODD_OPTIONS}"));
        let moves = Value::from(column(&game["moves"], "move")).to_string();
        assert_eq!(moves, r#"[{"col":0,"row":1},{"pass":true}]"#, "{language}");
    }
}

#[test]
#[ignore = "needs Python and Java"]
fn the_java_starter_plays_any_game() {
    let dir = TestDir::basic();
    dir.write("odd.py", ODD_RULES).run("new bot --lang java --game odd.py").ok();
    plays_out(&dir, "bot", &format!("odd.py {ODD_OPTIONS}"));
}

#[test]
#[ignore = "needs Python"]
fn a_bot_can_import_the_rules_for_its_search() {
    let dir = with_template();
    dir.run("new bot --game heap").ok();
    dir.write("bot/rules.py", dir.read("heap/rules.py")).edit("bot/bot.py", |text| {
        let text = text.replace("import random", "import rules");
        text.replace("random.choice(turn.legal)", "rules.legal_moves(turn.view)[-1]")
    });
    assert_eq!(plays_out(&dir, "bot", "heap")["moves"][0]["move"]["take"], 3);
}

#[test]
#[ignore = "needs Python"]
fn a_mistake_in_the_rules_is_named_with_its_remedy() {
    let dir = with_template();
    let rules = dir.read("heap/rules.py");
    let play = format!("play first first --game heap {AMPLE}");
    for (right, wrong, phrase) in [
        ("    return state\n", "", "play returned None. Return the state"),
        (r#"{"take": count}"#, "count", "legal_moves returned the move 1."),
        (r#"{"take": count}"#, r#"{"take": (1, 2)}"#, "a tuple at [0]['take']"),
        (r#""mover": 1,"#, r#""mover": 1, "s": [{1}],"#, "a set at ['s'][0]"),
        (r#""mover": 1,"#, r#""mover": 1, "s": {1: 2},"#, "the key 1 at ['s']"),
        (r#""mover": 1,"#, r#""mover": 0,"#, "has the mover 0."),
        (r#""winner": 3 - state["mover"]"#, r#""winner": 0"#, "or None for a draw"),
        ("return None", "return False", "Return None while the game goes on"),
        ("range(1, most + 1)", "[]", "returned no moves, but result says"),
        (r#"{"stones": state"#, r#"{"moves": state"#, "view returned the key 'moves'"),
        (r#"return {"text":"#, r#"return {"grid":"#, "The grid must be a list of rows"),
        (r#"move["take"]"#, r#"move["tak"]"#, r#"File "rules.py", line "#),
    ] {
        assert!(rules.contains(right), "{right}");
        dir.write("heap/rules.py", rules.replacen(right, wrong, 1)).run(&play).fails(3, &[phrase]);
    }
    dir.write(
        "heap/rules.py",
        rules.replace("OPTIONS = ", "print('hello', flush=True)\nOPTIONS = "),
    );
    dir.run(&play).ok();
    says(&dir.run("check heap").faulted(), &["a game's rules, and not a bot"]);
    dir.write("quitter.py", "input()");
    says(&dir.run("check --game quitter.py").faulted(), &["If that program is a bot"]);
    dir.run(&format!("{play} --option mots=1")).fails(3, &["no option 'mots'", "are: most."]);
    dir.run(&format!("{play} --option most=a"))
        .fails(3, &["the same kind of value as its default, 3"]);
}

#[test]
#[ignore = "needs Python"]
fn a_copy_of_the_rules_in_a_bots_folder_is_not_taken_for_the_bot() {
    let dir = TestDir::new();
    dir.sh("$0 new heap --rules && $0 new ada --game heap && mv ada/bot.py ada/mine.py && cp heap/*.py ada");
    assert_eq!(dir.json("play ada first --game heap")["result"]["reason"], "rules");
}

#[test]
#[ignore = "needs Python"]
fn the_check_asks_for_no_win_that_depends_on_dice() {
    let rules = "import random\nfrom rules_support import run\n\
        def play(s, m):\n    \
            s['at'][s['mover'] - 1] += [random.randint(1, 6), random.randint(1, 6)][m['die']]\n    \
            return {**s, 'mover': 3 - s['mover']}\n\
        run(lambda o: {'mover': 1, 'at': [0, 0]}, lambda s: [{'die': 0}, {'die': 1}], play,\n    \
            lambda s: {'winner': 3 - s['mover']} if max(s['at']) >= 9 else None)\n";
    let dir = TestDir::new();
    dir.run("new dice --rules").ok();
    let report = dir.write("dice/rules.py", rules).json("check first --game dice");
    assert_eq!(
        crate::support::column(&report["checks"], "name"),
        ["protocol", "legal-moves", "time"]
    );
}

#[test]
#[ignore = "needs Python"]
fn a_typed_cell_is_its_row_and_then_its_column_whatever_the_order_of_the_keys() {
    let rules = "from rules_support import run\n\
        run(lambda o: {'mover': 1}, lambda s: [{'col': 4, 'row': 0}], lambda s, m: s, lambda s: None)\n";
    let dir = TestDir::new();
    dir.run("new one --rules").ok();
    dir.write("one/rules.py", rules)
        .run("play first first --game one --moves 4,0")
        .fails(2, &["only legal move is 0,4"]);
}

#[test]
#[ignore = "needs Python"]
fn the_autograder_installs_the_language_of_the_rules_too() {
    let dir = TestDir::new();
    dir.sh("$0 new heap --rules && $0 autograder --lang java --game heap --out a.zip");
    let mut zip = zip::ZipArchive::new(std::fs::File::open(dir.path("a.zip")).unwrap()).unwrap();
    let setup = std::io::read_to_string(zip.by_name("setup.sh").unwrap()).unwrap();
    assert!(setup.contains("tools+=(javac:default-jdk-headless python3:python3)"), "{setup}");
}
