use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const fn ms(count: u64) -> Duration {
    Duration::from_millis(count)
}

const TERMS: Terms = Terms { limit: ms(120), margin: ms(25), debt: ms(0) };

/// A process with threads that have each run and waited so long.
fn sample(cpu: u64, threads: &[(u64, u64)]) -> Sample {
    let thread = |(&(ran, waited), id)| ThreadUse {
        id,
        ran: ms(ran),
        waited: ms(waited),
        ..ThreadUse::default()
    };
    Sample {
        processes: vec![ProcessUse { pid: 1, cpu: ms(cpu) }],
        threads: threads.iter().zip(1..).map(thread).collect(),
        ..Sample::default()
    }
}

fn clock() -> Clock {
    Clock::new(TERMS, &sample(0, &[(0, 0)]), ms(0))
}

/// The ruling on an answer at the time of the last of these samples.
fn answered(mut clock: Clock, samples: &[(u64, Sample)]) -> Ruling {
    samples.iter().for_each(|(wall, sample)| clock.observe(ms(*wall), sample));
    clock.rule(ms(samples[samples.len() - 1].0), true)
}

fn charge(ruling: Ruling) -> Result<u128, u128> {
    match ruling {
        Ruling::InTime(charged) => Ok(charged.as_millis()),
        Ruling::Over(account) => Err(account.charged.as_millis()),
        Ruling::Stretched => panic!("stretched"),
    }
}

#[test]
fn recorded_readings_are_judged_rightly() {
    let readings = [
        ("works, on an idle host", 50, sample(50, &[(50, 0)]), Ok(50)),
        ("works too long beside three busy loops", 298, sample(150, &[(150, 148)]), Err(150)),
        ("sleeps too long beside them", 152, sample(0, &[(0, 0)]), Err(152)),
        ("works beside three workers of its own", 198, sample(198, &[(50, 148); 4]), Err(198)),
    ];
    for (bot, wall, sample, expected) in readings {
        assert_eq!(charge(answered(clock(), &[(wall, sample)])), expected, "{bot}");
    }
}

#[test]
fn waits_are_not_summed_over_threads() {
    assert_eq!(charge(answered(clock(), &[(200, sample(4, &[(1, 30); 4]))])), Err(170));
}

#[test]
fn a_thread_that_has_ended_keeps_its_last_reading() {
    let samples = [(235, sample(59, &[(0, 0), (59, 176)])), (240, sample(60, &[(0, 0)]))];
    assert_eq!(charge(answered(clock(), &samples)), Ok(64));
}

#[test]
fn threads_that_work_one_after_another_add_up_their_waits() {
    let worker = |number: u64| {
        let mut sample = sample(20 * number, &[(0, 0), (20, 60)]);
        sample.threads[1].id = 1 + number as i32;
        (80 * number, sample)
    };
    assert_eq!(charge(answered(clock(), &(1..=5).map(worker).collect::<Vec<_>>())), Ok(100));
}

#[test]
fn waiting_for_the_referee_to_read_its_output_earns_a_bot_nothing() {
    let mut clock = clock();
    clock.discount(ms(1900));
    assert_eq!(charge(answered(clock, &[(2010, sample(50, &[(50, 1900)]))])), Err(2010));
}

#[test]
fn only_this_moves_figures_count() {
    let clock = Clock::new(TERMS, &sample(9000, &[(9000, 7000)]), ms(0));
    assert_eq!(charge(answered(clock, &[(200, sample(9010, &[(9010, 7020)]))])), Err(180));
}

#[test]
fn children_count_whether_or_not_they_leave_their_figures() {
    let reaped = Sample { reaped: ms(180), ..sample(20, &[(20, 180)]) };
    assert_eq!(charge(answered(clock(), &[(200, reaped)])), Err(200));

    let with_child = |step: u64| {
        let mut sample = sample(2 * step, &[(2 * step, 18 * step)]);
        sample.processes.push(ProcessUse { pid: 100 + step as i32, cpu: ms(1) });
        (20 * step, sample)
    };
    assert!(charge(answered(clock(), &(1..=10).map(with_child).collect::<Vec<_>>())).is_err());
}

#[test]
fn a_wait_that_does_not_show_yet_is_no_timeout() {
    let mut starved = sample(10, &[(10, 0)]);
    starved.threads[0].is_runnable = true;
    let mut clock = clock();
    for wall in [15, 400, 1900] {
        clock.observe(ms(wall), &starved);
        assert_eq!(clock.rule(ms(wall), false), Ruling::InTime(ms(10)));
    }
    clock.observe(ms(2001), &starved);
    assert_eq!(clock.rule(ms(2001), false), Ruling::Stretched);
}

#[test]
fn a_bot_cannot_stretch_its_own_move() {
    let mut napper = sample(5, &[(5, 1990)]);
    napper.threads[0].naps = 600;
    let mut napping = clock();
    napping.observe(ms(2010), &napper);
    assert_eq!(charge(napping.rule(ms(2010), false)), Err(2010));

    let niced = Sample { has_stepped_back: true, ..sample(5, &[(5, 295)]) };
    assert_eq!(charge(answered(clock(), &[(300, niced)])), Err(300));
}

#[test]
fn time_taken_while_paused_is_charged() {
    let clock = Clock::new(Terms { debt: ms(100), ..TERMS }, &sample(0, &[(0, 0)]), ms(0));
    assert_eq!(charge(answered(clock, &[(60, sample(60, &[(60, 0)]))])), Err(160));
}

#[test]
fn a_suspended_referee_is_neither_a_timeout_nor_a_stretch() {
    let mut clock = clock();
    clock.excuse(ms(60_000));
    assert_eq!(charge(answered(clock, &[(60_070, sample(60_050, &[(60_050, 0)]))])), Ok(70));
}

#[test]
fn wall_time_is_charged_where_nothing_can_be_read() {
    let clock = Clock::new(TERMS, &Sample::default(), ms(0));
    assert_eq!(charge(answered(clock, &[(146, Sample::default())])), Err(146));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    /// A thread that works in slices of 3 ms, with any waits between them and sampled at any pace.
    #[test]
    fn only_the_work_decides_on_any_host(
        waits in prop::collection::vec(0..30u64, 1..60),
        beat in 3..25u64,
    ) {
        let (mut clock, mut wall, mut ran, mut waited) = (clock(), 0, 0, 0);
        let mut is_over = false;
        for &wait in &waits {
            for step in 0..wait + 3 {
                wall += 1;
                waited += if step == wait { wait } else { 0 };
                ran += u64::from(step >= wait);
                if wall % beat == 0 {
                    let mut now = sample(ran, &[(ran, waited)]);
                    now.threads[0].is_runnable = true;
                    clock.observe(ms(wall), &now);
                    is_over |= charge(clock.rule(ms(wall), false)).is_err();
                }
            }
        }
        is_over |= charge(answered(clock, &[(wall, sample(ran, &[(ran, waited)]))])).is_err();
        prop_assert_eq!(is_over, ran > 145);
    }
}
