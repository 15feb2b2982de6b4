//! The `name = value` pairs of `set`, `expect` and `until`.
//!
//! A pair that could mean two things is refused with how to write each: as the file is read if the
//! symbols show it, and otherwise as soon as the two meanings would give different results.

use nestegg::{Console, Registers};

use crate::arithmetic::{Operand, Operator};
use crate::error::{NameError, Result, misuse};
use crate::expression::{Node, View};
use crate::registers::Register;
use crate::scope::Scope;
use crate::symbols::Symbols;
use crate::text;
use crate::types::Type;
use crate::value::{Value, fits};

/// A variable or a register, and the values that it should have: a test's `lives = "> 2"`.
#[derive(Clone, Debug)]
pub struct Pair {
    key: String,
    subject: Node,
    /// All must hold.
    comparisons: Vec<(Operator, Node)>,
    /// The value, if it was written as a string.
    written: Option<String>,
    /// Present if the key is a register.
    register: Option<Register>,
}

impl Pair {
    /// `key = 3`.
    ///
    /// # Errors
    /// If the key names nothing, or the number does not fit in it.
    pub fn with_number(key: &str, number: i64, symbols: &Symbols) -> Result<Self> {
        let comparisons = vec![(Operator::Equal, Node::Number(Operand::unbounded(number)))];
        Self::new(key, comparisons, None, symbols)
    }

    /// `key = "PLAYING"`, `key = "> 2"` or `key = "1..4"`.
    ///
    /// # Errors
    /// If a name is unknown, or the pair could mean two things.
    pub fn with_text(key: &str, text: &str, symbols: &Symbols) -> Result<Self> {
        let text = text.trim();
        Self::new(
            key,
            parse_condition(text, &Scope::before_running(symbols))?,
            Some(text.to_owned()),
            symbols,
        )
    }

    /// A key for each element of `key = [1, 2, 3]`.
    ///
    /// # Errors
    /// If the key names nothing, or a list could mean two things for it.
    pub fn element_keys(key: &str, length: usize, symbols: &Symbols) -> Result<Vec<String>> {
        let stride = stride(key, length, symbols)?;
        let element_key = |index| match stride {
            Some(stride) => format!("{key}+{}", index * stride),
            None => format!("{key}[{index}]"),
        };
        Ok((0..length).map(element_key).collect())
    }

    fn new(
        key: &str,
        comparisons: Vec<(Operator, Node)>,
        written: Option<String>,
        symbols: &Symbols,
    ) -> Result<Self> {
        let subject = parse_key(key, symbols)?;
        let located = Scope::before_running(symbols).memory_named_by(&subject)?;
        let pair = Self {
            key: key.to_owned(),
            subject,
            comparisons,
            written,
            register: located.register(),
        };
        pair.readings(&Scope::before_running(symbols))?;
        Ok(pair)
    }

    /// Whether the key is one of the CPU's registers or flags.
    pub fn is_register(&self) -> bool {
        self.register.is_some()
    }

    /// Checks, before anything runs, that [`set`](Self::set) makes sense.
    ///
    /// # Errors
    /// If the key cannot be set, or the value is a comparison or a range.
    pub fn check_settable(&self, symbols: &Symbols) -> Result<()> {
        let (key, subject) = (
            &self.key,
            Scope::before_running(symbols).memory_named_by(&self.subject)?,
        );
        match self.comparisons[..] {
            _ if !subject.is_in_memory() && self.register.is_none() => {
                Err(misuse(format!("`{key}` can be expected, but not set")))
            }
            [(Operator::Equal, _)] => Ok(()),
            _ => Err(misuse(format!("`{key}` can be set only to one value"))),
        }
    }

