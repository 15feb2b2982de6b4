//! Random programs that hit the PPU, the APU, DMA and the board at random times.

use nestegg::{Console, Region, Shortcuts};
use nestegg_tests::power_on;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{RngAlgorithm, TestRng};

/// Every built-in board, with the submapper that matters.
pub(crate) const BOARDS: [(u8, u8); 24] = [
    (0, 0),
    (1, 0),
    (2, 0),
    (2, 2),
    (3, 0),
    (4, 0),
    (4, 1),
    (7, 0),
    (9, 0),
    (10, 0),
    (11, 0),
    (28, 0),
    (30, 0),
    (34, 1),
    (34, 2),
    (66, 0),
    (69, 0),
    (71, 0),
    (78, 3),
    (113, 0),
    (118, 0),
    (119, 0),
    (180, 0),
    (206, 0),
];

/// The program is copied into every 8 KiB of ROM, so it survives any bank switch.
const ORIGIN: u16 = 0xE000;
const BANK_SIZE: usize = 0x2000;
/// Offsets in the bank of random sprites and of random bytes, which samples also play.
const SPRITES: usize = 0x1000;
const NOISE: usize = 0x1100;
/// The one byte in which the banks differ.
const BANK_NUMBER: usize = 0x1FF0;
/// The zero page: a checksum of all that was read, a count of NMIs, and the set-up's last act.
const SUM: u8 = 0;
const NMIS: u8 = 1;
const READY: u8 = 2;

#[derive(Clone, Debug)]
pub(crate) enum Action {
    Write(u16, u8),
    WriteTwice(u16, u8, u8),
    Read(u16),
    /// With a dummy read of the same register on the cycle before.
    ReadTwice(u16),
    WriteAfterRead(u16, u8),
    Increment(u16),
    /// `SHY`, whose value depends on DMA.
    UnstableStore,
    Delay(u8),
    LongDelay(u8),
    AllowIrqs(bool),
    /// Polls `$2002` until one of these bits is set.
    Poll(u8),
    /// Polls `$2002` until the sprite 0 flag is clear.
    PollUntilClear,
    /// Idles until an NMI.
    Sleep,
}

#[derive(Clone, Debug)]
pub(crate) struct Program {
    pub(crate) region: Region,
    pub(crate) board: (u8, u8),
    has_chr_ram: bool,
    /// The seed of tiles, nametables, sprites and samples.
    art: u64,
    /// Sprites lie within this many lines of each other.
    crowding: u8,
    control: u8,
    main: Vec<Action>,
    nmi: Vec<Action>,
    irq: Vec<Action>,
}

fn register() -> impl Strategy<Value = u16> {
    prop_oneof![4 => 0x2000..0x2008u16, 2 => 0x4000..0x4014u16, 2 => 0x4015..0x4018u16, 1 => 0x4018..0x8000u16]
}

/// Actions that end soon, which handlers may use too.
fn brief_action() -> impl Strategy<Value = Action> {
    let board_register = (0x8000..=0xFFFFu16).prop_map(|address| address & 0xF001);
    prop_oneof![
        6 => (register(), any::<u8>()).prop_map(|(address, value)| Action::Write(address, value)),
        2 => select(&[0x1E, 0x1E, 0x1E, 0x18, 0x0A, 0x14, 0x00, 0xFF]).prop_map(|mask| Action::Write(0x2001, mask)),
        2 => (0x2005..=0x2006u16, any::<u8>(), any::<u8>()).prop_map(|(address, a, b)| Action::WriteTwice(address, a, b)),
        1 => select(&[2, 2, 2, 7, 0x20, 0x40, 0x60, 0xF0]).prop_map(|page| Action::Write(0x4014, page)),
        1 => select(&[(0x4010, 0x4F), (0x4010, 0x8F), (0x4013, 0), (0x4015, 0x1F)]).prop_map(|(address, value)| Action::Write(address, value)),
        3 => (board_register, prop_oneof![0..16u8, any::<u8>()]).prop_map(|(address, value)| Action::Write(address, value)),
        3 => register().prop_map(Action::Read),
        1 => (3..8u16).prop_map(|window| Action::Read(window * 0x2000 + BANK_NUMBER as u16)),
        1 => register().prop_map(Action::ReadTwice),
        1 => (register(), any::<u8>()).prop_map(|(address, value)| Action::WriteAfterRead(address, value)),
        1 => register().prop_map(Action::Increment),
        1 => Just(Action::UnstableStore),
        5 => (1..=255u8).prop_map(Action::Delay),
    ]
}

