//! Findings about RAM, the CPU and timing, each planted and narrowly missed.

use nestegg_romtest::nestegg::{Config, Console};
use nestegg_romtest::{Check, Finding, InputScript, Kind};

use crate::program::Program;

const FRAMES: u64 = 12;

/// These programs do not trouble to clear the picture, or to select a bank.
fn check_of(frames: u64) -> Check {
    let mut check = Check::new(frames);
    check.allow = vec![Kind::UninitVram, Kind::UninitOam, Kind::UnsetBank];
    check
}

/// `code` runs after a careful start-up.
fn after_start_up(code: &str) -> Program {
    Program::new(&format!("reset: start_up\n{code}\nforever"))
}

fn kinds(check: &Check, program: &Program) -> Vec<Kind> {
    let findings = check.run(&program.harness()).findings;
    findings.iter().map(|finding| finding.kind).collect()
}

#[track_caller]
fn finds(code: &str, expected: &[Kind]) {
    assert_eq!(
        kinds(&check_of(FRAMES), &after_start_up(code)),
        expected,
        "{code}"
    );
}

fn only_finding(program: &Program) -> Finding {
    let [finding] = check_of(FRAMES)
        .run(&program.harness())
        .findings
        .try_into()
        .unwrap();
    finding
}

#[test]
fn a_finding_says_when_where_and_how_often() {
    let program = Program::new(
        ".bss\nlives: .res 4\n.code\nreset: start_up\n.proc sum\nldx #3\n: adc lives,x\ndex\nbpl :-\n.endproc\nforever",
    );
    let finding = only_finding(&program);
    assert_eq!(
        finding.to_string(),
        format!(
            "uninit-read: frame 2, scanline 241, ${:04X} sum+2 (game.s:7): reads $0303 lives+3, \
             which nothing has written; set it at start-up (4 times)",
            program.harness().address("sum+2").unwrap()
        )
    );
}

#[test]
fn every_way_of_using_unwritten_ram_is_found() {
    for code in [
        "lda $10",
        "ldx $0B00",
        "inc $10",
        "put $10, 0\nldy #0\nsta ($10),y",
        "put $11, $C0\nldx #0\nlda ($10,x)",
        "ldx #$F0\ntxs\npla",
        "rol $10\nrol $10\nlda $10",
        "picture_on\nwait_nmi\nput $4014, 2",
    ] {
        let mut check = check_of(FRAMES);
        check.allow.push(Kind::PowerOnRam);
        assert_eq!(
            kinds(&check, &after_start_up(code)),
            [Kind::UninitRead],
            "{code}"
        );
    }
}

#[test]
fn dummy_reads_and_written_ram_are_not_faults() {
    finds("put $0810, 1\nlda $10", &[]);
    finds("ldx #1\nsta $0300,x\nsta $10,x\nlda $10,x", &[]);
    finds("put $0400, 0\nldx #1\nlda $03FF,x\ninc $03FF,x", &[]);
    finds("jsr :+\npha\npla\nforever\n: rts", &[]);
    finds("nop $10", &[]);
    finds("ldx #8\n: rol $10\ndex\nbne :-\nlda $10", &[]);
}

#[test]
fn sprites_that_nobody_sees_may_be_unwritten() {
    finds("put $4014, 2", &[]);
    let hide = "lda #$FF\nldx #0\n: sta $0200,x\naxs #<-4\nbne :-";
    finds(&format!("{hide}\npicture_on\nwait_nmi\nput $4014, 2"), &[]);
}

