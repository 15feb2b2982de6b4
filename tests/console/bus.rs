//! The data bus and the controller ports.

use nestegg::{Buttons, Console, Port};
use nestegg_tests::{assemble, run};

#[test]
fn an_unmapped_read_returns_the_last_byte_on_the_bus() {
    let console = run("lda $5012\n sta $00\n lda $4016\n sta $01\n stop", 3);
    assert_eq!(console.ram()[..2], [0x50, 0x40]);
}

#[test]
fn reading_4015_does_not_reach_the_outer_bus() {
    // The dummy read is of $4015, and the real one of $4115, where nothing answers.
    let source = "put $4015, 1\n put $4003, 8\n ldx #$16\n lda $40FF,x\n sta $00\n stop";
    assert_eq!(run(source, 3).ram()[0], 0x40);
}

#[test]
fn bit_5_of_4015_comes_from_the_inner_bus() {
    // The dummy read is of $3F15, which puts the PPU's latch on the bus.
    let source = "put $2002, $FF\n ldx #$16\n lda $3FFF,x\n sta $00\n lda $4015\n sta $01\n stop";
    assert_eq!(run(source, 3).ram()[..2], [0x20, 0x00]);
}

/// The next bits of the pad after `source`, with only B held and the shifter run out beforehand.
fn next_bits(source: &str) -> [u8; 3] {
    let read = "lda $4016\n sta $00\n lda $4016\n sta $01\n lda $4016\n sta $02\n stop";
    let mut console = Console::new(&assemble(&format!(
        ".repeat 8\n lda $4016\n .endrepeat\n {source}\n {read}"
    )))
    .unwrap();
    console.set_buttons(Port::One, Buttons::B);
    for _ in 0..3 {
        console.run_frame();
    }
    [0, 1, 2].map(|address| console.peek(address) & 1)
}

#[test]
fn a_strobe_of_one_cycle_counts_only_on_a_get_cycle() {
    // OAM DMA ends on a put cycle, and `DEC` writes $41 on its fifth cycle and $40 on its sixth.
    assert_eq!(next_bits("sta $4014\n dec $4016"), [0, 1, 0]);
    assert_eq!(next_bits("sta $4014\n lda $00\n dec $4016"), [1, 1, 1]);
}

#[test]
fn reads_on_adjacent_cycles_shift_the_pad_once() {
    // `SLO $4016,X` reads twice running, and writes back even values.
    assert_eq!(
        next_bits("put $4016, 1\n put $4016, 0\n ldx #0\n slo $4016,x"),
        [1, 0, 0]
    );
}

#[test]
fn peek_has_no_side_effects_and_poke_reaches_only_ram() {
    let mut console = run("put $4017, 0\n stop", 5);
    let before = console.save_state();
    assert_eq!(
        [console.peek(0x2002) & 0x80, console.peek(0x4015)],
        [0x80, 0x40]
    );
    for address in 0x2000..0x6000 {
        console.poke(address, console.peek(address) ^ 0xFF);
    }
    console.poke(0x8000, 0x12);
    assert!(console.save_state() == before);

    console.poke(0x1801, 7);
    console.poke(0x6001, 9);
    assert_eq!([console.peek(0x0001), console.peek(0x6001)], [7, 9]);
}
