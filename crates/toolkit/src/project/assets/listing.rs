//! The assembly source that holds a project's assets, and the two headers that name them.

use std::fmt::{Display, Write};
use std::path::Path;

use crate::project::mapper::{Banks, Mapper};
use crate::project::{Error, Result, folder};

const NOTICE: &str = "Written by the build from maps/, sprites/ and screens/. Edits are lost.";

/// Text as a part of a name in C and assembly, in lower case. It is the only way by which a user's
/// text reaches a listing.
pub(super) fn identifier(text: &str) -> String {
    let spell = |letter: char| match letter {
        'a'..='z' | '0'..='9' => letter.to_string(),
        _ if letter.is_ascii() => "_".to_owned(),
        _ => format!("u{:x}", u32::from(letter)),
    };
    text.trim().to_lowercase().chars().map(spell).collect()
}

/// Where data lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Place {
    Fixed,
    Bank(u8),
}

impl Place {
    /// As the library takes it.
    pub(super) fn bank(self) -> String {
        match self {
            Self::Fixed => "BANK_NONE".to_owned(),
            Self::Bank(bank) => bank.to_string(),
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct Listing {
    source: String,
    include: String,
    header: String,
    /// Each is a file for `.incbin`, by its label.
    blobs: Vec<(String, Vec<u8>)>,
    banks: Option<Banks>,
    pub(super) warnings: String,
}

impl Listing {
    pub(super) fn new(mapper: Mapper) -> Self {
        Self {
            banks: (mapper == Mapper::Unrom512).then(Banks::default),
            ..Self::default()
        }
    }

    pub(super) fn warn(&mut self, file: &Path, warning: impl Display) {
        let _ = writeln!(self.warnings, "{}: warning: {warning}", file.display());
    }

    /// Finds room for this many bytes of `file`, in a bank if the cartridge has banks.
    pub(super) fn place(&mut self, file: &Path, size: usize) -> Result<Place> {
        let Some(banks) = &mut self.banks else {
            return Ok(Place::Fixed);
        };
        let bank = banks.place(size).map(Place::Bank);
        bank.ok_or_else(|| Error::unsuited(file, "no bank has room left for it"))
    }

    pub(super) fn line(&mut self, line: impl Display) {
        let _ = writeln!(self.source, "{line}");
    }

    pub(super) fn segment(&mut self, name: impl Display) {
        self.line(format_args!("\n.segment \"{name}\""));
    }

    pub(super) fn go_to(&mut self, place: Place) {
        match place {
            Place::Fixed => self.segment("RODATA"),
            Place::Bank(bank) => self.segment(format_args!("BANK{bank}_RODATA")),
        }
    }

    pub(super) fn blob(&mut self, label: &str, bytes: impl Into<Vec<u8>>) {
        // No name of a converted level has a dot.
        self.line(format_args!("{label}: .incbin \"{label}.data.bin\""));
        self.blobs.push((label.to_owned(), bytes.into()));
    }

    /// A label for the game, which C sees as an array of `item`.
    pub(super) fn export(&mut self, label: &str, item: &str) {
        self.line(format_args!(".export _{label} := {label}\n{label}:"));
        let _ = writeln!(self.include, ".global {label}");
        let _ = writeln!(self.header, "extern {item} {label}[];");
    }

    pub(super) fn constant(&mut self, name: &str, value: usize) {
        let name = name.to_uppercase();
        let _ = writeln!(self.include, "{name} = {value}");
        let _ = writeln!(self.header, "#define {name} {value}");
    }

    pub(super) fn write(&self, out: &Path) -> Result<()> {
        let Self {
            source,
            include,
            header,
            ..
        } = self;
        let source =
            format!("; {NOTICE}\n\n.include \"assets.inc\"\n.include \"bank.inc\"\n{source}");
        let include = format!(
            "; {NOTICE}\n.ifndef ASSETS_INC\nASSETS_INC = 1\n\n.include \"scroll.inc\"\n\n\
             {include}\n.endif\n"
        );
        let header = format!(
            "/* {NOTICE} */\n#ifndef NESTEGG_ASSETS_H\n#define NESTEGG_ASSETS_H\n\n\
             #include \"scroll.h\"\n\n{header}\n#endif\n"
        );
        for (name, text) in [
            (super::SOURCE, source),
            ("assets.inc", include),
            ("assets.h", header),
        ] {
            folder::update(&out.join(name), text.as_bytes())?;
        }
        for (label, bytes) in &self.blobs {
            folder::update(&out.join(format!("{label}.data.bin")), bytes)?;
        }
        Ok(())
    }
}
