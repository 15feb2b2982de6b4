//! The `name = value` pairs of `set`, `expect` and `until`.

use std::fmt;
use std::ops::RangeInclusive;

use nestegg::cpu::{Registers, Status};
use toml::{Table, Value};

use crate::error::Result;
use crate::{Harness, Symbols, text};

/// Each element of a list or table gets a copy of its key.
const MAX_KEY_SIZE: usize = 256;
const FLAGS: [(&str, Status); 6] = [
    ("carry", Status::CARRY),
    ("zero", Status::ZERO),
    ("interrupt", Status::INTERRUPT_DISABLE),
    ("decimal", Status::DECIMAL),
    ("overflow", Status::OVERFLOW),
    ("negative", Status::NEGATIVE),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Register {
    A,
    X,
    Y,
    S,
    Pc,
    Flag(Status),
}

impl Register {
    fn parse(name: &str) -> Result<Self, String> {
        Ok(match name.to_ascii_lowercase().as_str() {
            "a" => Self::A,
            "x" => Self::X,
            "y" => Self::Y,
            "s" => Self::S,
            "pc" => Self::Pc,
            name => Self::Flag(
                FLAGS
                    .iter()
                    .find(|flag| flag.0 == name)
                    .map(|flag| flag.1)
                    .ok_or_else(|| {
                        let flags = FLAGS.map(|flag| flag.0).join(", ");
                        format!(
                            "the CPU has no `{}`; it has a, x, y, s, pc, {flags}",
                            text::excerpt(name)
                        )
                    })?,
            ),
        })
    }

    fn get(self, registers: Registers) -> u16 {
        match self {
            Self::A => registers.a.into(),
            Self::X => registers.x.into(),
            Self::Y => registers.y.into(),
            Self::S => registers.s.into(),
            Self::Pc => registers.pc,
            Self::Flag(flag) => registers.p.contains(flag).into(),
        }
    }

    pub(super) fn set(self, registers: &mut Registers, value: u16) {
        match self {
            Self::A => registers.a = value as u8,
            Self::X => registers.x = value as u8,
            Self::Y => registers.y = value as u8,
            Self::S => registers.s = value as u8,
            Self::Pc => registers.pc = value,
            Self::Flag(flag) => registers.p.set(flag, value != 0),
        }
    }
}

/// What a key stands for. Memory is kept by name, since its bank is known only when it is read.
#[derive(Clone, Debug)]
pub(super) enum Subject {
    Byte(String),
    Word(String),
    Video(String),
    Register(Register),
}

impl Subject {
    fn parse(key: &str, symbols: &Symbols) -> Result<Self, String> {
        let checked = |name: &str| {
            symbols
                .target(name)
                .map(|_| name.to_owned())
                .map_err(|error| error.to_string())
        };
        match key.split_once('.') {
            None => checked(key).map(Self::Byte),
            Some(("word", name)) => checked(name).map(Self::Word),
            Some(("video", name)) => checked(name).map(Self::Video),
            Some(("cpu", name)) => Register::parse(name).map(Self::Register),
            Some((name, _)) => Err(format!(
                "only `cpu`, `word` and `video` can come before a dot; symbols hold no fields, \
                 so reach one by its offset, as in \"{}+1\"",
                text::excerpt(name)
            )),
        }
    }

    /// How many values it can take.
    fn modulus(&self) -> i64 {
        match self {
            Self::Word(_) | Self::Register(Register::Pc) => 0x10000,
            Self::Register(Register::Flag(_)) => 2,
            _ => 0x100,
        }
    }

    fn read(&self, harness: &Harness, registers: Registers) -> Result<u16> {
        Ok(match self {
            Self::Byte(name) => harness.read(name)?.into(),
            Self::Word(name) => harness.read_word(name)?,
            Self::Video(name) => harness
                .console()
                .peek_video(harness.address(name)? & 0x3FFF)
                .into(),
            Self::Register(register) => register.get(registers),
        })
    }

    fn show(&self, value: i64) -> String {
        match self.modulus() {
            2 => (value != 0).to_string(),
            0x100 => format!("{value} (${:02X})", value as u8),
            _ => format!("{value} (${:04X})", value as u16),
        }
    }
}

/// One key and the values that it should have.
#[derive(Clone, Debug)]
pub(super) struct Pair {
    key: String,
    pub(super) subject: Subject,
    range: RangeInclusive<i64>,
    /// Whether it should be outside the range.
    negated: bool,
    /// Whether a negative number was named, so that the top bit is a sign.
    signed: bool,
    /// The value for messages.
    written: String,
}

impl fmt::Display for Pair {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: expected {}", self.key, self.written)
    }
}

