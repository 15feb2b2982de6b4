//! A cartridge's part of a saved state.

use alloc::collections::BTreeMap;
use core::mem::discriminant;

use serde_bytes::ByteBuf;

use crate::boards::{BuiltIn, Mmc5, Slot};
use crate::refit::{USUAL_RAM_SIZE, refit};
use crate::{Cartridge, Memory};

/// A state holds the blocks of flash that differ from the file, in blocks of this size.
const FLASH_BLOCK: usize = 0x1000;

/// All that can change in a [`Cartridge`]: registers, RAM, and flash that differs from the file.
///
/// Serialise it in a format that names its fields, and later releases will read it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CartridgeState {
    board: BoardState,
    work_ram: ByteBuf,
    /// For an MMC5 with two banks of work RAM, whether they are in ETROM's order.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    is_etrom: Option<bool>,
    nametable_ram: ByteBuf,
    chr_ram: ByteBuf,
    #[serde(default, skip_serializing_if = "<[u8]>::is_empty")]
    inner_ram: ByteBuf,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    flash_blocks: BTreeMap<u32, ByteBuf>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum BoardState {
    BuiltIn(BuiltIn),
    Custom(ByteBuf),
}

/// Why a [`CartridgeState`] does not fit a cartridge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RestoreError {
    /// The registers are those of another kind of board.
    #[error("the state is of another board than this cartridge's (mapper {mapper})")]
    Board {
        /// The cartridge's mapper number.
        mapper: u16,
    },
    /// A RAM differs in size.
    #[error("the state has {size} bytes of {name}, but the cartridge has {expected}")]
    RamSize {
        /// Which RAM.
        name: &'static str,
        /// Its size in the state.
        size: usize,
        /// Its size in the cartridge.
        expected: usize,
    },
    /// The state holds flash that the cartridge does not have.
    #[error("block {block} of the state's flash does not fit the cartridge")]
    Flash {
        /// The block's number.
        block: u32,
    },
}

impl Cartridge {
    /// A copy of all that can change.
    pub fn state(&self) -> CartridgeState {
        let [work_ram, inner_ram, chr_ram, nametable_ram] = self.memory.rams().map(ByteBuf::from);
        let now = self.memory.prg.chunks(FLASH_BLOCK);
        let blocks = now.zip(pristine_flash(&self.memory).chunks(FLASH_BLOCK));
        CartridgeState {
            board: match &self.slot {
                Slot::BuiltIn(board) => BoardState::BuiltIn(board.clone()),
                Slot::Custom(board) => BoardState::Custom(board.save().into()),
            },
            is_etrom: etrom_order(&self.memory),
            work_ram,
            nametable_ram,
            chr_ram,
            inner_ram,
            flash_blocks: (0..)
                .zip(blocks)
                .map(|(block, (now, pristine))| (block, &now[..pristine.len()], pristine))
                .filter(|(_, now, pristine)| now != pristine)
                .map(|(block, now, _)| (block, ByteBuf::from(now)))
                .collect(),
        }
    }

    /// Goes back to a state of the same game. RAM is overwritten where it lies.
    ///
    /// The state may be from before the database or a rule gave an iNES file other RAM or another
    /// board. The RAM is then carried over, and the game goes on with the board that it had.
    ///
    /// # Errors
    ///
    /// If the state is of another kind of cartridge; nothing is changed then.
    pub fn restore(&mut self, state: CartridgeState) -> Result<(), RestoreError> {
        state.check_sizes(&self.memory)?;
        let accepted = match (&mut self.slot, &state.board) {
            (Slot::BuiltIn(board), BoardState::BuiltIn(saved)) => {
                let fits = discriminant(board) == discriminant(saved)
                    || change_board(&mut self.memory, saved);
                fits.then(|| board.clone_from(saved)).is_some()
            }
            (Slot::Custom(board), BoardState::Custom(saved)) => board.restore(saved),
            _ => false,
        };
        if !accepted {
            let mapper = self.header().mapper;
            return Err(RestoreError::Board { mapper });
        }

        let memory = &mut self.memory;
        for (ram, saved) in memory.rams_mut().into_iter().zip(state.rams()) {
            refit(ram, saved);
        }
        state.rewire_work_ram(memory);
        if memory.header().has_flash() {
            let file = memory.rom.prg.clone();
            let flash = memory.flash_mut();
            flash.copy_from_slice(&file[..flash.len()]);
            for (block, bytes) in state.flash_blocks {
                flash[block as usize * FLASH_BLOCK..][..bytes.len()].copy_from_slice(&bytes);
            }
        }
        self.rebuild_tables();
        Ok(())
    }
}

