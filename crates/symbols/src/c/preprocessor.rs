//! As much of C's preprocessor as declarations need. The compiler's own would have to be installed,
//! and given the flags of the build, which no file records.

use std::collections::HashMap;
use std::fmt::Write;
use std::rc::Rc;

use super::constants::Declarations;
use crate::arithmetic::Rules;

const MAX_DEPTH: usize = 32;
/// What is left of `cdecl`, which changes where a function's parameters are.
pub(super) const CDECL: &str = "/*cdecl*/";
const PREDEFINED: [(&str, &str); 10] = [
    ("__CC65__", "531"),
    ("__STDC__", "1"),
    ("__fastcall__", ""),
    ("fastcall", ""),
    ("__cdecl__", CDECL),
    ("cdecl", CDECL),
    ("__near__", ""),
    ("near", ""),
    ("__far__", ""),
    ("__zp", ""),
];

/// C with no directives, macros or comments left.
#[derive(Default)]
pub(super) struct Source {
    pub(super) text: String,
    /// For each line of the text, its number in the file that it came from.
    pub(super) lines: Vec<usize>,
    /// The macros without parameters, expanded.
    pub(super) macros: Vec<(String, String)>,
}

struct Macro {
    parameters: Option<Vec<String>>,
    body: String,
}

enum Stop {
    /// A macro's arguments go on in the next line.
    Unfinished,
    TooLarge,
}

/// One level of `#if`.
#[derive(Clone, Copy, PartialEq)]
enum Branch {
    Taken,
    Awaited,
    Over,
}

pub(super) struct Preprocessor<'a> {
    include: &'a dyn Fn(&str) -> Option<String>,
    /// The tokens that may still be read, so that macros which double themselves come to an end.
    budget: &'a mut usize,
    macros: HashMap<String, Rc<Macro>>,
    source: Source,
}

impl<'a> Preprocessor<'a> {
    pub(super) fn new(include: &'a dyn Fn(&str) -> Option<String>, budget: &'a mut usize) -> Self {
        let predefined = PREDEFINED.map(|(name, body)| {
            let (parameters, body) = (None, body.to_owned());
            (name.to_owned(), Rc::new(Macro { parameters, body }))
        });
        Self {
            include,
            budget,
            macros: predefined.into(),
            source: Source::default(),
        }
    }

    /// Nothing, if the budget runs out.
    pub(super) fn run(mut self, text: &str) -> Option<Source> {
        self.file(text, 0).ok()?;
        let plain = self.macros.iter().filter(|(_, it)| it.parameters.is_none());
        let mut names: Vec<String> = plain.map(|(name, _)| name.clone()).collect();
        names.sort();
        for name in names {
            if let Ok(body) = self.expand(&name, &mut Vec::new()) {
                self.source.macros.push((name, body));
            }
        }
        Some(self.source)
    }

    fn spend(&mut self, tokens: usize) -> Result<(), Stop> {
        let left = self.budget.checked_sub(tokens);
        *self.budget = left.unwrap_or(0);
        left.map(drop).ok_or(Stop::TooLarge)
    }

    fn file(&mut self, text: &str, depth: usize) -> Result<(), Stop> {
        self.spend(1 + text.len() / 16)?;
        let mut branches = Vec::new();
        let mut unfinished: Option<(usize, String)> = None;
        for (number, line) in logical_lines(text) {
            if let Some(directive) = line.strip_prefix('#') {
                self.directive(directive.trim(), &mut branches, depth)?;
            } else if branches
                .last()
                .is_none_or(|&branch| branch == Branch::Taken)
            {
                let (number, line) = match unfinished.take() {
                    Some((first, start)) => (first, format!("{start} {line}")),
                    None => (number, line),
                };
                match self.expand(&line, &mut Vec::new()) {
                    Ok(line) => {
                        self.source.text.extend([&line, "\n"]);
                        self.source.lines.push(number);
                    }
                    Err(Stop::Unfinished) => unfinished = Some((number, line)),
                    Err(stop) => return Err(stop),
                }
            }
        }
        Ok(())
    }

