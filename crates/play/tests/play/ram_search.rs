//! Searching RAM.

use nestegg::Console;
use nestegg_play::{CheatList, Game, RamFilter, RamSearch, Session, Setup};

fn addresses(search: &RamSearch, console: &Console) -> Vec<u16> {
    let candidates = search.candidates(console);
    candidates.map(|candidate| candidate.address).collect()
}

#[test]
fn each_filter_keeps_what_it_says_and_can_be_undone() {
    let game = Game::open("", crate::rom(&[1, 0, 2])).unwrap();
    let mut console = game.power_on(&Setup::default());
    let places = [0x10, 0x7FF, 0x6000, 0x7FFF];
    for address in places {
        console.poke(address, 255);
    }
    let mut search = RamSearch::new(&game, &console);
    assert_eq!(search.count(), 0x800 + 0x2000);
    for address in places {
        console.poke(address, 5);
    }
    search.keep(&console, RamFilter::ChangedBy(6));
    for (address, value) in places.into_iter().zip([4, 5, 6, 9]) {
        console.poke(address, value);
    }
    for (filter, kept) in [
        (RamFilter::EqualTo(6), &[0x6000][..]),
        (RamFilter::NotEqualTo(6), &[0x10, 0x7FF, 0x7FFF]),
        (RamFilter::GreaterThan(6), &[0x7FFF]),
        (RamFilter::LessThan(6), &[0x10, 0x7FF]),
        (RamFilter::Changed, &[0x10, 0x6000, 0x7FFF]),
        (RamFilter::Unchanged, &[0x7FF]),
        (RamFilter::Increased, &[0x6000, 0x7FFF]),
        (RamFilter::Decreased, &[0x10]),
        (RamFilter::ChangedBy(-1), &[0x10]),
        (RamFilter::ChangedBy(4), &[0x7FFF]),
    ] {
        search.keep(&console, filter);
        assert_eq!(addresses(&search, &console), kept, "{filter}");
        assert!(search.undo());
    }
    assert!(search.undo() && !search.undo());
}

#[test]
fn a_find_in_a_running_game_becomes_a_cheat() {
    let game = Game::open("", crate::rom(&[1, 0, 2])).unwrap();
    let mut session = Session::new(game, Setup::default());
    let mut search = RamSearch::new(session.game(), session.console());
    for _ in 0..3 {
        session.play_frame(nestegg_play::Input::default());
        search.keep(session.console(), RamFilter::Changed);
    }
    assert_eq!(addresses(&search, session.console()), [0x6000]);
    let found = search.candidates(session.console()).next().unwrap();
    session.set_cheats(CheatList(vec![found.cheat(7)]));
    session.play_frame(nestegg_play::Input::default());
    // The game's `inc` reads 7 every time.
    assert_eq!(session.console().cartridge().work_ram()[0], 8);
}

#[test]
fn banks_that_are_switched_out_are_searched() {
    // An MMC1 with 32 KiB of RAM.
    let game = Game::open("", crate::rom(&[2, 0, 0x12, 8, 0, 0, 0x90, 7])).unwrap();
    let mut console = game.power_on(&Setup::default());
    let mut search = RamSearch::new(&game, &console);
    console.cartridge_mut().work_ram_mut()[0x4123] ^= 1;
    search.keep(&console, RamFilter::Changed);
    let found = search.candidates(&console).next().unwrap();
    assert_eq!((found.address, found.bank), (0x6123, Some(2)));
}