pub(crate) fn program(board: impl Strategy<Value = (u8, u8)>) -> impl Strategy<Value = Program> {
    let action = prop_oneof![
        20 => brief_action(),
        4 => (1..8u8).prop_map(Action::LongDelay),
        2 => any::<bool>().prop_map(Action::AllowIrqs),
        2 => select(&[0x80, 0xC0, 0xA0, 0xE0]).prop_map(Action::Poll),
        1 => Just(Action::PollUntilClear),
        1 => Just(Action::Sleep),
    ];
    let handler = || prop::collection::vec(brief_action(), 0..6);
    let region = select(&[Region::Ntsc, Region::Ntsc, Region::Pal, Region::Dendy]);
    let scene = (
        any::<bool>(),
        any::<u64>(),
        select(&[20, 100, 255, 255]),
        any::<u8>(),
    );
    (
        region,
        board,
        scene,
        prop::collection::vec(action, 1..40),
        handler(),
        handler(),
    )
        .prop_map(
            |(region, board, (has_chr_ram, art, crowding, control), main, nmi, irq)| Program {
                region,
                board,
                has_chr_ram,
                art,
                crowding,
                control,
                main,
                nmi,
                irq,
            },
        )
}

/// Any board, and more often the plain one and those with counters.
pub(crate) fn any_board() -> impl Strategy<Value = (u8, u8)> {
    prop_oneof![2 => Just((0, 0)), 2 => Just((4, 0)), 1 => select(&[(9, 0), (69, 0)]), 2 => select(&BOARDS)]
}

#[derive(Default)]
struct Code(Vec<u8>);

impl Code {
    fn here(&self) -> u16 {
        ORIGIN + self.0.len() as u16
    }

    fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.extend(bytes);
        self
    }

    fn absolute(&mut self, opcode: u8, address: u16) -> &mut Self {
        self.bytes(&[opcode]).bytes(&address.to_le_bytes())
    }

    fn put(&mut self, address: u16, value: u8) -> &mut Self {
        self.bytes(&[0xA9, value]).absolute(0x8D, address) // LDA #, STA
    }

    fn add_to_sum(&mut self) -> &mut Self {
        self.bytes(&[0x65, SUM, 0x2A, 0x85, SUM]) // ADC, ROL, STA
    }

    /// Copies `count` bytes (0: 256) from the bank to one address, or with `STA abs,X` to a page.
    fn copy(&mut self, from: usize, count: u8, store: u8, to: u16) -> &mut Self {
        self.bytes(&[0xA2, 0])
            .absolute(0xBD, ORIGIN + from as u16)
            .absolute(store, to); // LDX #, LDA abs,X
        self.bytes(&[0xE8, 0xE0, count, 0xD0, 0xF5]) // INX, CPX #, BNE
    }

    fn act(&mut self, action: &Action) {
        match *action {
            Action::Write(address, value) => self.put(address, value),
            Action::WriteTwice(address, first, second) => {
                self.put(address, first).put(address, second)
            }
            Action::Read(address) => self.absolute(0xAD, address).add_to_sum(),
            Action::ReadTwice(address) => self
                .bytes(&[0xA2, 0xFF])
                .absolute(0xBD, address + 1)
                .add_to_sum(),
            Action::WriteAfterRead(address, value) => {
                self.bytes(&[0xA2, 0, 0xA9, value]).absolute(0x9D, address)
            }
            Action::Increment(address) => self.absolute(0xEE, address),
            Action::UnstableStore => self.bytes(&[0xA0, 0xFF, 0xA2, 0]).absolute(0x9C, 0x0500),
            Action::Delay(turns) => self.bytes(&[0xA2, turns, 0xCA, 0xD0, 0xFD]),
            Action::LongDelay(turns) => {
                self.bytes(&[0xA0, turns, 0xCA, 0xD0, 0xFD, 0x88, 0xD0, 0xFA])
            }
            Action::AllowIrqs(allowed) => self.bytes(&[if allowed { 0x58 } else { 0x78 }]),
            Action::Poll(bits) => self
                .bytes(&[0xAD, 0x02, 0x20, 0x29, bits, 0xF0, 0xF9])
                .add_to_sum(),
            Action::PollUntilClear => self.bytes(&[0x2C, 0x02, 0x20, 0x70, 0xFB]),
            Action::Sleep => self.bytes(&[0xA5, NMIS, 0xC5, NMIS, 0xF0, 0xFC]),
        };
    }

    /// Returns the handler's address.
    fn handler(&mut self, opening: &[u8], actions: &[Action]) -> u16 {
        let start = self.here();
        self.bytes(&[0x48, 0x8A, 0x48]).bytes(opening); // saves A and X
        for action in actions {
            self.act(action);
        }
        self.bytes(&[0x68, 0xAA, 0x68, 0x40]);
        start
    }
}

