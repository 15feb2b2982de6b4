//! The budget of a game frame, for each way that games arrange their main loop.

use std::num::NonZeroU8;
use std::ops::Range;

use nestegg_romtest::nestegg::{Region, Shortcuts};
use nestegg_romtest::{Check, Harness, Input, InputScript, Kind, Profile, Profiler};

use crate::program::Program;

/// The games have started up by this frame.
const FROM: u64 = 10;
const FRAMES: u64 = 60;
/// The cycles of `delay 1`.
const DELAY: u64 = 1284;
const MMC3: u8 = 4;

/// A solid background with sprite 0 on `split_line`.
fn source(split_line: u8, code: &str) -> String {
    format!(
        "reset: start_up\nput $10, 0\nfill_video $2000, 8, 1\nfill_video $3F00, 1, $21\nhide_sprites
         put $2004, {split_line} - 1\nput $2004, 1\nput $2004, 0\nput $2004, 100
         scroll_to_top\nwait_vblank\npicture_on\n{code}"
    )
}

fn game(code: &str) -> Harness {
    Program::new(&source(31, code)).harness()
}

fn measure_at_interval(harness: &Harness, interval: u8) -> Profile {
    let interval = NonZeroU8::new(interval).unwrap();
    let profile_from = |from, shortcuts| {
        let mut harness = harness.clone();
        harness.console_mut().set_shortcuts(shortcuts);
        let mut profiler = Profiler::new(&harness);
        profiler.set_frame_interval(interval);
        for frame in 0..FROM + FRAMES {
            if frame == from {
                profiler.start_over();
            }
            profiler.run_frame(Input::default());
        }
        profiler.finish()
    };
    let mut check = Check::new(FROM + FRAMES);
    check.frame_interval = interval;
    check.allow = Kind::ALL.to_vec();
    let report = check.run(harness);
    let whole = profile_from(0, Shortcuts::empty());
    assert_eq!(report.busy, whole.busy, "check and profile agree");
    assert_eq!(report.lag_frames, whole.lag_frames);
    profile_from(FROM, Shortcuts::all())
}

fn measure(harness: &Harness) -> Profile {
    measure_at_interval(harness, 1)
}

#[track_caller]
fn assert_pace(profile: &Profile, game_frames: u64, lag_frames: usize, worst: Range<u64>) {
    // The first and last game frames may be cut short.
    assert!(profile.game_frames.abs_diff(game_frames) <= 1, "{profile}");
    assert_eq!(profile.lag_frames.len(), lag_frames, "{profile}");
    assert!(worst.contains(&profile.busy.worst), "{worst:?}\n{profile}");
}

fn about(cycles: u64) -> Range<u64> {
    cycles - 200..cycles + 300
}

#[test]
fn a_slow_game_uses_the_cycles_of_all_the_frames_that_it_takes() {
    for (work, frames_each) in [(20, 1), (24, 2), (40, 2), (50, 3)] {
        let code = format!("loop: wait_nmi\njsr work\njmp loop\nwork: delay {work}\nrts");
        let profile = measure(&game(&code));
        let game_frames = FRAMES / frames_each;
        let cycles = about(work * DELAY);
        assert_pace(
            &profile,
            game_frames,
            (FRAMES - game_frames) as usize,
            cycles.clone(),
        );
        let routine = profile
            .routines
            .iter()
            .find(|routine| routine.name == "work");
        assert!(cycles.contains(&routine.unwrap().own.worst), "{profile}");
    }
}

#[test]
fn a_game_that_does_all_its_work_in_the_nmi_is_measured_the_same() {
    let in_nmi = |work| {
        let guarded =
            format!("forever\nnmi: bit $10\nbmi :+\ndec $10\ndelay {work}\ninc $10\n: rti");
        let masked =
            format!("forever\nnmi: put $2000, 0\ndelay {work}\nbit $2002\nput $2000, $80\nrti");
        [guarded, masked].map(|code| measure(&game(&code)))
    };
    for profile in in_nmi(20) {
        assert_pace(&profile, 60, 0, about(20 * DELAY));
    }
    for profile in in_nmi(30) {
        assert_pace(&profile, 30, 30, about(30 * DELAY));
    }
}

#[test]
fn a_game_that_is_too_late_to_wait_still_has_frames() {
    // The NMI has set the flag again by the time that the game looks at it.
    let code = "loop: lda frames\nbeq loop\nput frames, 0\ndelay 29\njmp loop";
    assert_pace(&measure(&game(code)), 49, 60, about(29 * DELAY));
    // cc65 puts the test of `while (!frames) ++seed;` at the bottom.
    let code = "loop: jmp test\nstir: inc $10\ntest: lda frames\nbeq stir
                put frames, 0\ndelay 29\njmp loop";
    assert_pace(&measure(&game(code)), 49, 60, about(29 * DELAY));
}

#[test]
fn a_game_that_is_too_late_for_vblank_but_in_time_for_its_split_is_lagging() {
    let with_status_bar = |work| {
        let wait = "loop: lda frames\nbeq loop\nput frames, 0";
        measure(&game(&format!("{wait}\nwait_hit\ndelay {work}\njmp loop")))
    };
    assert_pace(&with_status_bar(18), 60, 0, about(5950 + 18 * DELAY));
    for work in [20, 22] {
        assert_pace(&with_status_bar(work), 60, 60, about(29781));
    }
}

