//! NES cartridges: iNES and NES 2.0 files, bank switching and the common mappers.
//!
//! A [`Cartridge`] sits on two buses. The CPU reaches it at `$4020-$FFFF`; the PPU reaches it at
//! `$0000-$3FFF`, nametables included, since the cartridge decides how the console's nametable RAM
//! is wired. Nearly all reads go through tables of 1 KiB pages, and no further. A [`Board`] holds the
//! registers, and rewrites the tables when they change.
//!
//! A few more things make every mapper work:
//!
//! - pass [`Cartridge::ppu_event`] the events that [`Cartridge::watches`] asks for;
//! - call [`Cartridge::run_to`] before looking at [`Cartridge::irq`];
//! - make the CPU's reads with [`Cartridge::live_read`] where [`Cartridge::read_is_live`];
//! - let the mapper [`play`](Cartridge::play), at the latest when [`Cartridge::needs_sound`];
//! - if the PPU runs late, let it catch up when [`Cartridge::write_needs_ppu`] or
//!   [`Cartridge::read_needs_ppu`] says so, and by the time that [`Cartridge::next_irq`] gives.
//!
//! ```
//! use nestegg_cartridge::Cartridge;
//!
//! let mut file = b"NES\x1A\x01\0\x01\0\0\0\0\0\0\0\0\0".to_vec(); // 16 KiB, vertical mirroring
//! file.extend([0xEA; 0x4000]);
//! let mut cartridge = Cartridge::new(&file)?;
//! assert_eq!(cartridge.cpu_read(0xC000), Some(0xEA));
//! assert_eq!(cartridge.cpu_read(0x5000), None); // open bus
//!
//! cartridge.ppu_write(0x2000, 7);
//! assert_eq!(cartridge.ppu_read(0x2800), 7);
//! # Ok::<(), nestegg_cartridge::RomError>(())
//! ```
//!
//! The `serde` feature adds `Cartridge::state` and `Cartridge::restore`. The `database` feature,
//! which is on by default, corrects the iNES headers of known games.
#![no_std]
// Boxing the large boards would make restoring a clone allocate.
#![allow(clippy::large_enum_variant)]

extern crate alloc;
// Lets every mapper derive `Serialize` and `Deserialize` without a conditional import.
#[cfg(feature = "serde")]
#[macro_use]
extern crate serde;

mod advanced_board;
mod board;
mod boards;
mod cartridge;
mod custom;
mod disk;
mod error;
mod header;
mod memory;
mod music;
mod refit;
mod rom;
#[cfg(feature = "serde")]
mod state;

pub use advanced_board::{AdvancedBoard, PpuEvent, Substitution, Tile, Watch};
pub use board::{Board, IrqForecast};
pub use boards::{BOARDS, BoardInfo};
pub use cartridge::Cartridge;
pub use custom::CustomBoard;
pub use disk::Disk;
pub use error::{DiskError, MusicError, RomError, SaveSizeError};
pub use header::{Correction, Format, Header, HeaderWarning, Mirroring, PowerOnRam, Timing};
pub use memory::{CpuView, InnerRam, Layer, Memory, RamAccess, Video};
pub use music::{Music, Track};
pub use nestegg_apu::{Channels, Sound};
pub use refit::RamBank;
#[cfg(feature = "serde")]
pub use state::{CartridgeState, RestoreError};
