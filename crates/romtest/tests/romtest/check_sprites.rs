//! Findings about hidden sprites and sprite 0 hits, each with programs that only look like them.

use std::fmt::Write;

use nestegg_romtest::{Check, Finding, Kind};

use crate::program::Program;

const BLANK: u8 = 0;
const SOLID: u8 = 1;

/// X, Y and tile.
type Sprite = (u8, u8, u8);

/// Runs `each_frame` after each NMI, which copies the sprites from `$0200`.
fn findings(frames: u64, background: u8, sprites: &[Sprite], each_frame: &str) -> Vec<Finding> {
    let mut source = format!(
        "reset: start_up\nfill_video $2000, 8, {background}\nfill_video $3F00, 1, $21
         lda #$FF\nldx #0\n: sta $0200,x\ninx\nbne :-\n"
    );
    for (slot, &(x, y, tile)) in sprites.iter().enumerate() {
        for (offset, byte) in [y, tile, 0, x].into_iter().enumerate() {
            writeln!(source, "put $0200 + {}, {byte}", slot * 4 + offset).unwrap();
        }
    }
    write!(
        source,
        "wait_vblank\nput $4014, 2\nscroll_to_top\npicture_on\nloop: wait_nmi\n{each_frame}\njmp loop
         nmi: pha\nlda #2\ndma: sta $4014\ninc frames\npla\nrti"
    )
    .unwrap();
    let mut check = Check::new(frames);
    check.allow = vec![Kind::PowerOnRam];
    check.run(&Program::new(&source).harness()).findings
}

#[track_caller]
fn only(findings: Vec<Finding>, kind: Kind, detail: &str) -> Finding {
    let [finding] = findings.try_into().unwrap();
    assert!(
        finding.kind == kind && finding.detail.contains(detail),
        "{finding}"
    );
    finding
}

fn row(count: u8, y: u8, tile: u8) -> Vec<Sprite> {
    (0..count).map(|index| (16 + index * 16, y, tile)).collect()
}

fn showing(sprites: &[Sprite], each_frame: &str) -> Vec<Finding> {
    findings(140, BLANK, sprites, each_frame)
}

/// Moves each of the first `count` sprites to the slot before, and the first to the last.
fn rotate(count: u8) -> String {
    format!(
        "ldy #4\n: lda $0200\npha\nldx #0\n: lda $0201,x\nsta $0200,x\ninx\ncpx #{count} * 4 - 1\nbne :-
         pla\nsta $0200,x\ndey\nbne :--\n"
    )
}

#[test]
fn a_ninth_sprite_that_is_never_drawn_is_reported() {
    let finding = only(
        showing(&row(9, 99, SOLID), ""),
        Kind::HiddenSprite,
        "sprite 8 (tile $01, X 144, Y 99) has been hidden on scanlines 100-107",
    );
    assert_eq!(finding.symbol.as_deref(), Some("dma"));
    assert_eq!(showing(&row(8, 99, SOLID), ""), []);

    let walking = "ldx #8 * 4\n: inc $0203,x\naxs #4\nbpl :-";
    only(
        showing(&row(9, 99, SOLID), walking),
        Kind::HiddenSprite,
        "sprite 8 ",
    );
}

#[test]
fn only_the_lines_that_are_over_the_limit_count() {
    let with_ninth_at = |y| [row(8, 99, SOLID), vec![(200, y, SOLID)]].concat();
    only(
        showing(&with_ninth_at(105), ""),
        Kind::HiddenSprite,
        "scanlines 106-107 ",
    );
    assert_eq!(showing(&with_ninth_at(107), ""), []);
    // As an 8x16 sprite, tile 0 has a blank top half and a solid bottom half.
    let tall_sprites = [row(8, 99, 0), vec![(200, 95, 0)]].concat();
    only(
        showing(&tall_sprites, "put $2000, $A0"),
        Kind::HiddenSprite,
        "scanlines 100-111 ",
    );
}

#[test]
fn sprites_that_flicker_are_not_reported() {
    for count in [9, 15] {
        assert_eq!(showing(&row(count, 99, SOLID), &rotate(count)), []);
    }
    let until_paused = format!("lda frames\ncmp #20\nbcs loop\n{}", rotate(9));
    assert_eq!(showing(&row(9, 99, SOLID), &until_paused), []);
}

#[test]
fn a_still_screen_that_follows_flicker_is_not_taken_for_a_pause() {
    // In 8x16 mode, tile 0 has a solid bottom half.
    let game_over = "ldx #8 * 4\n: lda #150\nsta $0200,x\nlda #0\nsta $0201,x\ntxa\naxs #4\nbpl :-
                     put $2000, $A0\njmp loop";
    let each_frame = format!(
        "lda frames\ncmp #20\nbcc play\n{game_over}\nplay: {}",
        rotate(9)
    );
    only(
        showing(&row(9, 99, SOLID), &each_frame),
        Kind::HiddenSprite,
        "Y 150",
    );
}

#[test]
fn a_sprite_that_the_flicker_leaves_out_is_reported() {
    only(
        showing(&row(10, 99, SOLID), &rotate(9)),
        Kind::HiddenSprite,
        "sprite 9 ",
    );
}

