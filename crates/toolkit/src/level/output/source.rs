//! C and assembly source.

use std::io::{Result, Write};

use super::{Format, MARK, names};
use crate::level::Level;

const BYTES_A_LINE: usize = 16;

/// A level under its name in one language.
#[derive(Clone, Debug)]
pub(super) struct Unit<'a> {
    pub level: &'a Level,
    pub name: String,
}

impl Unit<'_> {
    /// Each array's name and bytes.
    fn arrays(&self) -> impl Iterator<Item = (String, &[u8])> {
        self.level
            .rooms()
            .enumerate()
            .map(|(index, bytes)| match self.level.room_size {
                Some(_) => (format!("{}_{index}", self.name), bytes),
                None => (self.name.clone(), bytes),
            })
    }

    /// The declarator of C's pointer table, if there are rooms.
    fn list(&self) -> Option<String> {
        let rooms = self.level.room_size.map(|_| self.level.rooms().len())?;
        Some(format!(
            "const unsigned char * const {}_list[{rooms}]",
            self.name
        ))
    }

    /// The names of the low and high pointer tables, if there are rooms.
    fn pointer_tables(&self) -> Option<[String; 2]> {
        self.level
            .room_size
            .map(|_| ["lo", "hi"].map(|half| format!("{}_{half}", self.name)))
    }

    pub(super) fn constants(&self, format: Format) -> impl Iterator<Item = (String, usize)> {
        let (level, size) = (self.level, self.level.size);
        let whole = [
            ("WIDTH", size.width),
            ("HEIGHT", size.height),
            ("SIZE", level.bytes().len()),
        ];
        let rooms = level.room_size.map(|room| {
            [
                ("ROOMS", level.rooms().len()),
                ("ROOMS_ACROSS", size.width / room.width),
                ("ROOM_WIDTH", room.width),
                ("ROOM_HEIGHT", room.height),
            ]
        });
        let constants = whole.into_iter().chain(rooms.into_iter().flatten());
        constants.map(move |(suffix, value)| {
            let mut symbol = format!("{}_{suffix}", self.name.to_uppercase());
            symbol.truncate(names::longest_symbol(format));
            (symbol, value)
        })
    }

    /// An array's bytes in lines, each row starting a new one.
    fn lines<'b>(&self, bytes: &'b [u8]) -> impl Iterator<Item = &'b [u8]> {
        let rows = bytes.chunks(self.level.rooms.row_bytes.unwrap_or(BYTES_A_LINE));
        rows.flat_map(|row| row.chunks(BYTES_A_LINE))
    }

    fn write_heading(&self, out: &mut dyn Write, format: Format) -> Result<()> {
        writeln!(out)?;
        comment(
            out,
            format,
            &format!("{}: {}", names::for_comment(self.level), self.level.size),
        )
    }
}

fn comment(out: &mut dyn Write, format: Format, text: &str) -> Result<()> {
    match format {
        Format::C => writeln!(out, "/* {text} */"),
        _ => writeln!(out, "; {text}"),
    }
}

fn write_mark(out: &mut dyn Write, format: Format) -> Result<()> {
    comment(out, format, &format!("{MARK}. Edits will be lost."))
}

pub(super) fn write_data(out: &mut dyn Write, units: &[Unit], format: Format) -> Result<()> {
    write_mark(out, format)?;
    for unit in units {
        unit.write_heading(out, format)?;
        match format {
            Format::C => write_c(out, unit)?,
            _ => write_assembly(out, unit, format)?,
        }
    }
    Ok(())
}

fn write_c(out: &mut dyn Write, unit: &Unit) -> Result<()> {
    let mut line = Vec::new();
    for (name, bytes) in unit.arrays() {
        writeln!(out, "const unsigned char {name}[{}] = {{", bytes.len())?;
        for bytes in unit.lines(bytes) {
            line.splice(.., *b"    ");
            for &byte in bytes {
                // By hand, because formatting sixteen million numbers takes most of a second.
                let digits = [
                    b'0' + byte / 100,
                    b'0' + byte / 10 % 10,
                    b'0' + byte % 10,
                    b',',
                ];
                line.extend_from_slice(&digits[usize::from(byte < 100) + usize::from(byte < 10)..]);
            }
            line.push(b'\n');
            out.write_all(&line)?;
        }
        writeln!(out, "}};")?;
    }
    if let Some(list) = unit.list() {
        writeln!(out, "{list} = {{")?;
        unit.arrays()
            .try_for_each(|(name, _)| writeln!(out, "    {name},"))?;
        writeln!(out, "}};")?;
    }
    Ok(())
}

fn write_assembly(out: &mut dyn Write, unit: &Unit, format: Format) -> Result<()> {
    const HEX: &[u8; 16] = b"0123456789ABCDEF";
    let directive = if format == Format::Ca65 {
        "    .byte "
    } else {
        "    .db "
    };
    let label = |out: &mut dyn Write, name: &str| {
        if format == Format::Ca65 {
            writeln!(out, ".export {name}")?;
        }
        writeln!(out, "{name}:")
    };
    let mut line = Vec::new();
    for (name, bytes) in unit.arrays() {
        label(out, &name)?;
        for bytes in unit.lines(bytes) {
            line.splice(.., directive.bytes());
            for &byte in bytes {
                line.extend([
                    b'$',
                    HEX[usize::from(byte >> 4)],
                    HEX[usize::from(byte & 15)],
                    b',',
                ]);
            }
            line.pop();
            line.push(b'\n');
            out.write_all(&line)?;
        }
    }
    let halves = [("<", "LOW"), (">", "HIGH")];
    for (table, (operator, function)) in unit.pointer_tables().into_iter().flatten().zip(halves) {
        label(out, &table)?;
        for (name, _) in unit.arrays() {
            match format {
                Format::Nesasm => writeln!(out, "{directive}{function}({name})")?,
                _ => writeln!(out, "{directive}{operator}{name}")?,
            }
        }
    }
    Ok(())
}

/// Every line of a header may be repeated, so it needs no include guard in C.
pub(super) fn write_header(out: &mut dyn Write, units: &[Unit], format: Format) -> Result<()> {
    write_mark(out, format)?;
    for unit in units {
        unit.write_heading(out, format)?;
        for (name, value) in unit.constants(format) {
            match format {
                Format::C => writeln!(out, "#define {name} {value}")?,
                _ => writeln!(out, "{name} = {value}")?,
            }
        }
        if format == Format::C {
            for (name, bytes) in unit.arrays() {
                writeln!(out, "extern const unsigned char {name}[{}];", bytes.len())?;
            }
            unit.list()
                .map_or(Ok(()), |list| writeln!(out, "extern {list};"))?;
        } else if format == Format::Ca65 {
            let mut labels = unit
                .arrays()
                .map(|(name, _)| name)
                .chain(unit.pointer_tables().into_iter().flatten());
            labels.try_for_each(|name| writeln!(out, ".global {name}"))?;
        }
    }
    Ok(())
}
