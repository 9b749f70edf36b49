//! Reading a rules program's answer, and holding it to the contract.

use std::collections::BTreeSet;

use serde_json::value::RawValue;

use super::listed::{Legal, OWN_KEYS};
use crate::any::{Move, Picture};
use crate::reply::Fields;
use crate::text::excerpt;
use crate::{Seat, Verdict};

/// The fields of a turn that the referee writes itself.
const TURN_KEYS: [&str; 9] =
    ["type", "rules", "you", "ply", "time_ms", "time_left_ms", "seed", "moves", "legal"];
const MOST_MOVE_BYTES: usize = 512;
const MOST_DETAIL_CHARS: usize = 1000;

/// A position, as a rules program has described it.
pub(super) struct Answer {
    /// JSON text that only the program reads.
    pub(super) state: String,
    pub(super) mover: Seat,
    pub(super) legal: Legal,
    /// The members of `view`, without braces around them.
    pub(super) view: String,
    pub(super) result: Option<Verdict>,
    pub(super) picture: Picture,
}

impl Answer {
    /// An error says how the line breaks the contract.
    pub(super) fn parse(line: &str) -> Result<Answer, String> {
        if let Err(error) = serde_json::from_str::<&RawValue>(line) {
            return Err(format!(
                "its answer is not valid JSON at column {}; debug output goes to standard error",
                error.column()
            ));
        }
        let line = compact(line);
        let fields = Fields::parse(&line).ok_or("its answer is not a JSON object")?;
        let given = |key| fields.get(key).map(RawValue::get).filter(|&text| text != "null");
        let picture = given("picture").map(Picture::parse).transpose();
        let picture = picture.map_err(|why| format!("`picture` is wrong: {why}"))?;
        let mut answer = Answer::blank(Seat::First, picture.unwrap_or_default());
        if let Some(result) = given("result") {
            answer.result = Some(read_result(result)?);
            return Ok(answer);
        }
        let needed = |key| format!("its answer has neither `result` nor `{key}`");
        answer.mover = seat("mover", given("mover").ok_or_else(|| needed("mover"))?, "1 or 2")?;
        answer.legal = read_legal(given("legal").ok_or_else(|| needed("legal"))?)?;
        answer.state = fields.get("state").ok_or_else(|| needed("state"))?.get().into();
        answer.view = given("view").map(read_view).transpose()?.unwrap_or_default().into();
        Ok(answer)
    }

    pub(super) fn blank(mover: Seat, picture: Picture) -> Answer {
        let (state, view) = (String::new(), String::new());
        Answer { state, mover, legal: Legal::default(), view, result: None, picture }
    }
}

fn seat(key: &str, text: &str, expected: &str) -> Result<Seat, String> {
    serde_json::from_str(text)
        .map_err(|_| format!("`{key}` is {}, and not {expected}", excerpt(text)))
}

fn read_result(text: &str) -> Result<Verdict, String> {
    let form = "`result` is not an object with a `winner`";
    let fields = Fields::parse(text).ok_or(form)?;
    let winner = Some(fields.get("winner").ok_or(form)?.get()).filter(|&text| text != "null");
    let winner = winner.map(|text| seat("winner", text, "1, 2 or null")).transpose()?;
    let detail: Option<String> =
        serde_json::from_str(fields.get("detail").map_or("null", RawValue::get))
            .map_err(|_| "`detail` is not a string")?;
    let detail = detail.unwrap_or_default().chars().take(MOST_DETAIL_CHARS).collect();
    Ok(Verdict::of_program(winner, detail))
}

