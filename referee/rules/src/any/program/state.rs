//! A rules program's game behind the interface of any game.

use std::sync::Arc;

use super::answer::Answer;
use super::listed::notation;
use super::{MOST_MOVES, NoAnswer, Program, quoted};
use crate::any::rules::ProgramRules;
use crate::any::state::{Board, State};
use crate::any::{Failure, Move, Picture, Record, Unplayed};
use crate::protocol::json;
use crate::reply::{Fields, Refusal};
use crate::text::excerpt;
use crate::{IllegalMove, Misreading, Seat, Verdict, any};

/// What says how the game goes on.
enum Source {
    Program {
        name: String,
        program: Arc<dyn Program>,
    },
    /// A finished game, in which the only legal move is the one that was played.
    Record(Box<Record>),
}

#[derive(Clone)]
pub(in crate::any) struct ProgramState {
    source: Arc<Source>,
    plies: usize,
    answer: Arc<Answer>,
}

impl ProgramState {
    pub(in crate::any) fn set_up(rules: &ProgramRules, seed: u32) -> Result<ProgramState, Failure> {
        let name = excerpt(&rules.game);
        let Some(program) = rules.program.clone() else {
            return Err(Failure::Broken(format!("the rules program {name} was not given")));
        };
        let request =
            format!(r#"{{"type":"setup","seed":{seed},"options":{}}}"#, json(&rules.options));
        let answer = ask(&name, &*program, &request, 0, &mut || {})?.into();
        Ok(ProgramState { source: Source::Program { name, program }.into(), plies: 0, answer })
    }

    /// The start of a recorded game, which can be played through without its program.
    pub(in crate::any) fn recorded(record: &Record) -> Result<ProgramState, IllegalMove> {
        let answer = recorded_answer(record, 0, &Picture::default())?.into();
        Ok(ProgramState { source: Source::Record(record.clone().into()).into(), plies: 0, answer })
    }

    fn answer_after(&self, played: &Move, on_delay: &mut dyn FnMut()) -> Result<Answer, Unplayed> {
        let played = self.answer.legal.find(&played.json())?.json();
        Ok(match &*self.source {
            Source::Record(record) => {
                recorded_answer(record, self.plies + 1, &self.answer.picture)?
            }
            Source::Program { name, program } => {
                let state = &self.answer.state;
                let request = format!(r#"{{"type":"play","state":{state},"move":{played}}}"#);
                ask(name, &**program, &request, self.plies + 1, on_delay)?
            }
        })
    }

    fn result_after(&self, legal: &Move) -> Result<Option<Verdict>, Failure> {
        Ok(self.answer_after(legal, &mut || {}).map_err(Unplayed::of_legal_move)?.result)
    }
}

/// The position after `plies` moves.
fn ask(
    name: &str,
    program: &dyn Program,
    request: &str,
    plies: usize,
    on_delay: &mut dyn FnMut(),
) -> Result<Answer, Failure> {
    let story = |what: &str| {
        format!("the rules program {name} {what}\nThe request was:\n{}", quoted(request))
    };
    let line = program.ask(request, on_delay).map_err(|why| match why {
        NoAnswer::Interrupted => Failure::Interrupted,
        NoAnswer::Failed(how) => Failure::Broken(story(&how)),
    })?;
    match Answer::parse(&line) {
        Err(why) => {
            let story = story(&format!("broke the contract: {why}"));
            Err(Failure::Broken(format!("{story}\nThe answer was:\n{}", quoted(&line))))
        }
        Ok(Answer { result: Some(_), .. }) if plies == 0 => {
            Err(Failure::Broken(story("gave a result before the first move")))
        }
        Ok(Answer { result: None, .. }) if plies >= MOST_MOVES => {
            Err(Failure::Broken(story(&format!(
                "did not end a game within {MOST_MOVES} moves; it must call such a game a draw"
            ))))
        }
        Ok(answer) => Ok(answer),
    }
}

fn recorded_answer(record: &Record, plies: usize, before: &Picture) -> Result<Answer, IllegalMove> {
    let picture = record.pictures.after(plies, before);
    let picture = picture.map_err(|why| IllegalMove(format!("a picture is damaged: {why}")))?;
    let ending = record.result.ending();
    let mut answer = Answer::blank(ending.winner.map_or(Seat::First, Seat::other), picture);
    match record.moves.get(plies) {
        Some(ply) => {
            answer.mover = ply.seat.of_two().expect("a record has only the seats of its game");
            answer.legal.moves = vec![ply.played.clone()];
        }
        None if ending.reason.is_forfeit() => {}
        None => {
            answer.result = Some(Verdict::of_program(ending.winner, record.result.detail.clone()))
        }
    }
    Ok(answer)
}

impl State for ProgramState {
    fn fork(&self) -> Box<dyn State> {
        Box::new(self.clone())
    }

    fn mover(&self) -> any::Seat {
        self.answer.mover.into()
    }

    fn verdict(&self) -> Option<Verdict> {
        self.answer.result.clone()
    }

    fn board(&self) -> Board<'_> {
        Board::Picture(&self.answer.picture)
    }

    fn legal(&self) -> Vec<Move> {
        self.answer.legal.moves.clone()
    }

    fn play(&mut self, played: &Move, on_delay: &mut dyn FnMut()) -> Result<(), Unplayed> {
        self.answer = self.answer_after(played, on_delay)?.into();
        self.plies += 1;
        Ok(())
    }

    fn ends_game(&self, played: &Move) -> Result<bool, Failure> {
        Ok(self.result_after(played)?.is_some())
    }

    /// Each position costs a request, so this looks only one move ahead.
    fn is_nearly_won(&self) -> Result<bool, Failure> {
        for legal in &self.answer.legal.moves {
            if self
                .result_after(legal)?
                .is_some_and(|end| end.any_ending().winner == Some(self.mover()))
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn write_turn(&mut self, moves: &[Move], out: &mut Vec<u8>) {
        let Answer { view, legal, .. } = &*self.answer;
        if !view.is_empty() {
            out.extend_from_slice(view.as_bytes());
            out.push(b',');
        }
        for (opening, entries) in [("\"moves\":[", moves), (",\"legal\":[", &legal.moves)] {
            out.extend_from_slice(opening.as_bytes());
            for entry in entries {
                out.extend_from_slice(entry.json().as_bytes());
                out.push(b',');
            }
            out.pop_if(|last| *last == b',');
            out.push(b']');
        }
    }

    fn read_reply(&self, fields: &Fields<'_>) -> Option<Result<Move, Refusal>> {
        self.answer.legal.read_reply(fields)
    }

    fn reread(&self, fields: &Fields<'_>, mistake: Misreading) -> Option<Move> {
        self.answer.legal.reread(fields, mistake)
    }

    fn reply(&self, played: &Move) -> String {
        played.json().into()
    }

    fn read_typed(&self, text: &str) -> Result<Move, IllegalMove> {
        self.answer.legal.read_typed(text)
    }

    fn typing_hint(&self) -> String {
        let example =
            self.answer.legal.moves.first().map(|legal| super::one_word(&notation(legal)));
        example.map_or("a move".into(), |example| format!("a move such as {example}"))
    }

    fn notation(&self, played: &Move) -> String {
        notation(played)
    }

    fn needs_menu(&self) -> bool {
        true
    }
}
