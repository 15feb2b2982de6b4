//! Findings about a program that goes astray, each planted and narrowly missed.

use std::ops::ControlFlow;

use nestegg_romtest::{Check, Finding, Harness, InputScript, Kind, run_observed};

use crate::program::Program;

/// Long enough for a game to be found stuck.
const LONG: u64 = 130;
const READ_PAD: &str = "put $4016, 1\nput $4016, 0\nldx #8\n: lda $4016\nlsr\nrol $10\ndex\nbne :-";

/// `code` runs with the picture on and nothing amiss.
fn running(code: &str) -> Program {
    Program::new(&format!(
        "reset: start_up\nclear_video\nput $10, 0\nsta $11\npicture_on\nwait_nmi\n{code}"
    ))
}

#[track_caller]
fn only(frames: u64, harness: &Harness, kind: Kind) -> Finding {
    let [finding] = Check::new(frames).run(harness).findings.try_into().unwrap();
    assert_eq!(finding.kind, kind, "{finding}");
    finding
}

#[track_caller]
fn clean(frames: u64, harness: &Harness) {
    assert_eq!(Check::new(frames).run(harness).findings, []);
}

#[test]
fn a_hang_says_where_and_for_what_the_game_waits() {
    for (code, detail) in [
        (
            "stuck: bit $2002\nbvc stuck",
            "waits for ever for a sprite 0 hit: sprite 0 is below the screen",
        ),
        (
            "stuck: lda $2002\nand #$20\nbeq stuck",
            "waits for a flag of $2002 that never comes; ",
        ),
        (
            "put $2000, 0\nstuck: jmp stuck",
            "is in a loop that never ends, with NMI off; ",
        ),
        (
            "put $2000, 0\ncaller: jsr wait\nforever\nwait: lda frames\nstuck: cmp frames\nbeq stuck\nrts",
            "waits for $0000 frames to change, with NMI off, called from $C0",
        ),
        (
            "ldx #0\nstuck: sta $0300,x\ninx\ninx\ncpx #7\nbne stuck",
            "is in a loop that never ends; ",
        ),
    ] {
        let finding = only(LONG, &running(code).harness(), Kind::Hang);
        assert_eq!(finding.symbol.as_deref(), Some("stuck"), "{finding}");
        assert!(
            finding.detail.starts_with(detail) && finding.frame < 6,
            "{finding}"
        );
    }
    let clears_for_ever = "put $2001, 0\n: set_ppu_address $2000\nsta $2007\njmp :-";
    only(LONG, &running(clears_for_ever).harness(), Kind::Hang);
}

#[test]
fn a_title_a_pause_a_timer_and_an_ending_are_no_hang() {
    let nmi_reads_pad = format!("nmi: inc frames\npha\n{READ_PAD}\npla\nrti");
    let backdrop =
        "set_ppu_address $3F00\nlda $10\nand #$03\nsta $2007\nscroll_to_top\nput $2000, $80";
    for code in [
        format!("put $2000, 0\ntitle: {READ_PAD}\nlda $10\nand #$10\nbeq title\njmp title"),
        format!("pause: lda $10\nand #$10\nbeq pause\nforever\n{nmi_reads_pad}"),
        ": lda frames\ncmp #250\nbne :-\nforever".to_owned(),
        "forever".to_owned(),
        "ending: wait_nmi\njmp ending".to_owned(),
        format!(": inc $10+1\njmp :-\nnmi: inc frames\n{READ_PAD}\n{backdrop}\nrti"),
    ] {
        clean(LONG, &running(&code).harness());
    }
}

#[test]
fn a_hang_is_withdrawn_if_the_game_goes_on_after_all() {
    // Only a tenth frame in a row of Start alone ends the wait.
    let program = running(&format!(
        ": lda $11\ncmp #10\nbne :-\nforever
         nmi: inc frames\npha\n{READ_PAD}\ninc $11\nlda $10\ncmp #$10\nbeq :+\nput $11, 0\n: pla\nrti"
    ));
    only(160, &program.harness(), Kind::Hang);
    let mut check = Check::new(160);
    check.input = InputScript::parse(b"140 start").unwrap();
    assert_eq!(check.run(&program.harness()).findings, []);
}

#[test]
fn a_wild_jump_is_one_finding_that_names_the_jump() {
    let table = "table: .byte $A5, $20, $A5, $21, $A5, $22, $A5, $23, $02";
    for (code, detail) in [
        (
            "here: jmp $E000".to_owned(),
            "jumps to $E000, which is padding",
        ),
        (format!("here: jsr table\n{table}"), "table, which is data"),
        (
            "lda #$DF\npha\npha\nhere: rts".to_owned(),
            "returns to $DFE0, which is padding",
        ),
        (
            "put $11, $05\nhere: jmp ($10)".to_owned(),
            "$0500, which is RAM that nothing has written",
        ),
        (
            "here: jsr $5000".to_owned(),
            "calls $5000, which is not memory",
        ),
        ("here: clc\n.res 20\n".to_owned(), "runs on into"),
    ] {
        let finding = only(20, &running(&code).harness(), Kind::WildJump);
        assert_eq!(finding.symbol.as_deref(), Some("here"), "{finding}");
        assert!(finding.detail.contains(detail), "{finding}");
    }
    only(20, &running("jmp $E000").rebuilt(|_| ()), Kind::WildJump);
}

