//! Memory as bytes and as instructions.

use std::fmt;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use nestegg::Console;
use nestegg::cpu::{Instruction, Mode};
use nestegg_symbols::Place;
use serde::Deserialize;
use serde_json::{Value, json};

use super::locator::Locator;
use super::{Reply, Session};
use crate::Refusal;
use crate::wire::Outbox;

const MEMORY_SIZE: i64 = 0x10000;
/// The smallest bank of any board.
const PAGE_SIZE: i64 = 0x1000;
/// The most PRG ROM that needs no banks.
const PLAIN_ROM_SIZE: usize = 0x8000;
/// Decoding from this many bytes too early nearly always falls into step.
const LEAD_IN: i64 = 16;

/// An address for the editor, which does sums with it. The digits above the last four keep its bank.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reference {
    /// 0 for whatever is switched in. Else the page of ROM that would lie just past `$FFFF`, if the
    /// bank went on that far: the same for all of a bank, whatever its size.
    bank: i64,
    /// It may be outside memory.
    address: i64,
}

impl Reference {
    pub(super) fn of(place: Place, console: &Console) -> Self {
        let has_banks = console.cartridge().prg_rom().len() > PLAIN_ROM_SIZE;
        let rom_offset = place.rom_offset.filter(|_| has_banks);
        Self::in_bank(Place {
            rom_offset,
            ..place
        })
    }

    pub(super) fn in_bank(place: Place) -> Self {
        let address = i64::from(place.address);
        let bank = |offset| (offset as i64 + MEMORY_SIZE - address) / PAGE_SIZE;
        let bank = place.rom_offset.map_or(0, bank);
        Self { bank, address }
    }

    pub(super) fn parse(text: &str, offset: Option<i64>) -> Result<Self, Refusal> {
        let hex = ["0x", "0X", "$"]
            .into_iter()
            .find_map(|it| text.strip_prefix(it));
        let number = hex.map_or_else(|| text.parse(), |hex| u32::from_str_radix(hex, 16));
        let number = i64::from(number.map_err(|_| "write an address as 0x0300")?);
        let offset = offset.unwrap_or(0).clamp(i32::MIN.into(), i32::MAX.into());
        Ok(Self {
            bank: number / MEMORY_SIZE,
            address: number % MEMORY_SIZE + offset,
        })
    }

    fn at(self, address: i64) -> Self {
        Self { address, ..self }
    }

    /// With no offset in ROM if it names no bank.
    pub(super) fn as_place(self) -> Option<Place> {
        let offset = self.bank * PAGE_SIZE + self.address - MEMORY_SIZE;
        Some(Place {
            address: self.address.try_into().ok()?,
            rom_offset: offset.try_into().ok(),
        })
    }

    /// Another address, in the same bank if it is one of ROM.
    pub(super) fn place(self, console: &Console, address: u16) -> Place {
        let (now, size) = (
            Place::new(console, address),
            console.cartridge().prg_rom().len(),
        );
        let is_rom = |it: &Place| {
            now.rom_offset
                .and(it.rom_offset)
                .is_some_and(|it| it < size)
        };
        self.at(address.into())
            .as_place()
            .filter(is_rom)
            .unwrap_or(now)
    }

    pub(super) fn peek(self, console: &Console, address: u16) -> u8 {
        let place = self.place(console, address);
        match place.rom_offset {
            Some(offset) if place != Place::new(console, address) => {
                console.cartridge().prg_rom()[offset]
            }
            _ => console.peek(address),
        }
    }

    /// As many of the next `count` addresses as there are.
    fn addresses(self, count: usize) -> impl Iterator<Item = u16> {
        (self.address..)
            .take(count)
            .map_while(|it| it.try_into().ok())
    }
}

