//! The hardware's own names: `cpu.a`, `ppu.scanline`, `sound.noise`.

use nestegg::Console;
use nestegg::apu::Channels;
use nestegg::cpu::{Registers, Status};

use crate::error::{Result, misuse};
use crate::text;
use crate::types::Type;

const REGISTERS: [(&str, Register); 11] = [
    ("a", Register::A),
    ("x", Register::X),
    ("y", Register::Y),
    ("s", Register::S),
    ("pc", Register::Pc),
    ("carry", Register::Flag(Status::CARRY)),
    ("zero", Register::Flag(Status::ZERO)),
    ("interrupt", Register::Flag(Status::INTERRUPT_DISABLE)),
    ("decimal", Register::Flag(Status::DECIMAL)),
    ("overflow", Register::Flag(Status::OVERFLOW)),
    ("negative", Register::Flag(Status::NEGATIVE)),
];

/// Reads something that cannot be set.
pub(crate) type Gauge = fn(&Console) -> i64;

pub(crate) const PPU: [(&str, Gauge); 6] = [
    ("frame", |console| console.frame_count() as i64),
    ("scanline", |console| console.beam().0.into()),
    ("dot", |console| console.beam().1.into()),
    ("scroll_x", |console| console.ppu().scroll().0.into()),
    ("scroll_y", |console| console.ppu().scroll().1.into()),
    ("address", |console| console.ppu().vram_address().into()),
];

pub(crate) const SOUND: [(&str, Gauge); 5] = [
    ("pulse1", |console| plays(console, Channels::PULSE_1)),
    ("pulse2", |console| plays(console, Channels::PULSE_2)),
    ("triangle", |console| plays(console, Channels::TRIANGLE)),
    ("noise", |console| plays(console, Channels::NOISE)),
    ("dmc", |console| plays(console, Channels::DMC)),
];

fn plays(console: &Console, channel: Channels) -> i64 {
    console.apu().audible().contains(channel).into()
}

/// Finds one of a chip's names, in any letter case.
pub(crate) fn pick<T: Copy>(chip: &str, names: &[(&str, T)], name: &str) -> Result<T> {
    let found = names.iter().find(|row| row.0.eq_ignore_ascii_case(name));
    found.map(|row| row.1).ok_or_else(|| {
        let names: Vec<&str> = names.iter().map(|row| row.0).collect();
        let (name, names) = (text::excerpt(name), names.join(", "));
        misuse(format!("the {chip} has no `{name}`; it has {names}"))
    })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Register {
    A,
    X,
    Y,
    S,
    Pc,
    Flag(Status),
}

impl Register {
    pub(crate) fn parse(name: &str) -> Result<Self> {
        pick("CPU", &REGISTERS, name)
    }

    pub(crate) fn all() -> impl Iterator<Item = (&'static str, Self)> {
        REGISTERS.into_iter()
    }

    pub(crate) fn ty(self) -> Type {
        match self {
            Self::Pc => Type::WORD,
            Self::Flag(_) => Type::Flag,
            _ => Type::BYTE,
        }
    }

    pub(crate) fn get(self, registers: Registers) -> u16 {
        match self {
            Self::A => registers.a.into(),
            Self::X => registers.x.into(),
            Self::Y => registers.y.into(),
            Self::S => registers.s.into(),
            Self::Pc => registers.pc,
            Self::Flag(flag) => registers.p.contains(flag).into(),
        }
    }

    pub(crate) fn set(self, registers: &mut Registers, value: u16) {
        match self {
            Self::A => registers.a = value as u8,
            Self::X => registers.x = value as u8,
            Self::Y => registers.y = value as u8,
            Self::S => registers.s = value as u8,
            Self::Pc => registers.pc = value,
            Self::Flag(flag) => registers.p.set(flag, value & 1 != 0),
        }
    }
}