impl Program {
    fn code(&self) -> (Code, [u16; 3]) {
        let mut code = Code::default();
        code.act(&Action::Poll(0x80));
        code.act(&Action::LongDelay(8));
        code.put(0x4017, 0x40).put(0x2006, 0x1C).put(0x2006, 0x00);
        for page in 0..12 {
            code.copy(NOISE + page * 256, 0, 0x8D, 0x2007);
        }
        code.put(0x2006, 0x3F)
            .put(0x2006, 0x00)
            .copy(NOISE, 32, 0x8D, 0x2007);
        code.copy(SPRITES, 0, 0x9D, 0x0200).put(0x4014, 2);
        code.put(0x4012, (0xC0 + NOISE / 64 - 0x40) as u8)
            .put(0x4013, 1)
            .put(0x4015, 0x0F);
        // Starts the counter of an MMC3, or of an FME-7.
        let counter: &[(u16, u8)] = match self.board.0 {
            69 => &[
                (0x8000, 0x0F),
                (0xA000, self.control / 4),
                (0x8000, 0x0D),
                (0xA000, 0x81),
            ],
            _ => &[(0xC000, self.art as u8 % 64), (0xC001, 0), (0xE001, 0)],
        };
        for &(address, value) in counter {
            code.put(address, value);
        }
        code.put(0x2000, self.control | 0x80)
            .put(0x2001, 0x1E)
            .bytes(&[0x58, 0xE6, READY]);

        let main = code.here();
        for action in &self.main {
            code.act(action);
        }
        code.absolute(0x4C, main);
        let nmi = code.handler(&[0xE6, NMIS], &self.nmi);
        let mut acknowledge = Code::default();
        acknowledge
            .absolute(0xAD, 0x4015)
            .put(0x4010, 0x0F)
            .put(0xE000, 0);
        for &(address, value) in &counter[2..] {
            acknowledge.put(address, value);
        }
        let irq = code.handler(&acknowledge.0, &self.irq);
        (code, [nmi, ORIGIN, irq])
    }

    pub(crate) fn rom(&self) -> Vec<u8> {
        let mut rng = TestRng::from_seed(RngAlgorithm::ChaCha, &self.art.to_le_bytes().repeat(4));
        let mut noise = |size: usize| {
            let mut bytes = vec![0; size];
            rng.fill_bytes(&mut bytes);
            bytes
        };
        let mut bank = noise(BANK_SIZE);
        let top = bank[NOISE] % 200;
        for sprite in bank[SPRITES..][..256].chunks_mut(4) {
            sprite[0] = top.wrapping_add(sprite[0] % self.crowding);
        }
        let (code, vectors) = self.code();
        bank[..code.0.len()].copy_from_slice(&code.0);
        bank[BANK_SIZE - 6..].copy_from_slice(vectors.map(u16::to_le_bytes).as_flattened());

        // Sparse tiles, so that sprite 0 sometimes misses.
        let chr_size = if self.has_chr_ram { 0 } else { 0x4000 };
        let chr = noise(chr_size)
            .into_iter()
            .map(|byte| if byte % 3 == 0 { byte } else { 0 });
        let (mapper, submapper) = self.board;
        let mut rom = b"NES\x1A".to_vec();
        rom.extend([
            4,
            (chr_size / 0x2000) as u8,
            mapper << 4 | self.control & 1,
            mapper & 0xF0 | 8,
        ]);
        rom.extend([
            submapper << 4,
            0,
            0x07,
            if self.has_chr_ram { 0x07 } else { 0 },
            0,
            0,
            0,
            0,
        ]);
        for number in 0..8 {
            bank[BANK_NUMBER] = number;
            rom.extend(&bank);
        }
        rom.extend(chr);
        rom
    }

    /// A console at the end of the last frame before the random part starts.
    pub(crate) fn start(&self) -> Console {
        let mut console = power_on(&self.rom(), self.region, Shortcuts::all());
        let mut ahead = console.clone();
        while ahead.peek(READY.into()) == 0 {
            assert!(ahead.frame_count() < 10, "the set-up does not end");
            console.clone_from(&ahead);
            ahead.run_frame();
        }
        console
    }
}

/// Seeded settings for `cases` programs.
pub(crate) fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(cases.into()),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}
