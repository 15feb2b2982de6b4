//! The kinds of finding. A variant's name in kebab case is its name in reports and in `--allow`.

use strum::{Display, EnumString, IntoStaticStr, VariantArray};

/// A kind of fault. It displays as, and parses from, a name such as `uninit-read`.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    PartialOrd,
    Ord,
    Display,
    EnumString,
    IntoStaticStr,
    VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
#[strum(parse_err_ty = UnknownKind, parse_err_fn = UnknownKind::new)]
#[non_exhaustive]
pub enum Kind {
    /// RAM is read before anything has been written to it.
    UninitRead,
    /// `$2007` is read or written while the PPU is rendering.
    VramDuringRender,
    /// Sprites are copied to OAM while the PPU is rendering.
    OamDmaDuringRender,
    /// A PPU register is written in the first frame, when a front-loading NES ignores it.
    PpuWarmUp,
    /// A DMC sample fetch made a controller skip a button, and the game did not read it again.
    DmcPadRead,
    /// The stack wrapped around its page, or went below [`Check::stack_floor`](super::Check).
    StackOverflow,
    /// An opcode stopped the CPU.
    Jam,
    /// An opcode ran whose result differs between consoles.
    UnstableOpcode,
    /// A value written to the mapper differs from the ROM's byte at that address.
    BusConflict,
    /// The picture or sound depends on what RAM holds at power-on.
    PowerOnRam,
    /// The game has stopped for good, and no button brings it back.
    Hang,
    /// The CPU runs padding, data or unwritten RAM as code.
    WildJump,
    /// cc65's stack of arguments and locals overwrites variables.
    CStackOverflow,
    /// The picture shows tiles or colours that the game never wrote.
    UninitVram,
    /// The picture shows sprites that the game never wrote.
    UninitOam,
    /// A bank is used before it is selected.
    UnsetBank,
    /// The game writes to ROM, where the mapper has no register.
    RomWrite,
    /// The game uses a value that it read from open bus.
    OpenBus,
    /// Colour `$0D` is shown, which some televisions mistake for a sync pulse.
    ForbiddenColour,
    /// The limit of eight sprites on a scanline keeps one hidden, with no flicker.
    HiddenSprite,
    /// The game waits for a sprite 0 hit that does not come, or that it is too late for.
    SpriteZeroMiss,
}

impl Kind {
    /// Every kind.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// The name in reports.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// A name that is not that of a [`Kind`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a kind of finding")]
pub struct UnknownKind(String);

impl UnknownKind {
    fn new(name: &str) -> Self {
        Self(name.to_owned())
    }
}
