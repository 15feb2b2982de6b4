//! What an author attaches to a tile or an object.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use super::text::whole_number;

/// A property's value.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Value {
    /// A check box, or an LDtk tile's tag.
    Bool(bool),
    /// A whole number, or the id of the object that is referred to.
    Int(i64),
    /// A string, an enum's value, a file or a colour.
    Text(String),
    /// A fraction, a list or a nested class, in a few words.
    Other(String),
}

impl Value {
    /// The value as a number. True is 1, and text may spell a number or a bool.
    pub fn number(&self) -> Option<i64> {
        const LONGEST_NUMBER: usize = 64;
        match self {
            Self::Bool(value) => Some((*value).into()),
            Self::Int(value) => Some(*value),
            Self::Text(text) if text.len() <= LONGEST_NUMBER => match text.trim() {
                word if word.eq_ignore_ascii_case("true") => Some(1),
                word if word.eq_ignore_ascii_case("false") => Some(0),
                number => whole_number(number),
            },
            Self::Text(_) | Self::Other(_) => None,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Bool(value) => value.fmt(f),
            Self::Int(value) => value.fmt(f),
            Self::Text(text) | Self::Other(text) => text.fmt(f),
        }
    }
}

/// Named values, shared among all that inherit them.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Values(Arc<[(String, Value)]>);

impl Values {
    /// Of two values with one name, the later counts.
    pub(super) fn new(values: Vec<(String, Value)>) -> Self {
        let sorted: BTreeMap<_, _> = values.into_iter().collect();
        Self(sorted.into_iter().collect())
    }

    fn get(&self, name: &str) -> Option<&Value> {
        let found = self.0.binary_search_by(|(other, _)| (**other).cmp(name));
        Some(&self.0[found.ok()?].1)
    }
}

/// The class and custom properties of a tile or an object, with all that it inherits: from its
/// template, its tile, and its class in the Tiled project.
#[derive(Clone, Debug, Default)]
pub struct Properties {
    class: Arc<str>,
    /// Its own, and then each set that those override.
    values: Vec<Values>,
    /// What its class gives, or `None` while that is not known.
    defaults: Option<Values>,
}

impl Properties {
    pub(super) fn new(class: &str, values: Vec<(String, Value)>) -> Self {
        Self {
            class: class.into(),
            values: vec![Values::new(values)],
            defaults: None,
        }
    }

    /// The class, which older versions of Tiled call the type. It is empty if there is none.
    pub fn class(&self) -> &str {
        &self.class
    }

    /// The value of a property.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.sets().find_map(|values| values.get(name))
    }

    /// Every property, in the order of their names.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        let all = self.sets().rev().flat_map(|values| &*values.0);
        let merged: BTreeMap<_, _> = all.map(|(name, value)| (&**name, value)).collect();
        merged.into_iter()
    }

    /// Whether a property that is missing may have a default that could not be read, because it has
    /// a class and no Tiled project was found.
    pub fn may_lack_defaults(&self) -> bool {
        !self.class.is_empty() && self.defaults.is_none()
    }

    fn sets(&self) -> impl DoubleEndedIterator<Item = &Values> {
        self.values.iter().chain(&self.defaults)
    }

    /// Takes from a template or a tile whatever is not set here.
    pub(super) fn inherit(&mut self, parent: &Self) {
        if self.class.is_empty() {
            self.class.clone_from(&parent.class);
        }
        self.values.extend_from_slice(&parent.values);
    }

    pub(super) fn with_defaults(self, defaults: Option<Values>) -> Self {
        Self { defaults, ..self }
    }
}
