//! Evaluating an expression.

use std::cell::Cell;

use nestegg::{Console, Registers};

use crate::c::{Home, Local};
use crate::call_stack::{REGISTER_BANK, StackFrame};
use crate::error::{Result, misuse};
use crate::expression::{Expression, Node, Operator, Unary, View};
use crate::place::Target;
use crate::registers::{Gauge, PPU, Register, SOUND, pick};
use crate::symbols::Symbols;
use crate::table::Named;
use crate::text;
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
    has_looked: Cell<bool>,
}

impl<'a> Scope<'a> {
    /// The global names, as the console is now.
    pub fn new(symbols: &'a Symbols, console: &'a Console) -> Self {
        Self {
            console: Some(console),
            registers: console.registers(),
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
        self.value(&expression.0)
    }

    /// An expression as a number. A condition that holds is 1.
    ///
    /// # Errors
    /// As [`evaluate`](Self::evaluate), or if it is a struct.
    pub fn number(&self, expression: &Expression) -> Result<i64> {
        self.number_of(&expression.0)
    }

    /// The memory that an expression names, as a test's key or a watchpoint does: a variable or a
    /// part of one, or else the byte at a number, a label or a sum of addresses (`map+17`).
    ///
    /// # Errors
    /// As [`evaluate`](Self::evaluate), or if it is a calculation such as `flags & 4`, whose result
    /// is hardly meant for an address.
    pub fn locate(&self, expression: &Expression) -> Result<Value> {
        if is_calculation(&expression.0) {
            return Err(misuse(
                "a calculation names no memory; name a variable, as in lives = \"> 2\", \
                 or put it in [brackets] if its result is an address",
            ));
        }
        self.location(&expression.0)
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

    /// Every variable in RAM, in order of address.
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
    pub(crate) fn before_running(symbols: &'a Symbols) -> Self {
        Self {
            symbols,
            console: None,
            registers: Registers::default(),
            frame: None,
            has_looked: Cell::new(false),
        }
    }

    pub(crate) fn with_registers(self, registers: Registers) -> Self {
        Self { registers, ..self }
    }

    /// Whether anything so far has depended on the console.
    pub(crate) fn has_looked(&self) -> bool {
        self.has_looked.get()
    }

    /// Where [`locate`](Self::locate) leads.
    pub(crate) fn address_of(&self, expression: &Expression) -> Result<Target> {
        self.address(&expression.0)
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
            (_, Some(console)) => value.number(console),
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
        }
    }

    fn computed(&self, ty: &Type, number: i64) -> Value {
        self.make(ty, Storage::Computed(Target::number(number)))
    }

    fn named(&self, named: Named) -> Value {
        match named {
            Named::Variable(target, ty) => self.make(&ty, Storage::Memory(target)),
            Named::Constant(target, ty) => self.make(&ty, Storage::Computed(target)),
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

    fn name(&self, name: &str) -> Result<Value> {
        if let Some((_, local)) = self.locals().into_iter().find(|local| local.0 == name) {
            return Ok(local);
        }
        let routine = self.frame.map(|frame| frame.routine);
        Ok(self.named(self.symbols.find(name, routine)?))
    }

    pub(crate) fn value(&self, node: &Node) -> Result<Value> {
        match node {
            Node::Number(number) => Ok(self.computed(&Type::Number, *number)),
            Node::Name(name) => self.name(name),
            Node::Member(whole, field) => self.member(whole, field),
            Node::Index(whole, index) => self.index(&self.value(whole)?, index),
            Node::Dereference(pointer) => self.dereference(&self.value(pointer)?),
            Node::Contents(address) => self.location(address),
            Node::AddressOf(inner) => {
                let inner = self.value(inner)?;
                let ty = match &inner.ty {
                    Type::Number | Type::Bytes(_) | Type::Parts(_) => Type::Number,
                    ty => Type::pointer_to(ty.clone()),
                };
                Ok(self.make(&ty, Storage::Computed(inner.target()?)))
            }
            Node::As(view, inner) => {
                let target = self.address(inner)?;
                Ok(match view {
                    View::Byte => self.make(&Type::BYTE, Storage::Memory(target)),
                    View::Word => self.make(&Type::WORD, Storage::Memory(target)),
                    View::Video => {
                        let address = target.linked_address();
                        let address = address.ok_or_else(|| misuse("`video` takes $0000-$3FFF"))?;
                        self.make(&Type::BYTE, Storage::Video(address & 0x3FFF))
                    }
                })
            }
            Node::Unary(operator, inner) => {
                let ty = if *operator == Unary::Not {
                    Type::Flag
                } else {
                    Type::Number
                };
                Ok(self.computed(&ty, operator.apply(self.number_of(inner)?)))
            }
            Node::Binary(operator, left, right) => self.binary(*operator, left, right),
        }
    }

    fn number_of(&self, node: &Node) -> Result<i64> {
        self.read(&self.decayed(self.value(node)?))
    }

    /// As in C, an array in arithmetic is its address.
    fn decayed(&self, value: Value) -> Value {
        match (&value.ty, value.storage) {
            (Type::Array(element, _), Storage::Memory(target)) => {
                self.make(&Type::Pointer(element.clone()), Storage::Computed(target))
            }
            (Type::Bytes(Some(5..)), Storage::Memory(target)) => {
                self.make(&Type::Number, Storage::Computed(target))
            }
            _ => value,
        }
    }

    fn binary(&self, operator: Operator, left: &Node, right: &Node) -> Result<Value> {
        let left = self.decayed(self.value(left)?);
        let a = self.read(&left)?;
        let is_logical = matches!(operator, Operator::And | Operator::Or);
        if is_logical && self.console.is_some() && (a != 0) == (operator == Operator::Or) {
            return Ok(self.computed(&Type::Flag, (a != 0).into()));
        }
        let right = self.decayed(self.value(right)?);
        // `1 + pointer` is `pointer + 1`.
        let (left, a, right) = match (&right.ty, operator) {
            (Type::Pointer(_), Operator::Add) => (right.clone(), self.read(&right)?, left),
            _ => (left, a, right),
        };
        let (mut b, mut ty, mut unit) = (self.read(&right)?, Type::Number, 1);
        if is_logical || operator.is_comparison() {
            ty = Type::Flag;
        } else if let (Type::Pointer(element), Operator::Add | Operator::Subtract) =
            (&left.ty, operator)
        {
            let size = self.symbols.completed(element).size().unwrap_or(1).max(1) as i64;
            if let Type::Pointer(_) = right.ty {
                unit = size;
            } else {
                (b, ty) = (b.saturating_mul(size), left.ty.clone());
            }
        }
        match operator.apply(a, b) {
            Some(number) => Ok(self.computed(&ty, number / unit)),
            None if self.console.is_none() && self.has_looked() => Ok(self.computed(&ty, 0)),
            None => Err(misuse("a division by zero, or a number that is too large")),
        }
    }

    fn of_chip(&self, chip: &str, name: &str) -> Result<Option<Value>> {
        let gauge = |ty: Type, gauge: Gauge| self.computed(&ty, self.console.map_or(0, gauge));
        let value = match chip {
            "cpu" => {
                let register = Register::parse(name)?;
                let storage = Storage::Register(register, register.get(self.registers));
                self.make(&register.ty(), storage)
            }
            "ppu" => gauge(
                Type::Integer {
                    size: 4,
                    signed: false,
                },
                pick("PPU", &PPU, name)?,
            ),
            "sound" => gauge(Type::Flag, pick("APU", &SOUND, name)?),
            _ => return Ok(None),
        };
        self.has_looked.set(true);
        Ok(Some(value))
    }

    fn member(&self, whole: &Node, field: &str) -> Result<Value> {
        if let Node::Name(name) = whole {
            // A game's own `sound` may have fields that the hardware has not.
            match self.of_chip(name, field) {
                Ok(Some(value)) => return Ok(value),
                Err(error) if !self.symbols.has(&format!("_{name}")) => return Err(error),
                _ => {}
            }
            // llvm-mos names a static local after its function.
            let dotted = format!("{name}.{field}");
            if self.symbols.has(&dotted) {
                return self.name(&dotted);
            }
        }
        let mut whole = self.value(whole)?;
        if let Type::Pointer(_) = whole.ty {
            whole = self.dereference(&whole)?;
        }
        let (field, ty) = (text::excerpt(field), &whole.ty);
        let Type::Record(record) = ty else {
            let name = whole.name();
            return Err(misuse(match ty {
                Type::Array(..) => format!("`{ty}` has no field `{field}`; index it first"),
                Type::Bytes(_) | Type::Parts(_) | Type::Number => format!(
                    "no C source gives `{name}` a field `{field}`, \
                     so reach it by its offset, as in \"{name}+1\""
                ),
                _ => format!("`{ty}` has no fields"),
            }));
        };
        let found = record.fields.iter().find(|known| known.name == field);
        let found = found.and_then(|found| whole.part(found.offset as i64, &found.ty));
        found.ok_or_else(|| {
            let names: Vec<&str> = record
                .fields
                .iter()
                .map(|field| &*field.name)
                .take(32)
                .collect();
            misuse(format!(
                "`{ty}` has no field `{field}`; it has {}",
                names.join(", ")
            ))
        })
    }

    fn index(&self, whole: &Value, index: &Node) -> Result<Value> {
        let (ty, number) = (&whole.ty, self.number_of(index)?);
        // An index that the game computes may well be out of range, and worth a look.
        let is_written_out = matches!(index, Node::Number(_) | Node::Unary(..));
        if let Type::Array(_, Some(length)) = ty
            && is_written_out
            && !(0..*length as i64).contains(&number)
        {
            return Err(misuse(format!("`{ty}` has no element {number}")));
        }
        let element = match ty {
            Type::Pointer(_) => {
                let first = self.dereference(whole)?;
                let distance = number.checked_mul(first.size().unwrap_or(1) as i64);
                distance.and_then(|distance| first.part(distance, &first.ty))
            }
            _ => whole.element(number),
        };
        element.ok_or_else(|| misuse(format!("`{ty}` has no element {number}")))
    }

    fn dereference(&self, pointer: &Value) -> Result<Value> {
        let pointer = self.decayed(pointer.clone());
        let address = self.read(&pointer)?;
        let byte = || self.make(&Type::BYTE, Storage::Memory(Target::number(address)));
        Ok(pointer.pointee(address).unwrap_or_else(byte))
    }

    fn location(&self, node: &Node) -> Result<Value> {
        let value = match node {
            Node::Binary(..) | Node::Unary(..) => None,
            _ => Some(self.value(node)?),
        };
        let is_gauge = matches!(node, Node::Member(..));
        match value {
            Some(value) if is_gauge || !matches!(value.storage, Storage::Computed(_)) => Ok(value),
            _ => Ok(self.make(&Type::BYTE, Storage::Memory(self.address(node)?))),
        }
    }

    /// In a sum of addresses, a variable stands for where it is, and `[name]` for what it holds.
    /// After the first term it could as well be an index, unless it may be a label file's constant.
    fn address(&self, node: &Node) -> Result<Target> {
        let is_first = Cell::new(true);
        Self::sum(node, &|term| {
            let (value, is_first) = (self.value(term)?, is_first.replace(false));
            match term {
                Node::Contents(_) => self.read(&value).map(Target::number),
                _ if !value.is_in_memory() => self.as_target(&value),
                _ if is_first || !value.is_number() || value.size().is_none() => value.target(),
                _ => {
                    let name = match term {
                        Node::Name(name) => text::excerpt(name),
                        _ => "...".to_owned(),
                    };
                    Err(misuse(format!(
                        "a variable is ambiguous in a sum of addresses; \
                         write `[{name}]` for what it holds, or `&{name}` for its address"
                    )))
                }
            }
        })
    }

    /// A value as a number that, if it is a label, keeps its bank.
    pub(crate) fn as_target(&self, value: &Value) -> Result<Target> {
        match value.storage {
            Storage::Computed(target) => Ok(target),
            Storage::Memory(target) if !value.is_number() => Ok(target),
            _ => self.read(value).map(Target::number),
        }
    }

    /// Adds and subtracts in bytes, with `term` to say what each term stands for.
    pub(crate) fn sum(node: &Node, term: &dyn Fn(&Node) -> Result<Target>) -> Result<Target> {
        let Node::Binary(operator @ (Operator::Add | Operator::Subtract), left, right) = node
        else {
            return term(node);
        };
        let (left, right) = (Self::sum(left, term)?, Self::sum(right, term)?);
        let distance = right.value.and_then(|distance| operator.apply(0, distance));
        let moved = distance.and_then(|distance| left.moved(distance));
        moved.ok_or_else(|| misuse("the sum is no address"))
    }

    /// The number that a target is now.
    pub(crate) fn settle(&self, target: Target) -> Result<i64> {
        self.read(&self.make(&Type::Number, Storage::Computed(target)))
    }
}

/// Whether the last thing that an expression does is other than to add or subtract.
fn is_calculation(node: &Node) -> bool {
    match node {
        Node::As(_, inner) => is_calculation(inner),
        Node::Binary(operator, ..) => !matches!(operator, Operator::Add | Operator::Subtract),
        Node::Unary(operator, _) => matches!(operator, Unary::Not | Unary::Invert),
        _ => false,
    }
}
