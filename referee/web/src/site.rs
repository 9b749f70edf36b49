//! A run as a folder that any browser can open, and one game as a single file.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use common::text::csv_text;
use common::{Error, Reporter, Result, input};
use entrants::Entry;
use rules::any::Record;
use rules::{Stage, derive_seed};
use serde_json::json;
use store::GameIndex;

use crate::game::GameData;
use crate::page::{data_file, page};
use crate::privacy::{Mask, Privacy};
use crate::site_data::{ListedGame, SiteData};

/// Games share files, so that the largest run has few and each is quick to load.
const GAMES_A_FILE: usize = 100;
const MOST_GAME_FILES: usize = 1024;
const LONGEST_ANALYSIS: Duration = Duration::from_secs(2);
/// A file of this name shows that the referee wrote a folder of data, and so may replace it.
const MARKER: &str = "made-by-referee";

/// Returns the path of the key, if the site is anonymous. `budget` is the time for all analysis.
pub fn write_site(
    index: &GameIndex,
    out: &Path,
    privacy: &Privacy,
    budget: Option<Duration>,
    reporter: &dyn Reporter,
) -> Result<Option<PathBuf>> {
    let [published, data, old] = ["data", ".data-new", ".data-old"].map(|name| out.join(name));
    let is_ours = [&published, &old].iter().any(|folder| folder.join(MARKER).exists());
    if (published.exists() || out.join("index.html").exists()) && !is_ours {
        return Err(Error::input(format!("{} holds another site", out.display()))
            .remedy("choose a new folder with --out"));
    }
    // The new data is written beside the old, so that visitors can go on reading meanwhile.
    remove(&data).and_then(|()| fs::create_dir_all(&data)).map_err(Error::unusable(out))?;
    let write = |path: PathBuf, bytes: &[u8]| {
        fs::write(input::ordinary(&path)?, bytes).map_err(Error::writing(&path))
    };
    write(data.join(MARKER), b"")?;

    let site = SiteData::of(&index.run, privacy);
    write(data.join("run.js"), &site.overview)?;
    write(data.join("cross.js"), &site.cross)?;
    for (row, name) in site.entrants.iter().enumerate() {
        let path = data.join(format!("entrant-{}.js", site.mask.key(name)));
        write(path, data_file(&site.entrant(index, row)).as_bytes())?;
    }

    let count = site.games.len().div_ceil(GAMES_A_FILE).clamp(1, MOST_GAME_FILES);
    // Half the time goes to the playoff, which is what people look at.
    let is_playoff = |game: &ListedGame| matches!(game.stage, Stage::Playoff | Stage::ThirdPlace);
    let in_playoff = site.games.iter().filter(|game| is_playoff(game)).count();
    let in_others = site.games.len() - in_playoff;
    let halves = if in_playoff > 0 { 2 } else { 1 };
    let share = |game| {
        let among = halves * if is_playoff(game) { in_playoff } else { in_others };
        budget.map(|budget| (budget / among as u32).min(LONGEST_ANALYSIS))
    };
    let counted = site.games.iter().map(|game| (&game.id, Some(game)));
    let mut files = vec![Vec::new(); count];
    for (id, listed) in counted.chain(site.uncounted(index).map(|id| (id, None))) {
        // `loadGame` in data.js finds the file in the same way.
        let digits = site.mask.id(id).get(1..6).map(|digits| usize::from_str_radix(digits, 16));
        files[digits.and_then(Result::ok).unwrap_or(0) % count].push((id, listed));
    }
    let progress = reporter.progress("Writing", "games", 0..index.games.len());
    for (number, games) in files.into_iter().enumerate() {
        let mut shown = BTreeMap::new();
        for (id, listed) in games {
            let game = site.game(index, id, listed.is_some(), listed.and_then(share))?;
            shown.insert(site.mask.id(id), game);
            progress.advance();
        }
        write(data.join(format!("games-{number}.js")), data_file(&shown).as_bytes())?;
    }
    // Pages put the stamp in the address of each other file, so that no cache gives them an old one.
    let log_bytes = index.run.folder.games().metadata().map_or(0, |log| log.len());
    let stamp =
        derive_seed(log_bytes, &[&String::from_utf8_lossy(&site.overview), &format!("{budget:?}")]);
    let version = json!({ "stamp": stamp >> 32,  "gameFiles": count });
    write(data.join("version.js"), data_file(&version).as_bytes())?;
    // Nothing of the old data stays, since an earlier report may have shown more than this one.
    let publish = || {
        if published.exists() {
            remove(&old).and_then(|()| fs::rename(&published, &old))?;
        }
        fs::rename(&data, &published).and_then(|()| remove(&old))
    };
    publish().map_err(Error::writing(&published))?;
    write(out.join("index.html"), page(&json!({ "hasRun": true })).as_bytes())?;
    site.mask.is_anonymous().then(|| write_key(&site.mask, index.run.entries(), out)).transpose()
}

fn remove(folder: &Path) -> io::Result<()> {
    if folder.exists() { fs::remove_dir_all(folder) } else { Ok(()) }
}

/// Writes which alias is whose, beside the site and not in it.
fn write_key(mask: &Mask, entries: &[Entry], site: &Path) -> Result<PathBuf> {
    let mut path = site.canonicalize().map_err(Error::writing(site))?.into_os_string();
    path.push("-key.csv");
    let mut rows: Vec<Vec<String>> = entries
        .iter()
        .map(|entry| vec![mask.name(&entry.name).into(), entry.name.clone()])
        .collect();
    rows.sort_by_key(|row| (row[0].len(), row[0].clone()));
    rows.insert(0, vec!["alias".into(), "name".into()]);
    let file = common::files::create_private(input::ordinary(path.as_ref())?);
    file.and_then(|mut file| write!(file, "\u{feff}{}", csv_text(rows.iter())))
        .map_err(Error::writing(path.as_ref()))?;
    Ok(path.into())
}

/// Writes one game as a single page. `index` is that of the game's run, if it has one.
pub fn write_game(
    record: &Record,
    index: Option<&GameIndex>,
    (privacy, budget): (&Privacy, Option<Duration>),
    out: &Path,
) -> Result<()> {
    let is_game_page =
        |old: Vec<u8>| String::from_utf8_lossy(&old).contains(r#"id="setting">{"game":"#);
    if out.is_file() && !fs::read(out).is_ok_and(is_game_page) {
        return Err(Error::input(format!("{} exists, and is not a saved game", out.display()))
            .remedy("choose a new file with --out"));
    }
    let budget = budget.map(|budget| budget.min(5 * LONGEST_ANALYSIS));
    let shown = match index {
        Some(index) => {
            let site = SiteData::of(&index.run, privacy);
            let counts = site.games.iter().any(|game| game.id == record.id);
            site.recorded(index, record, counts, budget)?
        }
        None => GameData::of(record, &Mask::of_game(privacy, record), budget)?,
    };
    fs::write(input::ordinary(out)?, page(&json!({ "game": shown }))).map_err(Error::unusable(out))
}
