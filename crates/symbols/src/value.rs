//! A value: reading it, showing it, taking it apart and setting it.

use nestegg::Console;

use crate::error::{NameError, Result, misuse};
use crate::place::{Place, Target};
use crate::registers::Register;
use crate::symbols::Symbols;
use crate::types::Type;

/// How many numbers of a struct or an array [`Value::display`] shows.
const NUMBERS_SHOWN: usize = 16;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Storage {
    /// A number, or the address of a label, which may be known only once its bank is switched in.
    Computed(Target),
    Memory(Target),
    Video(u16),
    /// With what it held.
    Register(Register, u16),
}

/// The result of an [`Expression`](crate::Expression): a number, or a variable or a part of one.
///
/// One in memory is only its type and its address, and reads what the console holds when asked.
#[derive(Clone, Debug)]
pub struct Value {
    pub(crate) symbols: Symbols,
    pub(crate) ty: Type,
    pub(crate) storage: Storage,
    /// If it was reached through a pointer that may as well mean other banks, where that would point.
    pub(crate) other_banks: Vec<Target>,
}

impl Value {
    /// Its type as C would write it, or for an assembler's variable `byte` or `2 bytes`.
    pub fn type_name(&self) -> String {
        self.ty.to_string()
    }

    /// Its size in bytes, if that is known.
    pub fn size(&self) -> Option<usize> {
        self.ty.size()
    }

    /// Where the CPU sees it now, if it is in memory and its bank is switched in.
    pub fn address(&self, console: &Console) -> Option<u16> {
        match self.storage {
            Storage::Memory(target) => target.address(console),
            _ => None,
        }
    }

    /// The address of each of its bytes, to watch them. They are nearly always in a row.
    pub fn addresses(&self, console: &Console) -> Vec<u16> {
        let Some(first) = self.address(console) else {
            return Vec::new();
        };
        let at = |distance: i64| first.wrapping_add(distance as u16);
        match &self.ty {
            Type::Parts(parts) => parts.iter().copied().map(at).collect(),
            ty => (0..ty.size().unwrap_or(1).clamp(1, 0x10000) as i64)
                .map(at)
                .collect(),
        }
    }

    /// What it holds now. Up to four bytes of an assembler's variable are one number.
    ///
    /// # Errors
    /// If it is a struct or an array, or its bank is not switched in.
    pub fn number(&self, console: &Console) -> Result<i64> {
        let bytes = match self.storage {
            Storage::Computed(Target {
                value: Some(value), ..
            }) => return Ok(value),
            Storage::Computed(label) => return self.mapped(label, console).map(i64::from),
            Storage::Register(_, value) => return Ok(value.into()),
            Storage::Video(address) => return Ok(console.peek_video(address).into()),
            Storage::Memory(_) => self.read(console)?,
        };
        let shift = match self.ty {
            Type::Bits { shift, .. } => shift,
            _ => 0,
        };
        self.ty
            .wrap(bytes >> shift)
            .ok_or_else(|| self.not_a_number())
    }

    /// Changes it.
    ///
    /// # Errors
    /// If it is not one number in RAM or in a register, or the number does not fit.
    pub fn set(&self, console: &mut Console, number: i64) -> Result<()> {
        let bits = self.ty.bits().ok_or_else(|| self.not_a_number());
        if let Storage::Computed(_) | Storage::Video(_) = self.storage {
            return Err(misuse("only RAM and the CPU's registers can be set"));
        }
        let bits = bits?;
        if !fits(number, bits) {
            return Err(misuse(format!("{number} does not fit in {bits} bits")));
        }
        if let Storage::Register(register, _) = self.storage {
            let mut registers = console.registers();
            register.set(&mut registers, number as u16);
            console.set_registers(registers);
            return Ok(());
        }
        let (old, mut new) = (self.read(console)?, number);
        if let Type::Bits { shift, width, .. } = self.ty {
            let mask = ((1 << width) - 1) << shift;
            new = old & !mask | number << shift & mask;
        }
        for (address, byte) in self.addresses(console).into_iter().zip(new.to_le_bytes()) {
            if !poke_ram(console, address, byte) {
                let name = self.name();
                return Err(NameError::NotRam { name, address });
            }
        }
        Ok(())
    }

    /// One line for a person: `16 ($10)`, `PLAYING (1)` or `{x: 3, y: 4}`.
    pub fn display(&self, console: &Console) -> String {
        if matches!(self.storage, Storage::Memory(target) if target.rom_offset.is_some())
            && self.address(console).is_none()
        {
            return format!("(`{}` is not switched in)", self.name());
        }
        let shown = match self.number(console) {
            Ok(number) => self.ty.show(number),
            Err(_) if self.is_number() => "(not switched in)".to_owned(),
            Err(_) => self.display_briefly(console, &mut { NUMBERS_SHOWN }),
        };
        match self.differing_bank(console) {
            Some(other) => format!(
                "{shown} in the bank that is switched in; the pointer may mean `{other}` in another"
            ),
            None => shown,
        }
    }

