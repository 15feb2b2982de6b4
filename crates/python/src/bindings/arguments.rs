//! From Python's values to ours, with messages that say what was expected.

use std::fmt::Display;
use std::io::{self, ErrorKind};
use std::ops::RangeInclusive;
use std::path::PathBuf;

use nestegg::Buttons;
use nestegg_play::{ConsoleOption, Input, Setup};
use nestegg_symbols::Symbols;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyDict, PyInt, PyString, PyTuple};

use crate::{Encoding, Number};

pub(super) fn value_error(error: impl ToString) -> PyErr {
    PyValueError::new_err(error.to_string())
}

fn type_error(name: &str, expected: &str, found: &Bound<'_, PyAny>) -> PyErr {
    let kind = found.get_type().name();
    kind.map_or_else(
        |error| error,
        |kind| PyTypeError::new_err(format!("{name} must be {expected}, not {kind}")),
    )
}

/// A whole number within a range.
pub(super) fn within<'py, T>(
    name: &str,
    value: &Bound<'py, PyAny>,
    range: RangeInclusive<T>,
) -> PyResult<T>
where
    T: FromPyObjectOwned<'py> + PartialOrd + Display,
{
    match value.extract() {
        Ok(number) if range.contains(&number) => Ok(number),
        _ if value.hasattr("__index__")? => {
            let (low, high) = range.into_inner();
            let message = format!("{name} must be from {low} to {high}, not {value}");
            Err(value_error(message))
        }
        _ => Err(type_error(name, "a whole number", value)),
    }
}

/// What a word stands for.
pub(super) fn choose<T: Copy>(name: &str, word: &str, choices: &[(&str, T)]) -> PyResult<T> {
    let found = choices.iter().find(|choice| choice.0 == word);
    found.map(|choice| choice.1).ok_or_else(|| {
        let words: Vec<_> = choices.iter().map(|choice| choice.0).collect();
        value_error(format!("{name} must be one of {words:?}, not {word:?}"))
    })
}

/// The console's options, from keywords. `None` leaves one at its default.
pub(super) fn setup(keywords: Option<&Bound<'_, PyDict>>) -> PyResult<Setup> {
    let mut setup = Setup::default();
    for (name, value) in keywords.into_iter().flatten() {
        let Some(option) = ConsoleOption::named(&name.to_string()) else {
            let message = format!("Console() got an unexpected keyword argument '{name}'");
            return Err(PyTypeError::new_err(message));
        };
        if !value.is_none() {
            (option.set(&mut setup, &value.to_string()))
                .map_err(|error| value_error(format!("{name}: {error}")))?;
        }
    }
    Ok(setup)
}

/// A file that was given by its path, or by its bytes.
pub(super) struct File {
    pub(super) path: Option<PathBuf>,
    pub(super) bytes: Vec<u8>,
}

impl File {
    pub(super) fn read(name: &str, file: &Bound<'_, PyAny>, limit: usize) -> PyResult<Self> {
        if let Ok(bytes) = file.extract::<PyBackedBytes>() {
            if bytes.len() > limit {
                let message = format!("{name} is over the limit of {} MiB", limit >> 20);
                return Err(value_error(message));
            }
            let bytes = bytes.to_vec();
            return Ok(Self { path: None, bytes });
        }
        let path = file.extract();
        Self::open(
            path.map_err(|_| type_error(name, "a path or bytes", file))?,
            limit,
        )
    }

    pub(super) fn open(path: PathBuf, limit: usize) -> PyResult<Self> {
        let bytes = nestegg_files::read(&path, limit).map_err(|error| {
            let message = error.to_string();
            match error.into_cause().kind() {
                ErrorKind::FileTooLarge => value_error(message),
                kind => io::Error::new(kind, message).into(),
            }
        })?;
        let path = Some(path);
        Ok(Self { path, bytes })
    }

    /// Its path, or nothing.
    pub(super) fn name(&self) -> String {
        (self.path.as_ref()).map_or(String::new(), |path| path.display().to_string())
    }
}

/// The message for a mistake in the file of this [name](File::name).
pub(super) fn in_file(name: &str, error: impl Display) -> String {
    let separator = if name.is_empty() { "" } else { ": " };
    format!("{name}{separator}{error}")
}

/// Pad 1's buttons, a pair for both pads, or a script's spelling.
pub(super) fn input(value: &Bound<'_, PyAny>) -> PyResult<Input> {
    let pad =
        |pad: &Bound<'_, PyAny>| within("a pad", pad, 0..=u8::MAX).map(Buttons::from_bits_retain);
    if let Ok(text) = value.cast::<PyString>() {
        Input::parse(text.to_str()?).map_err(value_error)
    } else if value.is_instance_of::<PyTuple>() {
        let (first, second): (Bound<'_, PyAny>, Bound<'_, PyAny>) = value.extract()?;
        Ok([pad(&first)?, pad(&second)?].into())
    } else {
        Ok(pad(value)?.into())
    }
}

/// A number, or a symbol.
pub(super) fn address(value: &Bound<'_, PyAny>, symbols: &Symbols) -> PyResult<u16> {
    let Ok(name) = value.cast::<PyString>() else {
        return within("an address", value, 0..=u16::MAX);
    };
    let target = symbols.target(name.to_str()?).map_err(value_error)?;
    let address = target.linked_address();
    address.ok_or_else(|| value_error(format!("the symbols give no address for `{name}`")))
}

/// A `nestegg.Ram`, or the address of a byte.
pub(super) fn number(value: &Bound<'_, PyAny>, symbols: &Symbols) -> PyResult<Number> {
    const ENCODINGS: [(&str, Encoding); 4] = [
        ("unsigned", Encoding::Unsigned),
        ("signed", Encoding::Signed),
        ("bcd", Encoding::Bcd),
        ("digits", Encoding::Digits),
    ];
    let is_plain = value.is_instance_of::<PyString>() || value.is_instance_of::<PyInt>();
    if is_plain || !value.hasattr("encoding")? {
        return Ok(Number::byte(address(value, symbols)?));
    }
    let encoding: String = value.getattr("encoding")?.extract()?;
    let encoding = choose("encoding", &encoding, &ENCODINGS)?;
    // Only the variables of a stable-retro integration have one.
    let mask = value.getattr_opt("mask")?;
    Ok(Number {
        wraps_digits: mask.is_some(),
        mask: match mask {
            Some(mask) => mask.extract()?,
            None => -1,
        },
        address: address(&value.getattr("address")?, symbols)?,
        size: within("size", &value.getattr("size")?, 1..=Number::MAX_SIZE)?,
        encoding,
        is_big_endian: match value.getattr("byteorder")?.extract::<Option<String>>()? {
            Some(order) => choose("byteorder", &order, &[("little", false), ("big", true)])?,
            None => matches!(encoding, Encoding::Bcd | Encoding::Digits),
        },
    })
}
