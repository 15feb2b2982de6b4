//! What every front end of [`nestegg`] decides, with no files, clock, threads or window.
//!
//! A front end is then only a host: it brings bytes, key presses and the time, and shows the
//! result. `nesrun`, the libretro core and the ROM test tools are such hosts.
//!
//! | To | Use |
//! | --- | --- |
//! | open a game, and learn its region and pixel shape | [`RomFile`], [`Game`], [`Setup`] |
//! | keep its battery save, backups, save states and resume points | [`Saves`], over your [`Storage`] |
//! | read a battery save, whoever wrote it | [`SaveFormat`] |
//! | turn keys and gamepads into pads | [`Keymap`], [`Controls`] |
//! | patch it, or cheat | [`RomFile::patch`], [`CheatList`], [`RamSearch`] |
//! | choose what is plugged in | [`DeviceChoice`] |
//! | play a script or a movie back, or record input | [`InputScript`] |
//! | change a disk's side or a track of music | [`Change`] |
//! | play it, and rewind | [`Session`] |
//! | remove a game's own input lag | [`RunAhead`] |
//! | keep step with the display and the sound device | [`Pacer`] |
//! | offer a choice of colours | [`NamedPalette`] |
//!
//! ```
//! use nestegg::{Buttons, Region};
//! use nestegg_play::{Game, Session, Setup};
//!
//! # let mut rom = vec![0; 16 + 0x4000];
//! # rom[..5].copy_from_slice(b"NES\x1A\x01");
//! let game = Game::open("Eggs (Europe).nes", rom)?;
//! assert_eq!(game.region(), Region::Pal);
//!
//! let mut session = Session::new(game, Setup::default());
//! for _ in 0..60 {
//!     session.play_frame(Buttons::START.into());
//! }
//! session.rewind(20, |_saved_game| Ok(()))?;
//! assert_eq!(session.frame(), 40);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(feature = "zip")]
mod archive;
mod cheats;
mod controls;
mod devices;
mod game;
mod history;
mod input;
mod keymap;
mod media;
mod movie;
mod pacing;
mod palettes;
mod patch;
mod ram_search;
#[cfg(feature = "zip")]
mod retroarch;
mod run_ahead;
mod saved_game;
mod saves;
mod script;
mod session;
mod setup;
pub mod text;

#[cfg(feature = "zip")]
pub use archive::ArchiveError;
pub use cheats::{CheatList, LeftOutCheat, NamedCheat, WhyLeftOut};
pub use controls::{Axis, Controls, GamepadId, Source, without_opposites};
pub use devices::{
    DeviceChoice, UnknownDevice, has_four_pads, paddles, parse_device, parse_expansion,
};
pub use game::{Game, OpenError, RegionSource, RomFile, pixel_aspect};
pub use input::{Input, InputError, on_screen};
pub use keymap::{Action, Bindings, Keymap, KeymapError, Names, Speller, Spellers, Table};
pub use media::{CHANNEL_NAMES, Change, RamPattern, UnknownChannel, parse_channels};
pub use movie::MovieError;
pub use nestegg;
pub use pacing::{FrameClock, Helping, Pace, Pacer, SAMPLE_RATE, SoundFeed, Step};
pub use palettes::NamedPalette;
pub use patch::{MAX_PATCH_SIZE, PATCH_EXTENSIONS, PatchError, patch};
pub use ram_search::{Candidate, RamFilter, RamSearch};
#[cfg(feature = "zip")]
pub use retroarch::{decompress_retroarch_file, unwrap_retroarch_state};
pub use run_ahead::{RunAhead, RunAheadError};
pub use saved_game::{SaveFormat, SaveTrouble, SavedGame};
#[cfg(feature = "open")]
pub use saves::DiskStorage;
pub use saves::{
    BatterySave, Entry, Files, NewRom, Offer, PendingWrite, Place, Question, Relation, Rewound,
    SaveError, Saves, Storage, StoredState, Undo, Undoable,
};
pub use script::{InputScript, ScriptError};
pub use session::{Session, SessionError};
#[cfg(feature = "toml")]
pub use setup::TomlError;
pub use setup::{ConsoleOption, OptionError, OptionKind, RamFillError, Setup, parse_ram_fill};
