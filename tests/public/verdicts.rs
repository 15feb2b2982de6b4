//! ROMs that give a verdict, or a known picture, as listed in `roms.tsv`.

use std::fmt::Write;

use libtest_mimic::Trial;
use nestegg::{Console, Region, Shortcuts};
use nestegg_romtest::InputScript;
use nestegg_tests::power_on;
use sha2::{Digest, Sha256};

use crate::{long, trial};

#[derive(Clone, Copy)]
struct Case {
    frames: u64,
    region: Region,
    input: &'static str,
    checks: &'static str,
}

pub(crate) fn trials() -> Vec<Trial> {
    let rows = include_str!("roms.tsv")
        .lines()
        .filter(|line| !line.starts_with('#'));
    rows.flat_map(|row| {
        let [rom, frames, region, input, checks] =
            row.split('\t').collect::<Vec<_>>().try_into().unwrap();
        let case = Case {
            frames: frames.parse().unwrap(),
            region: region.parse().unwrap(),
            input,
            checks,
        };
        let name = if input == "-" {
            rom.to_owned()
        } else {
            format!("{rom} ({input})")
        };
        let reference = trial(&format!("reference::{name}"), rom, move |rom| {
            case.run(rom, Shortcuts::empty());
        });
        [
            trial(&format!("verdict::{name}"), rom, move |rom| {
                case.run(rom, Shortcuts::all());
            }),
            long(reference),
        ]
    })
    .collect()
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().fold(String::new(), |mut text, byte| {
        write!(text, "{byte:02x}").unwrap();
        text
    })
}

impl Case {
    fn run(self, rom: &[u8], shortcuts: Shortcuts) {
        let script = if self.input == "-" {
            String::new()
        } else {
            self.input.replace("; ", "\n")
        };
        let script = InputScript::parse(script.as_bytes()).unwrap();
        let mut console = power_on(rom, self.region, shortcuts);
        let mut sound = Vec::new();
        for frame in 0..self.frames {
            script.at(frame).apply(&mut console);
            console.run_frame();
            sound.extend(console.samples());
        }
        for check in self.checks.split(" & ") {
            let (kind, wanted) = check.split_once(':').unwrap_or((check, ""));
            judge(&console, &sound, kind, wanted);
        }
    }
}

fn judge(console: &Console, sound: &[i16], kind: &str, wanted: &str) {
    match kind {
        "status" => {
            let ram = console.cartridge().work_ram();
            let said = String::from_utf8_lossy(ram[4..].split(|&byte| byte == 0).next().unwrap());
            assert_eq!(hex(&ram[..4]), "00deb061", "{said}");
        }
        "ram" => {
            let (address, value) = wanted.split_once('=').unwrap();
            let address = usize::from_str_radix(address, 16).unwrap();
            assert_eq!(hex(&console.ram()[address..][..value.len() / 2]), value);
        }
        "text" => {
            let tiles = (0x2000..0x3000).map(|address| console.peek_video(address));
            let screen: String = tiles
                .map(|tile| char::from(if tile < 32 { tile + 64 } else { tile }))
                .collect();
            assert!(
                wanted
                    .split('|')
                    .any(|text| screen.to_lowercase().contains(&text.to_lowercase())),
                "{screen}"
            );
        }
        "frame" => assert_eq!(hex(&Sha256::digest(console.frame().indices())[..8]), wanted),
        "quiet" => {
            let levels: Vec<f64> = sound.chunks(4800).take(85).map(deviation).collect();
            let beep = levels[10..45].iter().copied().fold(0.0, f64::max);
            let mut rest = levels[45..].to_vec();
            rest.sort_by(f64::total_cmp);
            let decibels = 20.0 * (rest[rest.len() / 2] / beep).log10();
            assert!(
                beep > 100.0 && decibels <= wanted.parse().unwrap(),
                "{decibels:.1} dB"
            );
        }
        _ => panic!("there is no check {kind:?}"),
    }
}

fn deviation(samples: &[i16]) -> f64 {
    let mean = |term: &dyn Fn(f64) -> f64| {
        samples
            .iter()
            .map(|&sample| term(sample.into()))
            .sum::<f64>()
            / samples.len() as f64
    };
    let centre = mean(&|sample| sample);
    mean(&|sample| (sample - centre).powi(2)).sqrt()
}
