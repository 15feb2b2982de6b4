//! The Disk System's sides, as the images of libretro's disk control.

use std::ffi::{c_char, c_uint};

use nestegg_play::Change;

use crate::game::Game;
use crate::{abi, with_game};

pub(crate) const CALLBACKS: abi::DiskControlExtCallback = abi::DiskControlExtCallback {
    basic: abi::DiskControlCallback {
        set_eject_state,
        get_eject_state,
        get_image_index,
        set_image_index,
        get_num_images,
        replace_image_index,
        add_image_index,
    },
    // A game always boots from its first side, so the front end need not remember the last.
    set_initial_image: None,
    get_image_path: None,
    get_image_label: Some(get_image_label),
};

impl Game {
    /// A state may have changed the side that is in the drive.
    fn chosen_side(&self) -> usize {
        (self.console.cartridge().disk_side()).unwrap_or(self.side_in_hand)
    }
}

extern "C" fn set_eject_state(ejected: bool) -> bool {
    let moved = with_game(|game| {
        game.side_in_hand = game.chosen_side();
        let cartridge = game.console.cartridge_mut();
        // An index past the last means that the tray closes empty.
        let side =
            Some(game.side_in_hand).filter(|&side| !ejected && side < cartridge.disk_sides());
        cartridge.insert_disk(side)
    });
    moved == Some(true)
}

extern "C" fn get_eject_state() -> bool {
    with_game(|game| game.console.cartridge().disk_side()) == Some(None) && get_num_images() > 0
}

extern "C" fn get_image_index() -> c_uint {
    with_game(|game| game.chosen_side() as c_uint).unwrap_or(0)
}

extern "C" fn set_image_index(index: c_uint) -> bool {
    get_eject_state() && with_game(|game| game.side_in_hand = index as usize).is_some()
}

extern "C" fn get_num_images() -> c_uint {
    with_game(|game| game.console.cartridge().disk_sides() as c_uint).unwrap_or(0)
}

/// # Safety
///
/// `text` must be null or point to `size` writable bytes.
unsafe extern "C" fn get_image_label(index: c_uint, text: *mut c_char, size: usize) -> bool {
    if index >= get_num_images() || text.is_null() || size == 0 {
        return false;
    }
    let mut label = Change::Side(index as u8).label().into_bytes();
    label.truncate(size - 1);
    label.push(0);
    // SAFETY: the label is no longer than the buffer that the caller promises.
    unsafe { text.copy_from_nonoverlapping(label.as_ptr().cast(), label.len()) };
    true
}

/// Fails, like the next: one file holds all of a game's sides.
extern "C" fn replace_image_index(_: c_uint, _: *const abi::GameInfo) -> bool {
    false
}

extern "C" fn add_image_index() -> bool {
    false
}
