//! The console's options as keys of a TOML file, among that file's own.

use std::fmt::Write;
use std::ops::Range;

use serde::de::DeserializeOwned;
use toml::de::{DeTable, DeValue, Deserializer};

use super::{ConsoleOption, OptionKind, Setup};

/// A mistake in a TOML file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}")]
#[non_exhaustive]
pub struct TomlError {
    /// The line, from 1.
    pub line: usize,
    /// What is wrong with it.
    pub message: String,
}

impl Setup {
    /// Reads the [options](ConsoleOption) at the top level of a file, and all other keys as a `T`.
    ///
    /// Unlike serde's `flatten`, this keeps line numbers, and lets `T` deny unknown fields.
    ///
    /// # Errors
    /// At the first mistake.
    pub fn from_toml<T: DeserializeOwned>(text: &str) -> Result<(Self, T), TomlError> {
        let mistake = |span: Option<Range<usize>>, message: String| {
            let before = text.bytes().take(span.unwrap_or_default().start);
            let line = 1 + before.filter(|&byte| byte == b'\n').count();
            TomlError { line, message }
        };
        let mut table =
            DeTable::parse(text).map_err(|error| mistake(error.span(), error.message().into()))?;
        let mut setup = Self::default();
        for option in ConsoleOption::ALL {
            if let Some(value) = table.get_mut().remove(option.name) {
                let spelling = match value.get_ref() {
                    DeValue::String(name) => name.trim(),
                    _ => text.get(value.span()).unwrap_or_default(),
                };
                let refuse =
                    |error| mistake(Some(value.span()), format!("{}: {error}", option.name));
                option.set(&mut setup, spelling).map_err(refuse)?;
            }
        }
        let keys: Vec<_> = table.get_ref().keys().map(|key| Some(key.span())).collect();
        let rest = T::deserialize(Deserializer::from(table)).map_err(|error| {
            let mut message = error.message().to_owned();
            // `T` lists only its own keys as those that it expected.
            if message.starts_with("unknown field") && keys.contains(&error.span()) {
                for option in ConsoleOption::ALL {
                    let _ = write!(message, ", `{}`", option.name);
                }
            }
            mistake(error.span(), message)
        })?;
        Ok((setup, rest))
    }

    /// A line of TOML for each option.
    pub fn to_toml(&self) -> String {
        let line = |option: &ConsoleOption| match option.kind {
            OptionKind::Switch => format!("{} = {}\n", option.name, option.get(self)),
            _ => format!("{} = \"{}\"\n", option.name, option.get(self)),
        };
        ConsoleOption::ALL.iter().map(line).collect()
    }
}
