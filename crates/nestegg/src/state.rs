//! Saved states. `docs/states.md` describes the format.

mod upgrade;

use alloc::borrow::Cow;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::apu::{Apu, SoundInFlight};
use crate::cartridge::{CartridgeState, RestoreError};
use crate::cpu::Cpu;
use crate::machine::{DataBus, Lines, Machine, Overclock, Ports};
use crate::{Console, Ppu, Region};
use upgrade::{UPGRADES, VERSION};

const MAGIC: [u8; 8] = *b"NESTEGG\x1A";
/// The magic, then version, body length and the body's CRC-32, each a little-endian `u32`.
const HEADER_SIZE: usize = 20;
/// A thousand years of play. Below it, no clock can overflow.
const MOST_CYCLES: u64 = 1 << 56;

/// Why [`Console::load_state`] refused a state.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum StateError {
    /// The bytes do not start as a state does.
    #[error("this is not a nestegg state")]
    NotAState,
    /// A later release wrote it.
    #[error(
        "the state has format version {found}, and this release reads up to {VERSION}; upgrade nestegg"
    )]
    Version {
        /// The state's version.
        found: u32,
    },
    /// It is cut short, or is followed by something other than zeros.
    #[error("the state has {size} bytes, but should have {expected}")]
    Size {
        /// The bytes given.
        size: usize,
        /// The bytes that its header promises.
        expected: usize,
    },
    /// Its content is damaged.
    #[error("the state is corrupt: {0}")]
    Corrupt(String),
    /// It was saved with another ROM.
    #[error("the state is of another game, or another version of this one")]
    OtherGame {
        /// The [`rom_hash`](crate::Cartridge::rom_hash) of that ROM.
        rom_hash: [u8; 32],
    },
    /// It was saved with the same ROM under a header that describes another cartridge.
    #[error("the ROM's header has changed since the state was saved: {0}")]
    OtherCartridge(#[from] RestoreError),
    /// It was saved on another kind of console.
    #[error("the state is of a console of region {state}, and this one is {console}")]
    OtherRegion {
        /// The state's region.
        state: Region,
        /// This console's.
        console: Region,
    },
}

/// Fields are found by name, here and in every type within. To keep old states opening, give a new
/// field `#[serde(default)]` and a renamed one `#[serde(alias)]`; for more, see `upgrade.rs`.
#[derive(Serialize, Deserialize)]
struct Body {
    #[serde(with = "serde_bytes")]
    rom_hash: [u8; 32],
    region: Region,
    cycle: u64,
    #[serde(default, skip_serializing_if = "Overclock::is_unused")]
    overclock: Overclock,
    cpu: Cpu,
    #[serde(with = "serde_bytes")]
    ram: [u8; 2048],
    data_bus: DataBus,
    lines: Lines,
    oam_dma_page: Option<u8>,
    ports: Ports,
    ppu: Ppu,
    apu: Apu,
    cartridge: CartridgeState,
    sound: Option<SoundInFlight>,
}

impl Body {
    fn is_valid(&self) -> bool {
        self.cycle < MOST_CYCLES
            && self.overclock.is_valid(self.cycle)
            && (self.ppu.model(), self.ppu.clock())
                == (self.region.ppu_model(), self.region.dots_by(self.cycle))
            && (self.apu.model(), self.apu.cycle())
                == (
                    self.region.apu_model(),
                    self.overclock.apu_cycle(self.cycle),
                )
            && self.ppu.is_valid()
            && self.apu.is_valid()
    }
}

fn corrupt(why: impl core::fmt::Display) -> StateError {
    StateError::Corrupt(why.to_string())
}

/// Checks the header, and returns the body's bytes in today's version.
fn unwrap(bytes: &[u8]) -> Result<Cow<'_, [u8]>, StateError> {
    let size = bytes.len();
    let rest = bytes.strip_prefix(&MAGIC).ok_or(StateError::NotAState)?;
    let Some(&fields) = rest.as_chunks().0.first_chunk::<3>() else {
        return Err(StateError::Size {
            size,
            expected: HEADER_SIZE,
        });
    };
    let [version, length, checksum] = fields.map(u32::from_le_bytes);
    let expected = HEADER_SIZE.saturating_add(length as usize);
    let (body, padding) = bytes[HEADER_SIZE..].split_at(expected.min(size) - HEADER_SIZE);
    if version > VERSION {
        Err(StateError::Version { found: version })
    } else if size < expected || padding.iter().any(|&byte| byte != 0) {
        Err(StateError::Size { size, expected })
    } else if crc32fast::hash(body) != checksum {
        Err(corrupt("its checksum is wrong"))
    } else {
        upgrade::apply(UPGRADES, version, body)
    }
}

