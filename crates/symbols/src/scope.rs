//! Evaluating an expression.

mod evaluate;
mod locate;

use std::borrow::Cow;
use std::cell::Cell;

use nestegg::{Console, Registers};

use crate::arithmetic::Rules;
use crate::c::{Home, Local};
use crate::call_stack::{REGISTER_BANK, StackFrame};
use crate::error::Result;
use crate::expression::{Expression, Grammar, Node};
use crate::place::Target;
use crate::registers::{PPU, Register, SOUND};
use crate::symbols::Symbols;
use crate::table::Named;
use crate::types::Type;
use crate::value::{Storage, Value};

/// A moment of a program, in which names have values.
///
/// A variable stands for what it holds, as in C; a constant or a label in ROM stands for itself.
///
/// ```
/// use nestegg_symbols::{Scope, Symbols};
///
/// # let mut rom = b"NES\x1A\x01".to_vec();
/// # rom.resize(16 + 0x4000, 0);
/// let mut console = nestegg::Console::new(&rom)?;
/// console.poke(0x10, 32);
/// console.poke(0x11, 1);
/// let symbols = Symbols::parse(b"R:0010-0011:score")?;
/// let scope = Scope::new(&symbols, &console);
/// assert_eq!(scope.number(&"score".parse()?)?, 288);
/// assert_eq!(scope.number(&"score > 255 && byte.score == 32".parse()?)?, 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Scope<'a> {
    symbols: &'a Symbols,
    /// Without one, everything reads as 0, which is enough to find types and mistakes.
    console: Option<&'a Console>,
    registers: Registers,
    frame: Option<StackFrame>,
    rules: Rules,
    has_looked: Cell<bool>,
}

impl<'a> Scope<'a> {
    /// The global names, as the console is now.
    pub fn new(symbols: &'a Symbols, console: &'a Console) -> Self {
        Self {
            console: Some(console),
            registers: console.registers(),
            rules: Rules::C,
            ..Self::before_running(symbols)
        }
    }

    /// Adds the names that one frame of a [`CallStack`](crate::CallStack) sees: its locals, and
    /// what is private to its `.proc` and its source file.
    #[must_use]
    pub fn in_frame(self, frame: StackFrame) -> Self {
        let frame = Some(frame);
        Self { frame, ..self }
    }

    /// What an expression stands for.
    ///
    /// # Errors
    /// If a name is unknown, or a value is used as what it is not.
    pub fn evaluate(&self, expression: &Expression) -> Result<Value> {
        self.value(&*self.tree(expression)?)
    }

    /// An expression as a number. A condition that holds is 1.
    ///
    /// # Errors
    /// As [`evaluate`](Self::evaluate), or if it is a struct.
    pub fn number(&self, expression: &Expression) -> Result<i64> {
        self.number_of(&*self.tree(expression)?)
    }

    /// The memory that an expression names, as a test's key or a watchpoint does: a variable or a
    /// part of one, or else the byte at a number, a label or a sum of addresses (`map+17`).
    ///
    /// # Errors
    /// As [`evaluate`](Self::evaluate), or if it is a calculation such as `flags & 4`, whose result
    /// is hardly meant for an address, or a constant.
    pub fn locate(&self, expression: &Expression) -> Result<Value> {
        self.memory_named_by(&*self.tree(expression)?)
    }

    /// The parameters and locals that the frame's C function has at its line.
    pub fn locals(&self) -> Vec<(String, Value)> {
        let Some((frame, console)) = self.frame.zip(self.console) else {
            return Vec::new();
        };
        let mut locals: Vec<(String, Value)> = Vec::new();
        for local in self.symbols.locals(frame.routine, frame.place) {
            locals.retain(|(outer, _)| *outer != local.name);
            let value = self.local(local, frame, console);
            locals.extend(value.map(|value| (local.name.clone(), value)));
        }
        locals
    }

    /// Every variable in RAM, in order of address: the program's C variables, its other ones, and
    /// then those of libraries.
    pub fn globals(&self) -> Vec<(String, Value)> {
        let variables = self.symbols.variables().into_iter();
        variables
            .map(|(name, named)| (name, self.named(named)))
            .collect()
    }

    /// What may follow `cpu.`, `ppu.` or `sound.`, for a `chip` of that name.
    pub fn hardware(&self, chip: &str) -> Vec<(String, Value)> {
        let names: Vec<&str> = match chip {
            "cpu" => Register::all().map(|row| row.0).collect(),
            "ppu" => PPU.map(|row| row.0).into(),
            _ => SOUND.map(|row| row.0).into(),
        };
        let with_value = |name: &str| Some((name.to_owned(), self.of_chip(chip, name).ok()??));
        names.into_iter().filter_map(with_value).collect()
    }
}

impl<'a> Scope<'a> {
    /// For finding the mistakes in a test file or an address, with no console.
    pub(crate) fn before_running(symbols: &'a Symbols) -> Self {
        Self {
            symbols,
            console: None,
            registers: Registers::default(),
            frame: None,
            rules: Rules::Unbounded,
            has_looked: Cell::new(false),
        }
    }