impl fmt::Display for Reference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.bank * MEMORY_SIZE + self.address {
            number @ ..0 => write!(f, "{number}"),
            number => write!(f, "0x{number:04X}"),
        }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Read {
    memory_reference: String,
    offset: Option<i64>,
    count: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Write {
    memory_reference: String,
    offset: Option<i64>,
    allow_partial: Option<bool>,
    data: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Disassemble {
    memory_reference: String,
    offset: Option<i64>,
    instruction_offset: Option<i16>,
    instruction_count: u16,
}

impl Session {
    pub(super) fn read_memory(&self, read: &Read) -> Reply {
        let start = Reference::parse(&read.memory_reference, read.offset)?;
        let peek = |address| start.peek(self.engine.console(), address);
        let bytes: Vec<u8> = start.addresses(read.count).map(peek).collect();
        Ok(json!({
            "address": start.to_string(),
            "data": BASE64_STANDARD.encode(&bytes),
            "unreadableBytes": read.count - bytes.len(),
        }))
    }

    pub(super) fn write_memory(&mut self, write: &Write, outbox: &mut Outbox) -> Reply {
        let start = Reference::parse(&write.memory_reference, write.offset)?;
        let bytes = BASE64_STANDARD.decode(&write.data)?;
        let allows_partial = write.allow_partial == Some(true);
        let mut written = 0;
        self.edit(outbox, |console| {
            for (address, &byte) in start.addresses(bytes.len()).zip(&bytes) {
                // Only RAM takes both a value and its opposite.
                let mut takes = |value| {
                    console.poke(address, value);
                    console.peek(address) == value
                };
                if !(takes(!byte) && takes(byte)) {
                    break;
                }
                written += 1;
            }
            if written == bytes.len() || allows_partial {
                return Ok(());
            }
            Err(format!("{} is not RAM", start.at(start.address + written as i64)).into())
        })?;
        let offset = allows_partial.then(|| write.offset.unwrap_or(0));
        Ok(json!({ "bytesWritten": written, "offset": offset }))
    }

    pub(super) fn disassemble(&self, wanted: &Disassemble) -> Reply {
        let anchor = Reference::parse(&wanted.memory_reference, wanted.offset)?;
        let skipped = i64::from(wanted.instruction_offset.unwrap_or(0));
        let count = usize::from(wanted.instruction_count);
        let next = |at: &i64| Some(at + self.size_at(anchor, *at));
        let earliest = anchor.address + 3 * skipped.min(0) - LEAD_IN;
        let starts = || std::iter::successors(Some(earliest), next);
        let first = starts().take_while(|&at| at < anchor.address).count() as i64 + skipped;
        let starts = starts().skip(first as usize).take(count);
        let locator = self.locator();
        let instructions: Vec<_> = starts
            .map(|at| self.instruction_at(anchor, at, &locator))
            .collect();
        Ok(json!({ "instructions": instructions }))
    }

    fn decode(&self, anchor: Reference, address: u16) -> Instruction {
        Instruction::decode(address, |at| anchor.peek(self.engine.console(), at))
    }

    /// No instruction runs over the start of a source line, or over `anchor`: that would be data.
    fn size_at(&self, anchor: Reference, at: i64) -> i64 {
        let Ok(address) = u16::try_from(at) else {
            return 1;
        };
        let starts = |distance: u16| {
            address.checked_add(distance).is_none_or(|address| {
                let place = anchor.place(self.engine.console(), address);
                let line = self.engine.symbols.source_at(place);
                i64::from(address) == anchor.address || line.is_some_and(|it| it.starts_here)
            })
        };
        let size = self.decode(anchor, address).size();
        (1..size).find(|&it| starts(it)).unwrap_or(size).into()
    }

    fn instruction_at(&self, anchor: Reference, at: i64, locator: &Locator) -> Value {
        let reference = anchor.at(at).to_string();
        let Ok(address) = u16::try_from(at) else {
            return json!({ "address": reference, "instruction": "", "presentationHint": "invalid" });
        };
        let (symbols, console) = (&self.engine.symbols, self.engine.console());
        let (instruction, size) = (self.decode(anchor, address), self.size_at(anchor, at));
        let bytes = anchor.at(at).addresses(size as usize);
        let bytes: Vec<_> = bytes
            .map(|at| format!("{:02X}", anchor.peek(console, at)))
            .collect();
        // Further off than the smallest usual bank, an operand is in whatever is switched in.
        let operand = match instruction.operand {
            near if near ^ address < 0x2000 => anchor.place(console, near),
            far => Place::new(console, far),
        };
        let text = match (instruction.mode, symbols.part_at(operand)) {
            _ if size < instruction.size().into() => format!(".byte ${}", bytes.join(", $")),
            (Mode::Implied | Mode::Accumulator | Mode::Immediate, _) | (_, None) => {
                instruction.to_string()
            }
            (_, Some(name)) => format!("{instruction} ; {name}"),
        };
        let place = anchor.place(console, address);
        let mut location = locator.of_place(place);
        json!({
            "address": reference,
            "instructionBytes": bytes.join(" "),
            "instruction": text,
            "symbol": symbols.name_at(place).filter(|name| !name.contains('+')),
            "location": location["source"].take(),
            "line": location["line"],
        })
    }
}
