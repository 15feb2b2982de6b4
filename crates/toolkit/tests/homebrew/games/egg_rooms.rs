//! The game eggs, played through its pad by the toolkit's solver.

use std::collections::BTreeSet;
use std::fs;

use nestegg::Buttons;
use nestegg_romtest::{Harness, InputScript};
use nestegg_toolkit::eggs::{Direction, Puzzle};
use nestegg_toolkit::level::{Level, Options};
use proptest::sample::select;
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;

use nestegg_toolkit::project::files_in;

use crate::support::{self, power_on};

/// Enough for one screen to fade out and the next to fade in.
const SCREEN_CHANGE: u64 = 50;
const EGG_METATILES: usize = 27;
const EGG_SPRITE_TILES: std::ops::Range<u8> = 0..48;
const CHICK_TILE: u8 = 32 * 4;

type Position = (u8, u8);

/// Plays the game, recording its input and watching the eggs in each picture.
struct Player {
    harness: Harness,
    script: InputScript,
    frame: u64,
    egg_metatiles: Vec<u8>,
    eggs: Option<BTreeSet<Position>>,
}

impl Player {
    fn new() -> Self {
        let harness = power_on(&support::game("eggs"));
        let egg_metatiles = harness.read_bytes("thing_metatiles", EGG_METATILES * 5);
        Self {
            egg_metatiles: egg_metatiles.unwrap(),
            harness,
            script: InputScript::default(),
            frame: 0,
            eggs: None,
        }
    }

    fn read(&self, name: &str) -> u8 {
        self.harness.read(name).unwrap()
    }

    fn hold(&mut self, buttons: Buttons, frames: u64) {
        for _ in 0..frames {
            self.script.record(self.frame, buttons);
            self.frame += 1;
            self.harness.hold(buttons);
            self.harness.run_frames(1);
            self.watch_eggs();
        }
    }

    fn hold_until(&mut self, buttons: Buttons, name: &str, value: u8) {
        let limit = self.frame + 300;
        while self.read(name) != value {
            assert!(self.frame < limit, "{name} never became {value}");
            self.hold(buttons, 1);
        }
    }

    fn wait(&mut self, frames: u64) {
        self.hold(Buttons::empty(), frames);
    }

    fn go_on(&mut self) {
        self.hold(Buttons::START, 2);
        self.wait(SCREEN_CHANGE);
    }

    /// Plays the solver's solution, with the model alongside, and returns its length.
    fn win(&mut self, mut puzzle: Puzzle) -> u8 {
        self.eggs = Some(self.eggs_shown());
        let solution = puzzle.solve().expect("the room can be won");
        for (push, count) in solution.iter().zip(1..) {
            for &step in &push.walk {
                assert!(puzzle.walk(step));
                self.hold_until(button(step), "hen_cell", puzzle.hen());
            }
            assert!(puzzle.push(push.direction));
            self.hold_until(button(push.direction) | Buttons::A, "pushes", count);
            self.hold_until(Buttons::empty(), "egg_top", 0xFF);
            let board = self.harness.read_bytes("egg_board", 240).unwrap();
            assert_eq!(board, puzzle.cells());
        }
        self.wait(2);
        assert!(puzzle.is_won());
        assert_eq!(self.eggs.take(), Some(BTreeSet::new()));
        solution.len() as u8
    }

    /// From one picture to the next, one egg may move a step or give way to a chick. No more.
    fn watch_eggs(&mut self) {
        let Some(before) = self.eggs.take() else {
            return;
        };
        let now = self.eggs_shown();
        let gone: Vec<_> = before.difference(&now).collect();
        let come: Vec<_> = now.difference(&before).collect();
        let is_near = |a: Position, b: Position| a.0.abs_diff(b.0) + a.1.abs_diff(b.1) <= 6;
        let chick_at = |egg| {
            self.sprites()
                .any(|(tile, at)| tile == CHICK_TILE && is_near(at, egg))
        };
        let sound = match (&gone[..], &come[..]) {
            ([], []) => true,
            ([from], [to]) => is_near(**from, **to),
            ([egg], []) => chick_at(**egg),
            _ => false,
        };
        assert!(
            sound,
            "frame {}: eggs left {gone:?} and came to {come:?}",
            self.frame
        );
        self.eggs = Some(now);
    }

