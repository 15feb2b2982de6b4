//! Saving and restoring.

use nestegg_cartridge::{Cartridge, CartridgeState, RestoreError};
use proptest::prelude::*;

use crate::flash::{flashable, program};
use crate::properties::{MAPPERS, apply_all, config, events, files, look_everywhere};
use crate::rig::File;

fn encode(cartridge: &Cartridge) -> Vec<u8> {
    minicbor_serde::to_vec(cartridge.state()).unwrap()
}

fn decode(bytes: &[u8]) -> Option<CartridgeState> {
    minicbor_serde::from_slice(bytes).ok()
}

#[test]
fn a_state_holds_only_the_flash_that_changed() {
    let rig = &mut flashable().load();
    let (address, pristine) = (rig.save_data_mut().unwrap().as_ptr(), encode(rig));
    program(rig, 5, 0x8010, 0x42);
    let written = encode(rig);
    assert!((4096..4200).contains(&(written.len() - pristine.len())));

    let mut other = flashable().load();
    other.restore(decode(&written).unwrap()).unwrap();
    assert_eq!(other.cartridge, rig.cartridge);
    rig.restore(decode(&pristine).unwrap()).unwrap();
    assert_eq!(rig.cartridge, flashable().load().cartridge);
    assert_eq!(rig.save_data().unwrap().as_ptr(), address);
}

#[test]
fn a_state_of_another_cartridge_is_refused() {
    let file = File::new(1, 32, 8).ram(8);
    let mut rig = file.load();
    let mut other_board = File::new(4, 32, 8).ram(8).load();
    let state = other_board.write(&[(0x6000, 1)]).state();
    assert_eq!(rig.restore(state), Err(RestoreError::Board { mapper: 1 }));
    let refusal = rig
        .restore(File::new(1, 32, 8).ram(32).load().state())
        .unwrap_err();
    assert_eq!(
        refusal.to_string(),
        "the state has 32768 bytes of work RAM, but the cartridge has 8192"
    );
    assert_eq!(rig.cartridge, file.load().cartridge);
}

/// A field that is renamed would be read from old states as its default, with no error.
#[test]
fn the_names_in_states_never_change() {
    let files = MAPPERS.map(|mapper| File::new(mapper, 32, 8));
    let mut boards: Vec<_> = (files.iter().chain([&File::new(34, 32, 16)]))
        .map(|file| serde_json::to_value(file.load().state()).unwrap()["board"].to_string())
        .collect();
    boards.sort();
    boards.dedup();
    for known in include_str!("board_states.jsonl").lines() {
        assert!(
            boards.iter().any(|board| board == known),
            "{known} is not among {boards:#?}"
        );
    }
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn restoring_a_state_gives_an_equal_cartridge(
        file in files(),
        events in events(),
        other_events in events(),
    ) {
        let (mut rig, mut other) = (file.load(), file.load());
        apply_all(&mut rig, &events);
        apply_all(&mut other, &other_events);
        other.restore(decode(&encode(&rig)).unwrap())?;
        prop_assert_eq!(other.cartridge, rig.cartridge);
    }

    #[test]
    fn no_register_value_in_a_state_causes_a_panic(
        file in files(),
        numbers in prop::collection::vec(prop_oneof![any::<u8>(), Just(0xFF)], 32),
        events in events(),
    ) {
        let mut rig = file.load();
        let mut state = serde_json::to_value(rig.state())?;
        scramble(&mut state["board"], &mut numbers.into_iter());
        rig.restore(serde_json::from_value(state)?)?;
        apply_all(&mut rig, &events);
        look_everywhere(&rig);
    }
}

/// Replaces every number and flag. Times become as late as they can be.
fn scramble(value: &mut serde_json::Value, numbers: &mut dyn Iterator<Item = u8>) {
    use serde_json::Value;
    match value {
        Value::Object(fields) => {
            for (name, field) in fields {
                scramble(field, numbers);
                if name.ends_with("cycle") && field == 0xFF {
                    *field = u64::MAX.into();
                }
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|item| scramble(item, numbers)),
        Value::Number(_) => *value = numbers.next().into(),
        Value::Bool(flag) => *flag = numbers.next() < Some(0x80),
        Value::Null | Value::String(_) => {}
    }
}