    fn display_briefly(&self, console: &Console, room: &mut usize) -> String {
        if self.is_number() {
            *room = room.saturating_sub(1);
            return match (self.number(console), &self.ty) {
                (Ok(number), Type::Enum(_) | Type::Pointer(_)) => self.ty.show(number),
                (Ok(number), _) => number.to_string(),
                (Err(_), _) => "?".to_owned(),
            };
        }
        let is_record = matches!(self.ty, Type::Record(_));
        let mut parts = Vec::new();
        for (name, part) in self.children(console) {
            if *room == 0 {
                parts.push("...".to_owned());
                break;
            }
            let part = part.display_briefly(console, room);
            parts.push(if is_record {
                format!("{name}: {part}")
            } else {
                part
            });
        }
        match (parts.join(", "), self.address(console)) {
            (parts, Some(address)) if parts.is_empty() => format!("at ${address:04X}"),
            (parts, _) if is_record => format!("{{{parts}}}"),
            (parts, _) => format!("[{parts}]"),
        }
    }

    /// A struct's fields (`x`), an array's elements (`[0]`), or what a pointer points to (`*`).
    pub fn children(&self, console: &Console) -> impl Iterator<Item = (String, Self)> {
        let pointee = match (&self.ty, self.number(console)) {
            (Type::Pointer(ty), Ok(1..)) => self
                .loaded(console)
                .ok()
                .and_then(|pointer| pointer.part(0, ty)),
            _ => None,
        };
        let pointee = pointee.filter(|pointee| pointee.size().is_some());
        let pointee = pointee.map(|pointee| ("*".to_owned(), pointee));
        let fields = match &self.ty {
            Type::Record(record) => &record.fields[..],
            _ => &[],
        };
        let fields = fields.iter().filter_map(|field| {
            Some((
                field.name.clone(),
                self.part(field.offset as i64, &field.ty)?,
            ))
        });
        let elements = (0..self.length().unwrap_or(0).min(0x10000) as i64)
            .filter_map(|index| Some((format!("[{index}]"), self.element(index)?)));
        pointee.into_iter().chain(fields).chain(elements)
    }
}

/// Whether a number can be stored in this many bits, with a sign or without.
pub(crate) fn fits(number: i64, bits: u32) -> bool {
    (-(1 << bits) / 2..1 << bits).contains(&number)
}

impl Value {
    pub(crate) fn ty(&self) -> &Type {
        &self.ty
    }

    pub(crate) fn register(&self) -> Option<Register> {
        match self.storage {
            Storage::Register(register, _) => Some(register),
            _ => None,
        }
    }

    pub(crate) fn is_in_memory(&self) -> bool {
        matches!(self.storage, Storage::Memory(_))
    }

    /// Where it is, or the address that it stands for.
    pub(crate) fn target(&self) -> Result<Target> {
        match self.storage {
            Storage::Memory(target) | Storage::Computed(target) => Ok(target),
            _ => Err(misuse("only what is in the CPU's memory has an address")),
        }
    }

    /// Whether `NAME.field` may mean a part of it.
    pub(crate) fn has_fields(&self) -> bool {
        match &self.ty {
            Type::Pointer(pointee) => matches!(**pointee, Type::Record(_) | Type::Tagged { .. }),
            ty => matches!(ty, Type::Record(_)),
        }
    }

    pub(crate) fn is_number(&self) -> bool {
        !self.is_in_memory() || self.ty.bits().is_some()
    }

    /// How many elements it has, if it can be indexed and that is known.
    pub(crate) fn length(&self) -> Option<usize> {
        match &self.ty {
            Type::Array(_, length) => *length,
            Type::Bytes(_) | Type::Parts(_) => self.size().filter(|&size| size > 1),
            _ => None,
        }
    }

    /// What lies this far into it.
    pub(crate) fn part(&self, distance: i64, ty: &Type) -> Option<Self> {
        Some(self.at(self.target().ok()?.moved(distance)?, ty))
    }

    pub(crate) fn at(&self, target: Target, ty: &Type) -> Self {
        Self {
            symbols: self.symbols.clone(),
            ty: self.symbols.completed(ty),
            storage: Storage::Memory(target),
            other_banks: self.other_banks.clone(),
        }
    }

    /// An element of an array, or a byte of what has no C type.
    pub(crate) fn element(&self, index: i64) -> Option<Self> {
        match &self.ty {
            Type::Array(ty, _) => self.part(index.checked_mul(ty.size()? as i64)?, ty),
            Type::Parts(parts) => self.part(*parts.get(usize::try_from(index).ok()?)?, &Type::BYTE),
            Type::Bytes(_) | Type::Number => self.part(index, &Type::Bytes(Some(1))),
            Type::Integer { .. } if !self.is_in_memory() => self.part(index, &Type::Bytes(Some(1))),
            _ => None,
        }
    }

