//! The times that a clock advises are safe, in games of any length.

use std::time::Duration;

use connectn_rules::any::{Game, GameClock, Ply, Rules, TimeControl, Timers};
use connectn_rules::connect;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Fills a board on which no line is possible, and gives `spend` each turn's `time_ms`. Returns the
/// most by which any move went over its limit.
fn overdraft(time: TimeControl, cells: u64, spend: impl Fn(&Rules, u32) -> u32) -> Duration {
    let rules = connect::Rules::new(1, cells, 2, false).unwrap();
    let rules = Rules::from(connectn_rules::Rules::Connect(rules));
    let (mut game, mut timers) = (Game::new(rules.clone()).unwrap(), Timers::new(time, &rules));
    let mut most = Duration::ZERO;
    while let Some(played) = game.legal().first() {
        let allowance = timers.allowance(game.mover(), game.moves().len());
        assert!((1..=allowance.limit_ms()).contains(&allowance.time_ms));
        let spent = Duration::from_millis(spend(&rules, allowance.time_ms).into());
        most = most.max(spent.saturating_sub(allowance.limit));
        timers.charge(&Ply::timed(&game, (played.clone(), None), spent));
        game.play(played).unwrap();
    }
    most
}

fn controls() -> impl Strategy<Value = TimeControl> {
    let ms = || prop_oneof![1..50u32, 1..86_400_000u32];
    let bank =
        |(time_ms, bank_ms)| TimeControl { time_ms, game_clock: Some(GameClock::Bank { bank_ms }) };
    prop_oneof![
        ms().prop_map(|total| TimeControl::per_game(total, 0)),
        (ms(), ms()).prop_map(|(total, increment)| TimeControl::per_game(total, increment)),
        (ms(), ms()).prop_map(bank),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn the_time_of_a_turn_and_that_of_the_start_can_be_spent_on_every_move(
        time in controls(),
        cells in 2..=64u64,
    ) {
        // No `time_ms` is 0, so a clock must have a millisecond for each move, and as much in reserve.
for time in [time, time.lightning()].into_iter().filter(|time| time.time_ms >= 70) {
            prop_assert_eq!(overdraft(time, cells, |_, of_turn| of_turn), Duration::ZERO);
            prop_assert_eq!(overdraft(time, cells, |rules, _| time.at_start(rules)), Duration::ZERO);
        }
    }

    #[test]
    fn a_bot_that_always_runs_a_little_over_its_time_ms_is_safe_too(
        total_ms in 1000..100_000u32,
        increment_ms in 0..30u32,
        cells in 2..=64u64,
    ) {
        let time = TimeControl::per_game(total_ms, increment_ms);
        prop_assert_eq!(overdraft(time, cells, |_, of_turn| of_turn + 10), Duration::ZERO);
        prop_assert_eq!(overdraft(time, cells, |rules, _| time.at_start(rules) + 10), Duration::ZERO);
    }

    #[test]
    fn a_bot_that_takes_more_than_there_is_goes_over_a_limit(
        time in controls(),
        cells in 2..=64u64,
    ) {
        let moves = cells.div_ceil(2) as u32;
        let too_much = time.most_for(moves).as_millis() / u128::from(moves) + 2;
        prop_assert!(overdraft(time, cells, |_, _| too_much as u32) > Duration::ZERO);
    }
}