#[test]
fn a_warm_boot_signature_is_not_a_fault() {
    finds(
        "lda $07FF\ncmp #$A5\nbeq :+\nput $07FF, 0\n: put $07FF, $A5",
        &[],
    );
    finds("lda #$A5\ncmp $07FF\nsta $07FF", &[]);
    finds("ldx #0\nlda $07F0,x\ncmp reset,x", &[]);
    finds(
        "ldx $07F0\ncpx #10\nlda $07FF\ncmp #$A5\nput $07FF, $A5\nsta $07F0",
        &[],
    );
    finds("lda $07FF\ncmp #$A5\nput $07FF, 1", &[Kind::UninitRead]);
    finds(
        "picture_on\nlda $07FF\ncmp #1\nput $07FF, 1",
        &[Kind::UninitRead],
    );
}

#[test]
fn cartridge_ram_is_unwritten_too() {
    const MMC3: u8 = 4;
    let program = Program::on_board(
        MMC3,
        "reset: put $A001, $80\nsta $6000\nlda $6000\nlda $6001\nforever",
    );
    assert!(only_finding(&program).detail.starts_with("reads $6001,"));
}

#[test]
fn vram_during_render() {
    finds(
        "picture_on\nwait_nmi\ndelay 2\nsta $2007",
        &[Kind::VramDuringRender],
    );
    finds(
        "picture_on\nwait_nmi\ndelay 2\nlda $3FFF",
        &[Kind::VramDuringRender],
    );
    finds("picture_on\nwait_nmi\ndelay 1\nsta $2007", &[]);
    finds(
        "picture_on\nwait_nmi\ndelay 2\nput $2001, 0\nsta $2007",
        &[],
    );
    finds("picture_on\nwait_nmi\ndelay 2\nsta $2006\nsta $2006", &[]);
}

#[test]
fn oam_dma_that_starts_in_vblank_and_runs_over() {
    let dma_after = |turns| {
        format!(
            "picture_on\nwait_nmi\ndelay 1\nldx #{turns}\n: dex\nbne :-\nlda #$C0\ndma: sta $4014"
        )
    };
    finds(&dma_after(60), &[]);
    let finding = only_finding(&after_start_up(&dma_after(120)));
    assert_eq!(
        (finding.kind, finding.scanline),
        (Kind::OamDmaDuringRender, 261)
    );
    assert_eq!(finding.symbol.unwrap(), "dma");
}

#[test]
fn oam_dma_is_over_before_the_next_instruction_switches_the_picture() {
    let dma_then = |mask| format!("delay 5\nldx #$C0\nlda #{mask}\nstx $4014\nsta $2001");
    finds(&dma_then(0x1E), &[]);
    finds(
        &format!("picture_on\nwait_nmi\n{}", dma_then(0)),
        &[Kind::OamDmaDuringRender],
    );
}

#[test]
fn ppu_warm_up() {
    let one_vblank = Program::new("reset: wait_vblank\nput $2000, $10\nforever");
    assert_eq!(only_finding(&one_vblank).kind, Kind::PpuWarmUp);
    finds("put $2000, $10", &[]);
}

#[test]
fn a_write_is_reported_exactly_when_a_console_that_warms_up_ignores_it() {
    let outcomes = [193, 194, 195, 196, 197, 198].map(|turns| {
        let program = Program::new(&format!(
            "reset: wait_vblank\ndelay 1\nldx #{turns}\n: dex\nbne :-\nput $2000, $10\nforever"
        ));
        let mut config = Config::default();
        config.warm_up = true;
        let cartridge = program.harness().console().cartridge().clone();
        let mut console = Console::with_config(cartridge, &config);
        (0..3).for_each(|_| console.run_frame());
        let is_ignored = console.ppu().control().is_empty();
        assert_eq!(
            kinds(&check_of(3), &program) == [Kind::PpuWarmUp],
            is_ignored,
            "{turns}"
        );
        is_ignored
    });
    assert!(outcomes[0] && !outcomes[5], "{outcomes:?}");
}

