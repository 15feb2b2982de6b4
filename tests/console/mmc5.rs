//! What the MMC5 does to the picture, and when it interrupts.

use nestegg::{Console, Region, Shortcuts};
use nestegg_tests::{assemble_bare, power_on, run_both_ways};

/// Written through its mirror at `$3F10`.
const BACKDROP: u8 = 0x10;

/// Runs `setup`, switches rendering on, and then runs `rest`. Every tile of CHR's 4 KiB bank `n`
/// is all of colour `n % 4`, and palette entry `n` holds `n`.
fn run(setup: &str, rest: &str) -> Console {
    let program = assemble_bare(&format!(
        "
.org $E000
reset:  put $4017, $40
        wait_vblank
        put $2006, $3F
        ldx #0
        stx $2006
:       stx $2007
        inx
        cpx #32
        bne :-
        put $5101, 1
        put $5104, 2
        {setup}
        put $2006, 0
        sta $2006
        wait_vblank
        put $2001, $1E
        {rest}
        stop
.ifndef irq
irq:
.endif
nmi:    rti
.res $FFFA - *
        .addr nmi, reset, irq"
    ));
    let mut rom = b"NES\x1A\x01\x04\x50\0\0\0\0\0\0\0\0\0".to_vec();
    rom.extend(program.repeat(2));
    for bank in 0..8 {
        rom.extend(
            [1, 2]
                .map(|plane| [0xFF * u8::from(bank & plane != 0); 8])
                .concat()
                .repeat(256),
        );
    }
    let mut console = power_on(&rom, Region::Ntsc, Shortcuts::all());
    run_both_ways(&mut console, 5);
    console
}

fn pixel(console: &Console, x: usize, y: usize) -> u8 {
    console.frame().indices()[y * 256 + x]
}

#[test]
fn tall_sprites_and_the_background_have_banks_of_their_own() {
    for (control, background) in [("$20", 2), ("$00", 1)] {
        let setup = format!(
            "put $2000, {control}\nput $5123, 1\nput $512B, 2\nput $2003, 0
            put $2004, 99\nput $2004, 0\nput $2004, 0\nput $2004, 100\nput $2003, 0"
        );
        let console = run(&setup, &format!("put $2000, {control}"));
        assert_eq!(
            [pixel(&console, 50, 50), pixel(&console, 100, 100)],
            [background, 0x11]
        );
        assert_eq!(console.peek_video(8) != 0, background == 2);
    }
}

#[test]
fn fill_mode_and_extended_attributes_colour_tiles() {
    let console = run("put $5123, 3\nput $5105, $FF\nput $5107, 2", "");
    assert_eq!(pixel(&console, 200, 200), 2 * 4 + 3);

    let console = run("put $5C00 + 5 * 32 + 7, $C6\nput $5104, 1", "");
    let seen = [(55, 40), (56, 40), (63, 47), (56, 48)].map(|(x, y)| pixel(&console, x, y));
    assert_eq!(seen, [BACKDROP, 3 * 4 + 2, 3 * 4 + 2, BACKDROP]);
}

#[test]
fn the_split_has_its_own_bank_attributes_and_scroll() {
    let setup = "put $5FC0, $10\nput $5104, 0\nput $5200, $84\nput $5201, 3\nput $5202, 5";
    let console = run(setup, "");
    let places = [(31, 12), (32, 12), (8, 12), (8, 13), (8, 28), (8, 29)];
    assert_eq!(
        places.map(|(x, y)| pixel(&console, x, y)),
        [1, BACKDROP, 1, 5, 5, 1]
    );
}

#[test]
fn the_interrupt_comes_at_the_start_of_its_line() {
    let rest = "put $5203, 100\nput $5204, $80\ncli\nstop\nirq: lda $5204\nsta 0\nrti";
    let mut console = run("", rest);
    let mut vector_read = None;
    while vector_read.is_none() {
        console.step_observed(|access| {
            if access.address == 0xFFFE {
                vector_read = Some((access.scanline, access.dot));
            }
        });
    }
    // Dot 4, then the rest of a jump, and six cycles of the interrupt.
    assert!(
        matches!(vector_read, Some((100, 22..=36))),
        "{vector_read:?}"
    );
    assert_eq!(console.peek(0), 0xC0);
}

#[test]
fn oam_dma_restarts_the_count_of_lines() {
    let rest = "
        cli
again:  put $5204, 0
        put $5203, 100
:       bit $5204
        bpl :-
        put $5203, 50
        sta $4014
        put $5204, $80
        stop
irq:    bit $5204
        bvs irq
        cli
        jmp again";
    let mut console = run("", rest);
    let mut line = None;
    while line.is_none() {
        console.step_observed(|access| {
            if access.address == 0xFFFE {
                line = Some(access.scanline);
            }
        });
    }
    // The write comes on line 100, so line 101 counts as 0.
    assert_eq!(line, Some(151));
}

#[test]
fn waiting_on_the_status_is_skipped_and_the_nmi_takes_back_an_interrupt() {
    let rest = "
        put $5203, 200
        put $2000, $80
frame:  bit $5204
        bvc frame
        inc 0
:       bit $5204
        bpl :-
        put $5203, 220
        ldx #0
        ldy #4
:       dex
        bne :-
        dey
        bne :-
        lda $5204
        sta 1
        put $5203, 200
        jmp frame";
    let console = run("dec 1", rest);
    assert_eq!(console.ram()[..2], [3, 0]);
    assert!(console.counters().skipped_cycles > 60_000);
}