    /// Where the PPU has just drawn eggs, as background or as sprites.
    fn eggs_shown(&self) -> BTreeSet<Position> {
        let is_egg = |cell: &u8| {
            let corner = 0x2000 + u16::from(cell / 16) * 64 + u16::from(cell % 16) * 2;
            let tiles = [0, 1, 32, 33].map(|at| self.harness.console().peek_video(corner + at));
            self.egg_metatiles.chunks(5).any(|egg| egg[..4] == tiles)
        };
        let resting = (0..240).filter(is_egg).map(|cell| (cell << 4, cell & 0xF0));
        let moving = self
            .sprites()
            .filter(|(tile, _)| EGG_SPRITE_TILES.contains(tile) && tile % 4 == 0)
            .map(|(_, at)| at);
        let mut eggs = BTreeSet::new();
        for egg in resting.chain(moving) {
            assert!(eggs.insert(egg), "frame {}: {egg:?} is doubled", self.frame);
        }
        eggs
    }

    fn sprites(&self) -> impl Iterator<Item = (u8, Position)> {
        let oam = self.harness.console().ppu().oam().chunks(4);
        oam.filter(|sprite| sprite[0] < 239)
            .map(|sprite| (sprite[1], (sprite[3], sprite[0] + 1)))
    }
}

fn button(direction: Direction) -> Buttons {
    [Buttons::RIGHT, Buttons::LEFT, Buttons::DOWN, Buttons::UP][direction as usize]
}

fn rooms() -> Vec<Puzzle> {
    let files = files_in(&support::sources().join("eggs/levels"), &["csv"]).unwrap();
    files
        .iter()
        .filter(|file| {
            file.file_name()
                .unwrap()
                .to_str()
                .unwrap()
                .starts_with("room")
        })
        .map(|file| Level::open(file, &Options::default()).unwrap())
        .map(|level| Puzzle::new(level.cells().try_into().unwrap()).unwrap())
        .collect()
}

#[test]
fn the_solver_wins_every_room_at_par_with_no_egg_ever_missing_or_doubled() {
    let mut player = Player::new();
    player.wait(60);
    player.go_on();
    let rooms = rooms();
    assert!(rooms.len() >= 8);
    for (number, room) in rooms.into_iter().enumerate() {
        player.go_on();
        let par = player.win(room);
        let stated = player.read(&format!("room_pars+{number}"));
        assert_eq!(stated, par, "the par of room {}", number + 1);
        player.wait(150);
        assert_eq!(player.read(&format!("room_stars+{number}")), 3);
        assert_eq!(player.read("game_won"), 0);
        player.go_on();
    }
    assert_eq!(player.read("game_won"), 1);

    let still = player.frame + 250;
    let script = format!(
        "# Every room at par, from the solver.\n{}{still} -\n",
        player.script
    );
    let fresh = support::temporary("win.in");
    fs::write(&fresh, &script).unwrap();
    let committed = fs::read_to_string(support::sources().join("eggs/win.in"));
    assert!(
        committed.is_ok_and(|text| text.lines().eq(script.lines())),
        "homebrew/eggs/win.in is out of date; copy {} over it",
        fresh.display()
    );
}

#[test]
fn a_restless_hen_never_meets_a_sliding_egg() {
    let (mut pushes, mut steps_beside_a_chain) = (0, 0);
    for room in [1, 6] {
        let mut player = Player::new();
        player.wait(60);
        player.harness.write("room", room).unwrap();
        player.go_on();
        player.go_on();
        player.eggs = Some(player.eggs_shown());
        let mut random = TestRunner::new(support::seeded(1));
        for _ in 0..150 {
            let direction = select(&Direction::ALL).new_tree(&mut random).unwrap();
            let direction = button(direction.current());
            for buttons in [direction, direction | Buttons::A].repeat(5) {
                let before = player.read("hen_cell");
                player.hold(buttons, 1);
                let hen = player.read("hen_cell");
                let touches =
                    |&(x, y): &Position| x.abs_diff(hen << 4) < 16 && y.abs_diff(hen & 0xF0) < 16;
                assert!(!player.eggs.iter().flatten().any(touches));
                steps_beside_a_chain += u32::from(hen != before && player.read("egg_top") != 0xFF);
            }
        }
        pushes += player.read("pushes");
        assert_eq!(player.read("lag_frames"), 0);
    }
    assert!(
        pushes >= 5 && steps_beside_a_chain >= 20,
        "{pushes} pushes, {steps_beside_a_chain} steps"
    );
}