impl CartridgeState {
    /// In the order of `Memory::rams`.
    fn rams(&self) -> [&[u8]; 4] {
        [
            &self.work_ram,
            &self.inner_ram,
            &self.chr_ram,
            &self.nametable_ram,
        ]
    }

    /// If the state's work RAM had another size or order, moves each bank to where the game will
    /// now look for it.
    fn rewire_work_ram(&self, memory: &mut Memory) {
        let header = *memory.header();
        let is_same_order = self.is_etrom.is_none() || self.is_etrom == etrom_order(memory);
        if self.work_ram.len() == memory.work_ram().len() && is_same_order {
            return;
        }
        let mut old = self.work_ram.as_chunks().0.to_vec();
        // Older states do not give the order, but every such game with a battery is on ETROM.
        if header.mapper == 5 && old.len() == 2 && self.is_etrom.unwrap_or(header.battery) {
            old.swap(0, 1);
        }
        let sources = header.ram_bank_sources(&old).unwrap_or_default();
        let banks = memory.work_ram_mut().as_chunks_mut().0;
        for (bank, candidates) in banks.iter_mut().zip(sources) {
            *bank = old[candidates[0]];
        }
    }

    fn check_sizes(&self, memory: &Memory) -> Result<(), RestoreError> {
        let header = memory.header();
        // Each RAM, and whether it may differ even under a header that states its size. A dump
        // with banked battery RAM may have been given a NES 2.0 header since the state was saved.
        let rams = [
            ("work RAM", header.battery && header.has_banked_ram()),
            ("the mapper's own RAM", memory.inner_ram().is_empty()),
            ("CHR RAM", false),
            ("nametable RAM", false),
        ];
        let contents = self.rams().into_iter().zip(memory.rams());
        for ((name, may_differ), (saved, own)) in rams.into_iter().zip(contents) {
            let (size, expected) = (saved.len(), own.len());
            // RAM that nothing stated, or that was stated as none, may since have got another size.
            if size != expected && size != 0 && !may_differ && !header.leaves_ram_unstated() {
                return Err(RestoreError::RamSize {
                    name,
                    size,
                    expected,
                });
            }
        }
        for (&block, bytes) in &self.flash_blocks {
            let own = pristine_flash(memory)
                .chunks(FLASH_BLOCK)
                .nth(block as usize);
            if own.map(<[u8]>::len) != Some(bytes.len()) {
                return Err(RestoreError::Flash { block });
            }
        }
        Ok(())
    }
}

/// `None` unless the cartridge is an MMC5 with two banks of work RAM.
fn etrom_order(memory: &Memory) -> Option<bool> {
    let has_two_chips =
        memory.header().mapper == 5 && memory.work_ram().len() == 2 * USUAL_RAM_SIZE;
    has_two_chips.then(|| Mmc5::is_etrom(memory.header()))
}

/// Switches to the file's mapper, or back to the database's, if that is the kind of `saved`.
fn change_board(memory: &mut Memory, saved: &BuiltIn) -> bool {
    let Some(other) = memory.header.with_other_board() else {
        return false;
    };
    let fits = BuiltIn::for_header(&other).is_ok_and(|board| {
        discriminant(&board) == discriminant(saved)
            && Slot::BuiltIn(board).inner_ram(&other).size() <= memory.inner_ram().len()
    });
    if fits {
        memory.header = other;
    }
    fits
}

/// The flash as the file holds it; empty if the program is in ROM.
fn pristine_flash(memory: &Memory) -> &[u8] {
    let header = memory.header();
    let size = usize::from(header.has_flash()) * header.prg_rom_size;
    &memory.rom.prg[..size]
}