    /// The numbers that the value names, and what the key may mean: one number, or all of an
    /// assembler's short variable and then its first byte.
    fn readings(&self, scope: &Scope) -> Result<(Vec<i64>, Value, Option<Value>)> {
        let mut first = Vec::new();
        let located = scope.memory_named_by(&self.subject)?;
        located.numbers(1, &mut first);
        let whole = first.pop().unwrap_or(located);
        if let Some(value) = whole
            .target()
            .ok()
            .filter(|_| whole.is_in_memory())
            .and_then(|at| at.value)
            && u16::try_from(value).is_err()
        {
            let name = text::excerpt(&self.key);
            return Err(NameError::OutOfRange { name, value });
        }
        scope.read(&whole)?;

        let operand = |(_, operand): &(Operator, Node)| self.operand(operand, &whole, scope);
        let numbers = self
            .comparisons
            .iter()
            .map(operand)
            .collect::<Result<Vec<i64>>>()?;
        let bits = whole.ty().bits().unwrap_or(8);
        let is_constant = |(_, operand): &(Operator, Node)| !names_memory(operand);
        let fixed = (numbers.iter().zip(&self.comparisons))
            .filter(|(_, comparison)| is_constant(comparison));
        let fixed: Vec<i64> = fixed.map(|(&number, _)| number).collect();
        if let Some(number) = fixed.iter().find(|&&number| !fits(number, bits)) {
            let key = &self.key;
            let is_plain =
                whole.is_in_memory() && bits == 8 && !matches!(self.subject, Node::As(..));
            let hint = is_plain.then(|| format!("; for 16 bits, write `word.{key}`"));
            let hint = hint.unwrap_or_default();
            return Err(misuse(format!("{number} does not fit in `{key}`{hint}")));
        }
        let is_untyped = matches!(whole.ty(), Type::Bytes(_) | Type::Parts(_));
        let may_be_array = is_untyped && bits > 8 && fixed.iter().all(|&number| fits(number, 8));
        let first_byte = whole.part(0, &Type::BYTE).filter(|_| may_be_array);
        Ok((numbers, whole, first_byte))
    }

    /// In a value, a name is its address, unless it could as well be meant for what it holds.
    fn operand(&self, operand: &Node, subject: &Value, scope: &Scope) -> Result<i64> {
        let target = Scope::sum(operand, &|term| {
            let value = scope.value(term)?;
            let Node::Name(name) = term else {
                return scope.as_target(&value);
            };
            let is_pointer = |value: &Value| matches!(value.ty(), Type::Pointer(_));
            let wants_address =
                self.register == Some(Register::Pc) || is_pointer(subject) && !is_pointer(&value);
            if value.is_in_memory() && value.is_number() && !wants_address {
                let name = text::excerpt(name);
                return Err(misuse(format!(
                    "`{name}` is ambiguous in the value of `{}`; \
                     write `[{name}]` for what it holds, or `&{name}` for its address",
                    self.key
                )));
            }
            value.target()
        })?;
        scope.settle(target)
    }

    fn ambiguity(&self, whole: &Value, detail: &str) -> NameError {
        let (key, size) = (&self.key, whole.size().unwrap_or(0));
        let all = match (whole.ty(), size) {
            (Type::Bytes(_), 2) => format!("`word.{key}` for 16 bits"),
            _ => format!("a list of its {size} bytes for all of it"),
        };
        misuse(format!(
            "`{key}` is ambiguous: it has {size} bytes, and {detail}; \
             write {all}, or `byte.{key}` for the first byte"
        ))
    }

    /// If the key is a register, sets it in `registers`.
    ///
    /// # Errors
    /// If the value cannot be worked out.
    pub fn set_register(
        &self,
        symbols: &Symbols,
        console: &Console,
        registers: &mut Registers,
    ) -> Result<()> {
        if let Some(register) = self.register {
            let (numbers, ..) = self.readings(&Scope::unbounded(symbols, console))?;
            register.set(registers, numbers[0] as u16);
        }
        Ok(())
    }

    /// Gives the key its value.
    ///
    /// # Errors
    /// If the key is not RAM or a register, or the pair turns out to be ambiguous.
    pub fn set(&self, symbols: &Symbols, console: &mut Console) -> Result<()> {
        let (numbers, whole, first_byte) = self.readings(&Scope::unbounded(symbols, console))?;
        let (number, old) = (numbers[0], whole.number(console)?);
        if first_byte.is_some()
            && whole
                .ty()
                .wrap(number)
                .is_some_and(|new| new >> 8 != old >> 8)
        {
            return Err(self.ambiguity(&whole, "the others would change too"));
        }
        whole.set(console, number)
    }

    /// What is expected and what is found, if they differ. `cpu.a` and the other registers are
    /// read from `registers`.
    ///
    /// # Errors
    /// If the key cannot be read, or the pair turns out to be ambiguous.
    pub fn mismatch(
        &self,
        symbols: &Symbols,
        console: &Console,
        registers: Registers,
    ) -> Result<Option<String>> {
        let scope = Scope::unbounded(symbols, console).with_registers(registers);
        let (numbers, whole, first_byte) = self.readings(&scope)?;
        let (found, holds) = self.judge(&whole, &numbers, console)?;
        if let Some(first_byte) = first_byte {
            let (first, holds_for_first) = self.judge(&first_byte, &numbers, console)?;
            if holds != holds_for_first {
                return Err(self.ambiguity(&whole, &format!("holds {found}, the first {first}")));
            }
        }
        let expected = whole.ty().show(numbers[0]);
        let expected = match (&self.written, &self.comparisons[..]) {
            (None, _) => expected,
            (Some(text), [(Operator::Equal, _)]) if expected.starts_with(text.as_str()) => expected,
            (Some(text), [(Operator::Equal, _)]) => format!("{text} = {expected}"),
            (Some(text), [(_, operand)]) if names_memory(operand) => {
                format!("{text} = {expected}")
            }
            (Some(text), _) => text.clone(),
        };
        let (key, found) = (&self.key, whole.ty().show(found));
        Ok((!holds).then(|| format!("{key}: expected {expected}, found {found}")))
    }