    /// The value of a pointer variable, with the bank that it points into. Anything else is unchanged.
    pub(crate) fn loaded(&self, console: &Console) -> Result<Self> {
        let (Type::Pointer(pointee), true) = (&self.ty, self.is_in_memory()) else {
            return Ok(self.clone());
        };
        let address = self.certain_number(console)? as u16;
        let mut targets =
            self.symbols
                .pointer_targets(address, &self.symbols.completed(pointee), console);
        let target = targets.remove(0);
        if target.rom_offset.is_some() {
            targets.clear();
        }
        Ok(Self {
            storage: Storage::Computed(target),
            other_banks: targets,
            ..self.clone()
        })
    }

    /// If the pointer that led here may mean another bank, which holds other bytes, the label there.
    fn differing_bank(&self, console: &Console) -> Option<String> {
        if self.other_banks.is_empty() {
            return None;
        }
        let addresses = self.addresses(console);
        let rom = console.cartridge().prg_rom();
        let differs = |other: &&Target| {
            addresses.iter().any(|&address| {
                let distance = i64::from(address) - other.value.unwrap_or_default();
                let offset = other.moved(distance).and_then(Target::rom_offset);
                offset.and_then(|offset| rom.get(offset)) != Some(&console.peek(address))
            })
        };
        let other = self.other_banks.iter().find(differs)?;
        Some(self.at(*other, &Type::Void).name())
    }

    /// As [`number`](Self::number), for a test or a calculation, which has no way to show a doubt
    /// about the bank.
    pub(crate) fn certain_number(&self, console: &Console) -> Result<i64> {
        match self.differing_bank(console) {
            Some(other) => Err(misuse(format!(
                "the pointer is ambiguous: it may mean `{}` in the bank that is switched in, or \
                 `{other}` in another; name the data itself, or, for the bank that is switched \
                 in, cast the pointer through an integer, as in `*(char *)(unsigned)p`",
                self.name()
            ))),
            None => self.number(console),
        }
    }

    /// The numbers that it is made of, in order. Of a union they are its first member's.
    pub(crate) fn numbers(&self, limit: usize, found: &mut Vec<Self>) {
        let parts: Vec<Option<Self>> = match &self.ty {
            Type::Record(record) => (record.fields.iter().enumerate())
                .filter(|(index, field)| *index == 0 || field.offset > 0)
                .take(limit)
                .map(|(_, field)| self.part(field.offset as i64, &field.ty))
                .collect(),
            Type::Array(_, length) => (0..length.unwrap_or(limit).min(limit))
                .map(|index| self.element(index as i64))
                .collect(),
            Type::Bytes(Some(5..)) => vec![self.element(0)],
            Type::Parts(parts) if parts.len() > 4 => vec![self.element(0)],
            _ => return found.push(self.clone()),
        };
        for part in parts.into_iter().flatten() {
            if found.len() < limit {
                part.numbers(limit, found);
            }
        }
    }

    fn read(&self, console: &Console) -> Result<i64> {
        let Storage::Memory(target) = self.storage else {
            return Err(self.not_a_number());
        };
        self.ty.bits().ok_or_else(|| self.not_a_number())?;
        self.mapped(target, console)?;
        let bytes = self.addresses(console).into_iter().rev();
        Ok(bytes.fold(0, |number, address| {
            number << 8 | i64::from(console.peek(address))
        }))
    }

    fn mapped(&self, target: Target, console: &Console) -> Result<u16> {
        target
            .address(console)
            .ok_or_else(|| match target.rom_offset {
                Some(rom_offset) => NameError::BankNotMapped {
                    name: self.name(),
                    rom_offset,
                },
                None => misuse(format!(
                    "{} is outside $0000-$FFFF",
                    target.value.unwrap_or_default()
                )),
            })
    }

    /// Its label, for a message.
    pub(crate) fn name(&self) -> String {
        let target = self.target().unwrap_or_default();
        let (address, rom_offset) = (
            target.linked_address().unwrap_or_default(),
            target.rom_offset,
        );
        let label = self.symbols.name_at(Place {
            address,
            rom_offset,
        });
        label.unwrap_or_else(|| format!("${address:04X}"))
    }

    pub(crate) fn not_a_number(&self) -> NameError {
        let (name, ty) = (self.name(), &self.ty);
        misuse(format!(
            "`{name}` is of type `{ty}`, and not one number; name a part of it"
        ))
    }
}

/// Sets a byte, and says whether it is RAM: whether it takes both the value and its opposite.
pub fn poke_ram(console: &mut Console, address: u16, value: u8) -> bool {
    [!value, value].into_iter().all(|value| {
        console.poke(address, value);
        console.peek(address) == value
    })
}
