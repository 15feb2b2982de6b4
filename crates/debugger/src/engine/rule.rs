//! What a breakpoint does once it is met: its condition, its hit count and its log message.

use nestegg::Console;
use nestegg_symbols::{Expression, Scope};

use crate::Refusal;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Rule {
    pub(super) condition: Option<Expression>,
    pub(super) count: Option<Count>,
    pub(super) log: Option<Message>,
}

impl Rule {
    /// Each may be empty.
    pub(crate) fn parse(condition: &str, count: &str, log: &str) -> Result<Self, Refusal> {
        let given = |text| Some(text).filter(|text: &&str| !text.trim().is_empty());
        Ok(Self {
            condition: given(condition).map(str::parse).transpose()?,
            count: given(count).map(Count::parse).transpose()?,
            log: given(log).map(Message::parse).transpose()?,
        })
    }
}

/// Which hits count, numbered from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Count {
    Between(u64, u64),
    Every(u64),
}

impl Count {
    fn parse(text: &str) -> Result<Self, Refusal> {
        let digits = text.find(|it: char| it.is_ascii_digit());
        let (operator, number) = text.split_at(digits.unwrap_or(0));
        Ok(match (operator.trim(), number.trim().parse::<u64>()) {
            ("" | "=" | "==", Ok(n @ 1..)) => Self::Between(n, n),
            (">=", Ok(n)) => Self::Between(n, u64::MAX),
            (">", Ok(n)) => Self::Between(n.saturating_add(1), u64::MAX),
            ("<=", Ok(n)) => Self::Between(1, n),
            ("<", Ok(n)) => Self::Between(1, n.saturating_sub(1)),
            ("%", Ok(n @ 1..)) => Self::Every(n),
            _ => return Err("write a hit count as 5, >= 5, < 5, or % 5 for every fifth".into()),
        })
    }

    pub(super) fn includes(self, hit: u64) -> bool {
        match self {
            Self::Between(first, last) => (first..=last).contains(&hit),
            Self::Every(period) => hit.is_multiple_of(period),
        }
    }
}

/// Pieces of text, each with the expression in braces that follows it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Message(Vec<(String, Option<Expression>)>);

impl Message {
    fn parse(mut text: &str) -> Result<Self, Refusal> {
        let mut pieces = Vec::new();
        while let Some((words, rest)) = text.split_once('{') {
            let (expression, rest) = rest.split_once('}').ok_or("a `{` has no `}`")?;
            pieces.push((words.to_owned(), Some(expression.parse()?)));
            text = rest;
        }
        pieces.push((text.to_owned(), None));
        Ok(Self(pieces))
    }

    pub(super) fn fill_in(&self, scope: &Scope, console: &Console) -> String {
        let show = |expression| match scope.evaluate(expression) {
            Ok(value) => value.display(console),
            Err(error) => format!("<{error}>"),
        };
        let pieces = self.0.iter();
        pieces
            .flat_map(|(words, value)| {
                [words.clone(), value.as_ref().map(show).unwrap_or_default()]
            })
            .collect()
    }
}
