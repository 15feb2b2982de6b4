//! The project's own games, as iNES files. Their sources are the projects in `homebrew/`.
//!
//! ```
//! use nestegg_toolkit::demos;
//!
//! for name in demos::NAMES {
//!     assert!(demos::rom(name).unwrap().starts_with(b"NES\x1A"));
//! }
//! assert_eq!(demos::rom("chess"), None);
//! ```

macro_rules! demos {
    ($($name:literal),*) => {
        /// The games' names.
        pub const NAMES: &[&str] = &[$($name),*];

        /// The game of this name.
        pub fn rom(name: &str) -> Option<&'static [u8]> {
            match name {
                $($name => Some(include_bytes!(concat!("../roms/", $name, ".nes"))),)*
                _ => None,
            }
        }
    };
}

demos!("eggs", "maze", "rooms", "jump");
