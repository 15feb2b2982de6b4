//! What can be told about a line of C from its text alone.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use super::Line;
use crate::Symbols;

const JUMPS: [&str; 4] = ["break", "continue", "return", "goto"];

/// The lines of each C file, with comments and the insides of literals blanked.
pub(super) struct Texts<'a>(HashMap<&'a Path, Vec<String>>);

impl<'a> Texts<'a> {
    pub(super) fn read(symbols: &'a Symbols) -> Self {
        let mut files = HashMap::new();
        for path in symbols
            .compiled_by_cc65()
            .filter_map(|(.., line)| line.path)
        {
            files.entry(path).or_insert_with(|| {
                let bytes = fs::read(path).unwrap_or_default();
                let source = blank(&String::from_utf8_lossy(&bytes));
                source.lines().map(str::to_owned).collect()
            });
        }
        Self(files)
    }

    /// Another line of the same file.
    pub(super) fn near(&self, line: &Line, number: usize) -> Text<'_> {
        let file = self.0.get(&*line.path);
        let text = file.and_then(|lines| lines.get(number.checked_sub(1)?));
        let text = text.map_or("", String::as_str);
        Text {
            indent: text.len() - text.trim_start().len(),
            code: text.trim(),
        }
    }

    pub(super) fn of(&self, line: &Line) -> Text<'_> {
        self.near(line, line.number)
    }
}

/// Replaces comments with spaces, and punctuation in literals with underscores.
fn blank(source: &str) -> String {
    let mut blanked = String::new();
    let mut rest = source;
    while let Some(first) = rest.chars().next() {
        let length = if rest.starts_with("//") {
            rest.find('\n').unwrap_or(rest.len())
        } else if let Some(comment) = rest.strip_prefix("/*") {
            comment.find("*/").map_or(rest.len(), |end| end + 4)
        } else if matches!(first, '"' | '\'') {
            let mut is_escaped = true;
            let end = rest.find(|character| {
                let ends = !is_escaped && character == first || character == '\n';
                is_escaped = !is_escaped && character == '\\';
                ends
            });
            end.map_or(rest.len(), |end| end + 1)
        } else {
            blanked.push(first);
            rest = &rest[first.len_utf8()..];
            continue;
        };
        blanked.extend(rest[..length].chars().map(|character| match character {
            '\n' => '\n',
            _ if first == '/' => ' ',
            _ if character.is_alphanumeric() => character,
            _ => '_',
        }));
        rest = &rest[length..];
    }
    blanked
}

#[derive(Clone, Copy)]
pub(super) struct Text<'a> {
    pub(super) indent: usize,
    pub(super) code: &'a str,
}

impl<'a> Text<'a> {
    fn words(self) -> impl Iterator<Item = &'a str> {
        let is_separator = |character: char| !character.is_alphanumeric() && character != '_';
        let words = self.code.split(is_separator);
        words.filter(|word| !word.is_empty())
    }

    pub(super) fn starts_with(self, keywords: &[&str]) -> bool {
        let first = self.words().next();
        first.is_some_and(|word| keywords.contains(&word))
    }

    pub(super) fn has(self, keywords: &[&str]) -> bool {
        self.words().any(|word| keywords.contains(&word))
    }

    pub(super) fn has_jump(self) -> bool {
        self.has(&JUMPS)
    }

    /// `break;`, `continue;`, `return;` or `goto label;`.
    pub(super) fn is_jump(self) -> bool {
        self.starts_with(&["goto"]) || self.starts_with(&JUMPS) && self.words().count() == 1
    }

    /// `else`, with or without braces around it.
    pub(super) fn is_bare_else(self) -> bool {
        self.words().eq(["else"])
    }

    /// Whether it starts the second branch of an `if` or a `?:`.
    pub(super) fn is_alternative(self) -> bool {
        self.starts_with(&["else"]) || self.code.starts_with(':')
    }

    /// Whether it runs only if the operand on the line above says so.
    pub(super) fn is_conditional_operand(self) -> bool {
        let operators = ["&&", "||", "?"];
        operators.iter().any(|sign| self.code.starts_with(sign))
    }

    /// Whether it opens as many parentheses as it closes.
    pub(super) fn is_balanced(self) -> bool {
        self.code.matches('(').count() == self.code.matches(')').count()
    }

    /// Whether it is a whole statement, with no `if` or loop in it.
    pub(super) fn is_simple_statement(self) -> bool {
        self.code.ends_with(';') && self.is_balanced() && !self.has(&["if", "else", "while", "for"])
    }

    /// Whether both hold the same statement, apart from spacing and an `else` before it.
    pub(super) fn repeats(self, other: Self) -> bool {
        let squeeze = |text: Self| {
            let code: String = text.code.split_whitespace().collect();
            let code = code.trim_start_matches('}');
            code.strip_prefix("else").unwrap_or(code).to_owned()
        };
        squeeze(self) == squeeze(other)
    }
}
