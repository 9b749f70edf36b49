//! The page itself, with its style and its script inside it.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Serialize;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

macro_rules! assets {
    ($($file:literal),+) => { [$(($file, include_str!(concat!("../assets/", $file)))),+] };
}

static STYLE: LazyLock<String> = LazyLock::new(|| {
    let files = assets!(
        "base.css",
        "tables.css",
        "cross.css",
        "ratings.css",
        "entrant.css",
        "game.css",
        "chess.css",
        "play.css",
        "projector.css"
    );
    files.map(|(_, text)| compact(text)).concat()
});

const MODULES: &[(&str, &str)] = &assets!(
    "analysis.js",
    "app.js",
    "board.js",
    "bracket.js",
    "chess.js",
    "colours.js",
    "cross.js",
    "data.js",
    "dom.js",
    "entrant.js",
    "feedback.js",
    "games.js",
    "heat.js",
    "history.js",
    "info.js",
    "leaders.js",
    "match.js",
    "picture.js",
    "pieces.js",
    "players.js",
    "pointer.js",
    "projector.js",
    "ratings.js",
    "result.js",
    "save.js",
    "scores.js",
    "standings.js",
    "state.js",
    "stones.js",
    "table.js",
    "theme.js",
    "viewer.js"
);
/// Only a server has the play page, so no other page carries these.
const PLAY_MODULES: &[(&str, &str)] = &assets!(
    "live-board.js",
    "live.js",
    "lobby.js",
    "output.js",
    "play.js",
    "played.js",
    "setup.js",
    "sides.js"
);

static IMPORTS: LazyLock<String> = LazyLock::new(|| import_map(MODULES));
static SERVED_IMPORTS: LazyLock<String> =
    LazyLock::new(|| import_map(&[MODULES, PLAY_MODULES].concat()));

/// An import map that holds each module as a `data:` URL, since a page that is opened from
/// `file://` may not import files. So modules import each other by name, with no `./`.
fn import_map(modules: &[(&str, &str)]) -> String {
    let urls = modules.iter().map(|(name, text)| {
        let named = STANDARD.encode(format!("{}//# sourceURL={name}", compact(text)));
        (name, format!("data:text/javascript;charset=utf-8;base64,{named}"))
    });
    inert_json(&json!({ "imports": BTreeMap::from_iter(urls) }))
}

/// A script or a style sheet without its indentation and its lines of comment. Each line keeps its
/// number, for the browser's error messages. No string in the assets may span lines.
fn compact(source: &str) -> String {
    let is_comment = |line: &str| {
        ["//", "/**", "* ", "*/"].iter().any(|start| line.starts_with(start)) && line != "* {"
    };
    let has_code = |line: &str| line.split_once("*/").is_some_and(|(_, rest)| !rest.is_empty());
    let lines = source.lines().map(str::trim_start);
    lines
        .flat_map(|line| [if is_comment(line) && !has_code(line) { "" } else { line }, "\n"])
        .collect()
}

/// The page, with `setting` for its script to read.
pub(crate) fn page(setting: &Value) -> String {
    let modules: &str = if setting["play"].is_null() { &IMPORTS } else { &SERVED_IMPORTS };
    let setting = inert_json(setting);
    // Scripts need this nonce to run. It is a hash of the page's data, so the data cannot hold it.
    let nonce = STANDARD.encode(Sha256::digest([modules, &setting].concat()));
    let template = include_str!("../assets/index.html").replace("{nonce}", &nonce);
    template.replace("{style}", &STYLE).replace("{modules}", modules).replace("{setting}", &setting)
}

/// A file of data, which is a script that hands `value` to the page.
pub(crate) fn data_file(value: &impl Serialize) -> String {
    format!("document.currentScript.received = {};\n", inert_json(value))
}

/// JSON with every `<` escaped, so that a browser cannot take any of it for HTML.
fn inert_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("it is plain data").replace('<', "\\u003c")
}

#[test]
fn only_comments_and_indentation_are_left_out() {
    let source = "/**\n * a\n */\n  // b\n* {\n  /** @type {C} */ (c).d();\n/** e */\n";
    assert_eq!(compact(source), "\n\n\n\n* {\n/** @type {C} */ (c).d();\n\n");
}