fn read_legal(text: &str) -> Result<Legal, String> {
    let entries: Vec<&RawValue> =
        serde_json::from_str(text).map_err(|_| "`legal` is not a list")?;
    if entries.is_empty() {
        return Err("`legal` is empty; give a `result`, or make the other seat the `mover`".into());
    }
    let mut keys = BTreeSet::new();
    for entry in entries.iter().map(|entry| entry.get()) {
        let wrong = |why: &str| format!("the legal move {} {why}", excerpt(entry));
        let fields = Fields::parse(entry).filter(|_| entry != "{}");
        let fields =
            fields.ok_or_else(|| wrong(r#"is not an object with a key, such as {"take":2}"#))?;
        if entry.len() > MOST_MOVE_BYTES {
            return Err(wrong(&format!("is over {MOST_MOVE_BYTES} bytes")));
        }
        for (key, _) in fields.iter() {
            if OWN_KEYS.contains(&key) {
                return Err(wrong(&format!("has the key `{key}`, which belongs to a bot's reply")));
            } else if !keys.contains(key) {
                keys.insert(key.to_owned());
            }
        }
    }
    Ok(Legal { moves: entries.iter().map(|entry| Move::listed(entry.get())).collect(), keys })
}

fn read_view(text: &str) -> Result<&str, String> {
    let fields = Fields::parse(text).ok_or("`view` is not an object")?;
    match TURN_KEYS.into_iter().find(|key| fields.get(key).is_some()) {
        Some(key) => Err(format!("`view` has the key `{key}`, which every turn has already")),
        None => Ok(&text[1..text.len() - 1]),
    }
}

/// Valid JSON without the spaces between its values. Numbers and strings keep their spelling.
pub(in crate::any) fn compact(json: &str) -> String {
    let (mut is_in_string, mut is_escaped) = (false, false);
    let mut text = json.to_owned();
    text.retain(|c| {
        is_in_string ^= c == '"' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        is_in_string || !c.is_ascii_whitespace()
    });
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_way_to_break_the_contract_is_named() {
        let turn = |more: &str| format!(r#"{{"state":0,"mover":1,"legal":[{{"a":1}}],{more}}}"#);
        for (line, cause) in [
            ("thinking".into(), "not valid JSON"),
            (turn(r#""state":NaN"#), "not valid JSON"),
            (turn(r#""state":1 2"#), "not valid JSON"),
            ("[]".into(), "not a JSON object"),
            (r#"{"mover":1,"legal":[{"a":1}]}"#.into(), "neither `result` nor `state`"),
            (turn(r#""mover":null"#), "neither `result` nor `mover`"),
            (turn(r#""mover":0"#), "`mover` is 0, and not 1 or 2"),
            (turn(r#""legal":{}"#), "not a list"),
            (turn(r#""legal":[]"#), "`legal` is empty"),
            (turn(r#""legal":[3]"#), "move 3 is not an object"),
            (turn(r#""legal":[{ }]"#), "move {} is not an object with a key"),
            (turn(r#""legal":[{"info":1}]"#), "has the key `info`"),
            (turn(&format!(r#""legal":[{{"a":"{}"}}]"#, "x".repeat(512))), "over 512 bytes"),
            (turn(r#""view":[]"#), "`view` is not an object"),
            (turn(r#""view":{"you":1}"#), "has the key `you`"),
            (turn(r#""result":1"#), "with a `winner`"),
            (turn(r#""result":{"detail":"x"}"#), "with a `winner`"),
            (turn(r#""result":{"winner":0}"#), "not 1, 2 or null"),
            (turn(r#""result":{"winner":1,"detail":3}"#), "`detail` is not a string"),
            (turn(r#""picture":"X.O""#), "an object with `grid` or `text`"),
            (turn(r#""picture":{"board":[]}"#), "unknown field `board`"),
            (turn(&format!(r#""picture":{{"grid":[{:?}]}}"#, [0; 65])), "over 64 rows or columns"),
        ] {
            let why = Answer::parse(&line).err().unwrap_or_default();
            assert!(why.contains(cause), "{line}: {why}");
        }
    }

    #[test]
    fn spaces_go_from_between_values_and_stay_in_strings() {
        let spaced = r#"{ "a b" : [ 1.50, "\" \\", " é" ] }"#;
        assert_eq!(compact(spaced), r#"{"a b":[1.50,"\" \\"," é"]}"#);
    }
}