#[test]
fn a_bit_that_only_skips_an_instruction_is_no_read() {
    finds(".byte $2C\nlda #3\nsta $10\ncmp #1\nbeq *+2", &[]);
    finds(".byte $24\nclc\nlda #0\nbeq *+2", &[]);
    finds(".byte $2C\nlda #$50\nsta $10", &[]);
    finds("bit $03A9\nbvs *+2", &[Kind::UninitRead]);
    finds("bit $18\nsta $10\nbmi *+2", &[Kind::UninitRead]);
}

#[test]
fn a_wait_that_stirs_a_random_number_is_no_lag() {
    let random = "random: ldx #8\nlda $10\n: asl\nbcc :+\neor #$1D\n: dex\nbne :--\nsta $10\nrts";
    for wait in [
        "lda frames\n: inc $10\ncmp frames\nbeq :-",
        "ldy frames\n: jsr random\ncpy frames\nbne :+\njmp :-\n:",
        "lda frames\n: inx\ncmp frames\nbeq :-",
    ] {
        let program = after_start_up(&format!(
            "put $10, 1\npicture_on\nloop: {wait}\nlda frames\ncmp #8\nbne loop\ndelay 30\njmp loop\n{random}"
        ));
        let report = check_of(20).run(&program.harness());
        assert_eq!(report.lag_frames, [10], "{wait}");
        assert_eq!(report.busy.worst_frame, 10, "{wait}");
        assert!(report.busy.total < 50_000, "{wait}: {report:?}");
    }
}

#[test]
fn dmc_pad_read() {
    let play = "put $4010, $4F\nput $4013, $FF\nput $4015, $10";
    let poll = "put $4016, 1\nput $4016, 0\n.repeat 8\nlda $4016\n.endrepeat";
    let polling = |sound: &str, polls: &str| format!("{sound}\nloop: {polls}\ndelay 3\njmp loop");
    let check = check_of(120);
    let once = kinds(&check, &after_start_up(&polling(play, poll)));
    assert!(
        !once.is_empty() && once.iter().all(|&kind| kind == Kind::DmcPadRead),
        "{once:?}"
    );
    assert_eq!(
        kinds(
            &check,
            &after_start_up(&polling(play, &format!("{poll}\n{poll}")))
        ),
        []
    );
    assert_eq!(kinds(&check, &after_start_up(&polling("", poll))), []);
}

#[test]
fn stack_overflow() {
    let push = |count| format!(".repeat {count}\npha\n.endrepeat");
    finds(&push(256), &[]);
    finds(&push(257), &[Kind::StackOverflow]);
    finds(": jsr :-", &[Kind::StackOverflow]);
    finds("ldx #0\ntxs\npha\npha\npla\npla", &[]);
    finds("sta $0100\nsta $0101\npla\npla\npha\npha\npha", &[]);

    let mut check = check_of(FRAMES);
    check.stack_floor = Some(0x01F0);
    let report = check.run(&after_start_up(&push(16)).harness());
    assert_eq!((report.findings, report.lowest_stack), (vec![], 0x01F0));
    assert_eq!(
        kinds(&check, &after_start_up(&push(17))),
        [Kind::StackOverflow]
    );
}

#[test]
fn jams_and_unstable_opcodes() {
    let jam = only_finding(&after_start_up("crash: .byte $02"));
    assert_eq!(
        (jam.kind, jam.count, jam.symbol.as_deref()),
        (Kind::Jam, 1, Some("crash"))
    );
    finds("lda #$02", &[]);
    finds(".byte $8B, $FF", &[Kind::UnstableOpcode]);
    finds("lax frames\ndcp frames", &[]);
}

#[test]
fn bus_conflict() {
    let banks = ".pushseg\n.segment \"BANK0\"\n.byte 1\n.segment \"BANK1\"\n.byte 0\n.popseg\n";
    finds(&format!("{banks}put $8000, 1\nput $8000, 0"), &[]);
    finds(
        &format!("{banks}put $8000, 1\nput $8000, 1"),
        &[Kind::BusConflict],
    );
    let mmc3 = Program::on_board(4, "reset: put $8000, 6\nforever");
    assert_eq!(kinds(&check_of(FRAMES), &mmc3), []);
}

