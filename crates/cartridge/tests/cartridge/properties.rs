//! What holds for every board, whatever its header says and whatever is done to it.

use nestegg_cartridge::{BoardInfo, Cartridge, IrqForecast, PpuEvent};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::rig::{File, Rig};

/// Runs `test` on two random files and lists of events for each mapper and submapper.
pub(crate) fn on_every_board(test: impl Fn(File, &[Event])) {
    let mut runner = TestRunner::deterministic();
    for variant in BoardInfo::variants().flat_map(|variant| [variant; 2]) {
        let case = (files(variant), events()).new_tree(&mut runner);
        let (file, events) = case.unwrap().current();
        println!("mapper and submapper {variant:?}");
        test(file, &events);
    }
}

fn files((mapper, submapper): (u16, u8)) -> impl Strategy<Value = File> {
    let sizes = (
        select(&[1, 8, 16, 24, 48, 64]),
        select(&[0, 0, 1, 8, 24, 64]),
    );
    let rams = (any::<u8>(), any::<u8>()).prop_map(|(prg, chr)| (prg & 0x91 | 0x06, chr & 0x19));
    (sizes, any::<u8>(), rams).prop_map(move |((prg, chr), flags, (prg_ram, chr_ram))| {
        let file = File::new(mapper, prg, chr)
            .submapper(submapper)
            .with(6, flags & 0x0B);
        file.with(10, prg_ram * (flags >> 7)).with(11, chr_ram)
    })
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Event {
    Write(u16, u8),
    Read(u16),
    VideoWrite(u16, u8),
    PatternRead(u16),
    /// A12 falls, and rises after this many cycles.
    Pulse(u64),
    Wait(u64),
    Reset,
}

fn events() -> impl Strategy<Value = Vec<Event>> {
    let low = select(&[0x000, 0x000, 0x040, 0x080, 0x100, 0x200, 0x800, 0xFF0]);
    let register = prop_oneof![
        10 => (4..16_u16, low, prop_oneof![0..4_u16, 0..16_u16])
            .prop_map(|(page, low, lowest)| (page << 12 | low | lowest).max(0x4020)),
        1 => 0x7EF0..0x7F00_u16,
        1 => 0x4020..=0xFFFF_u16,
    ];
    let value = prop_oneof![any::<u8>(), 0..16_u8];
    let event = prop_oneof![
        20 => (register.clone(), value).prop_map(|(address, value)| Event::Write(address, value)),
        2 => register.prop_map(Event::Read),
        2 => any::<(u16, u8)>().prop_map(|(address, value)| Event::VideoWrite(address, value)),
        1 => select(&[0x0FD8, 0x0FE8, 0x1FD9, 0x1FEF]).prop_map(Event::PatternRead),
        3 => (1..6_u64).prop_map(Event::Pulse),
        1 => (0..100_000_u64).prop_map(Event::Wait),
        1 => Just(Event::Reset),
    ];
    prop::collection::vec(event, 100..200)
}

pub(crate) fn apply_all(rig: &mut Rig, events: &[Event]) {
    for &event in events {
        apply(rig, event);
    }
}

pub(crate) fn apply(rig: &mut Rig, event: Event) {
    match event {
        Event::Write(address, value) => _ = rig.write(&[(address, value)]),
        Event::Read(address) => _ = rig.read(address),
        Event::VideoWrite(address, value) => rig.ppu_write(address, value),
        Event::PatternRead(address) => rig.ppu_event(PpuEvent::PatternRead(address)),
        Event::Pulse(low) => {
            rig.set_a12(false);
            rig.cycle += low;
            rig.set_a12(true);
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

#[test]
fn no_header_causes_a_panic() {
    on_every_board(|file, events| {
        let noise = crc32fast::hash(format!("{events:?}").as_bytes()).to_le_bytes();
        let mut bytes = [&file.header[..], &vec![0x5A; 30_000]].concat();
        // Exponents up to 11 give ROMs from one byte to 14 KiB.
        (bytes[4], bytes[5], bytes[9]) = (noise[0] % 48, noise[1] % 48, 0xFF);
        (bytes[10], bytes[11]) = (noise[2], noise[3]);
        bytes[6] |= noise[0] & 4;
        bytes[8] ^= noise[1] & noise[2] & 0xF0;
        let cartridge = Cartridge::new(&bytes).unwrap();
        let mut rig = Rig {
            cartridge,
            cycle: 0,
        };
        apply_all(&mut rig, events);
        look_everywhere(&rig);
    });
}

#[test]
fn a_write_that_spares_the_ppu_changes_nothing_for_it() {
    on_every_board(|file, events| {
        let mut rig = file.load();
        for &event in events {
            let spares =
                matches!(event, Event::Write(at, value) if !rig.write_needs_ppu(at, value));
            let before = video_wiring(&rig);
            apply(&mut rig, event);
            assert!(!spares || video_wiring(&rig) == before, "{event:X?}");
        }
    });
}

#[test]
fn no_interrupt_comes_before_its_forecast_and_a_long_step_equals_short_ones() {
    on_every_board(|file, events| {
        let (mut rig, mut ahead) = (file.load(), file.load());
        for &event in events {
            apply(&mut rig, event);
            ahead.cartridge.clone_from(&rig);
            ahead.cycle = rig.cycle;
            match rig.next_irq() {
                IrqForecast::AtCycle(cycle) => ahead.cycle = rig.cycle.max(cycle.saturating_sub(1)),
                IrqForecast::AfterA12Rises(rises) => _ = ahead.scanlines(rises - 1),
                IrqForecast::AfterA12Falls(falls) => _ = ahead.scanlines(falls - 1),
                _ => ahead.cycle += 200_000,
            }
            ahead.cartridge.run_to(ahead.cycle);
            assert_eq!(ahead.irq(), rig.irq(), "{event:X?}");

            ahead.cartridge.clone_from(&rig);
            let start = rig.cycle;
            apply(&mut rig, Event::Wait(1500));
            for step in [1, 2, 5, 114, 700, 1499, 1500] {
                ahead.run_to(start + step);
            }
            assert!(ahead.cartridge == rig.cartridge, "{event:X?}");
        }
    });
}