    /// The top bit is a sign if a negative number is named, and is none if a number is named that
    /// needs it. Otherwise the type decides.
    fn judge(&self, subject: &Value, numbers: &[i64], console: &Console) -> Result<(i64, bool)> {
        let modulus = 1_i64 << subject.ty().bits().unwrap_or(8);
        let (mut found, mut all_hold) = (subject.number(console)?, true);
        let named = || {
            let operands = self.comparisons.iter().zip(numbers);
            operands
                .filter(|((_, operand), _)| !names_memory(operand))
                .map(|(_, &number)| number)
        };
        if named().any(|number| number < 0) {
            found -= if found >= modulus / 2 { modulus } else { 0 };
        } else if named().any(|number| number >= modulus / 2) {
            found = found.rem_euclid(modulus);
        }
        for (&(operator, _), &number) in self.comparisons.iter().zip(numbers) {
            all_hold &= operator.holds(found, number);
        }
        Ok((found, all_hold))
    }
}

/// Whether an operand is what something holds, rather than a constant or an address.
fn names_memory(node: &Node) -> bool {
    match node {
        Node::Number(_)
        | Node::Name(_)
        | Node::AddressOf(_)
        | Node::SizeOf(_)
        | Node::SizeOfType(_) => false,
        Node::Unary(_, inner) => names_memory(inner),
        Node::Binary(_, left, right) => names_memory(left) || names_memory(right),
        _ => true,
    }
}

/// In a key, `word.` and its like are for all that follows.
fn parse_key(key: &str, symbols: &Symbols) -> Result<Node> {
    let parsed = Scope::before_running(symbols).with_grammar(|grammar| {
        let viewed = key
            .split_once('.')
            .and_then(|(name, rest)| Some((grammar.view(name)?, rest)));
        match viewed {
            Some((view, rest)) => Ok(Node::As(view, grammar.parse(rest)?.into())),
            None => grammar.parse(key),
        }
    });
    parsed.map_err(|_| NameError::Syntax(text::excerpt(key)))
}

fn parse_condition(text: &str, scope: &Scope) -> Result<Vec<(Operator, Node)>> {
    let operand = text.trim_start_matches(['<', '>', '!', '=']);
    let sign = &text[..text.len() - operand.len()];
    if let ("", Some((low, high))) = (sign, operand.split_once("..")) {
        let high = high.trim_start_matches('=');
        return Ok(vec![
            (Operator::AtLeast, scope.parse(low)?),
            (Operator::AtMost, scope.parse(high)?),
        ]);
    }
    let operator = Operator::parse(if matches!(sign, "" | "=") { "==" } else { sign });
    let operator = operator
        .filter(|operator| operator.is_comparison())
        .ok_or_else(|| {
            let sign = text::excerpt(sign);
            misuse(format!("`{sign}` is not one of <, <=, >, >=, != and =="))
        })?;
    Ok(vec![(operator, scope.parse(operand)?)])
}

/// The bytes from one element of a list to the next, unless they must be found by index.
fn stride(key: &str, length: usize, symbols: &Symbols) -> Result<Option<usize>> {
    let node = parse_key(key, symbols)?;
    let subject = Scope::before_running(symbols).memory_named_by(&node)?;
    match (node, subject.ty()) {
        (Node::As(View::Word, _), _) => Ok(Some(2)),
        (Node::As(..), _) => Ok(Some(1)),
        _ if !subject.is_in_memory() => Err(misuse(format!("`{key}` holds one value, not a list"))),
        (_, Type::Parts(_)) => Ok(None),
        (_, Type::Array(..) | Type::Record(_)) => {
            let mut numbers = Vec::new();
            subject.numbers(length, &mut numbers);
            if numbers.iter().all(|number| number.ty().bits() == Some(8)) {
                // A sum would lose the elements' sign.
                let is_flat = subject.ty().element().is_some_and(|ty| ty.bits().is_some());
                return Ok((!is_flat || numbers.len() < length).then_some(1));
            }
            Err(misuse(format!(
                "a list is ambiguous for `{key}`, of type `{}`; write `byte.{key}` for bytes, \
                 `word.{key}` for 16 bits each, or name its parts",
                subject.ty()
            )))
        }
        _ => Ok(Some(1)),
    }
}
