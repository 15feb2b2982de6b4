//! Random programs that hit the PPU, the APU, DMA and the board at random times.

mod boards;

use nestegg::{Console, Region, Shortcuts};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::RngSeed;
use proptest::test_runner::{RngAlgorithm, TestRng, TestRunner};

use crate::power_on;
pub use boards::{Variant, any_board, variants};

/// The program is copied into every 8 KiB of ROM, so it survives a switch of banks that large.
const ORIGIN: u16 = 0xE000;
const BANK_SIZE: usize = 0x2000;
/// Offsets in the bank of random sprites and of random bytes, which samples also play.
const SPRITES: usize = 0x1000;
const NOISE: usize = 0x1100;
/// The one byte in which the banks differ.
const BANK_NUMBER: usize = 0x1FF0;
/// The zero page: a checksum of all that was read, a count of NMIs, and a mark of the set-up's end.
const SUM: u8 = 0;
const NMIS: u8 = 1;
const READY: u8 = 2;

#[derive(Clone, Debug)]
enum Action {
    Write(u16, u8),
    WriteTwice(u16, u8, u8),
    Read(u16),
    /// With a dummy read of the same register on the cycle before.
    ReadTwice(u16),
    WriteAfterRead(u16, u8),
    Increment(u16),
    /// So many reads of `$2007`.
    ReadData(u8),
    WriteData(u8),
    /// `SHY`, whose value depends on DMA.
    UnstableStore,
    Delay(u8),
    DelayByY(u8),
    LongDelay(u8),
    AllowIrqs(bool),
    /// Polls `$2002` until one of these bits is set.
    Poll(u8),
    /// Polls `$2002` until the sprite 0 flag is clear.
    PollUntilClear,
    /// Idles until an NMI.
    Sleep,
    /// The same with these instructions in the loop, which count.
    SleepCounting(&'static [u8]),
}

/// Only some of these leave the count unread.
const COUNTS: [&[u8]; 9] = [
    &[0xE6, 3],                         // INC
    &[0xCE, 3, 0x08],                   // DEC, through a mirror
    &[0xE6, 3, 0xD0, 2, 0xE6, 4],       // INC, BNE, INC
    &[0xE6, 3, 0x30, 0],                // INC, BMI: a cycle more if it is taken
    &[0xE6, 3, 0xC6, 4],                // INC, DEC
    &[0xE6, 3, 0x24, 3, 0x70, 0, 0xB8], // INC, BIT, BVS, CLV
    &[0xE6, 3, 0x08, 0x28],             // INC, PHP, PLP
    &[0xC6, 3, 0x2C, 0x02, 0x20],       // DEC, BIT $2002
    &[0xEE, 0x00, 0x60],                // INC in the cartridge
];

/// A random program, and the console and cartridge that it is for.
#[derive(Clone, Debug)]
pub struct Program {
    /// The console.
    pub region: Region,
    board: Variant,
    has_chr_ram: bool,
    /// The seed of tiles, nametables, sprites and samples.
    art: u64,
    /// Sprites lie within this many lines of each other.
    crowding: u8,
    control: u8,
    has_sprite_limit: bool,
    overclock: u16,
    main: Vec<Action>,
    nmi: Vec<Action>,
    irq: Vec<Action>,
}

fn register() -> impl Strategy<Value = u16> {
    prop_oneof![4 => 0x2000..0x2008u16, 2 => 0x4000..0x4014u16, 2 => 0x4015..0x4018u16, 1 => 0x4018..0x8000u16]
}

/// Actions that end soon, which handlers may use too.
fn brief_action(mapper: u16) -> impl Strategy<Value = Action> {
    prop_oneof![
        6 => (register(), any::<u8>()).prop_map(|(address, value)| Action::Write(address, value)),
        2 => select(&[0x1E, 0x1E, 0x1E, 0x18, 0x0A, 0x14, 0x00, 0xFF]).prop_map(|mask| Action::Write(0x2001, mask)),
        2 => (0x2005..=0x2006u16, any::<u8>(), any::<u8>()).prop_map(|(address, a, b)| Action::WriteTwice(address, a, b)),
        1 => select(&[2, 2, 2, 7, 0x20, 0x40, 0x60, 0xF0]).prop_map(|page| Action::Write(0x4014, page)),
        1 => select(&[(0x4010, 0x4F), (0x4010, 0x8F), (0x4013, 0), (0x4015, 0x1F), (0x4015, 0x1F)]).prop_map(|(address, value)| Action::Write(address, value)),
        3 => (boards::register(mapper), prop_oneof![0..16u8, any::<u8>()]).prop_map(|(address, value)| Action::Write(address, value)),
        3 => register().prop_map(Action::Read),
        1 => boards::register(mapper).prop_map(Action::Read),
        1 => (3..8u16).prop_map(|window| Action::Read(window * 0x2000 + BANK_NUMBER as u16)),
        1 => register().prop_map(Action::ReadTwice),
        1 => (register(), any::<u8>()).prop_map(|(address, value)| Action::WriteAfterRead(address, value)),
        1 => register().prop_map(Action::Increment),
        1 => prop_oneof![2..6u8, 2..200u8].prop_map(Action::ReadData),
        1 => prop_oneof![2..6u8, 2..200u8].prop_map(Action::WriteData),
        1 => any::<u8>().prop_map(|control| Action::WriteTwice(0x2000, control | 0x80, control | 0x80)),
        1 => any::<(u8, u8)>().prop_map(|(a, b)| Action::WriteTwice(0x2001, a | 0x1E, b | 0x1E)),
        1 => Just(Action::UnstableStore),
        5 => (1..=255u8).prop_map(Action::Delay),
    ]
}

/// Programs on these boards.
pub fn program(board: impl Strategy<Value = Variant>) -> impl Strategy<Value = Program> {
    board.prop_flat_map(programs_on)
}

fn programs_on(board: Variant) -> impl Strategy<Value = Program> {
    let action = prop_oneof![
        20 => brief_action(board.0),
        1 => any::<u8>().prop_map(Action::DelayByY),
        4 => (1..8u8).prop_map(Action::LongDelay),
        2 => any::<bool>().prop_map(Action::AllowIrqs),
        2 => select(&[0x80, 0xC0, 0xA0, 0xE0]).prop_map(Action::Poll),
        1 => Just(Action::PollUntilClear),
        1 => Just(Action::Sleep),
        2 => select(&COUNTS).prop_map(Action::SleepCounting),
    ];
    let handler = || prop::collection::vec(brief_action(board.0), 0..6);
    let region = select(&[Region::Ntsc, Region::Ntsc, Region::Pal, Region::Dendy]);
    let scene = (
        any::<bool>(),
        any::<u64>(),
        select(&[20, 100, 255, 255]),
        any::<u8>(),
    );
    let overclock = prop_oneof![6 => Just(0), 1 => 1..4u16, 1 => 4..300u16];
    (
        (region, prop::bool::weighted(0.75), overclock),
        scene,
        prop::collection::vec(action, 1..40),
        handler(),
        handler(),
    )
        .prop_map(
            move |(
                (region, has_sprite_limit, overclock),
                (has_chr_ram, art, crowding, control),
                main,
                nmi,
                irq,
            )| Program {
                region,
                board,
                has_chr_ram,
                art,
                crowding,
                control,
                has_sprite_limit,
                overclock,
                main,
                nmi,
                irq,
            },
        )
}

/// A program on this board, the same for the same seed.
pub fn program_on(board: Variant, seed: u32) -> Program {
    let random = TestRng::from_seed(RngAlgorithm::ChaCha, &seed.to_le_bytes().repeat(8));
    let mut runner = TestRunner::new_with_rng(ProptestConfig::default(), random);
    programs_on(board).new_tree(&mut runner).unwrap().current()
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
            Action::ReadData(count) => self
                .bytes(&[0xA2, count])
                .absolute(0xAD, 0x2007)
                .add_to_sum()
                .bytes(&[0xCA, 0xD0, 0xF5]), // DEX, BNE
            Action::WriteData(count) => self.copy(NOISE, count, 0x8D, 0x2007),
            Action::UnstableStore => self.bytes(&[0xA0, 0xFF, 0xA2, 0]).absolute(0x9C, 0x0500),
            Action::Delay(turns) => self.bytes(&[0xA2, turns, 0xCA, 0xD0, 0xFD]),
            Action::DelayByY(turns) => self.bytes(&[0xA0, turns, 0x88, 0xD0, 0xFD]),
            Action::LongDelay(turns) => {
                self.bytes(&[0xA0, turns, 0xCA, 0xD0, 0xFD, 0x88, 0xD0, 0xFA])
            }
            Action::AllowIrqs(allowed) => self.bytes(&[if allowed { 0x58 } else { 0x78 }]),
            Action::Poll(bits) => self
                .bytes(&[0xAD, 0x02, 0x20, 0x29, bits, 0xF0, 0xF9])
                .add_to_sum(),
            Action::PollUntilClear => self.bytes(&[0x2C, 0x02, 0x20, 0x70, 0xFB]),
            Action::Sleep => self.bytes(&[0xA5, NMIS, 0xC5, NMIS, 0xF0, 0xFC]),
            Action::SleepCounting(count) => {
                let distance = (count.len() as u8 + 4).wrapping_neg();
                self.bytes(&[0xA5, NMIS]).bytes(count);
                self.bytes(&[0xC5, NMIS, 0xF0, distance]) // CMP, BEQ
            }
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
        let (start, acknowledgement) = boards::counter(self.board, self.art as u8 % 64);
        for (address, value) in start {
            code.put(address, value);
        }
        // Before interrupts are on, since a handler may switch the program away.
        code.bytes(&[0xE6, READY]);
        code.put(0x2000, self.control | 0x80)
            .put(0x2001, 0x1E)
            .bytes(&[0x58]);

        let main = code.here();
        for action in &self.main {
            code.act(action);
        }
        code.absolute(0x4C, main);
        let nmi = code.handler(&[0xE6, NMIS], &self.nmi);
        let mut acknowledge = Code::default();
        // An MMC5 is acknowledged by a read.
        acknowledge
            .absolute(0xAD, 0x4015)
            .absolute(0xAD, 0x5204)
            .put(0x4010, 0x0F);
        for (address, value) in acknowledgement {
            acknowledge.put(address, value);
        }
        let irq = code.handler(&acknowledge.0, &self.irq);
        (code, [nmi, ORIGIN, irq])
    }