    /// For a test file or an address, in which arithmetic does not wrap around.
    pub(crate) fn unbounded(symbols: &'a Symbols, console: &'a Console) -> Self {
        Self {
            rules: Rules::Unbounded,
            ..Self::new(symbols, console)
        }
    }

    pub(crate) fn with_registers(self, registers: Registers) -> Self {
        Self { registers, ..self }
    }

    /// Whether anything so far has depended on the console.
    pub(crate) fn has_looked(&self) -> bool {
        self.has_looked.get()
    }

    pub(crate) fn read(&self, value: &Value) -> Result<i64> {
        match (value.storage, self.console) {
            (
                Storage::Computed(Target {
                    value: Some(number),
                    ..
                }),
                _,
            ) => Ok(number),
            (_, Some(console)) => value.certain_number(console),
            _ if !value.is_number() => Err(value.not_a_number()),
            _ => {
                self.has_looked.set(true);
                Ok(0)
            }
        }
    }

    fn make(&self, ty: &Type, storage: Storage) -> Value {
        Value {
            symbols: self.symbols.clone(),
            ty: ty.clone(),
            storage,
            other_banks: Vec::new(),
        }
    }

    fn computed(&self, ty: &Type, number: i64) -> Value {
        self.make(ty, Storage::Computed(Target::number(number)))
    }

    fn named(&self, named: Named) -> Value {
        match named {
            Named::Variable(target, ty) => self.make(&ty, Storage::Memory(target)),
            Named::Label(target) => self.make(&Type::Number, Storage::Computed(target)),
            Named::Constant(constant) => match self.rules {
                Rules::C => self.computed(&constant.ty, constant.value_in_c),
                Rules::Unbounded => self.computed(&constant.ty, constant.value),
            },
        }
    }

    fn local(&self, local: &Local, frame: StackFrame, console: &Console) -> Option<Value> {
        let pointer = || self.symbols.c_stack_pointer(console);
        let at = |address| self.make(&local.ty, Storage::Memory(Target::number(address)));
        match local.home {
            Home::Static(target) => Some(self.make(&local.ty, Storage::Memory(target))),
            Home::RegisterBank(offset) => {
                let now = at(i64::from(pointer()? + REGISTER_BANK) + offset);
                let left = frame.register_bank.and_then(|bank| {
                    let bytes = bank.get(usize::try_from(offset).ok()?..)?.iter().rev();
                    local
                        .ty
                        .wrap(bytes.fold(0, |number, &byte| number << 8 | i64::from(byte)))
                });
                let is_borrowed = |&left: &i64| now.number(console).is_ok_and(|now| now != left);
                Some(
                    left.filter(is_borrowed)
                        .map_or(now.clone(), |left| self.computed(&local.ty, left)),
                )
            }
            Home::Stack(offset) => {
                let pointer = pointer()?;
                let top = u16::from_le_bytes([pointer, pointer + 1].map(|at| console.peek(at)));
                let address = i64::from(frame.c_stack?) + offset;
                // Until its line has run, a local has not been pushed.
                (address >= top.into()).then(|| at(address))
            }
        }
    }

    fn local_named(&self, name: &str) -> Option<Value> {
        let local = self.locals().into_iter().find(|local| local.0 == name);
        local.map(|(_, value)| value)
    }

    fn global_named(&self, name: &str) -> Result<Named> {
        self.symbols
            .find(name, self.frame.map(|frame| frame.routine))
    }

    fn name(&self, name: &str) -> Result<Value> {
        match self.local_named(name) {
            Some(local) => Ok(local),
            None => Ok(self.named(self.global_named(name)?)),
        }
    }

    /// Reads text by this scope's rules and names.
    pub(crate) fn parse(&self, text: &str) -> Result<Node> {
        self.with_grammar(|grammar| grammar.parse(text))
    }

    pub(crate) fn with_grammar<T>(&self, read: impl FnOnce(Grammar) -> T) -> T {
        read(Grammar {
            is_type: &|name| self.symbols.is_type(name) && !self.has_variable(name),
            is_struct: &|name| self.has_struct(name),
            has_octal: self.rules == Rules::C,
        })
    }

    fn tree<'e>(&self, expression: &'e Expression) -> Result<Cow<'e, Node>> {
        self.with_grammar(|grammar| expression.tree(grammar))
    }

    /// Whether the program has a local or a global of this C name.
    fn has_variable(&self, name: &str) -> bool {
        self.local_named(name).is_some() || self.symbols.has(&format!("_{name}"))
    }

    /// Whether the program has a struct of this name, or a C variable of unknown type that may be one.
    fn has_struct(&self, name: &str) -> bool {
        let may_be_known = self.has_variable(name) || self.symbols.has(name);
        may_be_known
            && self.name(name).is_ok_and(|value| match value.ty {
                Type::Bytes(size) => size != Some(1) && self.has_variable(name),
                _ => value.has_fields(),
            })
    }
}
