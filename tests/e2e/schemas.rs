//! The JSON Schemas describe what is really sent, stored and accepted.

use std::fs::{self, File};

use crate::support::{Outcome, TestDir, full_python, project};

#[test]
fn the_manuals_schemas_are_those_of_the_types() {
    for name in ["message", "reply", "record", "replay", "run", "tournament", "bot", "harness"] {
        let kept = fs::read_to_string(project(&format!("docs/schemas/{name}.json"))).unwrap();
        let made = TestDir::new().run(&format!("schema {name}")).ok().out;
        assert!(kept == made, "run: referee schema {name} > docs/schemas/{name}.json");
    }
}

#[test]
#[ignore = "needs Python and jsonschema"]
fn real_messages_and_files_fit_their_schemas_and_wrong_ones_do_not() {
    let dir = TestDir::new();
    let fits = |name: &str, lines: &str| {
        dir.write("lines", lines);
        let mut python = dir.program(&full_python());
        python
            .arg(project("tests/peers/validate.py"))
            .arg(project(&format!("docs/schemas/{name}.json")));
        let outcome = Outcome::of(python.stdin(File::open(dir.path("lines")).unwrap()));
        let Outcome { status, err, .. } = &outcome;
        assert!(*status == Some(0) || err.contains("ValidationError"), "{err}");
        !lines.is_empty() && outcome.status == Some(0)
    };
    let bot = dir.puppet(&["turn2:err=bye", "turn2:exit=1"]);
    for (run, others) in [("g", "negamax:depth=1"), ("m", "first random --exact --clock 9s")] {
        let trace =
            dir.run(&format!("play {bot} {others} --game connect4 --trace --out {run}")).ok().err;
        let after = |sign| {
            trace
                .lines()
                .filter_map(|line| Some(format!("{}\n", line.split_once(sign)?.1)))
                .collect::<String>()
        };
        assert!(fits("message", &after(" <- ")) && fits("reply", &after(" -> ")));
        assert!(fits("record", &dir.read(&format!("{run}/games.jsonl"))));
    }
    let demo = project("tournaments/examples/demo.toml");
    dir.run(&format!(
        "tournament '{}' --time 5ms --bank 5ms --scoring 3,1,0 --out t",
        demo.display()
    ))
    .ok();
    let id = &dir.json("replay t --stage qualifier")[0]["id"];
    for ruling in [format!("result {id} --both-lose"), format!("replay {id}")] {
        dir.run(&format!("rule t {ruling} --reason x")).ok();
        assert!(fits("replay", &dir.json(&format!("replay t {id}")).to_string()));
    }
    let runs =
        ["g/run.json", "m/run.json", "t/run.json"].map(|file| dir.read(file).replace('\n', ""));
    assert!(fits("run", &runs.join("\n")));
    let settings: toml::Value = toml::from_str(&fs::read_to_string(demo).unwrap()).unwrap();
    assert!(fits("tournament", &serde_json::to_string(&settings).unwrap()));
    assert!(fits("bot", r#"{"run":["./a","b"],"authors":"Ada"}"#));
    for (name, wrong) in [
        ("message", r#"{"type":"turn"}"#),
        ("reply", r#"{"row":1}"#),
        ("record", "{}"),
        ("tournament", r#"{"game":{"sise":3}}"#),
    ] {
        assert!(!fits(name, wrong), "{wrong}");
    }
}
