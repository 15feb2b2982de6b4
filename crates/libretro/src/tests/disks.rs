//! The BIOS in the system folder, disk control, and what a game writes.

use std::ffi::CString;

use nestegg_tests::{Scratch, disk_bios, disk_game};

use super::*;

/// Where the game says how far it has got.
const PROGRESS: usize = 0x20;

#[test]
fn a_disk_needs_its_bios_changes_sides_and_is_saved() {
    let _turn = start();
    let folder = Scratch::with_game();
    let name = CString::new(folder.path("").to_str().unwrap()).unwrap();
    HOST.with_borrow_mut(|host| host.system_folder = Some(name));
    assert!(!load("game.fds", disk_game()));
    assert!(HOST.with_borrow(|host| host.messages[0].contains("disksys.rom")));

    folder.write("disksys.rom", disk_bios());
    assert!(load("game.fds", disk_game()));
    run(90);
    let control = HOST.with_borrow(|host| host.disk_control).unwrap();
    assert_eq!(
        ((control.get_num_images)(), (control.set_image_index)(1)),
        (2, false)
    );
    assert!((control.set_eject_state)(true) && (control.set_image_index)(1));
    assert!((control.set_eject_state)(false) && !(control.get_eject_state)());
    run(90);
    assert_eq!(
        (
            memory(MEMORY_SYSTEM_RAM)[PROGRESS],
            (control.get_image_index)()
        ),
        (3, 1)
    );
    assert!(serialize(crate::retro_serialize_size()).is_some());

    let saved = memory(MEMORY_SAVE_RAM);
    assert_eq!(saved[57], 4);
    assert!(saved_games::play(disk_game(), &saved) == saved);
}

const L: i16 = 1 << 10;
const R: i16 = 1 << 11;

fn load_disk() -> Scratch {
    let folder = Scratch::with_game();
    folder.write("disksys.rom", disk_bios());
    HOST.with_borrow_mut(|host| {
        host.system_folder = CString::new(folder.path("").to_str().unwrap()).ok();
        host.version = Some(1);
    });
    assert!(load("game.fds", disk_game()));
    folder
}

fn side() -> u32 {
    (HOST
        .with_borrow(|host| host.disk_control)
        .unwrap()
        .get_image_index)()
}

#[test]
fn sides_have_labels() {
    let _turn = start();
    let _folder = load_disk();
    let get_label = HOST.with_borrow(|host| host.disk_label).unwrap();
    let label = |index, size| {
        let mut text = vec![0xAA_u8; size];
        // SAFETY: the size is the buffer's.
        unsafe { get_label(index, text.as_mut_ptr().cast(), size) }.then_some(text)
    };
    assert_eq!(label(1, 15).unwrap(), b"Disk 1, side B\0");
    assert_eq!(label(0, 5).unwrap(), b"Disk\0");
    assert_eq!((label(2, 15), label(0, 0)), (None, None));
}

#[test]
fn each_press_of_a_shoulder_button_changes_the_side_once() {
    let _turn = start();
    let _folder = load_disk();
    run(90);
    hold(R);
    run(90);
    assert_eq!((side(), memory(MEMORY_SYSTEM_RAM)[PROGRESS]), (1, 3));
    // A state that may become a file is one that `nesrun` takes, whatever is held.
    assert_eq!(
        serialize(crate::retro_serialize_size()).unwrap().last(),
        Some(&0)
    );
    hold(L);
    run(2);
    assert_eq!(side(), 0);
    assert_eq!(HOST.take().messages, ["Disk 1, side B", "Disk 1, side A"]);
}

#[test]
fn replayed_frames_change_sides_as_they_first_did() {
    let _turn = start();
    let _folder = load_disk();
    HOST.with_borrow_mut(|host| host.state_context = Some(abi::SAVESTATE_CONTEXT_ROLLBACK_NETPLAY));
    let size = crate::retro_serialize_size();
    let before_press = serialize(size).unwrap();
    hold(R);
    run(1);
    let during_press = serialize(size).unwrap();
    for state in [&before_press, &during_press, &before_press] {
        assert!(unserialize(state));
        hold(R);
        run(1);
        assert_eq!(side(), 1);
        if state == &before_press {
            hold(0);
            run(1);
        }
    }
}

#[test]
fn the_real_instance_takes_disk_control_and_the_memory_map_back_from_a_second_one() {
    let _turn = start();
    let _folder = load_disk();
    HOST.with_borrow_mut(|host| {
        host.disk_control = None;
        host.memory_map.clear();
        host.state_context = Some(abi::SAVESTATE_CONTEXT_RUNAHEAD_SAME_BINARY);
    });
    serialize(crate::retro_serialize_size()).unwrap();
    let host = HOST.take();
    assert!(host.disk_control.is_some() && host.memory_map.len() == 5);
}