#[test]
fn dependence_on_power_on_ram_names_the_byte() {
    let mut check = check_of(FRAMES);
    check.allow.push(Kind::UninitRead);
    let backdrop = "lda $20\nset_ppu_address $3F00\nlda $21\nsta $2007\nlda $22\npicture_on";
    let findings = check.run(&after_start_up(backdrop).harness()).findings;
    assert_eq!(findings.len(), 1);
    assert!(
        findings[0]
            .detail
            .starts_with("if $0021 powers on as $FF, the picture differs from frame 2 on"),
        "{}",
        findings[0]
    );

    let volume = "put $4015, 1\nlda $21\nora #$B0\nsta $4000\nput $4002, $80\nsta $4003";
    assert_eq!(kinds(&check, &after_start_up(volume)), [Kind::PowerOnRam]);
    assert_eq!(
        kinds(
            &check,
            &after_start_up("lda $21\nbeq :+\nnop\n: picture_on")
        ),
        []
    );
}

#[test]
fn a_late_dependence_names_its_byte_among_many_be_it_of_colour_emphasis_or_sound() {
    let mut check = check_of(60);
    check.allow.push(Kind::UninitRead);
    let hum = "put $4015, 1\nput $4000, $BF\nput $4002, $80\nsta $4003";
    let wait = "picture_on\nldx #50\n: lda $0300,x\nwait_nmi\ndex\nbne :-\nlda $0321";
    for (last, what) in [
        (
            "ldx #$3F\nstx $2006\nldx #0\nstx $2006\nsta $2007",
            "picture",
        ),
        ("and #$E0\nsta $2001", "picture"),
        ("and #$0F\neor #$BF\nsta $4000", "sound"),
    ] {
        let program = after_start_up(&format!("{hum}\n{wait}\n{last}"));
        let findings = check.run(&program.harness()).findings;
        let expected = format!("if $0321 powers on as $FF, the {what} differs from frame 5");
        assert!(
            findings.len() == 1 && findings[0].detail.starts_with(&expected),
            "{last}: {findings:?}"
        );
    }
}

#[test]
fn a_loop_that_calls_and_stores_but_changes_nothing_is_no_lag() {
    let program =
        after_start_up("picture_on\n: jsr poll\nsta $6000\njmp :-\npoll: lda frames\nsta $10\nrts");
    assert_eq!(check_of(FRAMES).run(&program.harness()).lag_frames, [0; 0]);
}

#[test]
fn input_reaches_the_game_and_lag_frames_are_listed() {
    let program = after_start_up(
        "picture_on\nloop: wait_nmi\nput $4016, 1\nlda $4016\nlsr\nbcc loop\ndelay 30\njmp loop",
    );
    let mut check = check_of(20);
    assert_eq!(check.run(&program.harness()).lag_frames, [0; 0]);
    check.input = InputScript::parse(b"10 a\n11 -").unwrap();
    assert_eq!(check.run(&program.harness()).lag_frames, [10]);
}

#[test]
fn the_checks_start_afresh_after_a_power_cycle() {
    // If A is held at power-on, it shows a byte that nothing has written.
    let program = after_start_up(
        "put $4016, 1\nlda $4016\nlsr\nbcs held\nsta $10\nforever
         held: set_ppu_address $3F00\nlda $10\nsta $2007\nset_ppu_address $3F00",
    );
    let mut check = check_of(40);
    assert_eq!(kinds(&check, &program), []);
    check.input = InputScript::parse(b"20 a power").unwrap();
    let findings = check.run(&program.harness()).findings;
    let found = findings.iter().map(|finding| (finding.kind, finding.frame));
    assert_eq!(
        found.collect::<Vec<_>>(),
        [(Kind::UninitRead, 22), (Kind::PowerOnRam, 22)]
    );
}