#[test]
fn code_that_only_looks_wild_is_not() {
    for code in [
        "jmp :+\n: .byte $A7, $10\nforever",
        "jmp :+\n: .byte $C9, $C9, $C9, $C9, $C9, $C9, $C9, $C9, $C5, $10\nforever",
        "put $0300, $60\njsr $0300\nforever",
        "jmp :+\n: .repeat 20\nasl\n.endrepeat\nforever",
    ] {
        clean(20, &running(code).harness());
    }
}

#[test]
fn cs_stack_must_stay_above_the_variables() {
    let recursing = |depth| {
        let source = format!(
            "unsigned char map[1000];
             void fill(unsigned char depth) {{ char pad[19]; pad[0] = depth; if (depth) fill(depth - 1); }}
             void main(void) {{ fill({depth}); }}"
        );
        Program::in_c("-O", &[("main.c", &source)]).harness()
    };
    // 1280 bytes of RAM, less the map, hold 14 frames of 20 bytes.
    clean(10, &recursing(13));
    let finding = only(10, &recursing(14), Kind::CStackOverflow);
    assert!(
        finding.detail.contains("overwrites $06E7 _map+999"),
        "{finding}"
    );
}

#[test]
fn a_bank_must_be_selected_before_it_is_used() {
    let banks = ".pushseg\n.segment \"BANK0\"\nfar: rts\nbyte: .byte 7\n.res $1000\nsame: .byte 0\n.popseg\nzero: .byte 0\n";
    let game =
        |code: &str| Program::new(&format!("{banks}reset: start_up\n{code}\nforever")).harness();
    for (code, detail) in [
        ("here: jsr far", "goes on to $8000"),
        ("here: lda byte", "reads $8001"),
    ] {
        let finding = only(5, &game(code), Kind::UnsetBank);
        assert!(finding.detail.starts_with(detail), "{finding}");
        assert_eq!(finding.symbol.as_deref(), Some("here"));
    }
    clean(5, &game("put zero, 0\njsr far\nlda byte"));
    clean(5, &game("lda same"));
}

#[test]
fn a_store_to_rom_is_a_fault_only_where_no_register_is() {
    let program = Program::new("reset: start_up\nput byte, 0\nforever\nbyte: .byte 0");
    let nrom = program.rebuilt(|rom| {
        (rom[4], rom[6]) = (1, 0);
        rom.drain(16..16 + 0xC000);
    });
    assert!(
        only(5, &nrom, Kind::RomWrite)
            .detail
            .starts_with("writes $00 to $C0")
    );
    clean(5, &program.harness());
}

#[test]
fn open_bus_is_a_fault_only_if_it_is_used() {
    for code in [
        "lda $5000\nsta $10",
        "ldx $4000\ninx\ntxa\ntay\nlda reset,y",
        "lda $2000\nora #$80\nand #$80\nsta $2000",
        "bit $4018\nbvs *+2",
    ] {
        only(
            10,
            &running(&format!("{code}\nforever")).harness(),
            Kind::OpenBus,
        );
    }
    for code in [
        "lda $5000\nlda #0\nsta $10",
        "bit $5000\nsta $10\nlda $10\nbeq *+2",
        "ldx #$FF\nsta $3F11,x\nlda $4015\nsta $10\nlda $4016\nsta $10",
    ] {
        clean(10, &running(&format!("{code}\nforever")).harness());
    }
}

#[test]
fn watchers_stop_a_run_on_the_instruction_at_fault() {
    let mut game = running("wait_nmi\nlda $0345\nafter: forever").harness();
    let mut watchers = Check::new(0).watchers(&game);
    while run_observed(game.console_mut(), |console, step| {
        watchers.observe(console, step);
        if watchers.has_news() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }) {
        watchers.end_frame(game.console());
        assert!(game.console().frame_count() < 10);
    }
    assert_eq!(
        game.console().registers().pc,
        game.address("after").unwrap()
    );
    let [news] = watchers.take_news().try_into().unwrap();
    assert_eq!((news.kind, watchers.has_news()), (Kind::UninitRead, false));
    assert_eq!(watchers.finish().findings, [news]);
}

#[test]
fn a_board_that_may_start_in_any_bank_needs_reset_code_in_each() {
    // BNROM, whose second bank has `last`: a stub that selects the first, or nothing.
    let bnrom = |last: &[u8]| {
        let program = Program::new("reset: jmp start\nnop\nnop\nstart: start_up\nforever");
        program.rebuilt(|rom| {
            (rom[5], rom[6], rom[7]) = (0, 0x20, 0x20);
            rom.truncate(16 + 0x10000);
            rom.copy_within(16 + 0xC000.., 16 + 0x4000);
            rom[16 + 0xC000..16 + 0xFFFA].fill(0xFF);
            rom[16 + 0xC000..][..last.len()].copy_from_slice(last);
        })
    };
    clean(5, &bnrom(&[0xA9, 0x00, 0x8D, 0x01, 0xC0]));
    only(5, &bnrom(&[0x02]), Kind::UnsetBank);
}
