//! The shortcuts do apply. Counting the work left catches one that stops, without timing anything.

use nestegg::{Console, Counters, Region, Shortcuts};
use nestegg_tests::{assemble, power_on, run};

const BUSY: &str = include_str!("../roms/busy.s");

/// The work of one frame, once `source` is under way.
fn work(source: &str, shortcuts: Shortcuts) -> Counters {
    let mut console = power_on(&assemble(source), Region::Ntsc, shortcuts);
    for _ in 0..12 {
        console.run_frame();
    }
    let before = console.counters();
    console.run_frame();
    let mut work = console.counters();
    work.whole_cycles -= before.whole_cycles;
    work.batched_cycles -= before.batched_cycles;
    work.skipped_cycles -= before.skipped_cycles;
    work.ppu_catch_ups -= before.ppu_catch_ups;
    work.stepped_dots -= before.stepped_dots;
    work
}

#[test]
fn a_game_like_program_leaves_little_to_the_whole_model() {
    run(BUSY, 12);
    let work = work(BUSY, Shortcuts::all());
    assert!(
        work.whole_cycles < 400 && work.ppu_catch_ups < 40,
        "{work:?}"
    );
    assert!(
        work.stepped_dots < 150 && work.skipped_cycles > 24_000,
        "{work:?}"
    );
}

#[test]
fn a_wait_loop_that_counts_is_skipped() {
    let source = "put $2000, $80\n : inc $10\n lda $11\n beq :-";
    run(source, 6);
    let work = work(source, Shortcuts::all());
    assert!(work.skipped_cycles > 28_500, "{work:?}");
}

#[test]
fn reference_mode_takes_no_shortcut() {
    let work = work(BUSY, Shortcuts::empty());
    assert_eq!(
        (work.stepped_dots, work.skipped_cycles),
        (work.whole_cycles * 3, 0)
    );
    assert!(work.whole_cycles > 29_770, "{work:?}");
}

#[test]
fn each_shortcut_has_its_own_switch() {
    let without = |shortcut| work(BUSY, Shortcuts::all() - shortcut);
    assert_eq!(without(Shortcuts::IDLE_LOOPS).skipped_cycles, 0);
    assert_eq!(without(Shortcuts::BATCHES).batched_cycles, 0);
    assert!(without(Shortcuts::SEGMENTS).stepped_dots > 89_000);
    assert!(without(Shortcuts::STATUS_FORECAST).ppu_catch_ups > 400);
    assert!(without(Shortcuts::BULK_DMA).whole_cycles > 512);
    assert!(without(Shortcuts::DEADLINES).whole_cycles > 29_000);
}

#[test]
fn a_loop_that_counts_is_not_idle() {
    let work = work(":   inc $00\n jmp :-", Shortcuts::all());
    assert!(work.skipped_cycles == 0 && work.batched_cycles > 29_000);
}

#[test]
fn a_jam_is_idle_and_so_is_a_loop_that_rewrites_the_same_values() {
    let rewrite = ": put $4000, $30\n put $6000, 1\n sta $00\n jmp :-";
    for source in ["put $2000, $80\n jam", rewrite] {
        run(source, 5);
        assert!(work(source, Shortcuts::all()).skipped_cycles > 29_000);
    }
}

#[test]
fn streams_of_register_accesses_stay_in_batches() {
    let writes = ": stx $4011\n stx $2007\n stx $4016\n lda $4016\n inx\n jmp :-";
    let reads =
        "again: put $2006, 0\n put $2006, 0\n : lda $2007\n sta $0200,x\n inx\n bne :-\n jmp again";
    for source in [writes, reads] {
        run(source, 5);
        let work = work(source, Shortcuts::all());
        assert!(work.whole_cycles < 100, "{work:?}");
    }
}

#[test]
fn an_idle_loop_is_skipped_through_sample_fetches_unless_it_writes() {
    let play = "put $4017, $40\n put $4010, $4F\n put $4013, $FF\n put $4015, $10\n";
    let batched = ["lda $00", "sta $00"].map(|access| {
        let source = format!("{play} : {access}\n jmp :-");
        run(&source, 70);
        work(&source, Shortcuts::all()).batched_cycles
    });
    assert!(batched[0] < 100 && batched[1] > 500, "{batched:?}");
}

#[test]
fn a_loop_that_calls_a_routine_can_be_idle() {
    let source = "spin: jsr look\n beq spin\n look: lda $00\n rts";
    assert!(work(source, Shortcuts::all()).skipped_cycles > 29_000);
}

#[test]
fn running_and_restoring_allocate_nothing() {
    let checkpoint = run(BUSY, 8);
    let mut console = checkpoint.clone();
    let allocations = allocation_counter::measure(|| {
        for _ in 0..3 {
            console.run_frame();
            console.run_frame();
            console.clone_from(&checkpoint);
        }
    });
    assert_eq!(allocations.count_total, 0);
    nestegg_tests::assert_same(&console, &checkpoint);
}

#[test]
fn a_console_is_small_and_can_change_threads() {
    let console = run(BUSY, 3);
    let heap = allocation_counter::measure(|| drop(console.clone())).bytes_max;
    assert!(heap as usize + size_of::<Console>() < 250_000, "{heap}");
    assert_eq!(
        std::thread::spawn(move || console.frame_count())
            .join()
            .unwrap(),
        3
    );
}
