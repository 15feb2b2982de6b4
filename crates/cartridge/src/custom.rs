//! Mappers defined outside this crate.

use alloc::{boxed::Box, vec::Vec};
use core::{any::Any, fmt::Debug};

use crate::{AdvancedBoard, Board, IrqForecast, Memory};

/// A mapper of your own, for [`Cartridge::with_board`](crate::Cartridge::with_board).
///
/// ```
/// use nestegg_cartridge::{Board, Cartridge, CustomBoard, Memory};
///
/// /// Mapper 94: bits 2-4 of any write to ROM select 16 KiB at `$8000`.
/// #[derive(Clone, Debug, PartialEq)]
/// struct Un1rom(u8);
///
/// impl Board for Un1rom {
///     fn map(&self, memory: &mut Memory) {
///         memory.map_prg(0x8000, 16, usize::from(self.0 >> 2 & 7));
///         memory.map_prg(0xC000, 16, Memory::LAST);
///     }
///
///     fn write(&mut self, address: u16, value: u8, _cycle: u64, memory: &mut Memory) {
///         if address >= 0x8000 {
///             self.0 = value;
///             self.map(memory);
///         }
///     }
/// }
///
/// impl CustomBoard for Un1rom {
///     fn save(&self) -> Vec<u8> {
///         vec![self.0]
///     }
///
///     fn restored(&self, saved: &[u8]) -> Option<Self> {
///         saved.first().copied().map(Self)
///     }
/// }
///
/// let mut file = b"NES\x1A\x08\0\xE0\x50\0\0\0\0\0\0\0\0".to_vec();
/// file.extend((0..8).flat_map(|bank| [bank; 0x4000]));
/// let mut cartridge = Cartridge::with_board(&file, Un1rom(0))?;
/// cartridge.cpu_write(0x8000, 5 << 2, 0);
/// assert_eq!(cartridge.cpu_read(0x8000), Some(5));
/// # Ok::<(), nestegg_cartridge::RomError>(())
/// ```
pub trait CustomBoard: Board + Clone + PartialEq + Debug + Send + Sync + 'static {
    /// The registers, in any format, for a save state.
    fn save(&self) -> Vec<u8>;

    /// This board with the registers that [`save`](Self::save) gave, or `None` to refuse them.
    fn restored(&self, saved: &[u8]) -> Option<Self>;
}

/// Gives a [`CustomBoard`] the defaults of [`AdvancedBoard`].
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Simple<B>(pub B);

impl<B: Board> AdvancedBoard for Simple<B> {}

#[rustfmt::skip]
impl<B: Board> Board for Simple<B> {
    fn map(&self, memory: &mut Memory) { self.0.map(memory); }
    fn write(&mut self, address: u16, value: u8, cycle: u64, memory: &mut Memory) {
        self.0.write(address, value, cycle, memory);
    }
    fn write_needs_ppu(&self, address: u16, value: u8, memory: &Memory) -> bool {
        self.0.write_needs_ppu(address, value, memory)
    }
    fn read(&self, address: u16, memory: &Memory) -> Option<u8> { self.0.read(address, memory) }
    fn reset(&mut self) { self.0.reset(); }
    fn run_to(&mut self, cycle: u64) { self.0.run_to(cycle); }
    fn irq(&self) -> bool { self.0.irq() }
    fn next_irq(&self) -> IrqForecast { self.0.next_irq() }
}

impl<B: CustomBoard> CustomBoard for Simple<B> {
    fn save(&self) -> Vec<u8> {
        self.0.save()
    }

    fn restored(&self, saved: &[u8]) -> Option<Self> {
        self.0.restored(saved).map(Self)
    }
}

/// A [`CustomBoard`] whose type is forgotten.
pub(crate) trait AnyBoard: AdvancedBoard + Any + Debug + Send + Sync {
    fn clone_boxed(&self) -> Box<dyn AnyBoard>;
    /// Becomes a copy of `source` if that is of the same type, and says whether it was.
    fn copy_from(&mut self, source: &dyn Any) -> bool;
    fn equals(&self, other: &dyn Any) -> bool;
    #[cfg(feature = "serde")]
    fn save(&self) -> Vec<u8>;
    /// Takes saved registers if the board accepts them, and says whether it did.
    #[cfg(feature = "serde")]
    fn restore(&mut self, saved: &[u8]) -> bool;
}

impl<B: CustomBoard + AdvancedBoard> AnyBoard for B {
    fn clone_boxed(&self) -> Box<dyn AnyBoard> {
        Box::new(self.clone())
    }

    fn copy_from(&mut self, source: &dyn Any) -> bool {
        let source = source.downcast_ref();
        source.map(|source| self.clone_from(source)).is_some()
    }

    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }

    #[cfg(feature = "serde")]
    fn save(&self) -> Vec<u8> {
        CustomBoard::save(self)
    }

    #[cfg(feature = "serde")]
    fn restore(&mut self, saved: &[u8]) -> bool {
        self.restored(saved).map(|board| *self = board).is_some()
    }
}

impl Clone for Box<dyn AnyBoard> {
    fn clone(&self) -> Self {
        (**self).clone_boxed()
    }

    fn clone_from(&mut self, source: &Self) {
        if !(**self).copy_from(&**source) {
            *self = source.clone();
        }
    }
}

impl PartialEq for dyn AnyBoard {
    fn eq(&self, other: &Self) -> bool {
        self.equals(other)
    }
}