impl Pair {
    /// The pairs of a table, with dotted keys joined and a pair for each element of an array.
    pub(super) fn parse_all(table: &Table, symbols: &Symbols) -> Result<Vec<Self>, String> {
        let mut pairs = Vec::new();
        for (key, value) in table {
            Self::flatten(key, value, symbols, &mut pairs)?;
        }
        if pairs.is_empty() {
            return Err("expected at least one `name = value`".to_owned());
        }
        Ok(pairs)
    }

    fn flatten(
        key: &str,
        value: &Value,
        symbols: &Symbols,
        pairs: &mut Vec<Self>,
    ) -> Result<(), String> {
        match value {
            _ if key.len() > MAX_KEY_SIZE => Err(format!(
                "`{}...` is over the limit of {MAX_KEY_SIZE} bytes for a name",
                text::excerpt(key)
            )),
            Value::Table(inner) => (inner.iter()).try_for_each(|(name, value)| {
                Self::flatten(&format!("{key}.{name}"), value, symbols, pairs)
            }),
            Value::Array(elements) if elements.is_empty() => {
                Err(format!("`{key}` needs at least one value"))
            }
            Value::Array(elements) => {
                let size = match Subject::parse(key, symbols)? {
                    Subject::Register(_) => {
                        return Err(format!("`{key}` holds one value, not a list"));
                    }
                    Subject::Word(_) => 2,
                    _ => 1,
                };
                for (index, element) in elements.iter().enumerate() {
                    pairs.push(Self::parse(
                        format!("{key}+{}", index * size),
                        element,
                        symbols,
                    )?);
                }
                Ok(())
            }
            _ => Self::parse(key.to_owned(), value, symbols).map(|pair| pairs.push(pair)),
        }
    }

    fn parse(key: String, value: &Value, symbols: &Symbols) -> Result<Self, String> {
        let subject = Subject::parse(&key, symbols)?;
        let text = match value {
            Value::Integer(number) => number.to_string(),
            Value::Boolean(flag) => u8::from(*flag).to_string(),
            Value::String(text) => text.trim().to_owned(),
            _ => {
                return Err(format!(
                    "`{key}` needs a whole number, true, false or a string, not a {}",
                    value.type_str()
                ));
            }
        };
        let modulus = subject.modulus();
        let mut signed = false;
        let mut number = |text: &str| {
            let number = symbols
                .value(text.trim())
                .map_err(|error| error.to_string())?;
            signed |= number < 0;
            if (-modulus / 2..modulus).contains(&number) {
                return Ok(number);
            }
            let hint = match &subject {
                Subject::Byte(_) => format!("; for 16 bits, write `word.{key}`"),
                _ => String::new(),
            };
            Err(format!("{number} does not fit in `{key}`{hint}"))
        };
        let operand = text.trim_start_matches(['<', '>', '!', '=']);
        let operator = &text[..text.len() - operand.len()];
        let range = match (operator, operand.split_once("..")) {
            ("", Some((low, high))) => number(low)?..=number(high.trim_start_matches('='))?,
            ("" | "=" | "==" | "!=", _) => number(operand).map(|number| number..=number)?,
            ("<", _) => i64::MIN..=number(operand)? - 1,
            ("<=", _) => i64::MIN..=number(operand)?,
            (">", _) => number(operand)? + 1..=i64::MAX,
            (">=", _) => number(operand)?..=i64::MAX,
            _ => {
                return Err(format!(
                    "`{}` is not one of <, <=, >, >=, != and ==",
                    text::excerpt(operator)
                ));
            }
        };
        let negated = operator == "!=";
        let written = match value {
            Value::String(_) if range.start() != range.end() || negated => text,
            Value::String(_) => format!("{text} = {}", subject.show(*range.start())),
            _ => subject.show(*range.start()),
        };
        Ok(Self {
            key,
            subject,
            range,
            negated,
            signed,
            written,
        })
    }

    /// The one value that a `set` gives.
    pub(super) fn value(&self) -> Result<u16, String> {
        match self.subject {
            Subject::Video(_) => Err("`video` can be expected, but not set".to_owned()),
            _ if self.negated || self.range.start() != self.range.end() => {
                Err(format!("`{}` can be set only to one value", self.key))
            }
            _ => Ok(*self.range.start() as u16),
        }
    }

    /// What is expected and what is found, if they differ.
    pub(super) fn mismatch(
        &self,
        harness: &Harness,
        registers: Registers,
    ) -> Result<Option<String>> {
        let modulus = self.subject.modulus();
        let mut found = i64::from(self.subject.read(harness, registers)?);
        if self.signed && found >= modulus / 2 {
            found -= modulus;
        }
        let holds = self.range.contains(&found) != self.negated;
        Ok((!holds).then(|| format!("{self}, found {}", self.subject.show(found))))
    }
}
