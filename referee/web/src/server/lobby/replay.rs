//! A finished game of the play page, read from its run's folder.

use common::{Error, Result};
use rules::Reason;
use rules::any::{BySeat, Record};
use serde::Serialize;
use store::{GameIndex, PlayNote, RunFolder};

use super::crash::Crash;
use super::state::State;
use crate::Privacy;
use crate::game::{GameData, without_evidence};
use crate::site_data::SiteData;

#[derive(Serialize)]
pub(in crate::server) struct Replay {
    #[serde(flatten)]
    game: GameData,
    colours: BySeat<String>,
    #[serde(skip)]
    state: State,
}

impl Replay {
    pub(super) fn read(folder: RunFolder, note: PlayNote, shows_logs: bool) -> Result<Replay> {
        let index = GameIndex::read(folder)?;
        let record = only_record(&index)?;
        let privacy = if shows_logs { Privacy::Private } else { Privacy::Public };
        let game = SiteData::of(&index.run, &privacy).game(&index, &record.id, true, None)?;
        let mut state = State::new(&note, &index.run.manifest, &record.moves);
        state.out = without_evidence(&record.out);
        let ending = record.result.ending();
        if shows_logs
            && matches!(ending.reason, Reason::Crash | Reason::NoStart)
            && let &[seat] = record.result.forfeited()
        {
            state.crash = index.bot_log(&record, seat).and_then(|log| Crash::in_log(&log));
        }
        Ok(Replay { game, colours: note.sides.map(|side| side.colour.clone()), state })
    }

    pub(super) fn into_state(self) -> State {
        let finished = serde_json::to_value(&self).ok();
        let mut state = self.state;
        state.finished = finished;
        state
    }
}

pub(super) fn only_record(index: &GameIndex) -> Result<Record> {
    match index.games.values().collect::<Vec<_>>()[..] {
        [game] => index.record(game),
        _ => Err(Error::input("the run is not one game").at(index.run.folder.path().display())),
    }
}