    /// The program as a NES 2.0 file.
    pub fn rom(&self) -> Vec<u8> {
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
        let ([mapper, high], submapper) = (self.board.0.to_le_bytes(), self.board.1);
        let mut rom = b"NES\x1A".to_vec();
        rom.extend([
            4,
            (chr_size / 0x2000) as u8,
            mapper << 4 | self.control & 1,
            mapper & 0xF0 | 8,
        ]);
        rom.extend([
            submapper << 4 | high,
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

    /// A console that has just been switched on, and draws sprites as [`start`](Self::start)'s does.
    pub fn power_on(&self, shortcuts: Shortcuts) -> Console {
        let mut console = power_on(&self.rom(), self.region, shortcuts);
        console.set_sprite_limit(self.has_sprite_limit);
        console
    }

    /// A console at the end of the last frame before the random part starts.
    pub fn start(&self) -> Console {
        let mut console = self.power_on(Shortcuts::all());
        let mut ahead = console.clone();
        while ahead.peek(READY.into()) == 0 {
            assert!(ahead.frame_count() < 10, "the set-up does not end");
            console.clone_from(&ahead);
            ahead.run_frame();
        }
        console.set_overclock(self.overclock);
        console
    }
}

/// Settings for `cases` programs. They are the same in every run, unless `PROPTEST_RNG_SEED` is set.
pub fn seeded(cases: u32) -> ProptestConfig {
    let mut config = ProptestConfig::with_cases(cases);
    config.failure_persistence = None;
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(cases.into());
    }
    config
}
