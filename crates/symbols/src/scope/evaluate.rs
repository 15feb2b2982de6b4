//! What each operator of an expression does.

use super::Scope;
use crate::arithmetic::{Int, Operand, Operator, Rules, Unary};
use crate::error::{Result, misuse};
use crate::expression::{Node, View};
use crate::place::Target;
use crate::registers::{Gauge, PPU, Register, SOUND, pick};
use crate::text;
use crate::types::Type;
use crate::value::{Storage, Value};

impl Scope<'_> {
    pub(crate) fn value(&self, node: &Node) -> Result<Value> {
        match node {
            Node::Number(number) => Ok(match self.rules {
                Rules::C => self.computed(&number.int.ty(), number.value),
                Rules::Unbounded => self.computed(&Type::Number, number.value),
            }),
            Node::Name(name) => self.name(name),
            Node::Member(whole, field) => self.member(whole, field),
            Node::Index(whole, index) => {
                self.refuse_constant(whole)?;
                self.index(&self.value(whole)?, index)
            }
            Node::Dereference(pointer) => self.dereference(&self.value(pointer)?),
            Node::Contents(address) => self.location(address),
            Node::AddressOf(inner) => {
                self.refuse_constant(inner)?;
                let inner = self.value(inner)?;
                let ty = match &inner.ty {
                    Type::Number | Type::Bytes(_) | Type::Parts(_) => Type::Number,
                    ty => Type::pointer_to(ty.clone()),
                };
                Ok(Value {
                    ty,
                    storage: Storage::Computed(inner.target()?),
                    ..inner
                })
            }
            // The PPU's memory has no labels, so its addresses may be constants.
            Node::As(View::Video, inner) => {
                let address = self.number_or_address(inner)?.linked_address();
                let address = address.ok_or_else(|| misuse("`video` takes $0000-$3FFF"))?;
                Ok(self.make(&Type::BYTE, Storage::Video(address & 0x3FFF)))
            }
            Node::As(View::Byte, inner) => self.memory_at(inner, &Type::BYTE),
            Node::As(View::Word, inner) => self.memory_at(inner, &Type::WORD),
            Node::Unary(operator, inner) => {
                let result = operator.apply(self.operand(&self.rvalue(inner)?)?);
                self.result(result, *operator == Unary::Not)
            }
            Node::Binary(operator, left, right) => self.binary(*operator, left, right),
            Node::Conditional(parts) => self.conditional(parts),
            Node::Cast(name, inner) => self.cast(self.symbols.type_named(name)?, inner),
            Node::SizeOfType(name) => self.size_of(&self.symbols.type_named(name)?),
            Node::SizeOf(inner) => {
                let had_looked = self.has_looked();
                let ty = self.value(inner)?.ty;
                self.has_looked.set(had_looked);
                self.size_of(&ty)
            }
        }
    }

    pub(super) fn number_of(&self, node: &Node) -> Result<i64> {
        self.read(&self.rvalue(node)?)
    }

    fn rvalue(&self, node: &Node) -> Result<Value> {
        self.decayed(self.value(node)?)
    }

    /// As in C, an array in arithmetic is its address. That, and a pointer's value, keep their bank.
    fn decayed(&self, value: Value) -> Result<Value> {
        let (ty, target) = match (&value.ty, value.storage, self.console) {
            (Type::Array(element, _), Storage::Memory(target), _) => {
                (Type::Pointer(element.clone()), target)
            }
            (Type::Bytes(Some(5..)), Storage::Memory(target), _) => (Type::Number, target),
            (Type::Pointer(_), _, Some(console)) => return value.loaded(console),
            _ => return Ok(value),
        };
        let storage = Storage::Computed(target);
        Ok(Value {
            ty,
            storage,
            ..value
        })
    }

    fn operand(&self, value: &Value) -> Result<Operand> {
        Ok(self.rules.operand(self.read(value)?, &value.ty))
    }

    fn result(&self, result: Option<Operand>, is_test: bool) -> Result<Value> {
        match result {
            Some(result) if is_test => Ok(self.computed(&Type::Flag, result.value)),
            Some(result) => Ok(self.computed(&result.int.ty(), result.value)),
            // Before the game runs, every variable reads as 0.
            None if self.console.is_none() && self.has_looked() => {
                Ok(self.computed(&Type::Number, 0))
            }
            None => Err(misuse(
                "a division by zero, a shift by more bits than the type has, or a number that is too large",
            )),
        }
    }

    fn binary(&self, operator: Operator, left: &Node, right: &Node) -> Result<Value> {
        let left = self.rvalue(left)?;
        let a = self.operand(&left)?;
        let is_decided = operator
            == if a.value == 0 {
                Operator::And
            } else {
                Operator::Or
            };
        if is_decided && self.console.is_some() {
            return Ok(self.computed(&Type::Flag, (a.value != 0).into()));
        }
        let right = self.rvalue(right)?;
        let b = self.operand(&right)?;
        match (operator, &left.ty, &right.ty) {
            (Operator::Subtract, Type::Pointer(element), Type::Pointer(_)) => {
                let elements = a.value.wrapping_sub(b.value) / self.stride(element);
                Ok(self.computed(&Int::Signed.ty(), elements))
            }
            (Operator::Add, Type::Pointer(_), _) => self.moved(left, b.value),
            (Operator::Add, _, Type::Pointer(_)) => self.moved(right, a.value),
            (Operator::Subtract, Type::Pointer(_), _) => self.moved(left, b.value.wrapping_neg()),
            (Operator::Add, ..) if is_in_bank(&left) => self.moved(left, b.value),
            (Operator::Add, ..) if is_in_bank(&right) => self.moved(right, a.value),
            (Operator::Subtract, ..) if is_in_bank(&left) && !is_in_bank(&right) => {
                self.moved(left, b.value.wrapping_neg())
            }
            _ => self.result(operator.apply(a, b), operator.is_test()),
        }
    }

    fn stride(&self, element: &Type) -> i64 {
        self.symbols.completed(element).size().unwrap_or(1).max(1) as i64
    }

    /// A pointer moved by elements, or a label by bytes, in its own bank.
    fn moved(&self, start: Value, count: i64) -> Result<Value> {
        let target = self.as_target(&start)?;
        let target = match start.ty.element() {
            Some(element) => {
                // Pointers wrap around, so adding 65535u steps back by one.
                let distance = Int::Signed.wrap(count.wrapping_mul(self.stride(element)));
                target.moved(distance).map(|moved| Target {
                    value: moved.value.map(|value| value & 0xFFFF),
                    ..moved
                })
            }
            None => target.moved(count),
        };
        let storage = Storage::Computed(target.ok_or_else(|| misuse("the sum is no address"))?);
        Ok(Value { storage, ..start })
    }

    fn conditional(&self, [condition, if_true, if_false]: &[Node; 3]) -> Result<Value> {
        let (chosen, other) = match self.number_of(condition)? {
            0 => (if_false, if_true),
            _ => (if_true, if_false),
        };
        let chosen = self.rvalue(chosen)?;
        if matches!(chosen.ty, Type::Pointer(_)) || !chosen.is_number() {
            return Ok(chosen);
        }
        let Operand { value, mut int } = self.operand(&chosen)?;
        // Only the type of the other branch counts, so it may well divide by zero.
        if let Ok(other) = self.rvalue(other) {
            int = int.max(Int::promoted(&other.ty));
        }
        Ok(self.computed(&int.ty(), int.wrap(value)))
    }

    fn cast(&self, ty: Type, inner: &Node) -> Result<Value> {
        let inner = self.rvalue(inner)?;
        let Some(number) = ty.wrap(self.read(&inner)?) else {
            return Err(misuse(format!(
                "cannot cast to `{ty}`; cast to a number or a pointer"
            )));
        };
        if !matches!(ty, Type::Pointer(_)) {
            // An integer has no bank.
            return Ok(self.computed(&ty, number));
        }
        let storage = Storage::Computed(Target {
            value: Some(number),
            rom_offset: self.as_target(&inner)?.rom_offset,
        });
        Ok(Value {
            ty,
            storage,
            ..inner
        })
    }

    fn size_of(&self, ty: &Type) -> Result<Value> {
        let size = match ty {
            Type::Flag => Int::Signed.ty().size(),
            _ => ty.size(),
        };
        let size =
            size.ok_or_else(|| misuse(format!("the symbols give no size for this `{ty}`")))?;
        Ok(self.computed(&Type::WORD, size as i64))
    }

    pub(super) fn of_chip(&self, chip: &str, name: &str) -> Result<Option<Value>> {
        let gauge = |ty: Type, gauge: Gauge| self.computed(&ty, self.console.map_or(0, gauge));
        let value = match chip {
            "cpu" => {
                let register = Register::parse(name)?;
                let storage = Storage::Register(register, register.get(self.registers));
                self.make(&register.ty(), storage)
            }
            "ppu" => gauge(Int::Long.ty(), pick("PPU", &PPU, name)?),
            "sound" => gauge(Type::Flag, pick("APU", &SOUND, name)?),
            _ => return Ok(None),
        };
        self.has_looked.set(true);
        Ok(Some(value))
    }

    fn member(&self, whole: &Node, field: &str) -> Result<Value> {
        if let Node::Name(name) = whole {
            // llvm-mos names a static local after its function.
            let dotted = format!("{name}.{field}");
            if self.symbols.has(&dotted) {
                return self.name(&dotted);
            }
            let chip = name.strip_prefix('@').unwrap_or(name);
            if matches!(chip, "cpu" | "ppu" | "sound") && self.has_struct(name) {
                return self.field(whole, field).map_err(|error| {
                    misuse(format!(
                        "{error}. For the chip, write `@{chip}.{}`",
                        text::excerpt(field)
                    ))
                });
            }
            if let Some(value) = self.of_chip(chip, field)? {
                return Ok(value);
            }
        }
        self.field(whole, field)
    }

    fn field(&self, whole: &Node, field: &str) -> Result<Value> {
        let mut whole = self.value(whole)?;
        if let Type::Pointer(_) = whole.ty {
            whole = self.dereference(&whole)?;
        }
        let (field, ty) = (text::excerpt(field), &whole.ty);
        let Type::Record(record) = ty else {
            let name = whole.name();
            let advice = self
                .symbols
                .advice()
                .map(|advice| format!("; {advice}"))
                .unwrap_or_default();
            return Err(misuse(match ty {
                Type::Array(..) => format!("`{ty}` has no field `{field}`; index it first"),
                Type::Bytes(_) | Type::Parts(_) | Type::Number => format!(
                    "no C source gives `{name}` a field `{field}`, \
                     so reach it by its offset, as in \"{name}+1\"{advice}"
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
        let ty = &whole.ty;
        let number = self.number_of(index)?;
        let is_checked = match self.rules {
            // In the debugger, an index that the game computes may be out of range, and worth a look.
            Rules::C => matches!(index, Node::Number(_) | Node::Unary(..)),
            // Before the game runs, every variable reads as 0.
            Rules::Unbounded => self.console.is_some() || !self.has_looked(),
        };
        if let Type::Array(_, Some(length)) = ty
            && is_checked
            && !(0..*length as i64).contains(&number)
        {
            return Err(misuse(format!("`{ty}` has no element {number}")));
        }
        let element = match ty {
            Type::Pointer(_) => {
                return self.dereference(&self.moved(self.decayed(whole.clone())?, number)?);
            }
            // As with a pointer, an index of 65535u steps back by one.
            Type::Array(..) if self.rules == Rules::C => whole.element(Int::Signed.wrap(number)),
            _ => whole.element(number),
        };
        element.ok_or_else(|| misuse(format!("`{ty}` has no element {number}")))
    }

    fn dereference(&self, pointer: &Value) -> Result<Value> {
        let pointer = self.decayed(pointer.clone())?;
        if !pointer.is_number() {
            return Err(pointer.not_a_number());
        }
        Ok(pointer.at(
            self.as_target(&pointer)?,
            pointer.ty.element().unwrap_or(&Type::BYTE),
        ))
    }
}

/// Whether a value is the address of a label in ROM.
fn is_in_bank(value: &Value) -> bool {
    matches!(value.storage, Storage::Computed(target) if target.rom_offset.is_some())
}