#[test]
fn a_sprite_that_is_hidden_in_passing_is_not_reported() {
    let sprites = [row(8, 99, SOLID), vec![(200, 60, SOLID)]].concat();
    assert_eq!(showing(&sprites, "inc $0200 + 8 * 4"), []);
}

#[test]
fn masking_with_blank_sprites_is_deliberate_but_one_blank_sprite_is_waste() {
    let masked = [row(8, 99, BLANK), vec![(200, 99, SOLID)]].concat();
    assert_eq!(showing(&masked, ""), []);
    let mut wasteful = row(9, 99, SOLID);
    wasteful[3].2 = BLANK;
    only(showing(&wasteful, ""), Kind::HiddenSprite, "sprite 8 ");
}

#[test]
fn sprites_that_would_not_be_seen_anyway_are_not_reported() {
    let with_ninth = |sprite| [row(8, 99, SOLID), vec![sprite]].concat();
    assert_eq!(showing(&with_ninth((200, 99, BLANK)), ""), []);
    assert_eq!(showing(&with_ninth((16, 99, SOLID)), ""), []);
    assert_eq!(showing(&with_ninth((0, 99, SOLID)), "put $2001, $18"), []);
    assert_eq!(showing(&row(9, 99, SOLID), "put $2001, $0E"), []);
    assert_eq!(showing(&row(9, 232, SOLID), ""), []);
}

/// A wait for the hit that gives up after about 2,800 cycles a count.
fn wait_with_timeout(count: u8) -> String {
    format!(
        ": bit $2002\nbvs :-\nldx #0\nldy #{count}\npoll: bit $2002\nbvs :+\ndex\nbne poll\ndey\nbne poll\n:"
    )
}

const SPRITE_ZERO: Sprite = (100, 30, SOLID);

#[test]
fn a_hit_that_does_not_come_is_reported_with_its_cause() {
    for (background, sprite, code, cause) in [
        (
            BLANK,
            SPRITE_ZERO,
            "",
            "no opaque pixel of sprite 0 (X 100, Y 30) overlaps",
        ),
        (
            SOLID,
            (100, 30, BLANK),
            "",
            "sprite 0's tile, $00, is blank",
        ),
        (SOLID, (100, 240, SOLID), "", "below the screen"),
        (SOLID, (255, 30, SOLID), "", "at X 255"),
        (SOLID, (0, 30, SOLID), "put $2001, $18", "at X 0"),
        (SOLID, SPRITE_ZERO, "put $2001, $0E", "the sprites are off"),
    ] {
        let code = format!("{code}\n{}", wait_with_timeout(5));
        let finding = only(
            findings(20, background, &[sprite], &code),
            Kind::SpriteZeroMiss,
            cause,
        );
        assert_eq!(finding.symbol.as_deref(), Some("poll"));
    }
}

#[test]
fn a_hit_that_comes_is_no_finding_however_the_game_polls() {
    for code in [
        "wait_hit",
        &wait_with_timeout(5),
        ": lda $2002\nand #$40\nbne :-\n: lda $2002\nand #$40\nbeq :-",
        ": bit $2002\nbvs :-\nlda #$C0\n: bit $2002\nbeq :-",
        // These wait for the end of vblank, and for nothing.
        "delay 10\n: bit $2002\nbvs :-",
        "delay 10\nbit $2002\nbvc :+\nnop\n:",
    ] {
        assert_eq!(findings(20, SOLID, &[SPRITE_ZERO], code), [], "{code}");
    }
}

#[test]
fn a_hit_that_the_game_is_too_late_or_too_early_for_is_reported() {
    for (code, detail) in [
        ("delay 10\nwait_hit", "get here before scanline 31"),
        (
            "delay 10\n: lda $2002\nasl\nbpl :-",
            "after it has happened",
        ),
        (": bit $2002\nbvc :-", "the last frame's sprite 0 hit"),
        (
            &wait_with_timeout(1),
            "stops waiting for the sprite 0 hit on scanline 2",
        ),
    ] {
        only(
            findings(20, SOLID, &[SPRITE_ZERO], code),
            Kind::SpriteZeroMiss,
            detail,
        );
    }
}

#[test]
fn a_single_missed_hit_is_reported_and_an_endless_wait_is_one_hang() {
    let once = format!(
        "ldx #1\nlda frames\ncmp #9\nbne :+\ndex\n: stx $0201\n{}",
        wait_with_timeout(5)
    );
    let finding = only(
        findings(20, SOLID, &[SPRITE_ZERO], &once),
        Kind::SpriteZeroMiss,
        "blank",
    );
    assert_eq!(finding.count, 1);

    only(
        findings(20, BLANK, &[SPRITE_ZERO], "wait_hit"),
        Kind::SpriteZeroMiss,
        "no opaque pixel",
    );
    only(
        findings(140, BLANK, &[SPRITE_ZERO], "wait_hit"),
        Kind::Hang,
        "no opaque pixel",
    );
}

#[test]
fn nothing_is_reported_while_the_screen_is_faded_to_black() {
    let fade = "set_ppu_address $3F00\nlda #$0F\n.repeat 32\nsta $2007\n.endrepeat\nscroll_to_top";
    assert_eq!(showing(&row(9, 99, SOLID), fade), []);
    let late = format!("{fade}\ndelay 10\nwait_hit");
    assert_eq!(findings(20, SOLID, &[SPRITE_ZERO], &late), []);
}
