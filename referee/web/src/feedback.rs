//! One student's feedback, as a page that needs no other file.

use std::collections::BTreeMap;

use common::Result;
use common::text::Document;
use rules::text::printable_lines;
use serde_json::{Value, json};
use store::GameIndex;

use crate::page::page;
use crate::privacy::Privacy;
use crate::site_data::SiteData;

/// A page holds this much of what its bot printed, so that it can be sent by email.
const LOG_LIMIT_MIB: usize = 2;

pub struct FeedbackPages<'a> {
    index: &'a GameIndex,
    site: SiteData,
}

impl<'a> FeedbackPages<'a> {
    /// `privacy` decides what the pages call the entrants.
    pub fn new(index: &'a GameIndex, privacy: &Privacy) -> Self {
        FeedbackPages { index, site: SiteData::of(&index.run, privacy) }
    }

    /// The page for a `student` who is an author of `entrant`. `mark` says how the mark was reached.
    pub fn page(&self, student: &str, entrant: &str, mark: &Document) -> Result<String> {
        let (run, mask) = (&self.index.run, &self.site.mask);
        let entry = run.entries().iter().find(|entry| entry.name == entrant);
        let row = self.site.entrants.iter().position(|name| name == entrant);

        let feedback = json!({
            "title": run.manifest.name,
            "game": run.settings().origin().to_string(),
            "student": student,
            "entrant": entry.map(|entry| mask.name(&entry.name)),
            "mark": mark,
            "check": entry.and_then(|entry| run.report(entry)).map(|report| report.document()),
            "place": entry.map(|_| self.site.explanation(entrant)),
            "games": row.map(|row| self.site.entrant(self.index, row)["games"].take()),
            "replays": row.map(|row| self.replays(row)).transpose()?,
        });
        Ok(page(&json!({ "feedback": feedback })))
    }

    /// The games of the entrant in this row of the standings, with what it wrote and nothing that
    /// its opponents wrote.
    fn replays(&self, row: usize) -> Result<Value> {
        let mut games: Vec<_> = self.site.games_of(row).collect();
        // If the logs do not all fit, those of the worst games are the most useful.
        games.sort_by_key(|&(game, seat)| {
            (!game.ending.forfeited_by(seat), game.ending.half_points(seat))
        });
        let (mut room, mut replays) = (LOG_LIMIT_MIB << 20, BTreeMap::new());
        for (game, seat) in games {
            let record = self.index.record(&self.index.games[&game.id])?;
            let size = record.logs[seat].as_ref().map_or(0, |span| span.bytes as usize);
            let log = if size <= room {
                room -= size;
                self.index.bot_log(&record, seat).map(|log| printable_lines(&log))
            } else {
                Some(format!("[left out, since this page holds only {LOG_LIMIT_MIB} MiB of logs]"))
            };
            let shown = self.site.recorded(self.index, &record, true, None)?;
            replays.insert(&game.shown_id, shown.for_author(&record, seat.into(), log));
        }
        Ok(json!(replays))
    }
}
