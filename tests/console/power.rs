//! Power-on, reset and the three regions.

use nestegg::{Cartridge, Config, Console, RamFill, Region};
use nestegg_tests::{assemble, run, run_in};

#[test]
fn each_region_has_its_own_frame() {
    for (region, cycles, rate) in [
        (Region::Ntsc, 29_780.5, 60.0988),
        (Region::Pal, 33_247.5, 50.0070),
        (Region::Dendy, 35_464.0, 50.0070),
    ] {
        let mut console = run_in(region, "put $2001, $08\n stop", 4);
        let (start, mut samples) = (console.cycles(), 0);
        for _ in 0..600 {
            console.run_frame();
            samples += console.samples().len();
        }
        assert!(
            ((console.cycles() - start) as f64 / 600.0 - cycles).abs() < 0.01,
            "{region}"
        );
        assert!((region.frame_rate() - rate).abs() < 0.0001, "{region}");
        assert!(
            (samples as f64 - 600.0 * 48_000.0 / rate).abs() < 2.0,
            "{region}"
        );
        assert_eq!(console.ppu().scanline(), region.vblank_line());
    }
}

#[test]
fn the_region_comes_from_the_config_and_then_the_header() {
    let mut rom = assemble("stop");
    assert_eq!(Console::new(&rom).unwrap().region(), Region::Ntsc);
    rom[9] = 1;
    assert_eq!(Console::new(&rom).unwrap().region(), Region::Pal);
    let mut config = Config::default();
    config.region = Some(Region::Dendy);
    assert_eq!(
        Console::with_config(Cartridge::new(&rom).unwrap(), &config).region(),
        Region::Dendy
    );
}

#[test]
fn ram_starts_as_asked() {
    let first_bytes = |fill| {
        let mut config = Config::default();
        config.ram_fill = fill;
        let console = Console::with_config(Cartridge::new(&assemble("stop")).unwrap(), &config);
        [0, 1, 2].map(|address| console.peek(address))
    };
    assert_eq!(first_bytes(RamFill::default()), [0; 3]);
    assert_eq!(first_bytes(RamFill::Ones), [0xFF; 3]);
    // The top bytes of SplitMix64's published outputs for seed 0.
    assert_eq!(first_bytes(RamFill::Random(0)), [0xE2, 0x6E, 0x06]);
}

#[test]
fn the_fill_reaches_battery_ram_that_holds_no_saved_game() {
    let mut rom = assemble("stop");
    rom[6] |= 2;
    let mut config = Config::default();
    config.ram_fill = RamFill::Ones;
    let mut cartridge = Cartridge::new(&rom).unwrap();
    assert_eq!(
        Console::with_config(cartridge.clone(), &config).peek(0x7FFF),
        0xFF
    );
    cartridge.save_data_mut().unwrap()[0] = 1;
    assert_eq!(Console::with_config(cartridge, &config).peek(0x7FFF), 0);
}

#[test]
fn the_fill_reaches_the_namco_163s_ram_unless_that_holds_a_battery_save() {
    let mut rom = assemble("stop");
    // Mapper 19, with a battery.
    rom[6..8].copy_from_slice(&[0x32, 0x10]);
    let mut config = Config::default();
    config.ram_fill = RamFill::Ones;
    let mut cartridge = Cartridge::new(&rom).unwrap();
    assert_eq!(
        Console::with_config(cartridge.clone(), &config).peek(0x4800),
        0xFF
    );
    *cartridge.save_data_mut().unwrap().last_mut().unwrap() = 1;
    assert_eq!(Console::with_config(cartridge, &config).peek(0x4800), 0);
}

#[test]
fn reset_keeps_ram_and_silences_the_chips() {
    let mut console = run(
        "put $00, 7\n put $4015, 1\n put $4000, $3F\n put $4003, 1\n put $2001, $1E\n stop",
        4,
    );
    let stack = console.registers().s;
    assert_eq!(console.peek(0x4015), 1);
    console.reset();
    console.step();
    assert_eq!(
        (console.peek(0), console.peek(0x4015), console.registers().s),
        (7, 0, stack - 3)
    );
    assert!(console.ppu().mask().is_empty());
}

#[test]
fn a_ppu_that_warms_up_is_deaf_for_the_first_29_659_cycles() {
    assert!(!Config::default().warm_up);
    for (warm_up, cycles) in [(true, 29_659), (false, 0)] {
        let mut config = Config::default();
        config.warm_up = warm_up;
        let mut console = Console::with_config(Cartridge::new(&assemble("stop")).unwrap(), &config);
        console.step();
        let start = console.cycles();
        // A jammed CPU steps a cycle at a time.
        console.poke(0, 0x02);
        console.set_registers(nestegg::Registers::default());
        while console.ppu().is_warming_up() {
            console.step();
        }
        assert_eq!(console.cycles() - start, cycles);
    }
}

#[test]
fn a_reset_as_vblank_starts_does_not_cut_a_programs_wait_short() {
    let mut config = Config::default();
    config.warm_up = true;
    let cartridge = Cartridge::new(&assemble("put $2001, $1E\n stop")).unwrap();
    let mut console = Console::with_config(cartridge, &config);
    for _ in 0..4 {
        console.run_frame();
    }
    console.reset();
    assert!(console.ppu().is_warming_up());
    for _ in 0..4 {
        console.run_frame();
    }
    assert_eq!(console.ppu().mask().bits(), 0x1E);
}

#[test]
fn a_jam_is_reported_and_frames_still_end() {
    let mut console = run("put $2000, $80\n jam", 5);
    assert!(console.is_jammed());
    assert_eq!(
        (console.frame_count(), console.peek(console.registers().pc)),
        (5, 0x02)
    );
    console.reset();
    assert!(!console.is_jammed());
}