// For WebAssembly these are inlined, so that serde's code is made in the caller's crate, which a
// page compiles for size while it compiles this one for speed.
/// Saved states.
impl Console {
    /// All of the hardware's state, the cartridge's RAM included, but not the ROM or the picture.
    ///
    /// Every later release will read it. Equal consoles give equal bytes, whatever their shortcuts,
    /// if they have been mixing sound at the same rate: its last half millisecond is kept too, so
    /// that it resumes without a click. Within one program, a [`Snapshot`](crate::Snapshot) is much faster.
    #[cfg_attr(target_family = "wasm", inline)]
    pub fn save_state(&self) -> Vec<u8> {
        let body = self.encode(true);
        let fields = [VERSION, body.len() as u32, crc32fast::hash(&body)].map(u32::to_le_bytes);
        [&MAGIC, fields.as_flattened(), &body].concat()
    }

    #[cfg_attr(target_family = "wasm", inline)]
    fn encode(&self, with_sound: bool) -> Vec<u8> {
        let mut machine = self.machine.clone();
        machine.catch_up();
        let body = Body {
            rom_hash: machine.cartridge.rom_hash(),
            region: machine.region,
            cycle: machine.cycle,
            overclock: machine.overclock,
            cpu: self.cpu.clone(),
            ram: machine.ram,
            data_bus: machine.data_bus,
            lines: machine.lines,
            oam_dma_page: machine.oam_dma_page,
            ports: machine.ports,
            ppu: machine.ppu,
            apu: machine.apu,
            cartridge: machine.cartridge.state(),
            sound: with_sound.then(|| machine.synth.in_flight()),
        };
        minicbor_serde::to_vec(body).expect("a state is plain data")
    }

    /// Goes back to what [`save_state`](Self::save_state) gave. The shortcuts, the sample rate and
    /// the video and audio switches stay, and so does the picture until the next one is drawn.
    ///
    /// Zeros may follow the state, as they do in the libretro core's.
    ///
    /// For a game that the database knows as PAL, the console takes the state's [`Region`].
    ///
    /// # Errors
    ///
    /// If the state is damaged, or of another game or region. The console is then unchanged.
    #[cfg_attr(target_family = "wasm", inline)]
    pub fn load_state(&mut self, bytes: &[u8]) -> Result<(), StateError> {
        let body: Body = minicbor_serde::from_slice(&unwrap(bytes)?).map_err(corrupt)?;
        self.check_fit(body.rom_hash, body.region)?;
        let machine = &mut self.machine;
        if !body.is_valid() {
            return Err(corrupt("it holds values that the hardware cannot"));
        }
        machine.catch_up();
        machine.cartridge.restore(body.cartridge)?;
        machine.turn_to(body.region);
        self.cpu = body.cpu;
        machine.cycle = body.cycle;
        machine.overclock = body.overclock;
        machine.ram = body.ram;
        machine.data_bus = body.data_bus;
        machine.lines = body.lines;
        machine.oam_dma_page = body.oam_dma_page;
        machine.ports = body.ports;
        machine.ppu = body.ppu;
        machine.apu = body.apu;
        if let Some(sound) = &body.sound {
            machine.synth.restore(sound);
        }
        machine.reschedule();
        machine.pads_read = false;
        self.samples.clear();
        Ok(())
    }

    pub(crate) fn check_fit(&self, rom_hash: [u8; 32], region: Region) -> Result<(), StateError> {
        // A game that only the database knows for a PAL game is run as NTSC without it.
        let header = self.cartridge().header();
        let may_turn = header.in_database
            && Region::from_header(header) == Some(Region::Pal)
            && ![region, self.region()].contains(&Region::Dendy);
        if rom_hash != self.cartridge().rom_hash() {
            Err(StateError::OtherGame { rom_hash })
        } else if region != self.region() && !may_turn {
            Err(StateError::OtherRegion {
                state: region,
                console: self.region(),
            })
        } else {
            Ok(())
        }
    }
}

impl Machine {
    /// Becomes another kind of console, just before its chips are replaced with that kind's.
    pub(crate) fn turn_to(&mut self, region: Region) {
        if region != self.region {
            self.region = region;
            self.synth.set_clock_rate(region.cpu_hz());
            self.synth.make_room(region.cycles_per_frame() as u32 * 3);
        }
    }
}

impl PartialEq for Console {
    fn eq(&self, other: &Self) -> bool {
        self.encode(false) == other.encode(false)
    }
}

impl Eq for Console {}
