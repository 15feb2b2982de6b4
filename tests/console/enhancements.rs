//! No sprite limit, and overclocking.

use nestegg::{Console, Region, Shortcuts};
use nestegg_tests::program::{any_board, program, seeded};
use nestegg_tests::{assemble, assert_same, power_on, run_both_ways};
use proptest::prelude::*;

/// Twelve solid white sprites on lines 101-108, `spacing` pixels apart but for the last, at X = 200.
fn row_of_sprites(spacing: u8) -> Console {
    let source = format!(
        "put $2006, 0
         put $2006, $10
         ldx #8
      :  put $2007, $FF
         dex
         bne :-
         put $2006, $3F
         put $2006, $11
         put $2007, $30
         put $2003, 0
         .repeat 12, index
             put $2004, 100
             put $2004, 1
             put $2004, 0
             put $2004, index * {spacing}
         .endrepeat
         put $2003, 47
         put $2004, 200
         put $2003, 0
         wait_vblank
         put $2001, $1E
         stop"
    );
    power_on(&assemble(&source), Region::Ntsc, Shortcuts::all())
}

fn sprites_shown(console: &mut Console, has_limit: bool) -> usize {
    console.set_sprite_limit(has_limit);
    run_both_ways(console, 6);
    let pixels = console.frame().indices().iter();
    pixels
        .map(|&colour| usize::from(colour == 0x30))
        .sum::<usize>()
        / 64
}

#[test]
fn without_the_limit_every_sprite_shows() {
    let mut console = row_of_sprites(10);
    let shown = [true, false, true].map(|has_limit| sprites_shown(&mut console, has_limit));
    assert_eq!(shown, [8, 12, 8]);
}

#[test]
fn eight_stacked_sprites_still_hide_the_others() {
    assert_eq!(sprites_shown(&mut row_of_sprites(0), false), 1);
}

#[test]
fn going_back_to_a_picture_keeps_the_choice_of_limit() {
    let mut console = row_of_sprites(10);
    let (snapshot, picture) = (console.snapshot_with_picture(), console.frame().clone());
    console.set_sprite_limit(false);
    console.restore(&snapshot).unwrap();
    console.set_frame(&picture);
    console.power_cycle();
    assert!(!console.clone().frame().has_sprite_limit());
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn the_game_cannot_tell_that_the_limit_is_off(program in program(any_board())) {
        let mut consoles = [program.start(), program.start()];
        for (console, has_limit) in consoles.iter_mut().zip([true, false]) {
            console.set_sprite_limit(has_limit);
            (0..3).for_each(|_| console.run_frame());
        }
        prop_assert!(consoles[0].save_state() == consoles[1].save_state());
    }
}

/// Plays a tone, and counts its steps at `$01`. Each takes some 41,000 cycles, and then waits for an NMI.
const LAGGING_GAME: &str = "
    put $4015, 1
    put $4000, $BF
    put $4002, $FD
    put $4003, 0
    put $2000, $80
    put $2001, $1E
step:
    ldy #32
:   dex
    bne :-
    dey
    bne :-
    inc $01
    lda $00
:   cmp $00
    beq :-
    jmp step
nmi:
    inc $00
    rti";

#[test]
fn overclocking_removes_lag_and_leaves_the_sound_alone() {
    for region in [Region::Ntsc, Region::Pal, Region::Dendy] {
        let [(slow_steps, slow_sound), (steps, sound)] = [0, 131].map(|lines| {
            let mut console = power_on(&assemble(LAGGING_GAME), region, Shortcuts::all());
            run_both_ways(&mut console, 6);
            console.set_overclock(lines);
            run_both_ways(&mut console, 2);
            let (start, mut sound) = (console.peek(1), Vec::<i16>::new());
            for _ in 0..20 {
                console.run_frame();
                sound.extend(console.samples());
            }
            (console.peek(1) - start, sound)
        });
        assert_eq!((slow_steps, steps), (10, 20), "{region}");
        // A frame ends with an instruction, so its last sample may fall either side.
        assert!(sound.len().abs_diff(slow_sound.len()) <= 1, "{region}");
        let crossings = |sound: &[i16]| sound.chunk_by(|a, b| (*a < 0) == (*b < 0)).count();
        assert!(crossings(&sound) > 200, "{region}");
        assert!(
            crossings(&sound).abs_diff(crossings(&slow_sound)) <= 1,
            "{region}"
        );
    }
}

#[test]
fn a_save_state_holds_the_overclock_even_within_the_extra_time() {
    let rom = assemble(LAGGING_GAME);
    let mut console = Console::new(&rom).unwrap();
    let has_key = |state: Vec<u8>| state.windows(9).any(|bytes| bytes == b"overclock");
    assert!(!has_key(console.save_state()));

    console.set_overclock(u16::MAX);
    run_both_ways(&mut console, 4);
    for _ in 0..20_000 {
        console.step();
    }
    assert_eq!(console.beam().0, 240);
    let mut other = Console::new(&rom).unwrap();
    other.load_state(&console.save_state()).unwrap();
    assert_eq!(other.overclock(), Console::MAX_OVERCLOCK);
    for _ in 0..2 {
        console.run_frame();
        other.run_frame();
    }
    assert_same(&console, &other);
    other.power_cycle();
    assert_eq!(other.overclock(), Console::MAX_OVERCLOCK);
}