#[test]
fn measuring_goes_on_after_a_power_cycle() {
    let harness = game("loop: wait_nmi\ndelay 30\njmp loop");
    let run = |script: &str, frames| {
        let mut check = Check::new(frames);
        check.input = InputScript::parse(script.as_bytes()).unwrap();
        let mut profiler = Profiler::new(&harness);
        for frame in 0..frames {
            profiler.run_frame(check.input.at(frame));
        }
        let profile = profiler.finish();
        assert_eq!(check.run(&harness).busy, profile.busy);
        profile
    };
    let once = run("", 40);
    let twice = run("40 power", 80);
    assert_eq!(twice.cycles, 2 * once.cycles);
    assert_eq!(twice.busy.total, 2 * once.busy.total);
    assert_eq!(twice.vblank.worst, once.vblank.worst);
    assert_eq!(twice.lag_frames.len(), 2 * once.lag_frames.len());
}

#[test]
fn the_wait_for_a_split_is_used_time() {
    // From the start of vblank to scanline 31.
    const SPLIT: u64 = 5950;
    let in_main = |work| format!("loop: wait_nmi\nwait_hit\ndelay {work}\njmp loop");
    let in_nmi =
        |work| format!("loop: wait_nmi\ndelay {work}\njmp loop\nnmi: wait_hit\ninc frames\nrti");
    for code in [in_main(10), in_nmi(10)] {
        assert_pace(&measure(&game(&code)), 60, 0, about(SPLIT + 10 * DELAY));
    }
    assert_pace(
        &measure(&game(&in_main(20))),
        30,
        30,
        about(SPLIT + 20 * DELAY),
    );
    assert_pace(
        &measure(&game(&in_nmi(20))),
        30,
        30,
        about(2 * SPLIT + 20 * DELAY),
    );
    assert_pace(
        &measure(&game(&in_nmi(40))),
        20,
        40,
        about(3 * SPLIT + 40 * DELAY),
    );

    // This game misses each hit, and spends the rest of the frame waiting for the next.
    let too_late = game("loop: wait_nmi\ndelay 10\nwait_hit\njmp loop");
    assert_pace(&measure(&too_late), 30, 30, about(29781 + SPLIT));
}

#[test]
fn a_wait_for_an_irq_is_used_time_but_an_irq_in_a_wait_is_no_lag() {
    let with_irq = |line: u8, main: &str, handler: &str| {
        let code = format!(
            "put $4017, $40\nput $2000, $88\ncli\nloop: wait_nmi\nput $10, 0\nput $C000, {line}
             sta $C001\nsta $E001\n{main}\njmp loop\nirq: sta $E000\ninc $10\n{handler}\nrti"
        );
        measure(&Program::on_board(MMC3, &source(31, &code)).harness())
    };
    assert_pace(
        &with_irq(100, ": lda $10\nbeq :-", ""),
        60,
        0,
        about(13_700),
    );
    assert_pace(&with_irq(100, "", ""), 60, 0, 0..300);
    assert_pace(&with_irq(235, "", "delay 1"), 60, 0, about(DELAY + 100));
}

#[test]
fn a_game_that_starts_each_frame_at_a_split_may_work_through_vblank() {
    let paced = |work| {
        let code = format!("loop: wait_hit\ndelay {work}\njmp loop");
        measure(&Program::new(&source(200, &code)).harness())
    };
    assert_pace(&paced(2), 60, 0, about(2 * DELAY));
    assert_pace(&paced(10), 60, 0, about(10 * DELAY));
    assert_pace(&paced(35), 30, 30, about(35 * DELAY));
}

#[test]
fn a_game_that_runs_at_30_frames_a_second_on_purpose_has_two_frames_for_each() {
    let at_30 = |work| {
        game(&format!(
            "loop: lda frames\ncmp #2\nbcc loop\nput frames, 0\ndelay {work}\njmp loop"
        ))
    };
    assert_pace(&measure(&at_30(20)), 60, 0, about(20 * DELAY));
    for work in [20, 40] {
        let profile = measure_at_interval(&at_30(work), 2);
        assert_pace(&profile, 30, 0, about(work * DELAY));
        assert_eq!(profile.frame_length, 59561);
    }
    let at_20 = game("loop: wait_nmi\ndelay 50\njmp loop");
    assert_pace(&measure_at_interval(&at_20, 2), 20, 20, about(50 * DELAY));
}

#[test]
fn loading_with_rendering_off_is_not_measured() {
    let code = "loop: wait_nmi\ndelay 5\nlda frames\ncmp #20\nbne loop
                put $2001, 0\ndelay 200\nwait_nmi\npicture_on\njmp loop";
    assert_pace(&measure(&game(code)), 50, 0, about(5 * DELAY));
}

#[test]
fn a_game_that_turns_rendering_off_before_each_vblank_is_measured() {
    let code = "loop: wait_nmi\npicture_on\ndelay 22\nput $2001, 0\njmp loop";
    assert_pace(&measure(&game(code)), 60, 0, about(22 * DELAY));
}

#[test]
fn a_pal_frame_is_longer() {
    let on_pal = |work| {
        let program = Program::new(&source(
            31,
            &format!("loop: wait_nmi\ndelay {work}\njmp loop"),
        ));
        // A NES 2.0 header, which names the region.
        let harness = program.rebuilt(|rom| {
            rom[7] = 0x08;
            rom[12] = 1;
        });
        assert_eq!(harness.console().region(), Region::Pal);
        measure(&harness)
    };
    assert_pace(&on_pal(25), 60, 0, about(25 * DELAY));
    assert_pace(&on_pal(27), 30, 30, about(27 * DELAY));
}
