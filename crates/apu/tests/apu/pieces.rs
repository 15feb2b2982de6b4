//! Running late changes nothing.

use nestegg_apu::{Apu, Model, Synth};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn writes() -> impl Strategy<Value = Vec<(u64, (u16, u8))>> {
    let write = prop_oneof![6 => (0x4000..0x4018u16, any::<u8>()), 1 => Just((0x4015, 0x1F))];
    prop::collection::vec((prop_oneof![1..8u64, 1..6000u64], write), 20..100)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(100) })]

    #[test]
    fn leaping_from_event_to_event_equals_running_every_cycle(writes in writes(), is_pal: bool) {
        let mut exact = Apu::new(if is_pal { Model::Pal } else { Model::Ntsc });
        let (mut late, mut silent) = (exact.clone(), exact.clone());
        let mut synths = [(); 2].map(|()| Synth::new(1_789_773.0, 44_100.0));
        for (wait, (address, value)) in writes {
            let end = exact.cycle() + wait;
            while late.cycle() < end {
                let stop = late.next_event().min(end);
                for cycle in exact.cycle() + 1..=stop {
                    prop_assert_eq!((exact.irq(), exact.wants_sample()), (late.irq(), late.wants_sample()));
                    exact.run_to(cycle, Some(&mut synths[0]));
                }
                late.run_to(stop, Some(&mut synths[1]));
                silent.run_to(stop, None);
                prop_assert_eq!((&late, &silent), (&exact, &exact));
                for apu in [&mut exact, &mut late, &mut silent].into_iter().filter(|apu| apu.wants_sample()) {
                    apu.give_sample((stop * 37) as u8);
                }
            }
            for apu in [&mut exact, &mut late, &mut silent] {
                match address {
                    0x4016 => _ = apu.read_status(0),
                    _ => apu.write_register(address, value),
                }
            }
        }
        prop_assert!(synths[0].in_flight() == synths[1].in_flight());
    }
}
