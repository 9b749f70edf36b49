//! The `tournament.toml` that an import writes.

use std::path::Path;

use common::{Error, Result, input};
use entrants::Harness;
use settings::{GameName, GameOptions, TimeLimit};

/// Above this many entrants, the qualifier is a Swiss.
const MOST_IN_A_ROUND_ROBIN: usize = 40;

/// The lines under `[game]` that ask for `game`, in a file in the folder `class`.
pub fn game_lines(game: &GameOptions, class: &Path) -> Result<String> {
    let name = match game.name() {
        Some(GameName::Preset(preset)) => Some(("preset", preset.name())),
        Some(GameName::Program(path)) => {
            let real = |path: &Path| path.canonicalize().map_err(Error::reading(path));
            let path = input::relative(&real(&settings::find_program(&path)?)?, &real(class)?);
            Some(("rules", path.to_string_lossy().replace('\\', "/")))
        }
        None => game.flags().is_empty().then(|| ("preset", "connect-n".into())),
    };
    let (name, shape) = (name.map(|(key, name)| (key, name.into())), game.shape());
    let options =
        (!shape.options.is_empty()).then(|| ("options", serde_json::json!(shape.options)));
    let line = |(key, value): (&str, serde_json::Value)| {
        let value = toml::Value::try_from(&value).map_err(|_| {
            Error::input(format!("a tournament file cannot hold {value}"))
                .remedy("give no option as null")
        })?;
        Ok(format!("{key} = {value}\n"))
    };
    name.into_iter().chain(shape.keys()).chain(options).map(line).collect()
}

/// `game` is from [`game_lines`].
pub fn create(
    path: &Path,
    game: &str,
    time: Option<TimeLimit>,
    requires_check: bool,
    entrants: usize,
) -> Result<()> {
    let format = if entrants > MOST_IN_A_ROUND_ROBIN { "swiss" } else { "round-robin" };
    let time = time.map_or("# time = \"500ms\"".into(), |time| format!("time = \"{}ms\"", time.0));
    let text = include_str!("tournament.toml")
        .replace("# time\n", &(time + "\n"))
        .replace("required = false", &format!("required = {requires_check}"))
        .replace("seed = 0", &format!("seed = {}", rand::random_range(1..1u32 << 31)))
        .replace("round-robin", format)
        .replace("# game\n", game);
    common::files::replace(path, &text)
}

/// Sets the `harness` key of the file at `path`, and leaves its other lines as they are.
pub fn set_harness(path: &Path, harness: &Harness) -> Result<()> {
    let class = path.canonicalize().map_err(Error::reading(path))?.with_file_name("");
    let name = match (harness.path(), harness.entry()) {
        (Some(folder), _) => {
            Harness::as_argument(&input::relative(folder, &class)).replace('\\', "/")
        }
        (None, Some(built_in)) => built_in.name,
        (None, None) => return Ok(()),
    };
    let text = input::read_text(path, input::TomlFile::LIMIT_MIB)?;
    let ending = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let setting = format!("harness = {}{ending}", toml::Value::from(name));
    let mut lines: Vec<_> = text.split_inclusive('\n').collect();
    let mut at_top = lines.iter().take_while(|line| !line.trim_start().starts_with('['));
    let is_harness = |(key, _)| input::folded(key) == "harness";
    match at_top.position(|line| line.split_once('=').is_some_and(is_harness)) {
        Some(index) => lines[index] = &setting,
        None => lines.insert(0, &setting),
    }
    common::files::replace(path, &lines.concat())
}