    fn directive(
        &mut self,
        line: &str,
        branches: &mut Vec<Branch>,
        depth: usize,
    ) -> Result<(), Stop> {
        let (name, rest) = first_token(line);
        let rest = rest.trim();
        let is_active = branches
            .last()
            .is_none_or(|&branch| branch == Branch::Taken);
        match name {
            "if" | "ifdef" | "ifndef" if !is_active => branches.push(Branch::Over),
            "if" | "ifdef" | "ifndef" => branches.push(self.branch(name, rest)),
            "elif" | "else" => match branches.pop() {
                Some(Branch::Awaited) => branches.push(self.branch(name, rest)),
                Some(_) => branches.push(Branch::Over),
                None => {}
            },
            "endif" => _ = branches.pop(),
            _ if !is_active => {}
            "define" => self.define(rest),
            "undef" => _ = self.macros.remove(rest),
            "include" if depth < MAX_DEPTH => {
                // Opening a file costs as much as many tokens.
                self.spend(1000)?;
                if let Some(text) = (self.include)(rest.trim_matches(['"', '<', '>'])) {
                    self.file(&text, depth + 1)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn branch(&mut self, directive: &str, condition: &str) -> Branch {
        let holds = match directive {
            "else" => true,
            "ifdef" => self.macros.contains_key(condition),
            "ifndef" => !self.macros.contains_key(condition),
            _ => self.evaluate(condition).is_some_and(|value| value != 0),
        };
        if holds {
            Branch::Taken
        } else {
            Branch::Awaited
        }
    }

    fn evaluate(&mut self, condition: &str) -> Option<i64> {
        let (mut text, mut asks) = (String::new(), false);
        for token in tokens(condition) {
            match token {
                "defined" => asks = true,
                name if asks && is_word(name) => {
                    text.push(if self.macros.contains_key(name) {
                        '1'
                    } else {
                        '0'
                    });
                    asks = false;
                }
                other => text.push_str(other),
            }
        }
        let expanded = self.expand(&text, &mut Vec::new()).ok()?;
        Some(NoDeclarations.constant(&expanded, Rules::Unbounded)?.value)
    }

    fn define(&mut self, definition: &str) {
        let (name, rest) = first_token(definition);
        let list = rest.strip_prefix('(').and_then(|rest| rest.split_once(')'));
        let parameters = list.map(|(list, _)| {
            let name = |name: &str| name.trim().replace("...", "__VA_ARGS__");
            list.split(',').map(name).collect()
        });
        let body = list.map_or(rest, |(_, body)| body).trim().to_owned();
        self.macros
            .insert(name.to_owned(), Rc::new(Macro { parameters, body }));
    }

    /// `open` has the macros that are being expanded, which do not expand within themselves.
    fn expand(&mut self, mut text: &str, open: &mut Vec<String>) -> Result<String, Stop> {
        let mut expanded = String::new();
        while !text.is_empty() {
            let token;
            (token, text) = first_token(text);
            self.spend(1 + token.len() / 16)?;
            let is_free =
                |_: &&Rc<Macro>| open.len() < MAX_DEPTH && !open.iter().any(|name| name == token);
            let found = is_word(token).then(|| self.macros.get(token)).flatten();
            let found = found.filter(is_free).cloned();
            let body = match (&found, text.trim_start().strip_prefix('(')) {
                (Some(found), _) if found.parameters.is_none() => found.body.clone(),
                (Some(found), Some(call)) => {
                    self.spend(call.len() / 16)?;
                    let arguments;
                    (arguments, text) = split_arguments(call).ok_or(Stop::Unfinished)?;
                    self.substitute(found, &arguments, open)?
                }
                _ => {
                    expanded.push_str(token);
                    continue;
                }
            };
            open.push(token.to_owned());
            let body = self.expand(&body, open);
            open.pop();
            expanded.extend([" ", &body?, " "]);
        }
        Ok(expanded)
    }

    fn substitute(
        &mut self,
        called: &Macro,
        arguments: &[&str],
        open: &mut Vec<String>,
    ) -> Result<String, Stop> {
        let parameters = called.parameters.as_deref().unwrap_or_default();
        let (mut body, mut is_quoted) = (String::new(), false);
        let pieces: Vec<&str> = called.body.split("##").map(str::trim).collect();
        for (index, piece) in pieces.iter().enumerate() {
            let piece: Vec<&str> = tokens(piece).collect();
            for (position, &token) in piece.iter().enumerate() {
                let is_pasted = index > 0 && position == 0
                    || index + 1 < pieces.len() && position + 1 == piece.len();
                let argument = match parameters.iter().position(|name| name == token) {
                    Some(at) if token == "__VA_ARGS__" => {
                        arguments.get(at..).map(|rest| rest.join(","))
                    }
                    Some(at) => arguments.get(at).map(|&argument| argument.to_owned()),
                    None => None,
                };
                self.spend(1 + argument.as_ref().map_or(0, String::len))?;
                match argument {
                    Some(argument) if std::mem::take(&mut is_quoted) => {
                        _ = write!(body, "{argument:?}");
                    }
                    Some(argument) if is_pasted => body.push_str(&argument),
                    Some(argument) => {
                        // This only counts towards the depth: `F(F(1))` expands both.
                        open.push(String::new());
                        let argument = self.expand(&argument, open);
                        open.pop();
                        body.push_str(&argument?);
                    }
                    None if token == "#" => is_quoted = true,
                    None => body.push_str(token),
                }
            }
        }
        Ok(body)
    }
}

fn is_word(token: &str) -> bool {
    token.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
}

/// A word, a number, a literal, a comment or one character, and the rest.
fn first_token(text: &str) -> (&str, &str) {
    let is_in_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let length = match text.chars().next() {
        None => Some(0),
        Some(c) if is_in_word(c) => text.find(|c| !is_in_word(c)),
        Some(quote @ ('"' | '\'')) => {
            let mut escaped = false;
            let end = text[1..].find(|c| {
                let ends = !escaped && (c == quote || c == '\n');
                escaped = !escaped && c == '\\';
                ends
            });
            end.map(|end| end + 1 + usize::from(text[end + 1..].starts_with(quote)))
        }
        _ if text.starts_with("/*") => text[2..].find("*/").map(|end| end + 4),
        _ if text.starts_with("//") => text.find('\n'),
        _ if text.starts_with("\\\n") => Some(2),
        Some(c) => Some(c.len_utf8()),
    };
    text.split_at(length.unwrap_or(text.len()))
}

fn tokens(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let token;
        (token, text) = first_token(text);
        Some(token).filter(|token| !token.is_empty())
    })
}

/// The lines that hold something, joined at backslashes and without comments.
fn logical_lines(text: &str) -> Vec<(usize, String)> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n") + "\n";
    let (mut lines, mut line, mut number) = (Vec::new(), None::<(usize, String)>, 1);
    for token in tokens(&text) {
        let is_blank =
            token.starts_with("/*") || token.starts_with("//") || token.trim().is_empty();
        match (token, &mut line) {
            ("\n", _) => lines.extend(line.take()),
            ("\\\n", _) => {}
            (_, Some((_, line))) if is_blank => line.push(' '),
            _ if is_blank => {}
            _ => line
                .get_or_insert((number, String::new()))
                .1
                .extend(token.split("\\\n")),
        }
        number += token.matches('\n').count();
    }
    lines
}

/// The arguments up to the bracket that closes a macro's call, and what follows it.
fn split_arguments(call: &str) -> Option<(Vec<&str>, &str)> {
    let (mut arguments, mut start, mut end, mut depth) = (Vec::new(), 0, 0, 0);
    for token in tokens(call) {
        match (token, depth) {
            ("," | ")", 0) => {
                arguments.push(call[start..end].trim());
                start = end + 1;
                if token == ")" {
                    return Some((arguments, &call[start..]));
                }
            }
            ("(", _) => depth += 1,
            (")", _) => depth -= 1,
            _ => {}
        }
        end += token.len();
    }
    None
}

/// In an `#if`, a name that is no macro is 0.
struct NoDeclarations;

impl Declarations for NoDeclarations {
    fn enumerator(&self, _: &str) -> Option<i64> {
        Some(0)
    }
}
