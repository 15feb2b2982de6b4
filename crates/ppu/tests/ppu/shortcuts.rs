//! The shortcuts match the stepper, and nothing happens before its forecast.

use nestegg_ppu::Model;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{RngAlgorithm, RngSeed, TestRng};

use crate::rig::{Rig, SHOW_ALL, Watch};

#[derive(Clone, Debug)]
struct Scene {
    model: Model,
    watch: Watch,
    seed: u64,
    /// Sprites lie within this many lines of each other.
    crowding: u8,
    /// Waits, each followed by a register and what to write to it, or `None` to read it.
    accesses: Vec<(u64, u16, Option<u8>)>,
}

fn scene() -> impl Strategy<Value = Scene> {
    let wait = prop_oneof![3..30u64, 3..400u64, 300..3000u64, 3000..40_000u64];
    let access = prop_oneof![
        4 => (0x2000..0x2008u16, prop::option::weighted(0.8, any::<u8>())),
        2 => (Just(0x2001), select(&[Some(SHOW_ALL), Some(SHOW_ALL), Some(0x18), Some(0)])),
        2 => Just((0x2002, None)),
    ];
    let accesses = prop::collection::vec(
        (wait, access).prop_map(|(wait, (address, value))| (wait, address, value)),
        10..50,
    );
    let model = select(&[Model::Ntsc, Model::Ntsc, Model::Pal, Model::Dendy]);
    let watch = select(&[Watch::Nothing, Watch::A12, Watch::A12, Watch::Reads]);
    (model, watch, any::<u64>(), select(&[12, 60, 255]), accesses).prop_map(
        |(model, watch, seed, crowding, accesses)| Scene {
            model,
            watch,
            seed,
            crowding,
            accesses,
        },
    )
}

impl Scene {
    fn rig(&self) -> Rig {
        let mut rng = TestRng::from_seed(RngAlgorithm::ChaCha, &self.seed.to_le_bytes().repeat(4));
        let mut rig = Rig::new(self.model);
        rng.fill_bytes(&mut rig.memory.bytes);
        for byte in &mut rig.memory.bytes[..0x2000] {
            *byte = if *byte % 5 == 0 { *byte } else { 0 };
        }
        let [top, control, ..] = self.seed.to_le_bytes();
        let sprites = [(); 64].map(|()| {
            let [y, tile, attributes, x] = rng.next_u32().to_le_bytes();
            [top.wrapping_add(y % self.crowding), tile, attributes, x]
        });
        rig.set_sprites(&sprites);
        rig.write(0x2000, control);
        rig.write(0x2001, SHOW_ALL);
        rig.memory.watch = self.watch;
        rig
    }
}

fn access(rig: &mut Rig, address: u16, value: Option<u8>) {
    match value {
        Some(value) => rig.ppu.write_register(address, value),
        None => _ = rig.ppu.read_register(address),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    /// The waits cut time into pieces of every size and alignment.
    #[test]
    fn shortcuts_leave_what_the_stepper_leaves(scene in scene()) {
        let mut fast = scene.rig();
        let (mut blind, mut exact) = (fast.clone(), fast.clone());
        for &(wait, address, value) in &scene.accesses {
            fast.run(wait);
            exact.step(wait);
            blind.ppu.run_to(exact.ppu.clock(), &mut blind.memory, None);
            for rig in [&fast, &blind] {
                prop_assert_eq!(&rig.ppu, &exact.ppu);
                prop_assert!(rig.memory == exact.memory, "the bus saw something else");
            }
            prop_assert!(fast.frame == exact.frame, "the picture differs");
            for rig in [&mut fast, &mut blind, &mut exact] {
                access(rig, address, value);
            }
        }
    }

    #[test]
    fn nothing_happens_before_its_forecast(scene in scene(), rises in prop_oneof![1..3u16, 1..80u16]) {
        let mut rig = scene.rig();
        rig.memory.watch = Watch::A12;
        for &(wait, address, value) in &scene.accesses {
            rig.run(wait);
            access(&mut rig, address, value);
            rig.run(wait % 7);

            let (ppu, mut ahead) = (&rig.ppu, rig.clone());
            ahead.step(ppu.status_steady_until().saturating_sub(ppu.clock() + 1));
            prop_assert_eq!(ahead.flags(), rig.flags(), "{:?}", ppu);

            let mut ahead = rig.clone();
            ahead.run(ppu.next_event() - 1 - ppu.clock());
            prop_assert_eq!((ahead.ppu.nmi(), ahead.ppu.frame_count()), (ppu.nmi(), ppu.frame_count()));

            let mut ahead = rig.clone();
            ahead.run(ppu.earliest_a12_rise(rises) - 1 - ppu.clock());
            prop_assert!(ahead.memory.rises.len() < rig.memory.rises.len() + usize::from(rises), "{:?}", ppu);
        }
    }
}
