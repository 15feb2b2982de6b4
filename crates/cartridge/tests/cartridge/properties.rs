//! What holds for every board, whatever its header says and whatever is done to it.

use nestegg_cartridge::{Cartridge, IrqForecast};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::rig::{File, Rig};

pub(crate) const MAPPERS: [u8; 21] = [
    0, 1, 2, 3, 4, 7, 9, 10, 11, 28, 30, 34, 66, 69, 71, 78, 113, 118, 119, 180, 206,
];

pub(crate) fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(6502),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

pub(crate) fn files() -> impl Strategy<Value = File> {
    let sizes = (
        select(&[1, 8, 16, 24, 48, 64]),
        select(&[0, 0, 1, 8, 24, 64]),
    );
    let rams = (any::<u8>(), any::<u8>()).prop_map(|(prg, chr)| (prg & 0x99 | 0x06, chr & 0x19));
    (select(&MAPPERS), sizes, 0..6_u8, any::<u8>(), rams).prop_map(
        |(mapper, (prg, chr), submapper, flags, (prg_ram, chr_ram))| {
            let file = File::new(mapper, prg, chr)
                .submapper(submapper)
                .with(6, flags & 0x0B);
            file.with(10, prg_ram * (flags >> 7)).with(11, chr_ram)
        },
    )
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Event {
    Write(u16, u8),
    VideoWrite(u16, u8),
    PatternRead(u16),
    /// A12 falls, and rises after this many cycles.
    Pulse(u64),
    Wait(u64),
    Reset,
}

pub(crate) fn events() -> impl Strategy<Value = Vec<Event>> {
    let register = (
        4..16_u16,
        select(&[0x000, 0x001, 0x102, 0x203, 0xFFD, 0xFFE]),
    )
        .prop_map(|(high, low)| (high << 12 | low).max(0x4020));
    let value = prop_oneof![any::<u8>(), 0..16_u8];
    let event = prop_oneof![
        20 => (register, value).prop_map(|(address, value)| Event::Write(address, value)),
        2 => any::<(u16, u8)>().prop_map(|(address, value)| Event::VideoWrite(address, value)),
        1 => select(&[0x0FD8, 0x0FE8, 0x1FD9, 0x1FEF]).prop_map(Event::PatternRead),
        3 => (1..6_u64).prop_map(Event::Pulse),
        1 => (0..100_000_u64).prop_map(Event::Wait),
        1 => Just(Event::Reset),
    ];
    prop::collection::vec(event, 0..200)
}

pub(crate) fn apply_all(rig: &mut Rig, events: &[Event]) {
    for &event in events {
        apply(rig, event);
    }
}

fn apply(rig: &mut Rig, event: Event) {
    match event {
        Event::Write(address, value) => _ = rig.write(&[(address, value)]),
        Event::VideoWrite(address, value) => rig.ppu_write(address, value),
        Event::PatternRead(address) => rig.pattern_read(address),
        Event::Pulse(low) => {
            rig.cartridge.a12_changed(false, rig.cycle);
            rig.cycle += low;
            rig.cartridge.a12_changed(true, rig.cycle);
        }
        Event::Wait(cycles) => rig.cycle += cycles,
        Event::Reset => rig.reset(),
    }
    rig.cartridge.run_to(rig.cycle);
}

/// Calls everything that only looks, on every page.
pub(crate) fn look_everywhere(cartridge: &Cartridge) {
    for address in (0x03FF..=0xFFFF).step_by(0x400) {
        let offset = cartridge.prg_rom_offset(address);
        assert_eq!(offset.is_some(), cartridge.read_rom(address).is_some());
        assert!(offset.is_none_or(|offset| offset < cartridge.header().prg_rom_size));
        assert!(address >= 0x4000 || cartridge.cpu_read(address).is_none());
        _ = (cartridge.cpu_read(address), cartridge.ppu_read(address));
    }
    _ = (cartridge.save_data(), cartridge.next_irq());
}

fn video_wiring(cartridge: &Cartridge) -> [*const u8; 16] {
    std::array::from_fn(|page| cartridge.video_page(page).as_ptr())
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn no_header_causes_a_panic(
        mut header in any::<[u8; 16]>(),
        mapper in select(&MAPPERS),
        sizes in (0..48_u8, 0..48_u8),
        events in events(),
    ) {
        // Exponents up to 11 give ROMs from one byte to 14 KiB.
        header[..8].copy_from_slice(&File::new(mapper, 0, 0).header[..8]);
        (header[4], header[5], header[9]) = (sizes.0, sizes.1, 0xFF);
        header[6] |= header[15] & 0x0F;
        header[8] &= 0xF0;
        let mut bytes = vec![0x5A; 30_000];
        bytes[..16].copy_from_slice(&header);
        let mut rig = Rig { cartridge: Cartridge::new(&bytes)?, cycle: 0 };
        apply_all(&mut rig, &events);
        look_everywhere(&rig);
    }

    #[test]
    fn writes_keep_the_tables_as_the_registers_say(file in files(), events in events()) {
        let mut rig = file.load();
        let mut rebuilt = rig.cartridge.clone();
        for event in events {
            apply(&mut rig, event);
            rebuilt.clone_from(&rig);
            rebuilt.reset();
            prop_assert_eq!(&rebuilt, &rig.cartridge);
        }
    }

    #[test]
    fn a_write_that_spares_the_ppu_changes_nothing_for_it(file in files(), events in events()) {
        let mut rig = file.load();
        for event in events {
            let spares = matches!(event, Event::Write(at, value) if !rig.write_needs_ppu(at, value));
            let before = video_wiring(&rig);
            apply(&mut rig, event);
            prop_assert!(!spares || video_wiring(&rig) == before);
        }
    }

    #[test]
    fn no_interrupt_comes_before_its_forecast(
        (mapper, submapper) in select(&[(4, 0), (4, 4), (69, 0)]),
        events in events(),
        control in select(&[0x00, 0x01, 0x80, 0x81]),
    ) {
        let mut rig = File::new(mapper, 32, 8).submapper(submapper).load();
        apply_all(&mut rig, &events);
        rig.write(&[(0xE000, 0), (0xE000 + u16::from(control & 1), 0), (0x8000, 13), (0xA000, control)]);
        let (forecast, mut in_one_go) = (rig.next_irq(), rig.cartridge.clone());
        for rises in 1..=260 {
            apply(&mut rig, Event::Pulse(256));
            let is_due = match forecast {
                IrqForecast::AtCycle(cycle) => rig.cycle >= cycle,
                IrqForecast::AfterA12Rises(count) => rises >= count,
                _ => false,
            };
            prop_assert!(is_due || !rig.irq());
        }
        in_one_go.run_to(rig.cycle);
        prop_assert!(mapper != 69 || in_one_go == rig.cartridge);
    }
}
