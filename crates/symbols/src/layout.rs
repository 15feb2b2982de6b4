//! What the linker put where: code, data, variables and cc65's stack.

use nestegg::Console;
use nestegg::cpu::{Instruction, Mode};

use crate::place::{Place, Position, Target};
use crate::symbols::Symbols;
use crate::table::Symbol;
use crate::types::Type;

/// How much of a macro's code is searched for the use of an equate.
const MAX_LINE_SIZE: usize = 64;

impl Symbols {
    /// Where in the zero page cc65 keeps its stack pointer, if this is a C program.
    pub fn c_stack_pointer(&self, console: &Console) -> Option<u16> {
        let table = self.table();
        if table.slots.is_empty() && table.named("_main").next().is_none() {
            return None;
        }
        let named = ["c_sp", "sp"]
            .into_iter()
            .flat_map(|name| table.named(name));
        let named = named.filter_map(|(_, symbol)| symbol.target.linked_address());
        // A library without debug information leaves the pointer no value, but its uses show it.
        let used = (table.c_stack_uses.iter())
            .filter_map(|instruction| instruction.address(console))
            .map(|address| console.peek(address.wrapping_add(1)).into());
        (named.take(1).next().or_else(|| used.min())).filter(|&address| address < 0xFF)
    }

    /// The lowest address that a stack may use if it grows down from just under `top`.
    pub fn floor_under(&self, top: u16) -> Option<u16> {
        let (table, top) = (self.table(), usize::from(top));
        let value = |name| table.named(name).next()?.1.target.linked_address();
        let bss = (value("__BSS_RUN__").zip(value("__BSS_SIZE__")))
            .map(|(start, size)| usize::from(start)..usize::from(start) + usize::from(size));
        let segments = table.ram_segments.iter().cloned().chain(bss);
        let under = segments.filter(|segment| segment.start < top);
        let segment = under.max_by_key(|segment| segment.end.min(top))?;
        if segment.end < top {
            return Some(segment.end as u16);
        }
        // The stack's room is reserved like any variable, or else variables have filled it.
        let last = Place {
            address: top as u16 - 1,
            rom_offset: None,
        };
        let is_stack = |symbol: &Symbol, distance: usize| {
            let ends_at_top = symbol.size.or(symbol.first_line_size) == Some(distance + 1);
            ends_at_top && !symbol.name.starts_with('_')
                || symbol.name.to_lowercase().contains("stack")
        };
        match table.label_at(last) {
            Some((symbol, distance)) if is_stack(symbol, distance) => {
                symbol.target.linked_address()
            }
            Some(_) => Some(top as u16),
            None => Some(segment.start as u16),
        }
    }

    /// How many bytes from a place on were written as data, by `.byte` and its like.
    pub fn data_from(&self, place: Place) -> usize {
        let (data, offset) = (&self.table().data, place.rom_offset.unwrap_or(usize::MAX));
        let run = data.get(data.partition_point(|run| run.end <= offset));
        run.filter(|run| run.contains(&offset))
            .map_or(0, |run| run.end - offset)
    }

    /// Whether the symbols know of all that the linker put in ROM, and this place is none of it.
    pub fn is_unfilled(&self, place: Place) -> bool {
        let segments = &self.table().rom_segments;
        place.rom_offset.is_some_and(|offset| {
            !segments.is_empty()
                && !segments.iter().any(|used| used.offsets.contains(&offset))
                && self.table().lines.at(Position::Rom(offset)).is_none()
        })
    }

    /// Whether some instruction takes an equate as its address. Without a console to read the
    /// instructions from, whether one might.
    pub(crate) fn is_used_as_address(
        &self,
        name: &str,
        value: i64,
        console: Option<&Console>,
    ) -> bool {
        let name = name.rsplit("::").next().unwrap_or(name);
        let Some(uses) = self.table().equate_uses.get(&(name.to_owned(), value)) else {
            return false;
        };
        let Some(console) = console else {
            return !uses.is_empty();
        };
        // A buffer may be named only with an offset, as in `sta OAM+3,x`.
        let operands = value..=value + if value < 0x100 { 0 } else { 0xFF };
        uses.iter().any(|&(start, size)| {
            let peek = |at: u16| match start.rom_offset {
                Some(offset) => console
                    .cartridge()
                    .prg_rom()
                    .get(offset + usize::from(at))
                    .copied()
                    .unwrap_or(0),
                None => console.peek(start.linked_address().unwrap_or(0).wrapping_add(at)),
            };
            let mut at = 0;
            while usize::from(at) < size.min(MAX_LINE_SIZE) {
                let instruction = Instruction::decode(at, peek);
                let has_address = !matches!(
                    instruction.mode,
                    Mode::Implied | Mode::Accumulator | Mode::Immediate | Mode::Relative
                );
                if has_address && operands.contains(&instruction.operand.into()) {
                    return true;
                }
                at += instruction.size();
            }
            false
        })
    }

    /// The places that a C pointer with this value may mean, the one that the CPU sees first.
    ///
    /// A pointer does not hold its bank. A bank is ruled out if it has nothing at that address, or
    /// code where data is pointed to, or a C variable without the struct that is pointed to.
    pub(crate) fn pointer_targets(
        &self,
        address: u16,
        pointee: &Type,
        console: &Console,
    ) -> Vec<Target> {
        let seen = Place::new(console, address);
        let is_plausible = |place: Place| {
            let mut lines = place
                .positions()
                .filter_map(|position| self.table().lines.at(position));
            let is_code = lines.next().is_some_and(|(stretch, _)| stretch.is_code);
            let fits = match pointee {
                Type::Void => true,
                Type::Function => self.data_from(place) == 0,
                Type::Record(_) => !is_code && self.may_hold(place, pointee),
                _ => !is_code,
            };
            fits && !self.is_unfilled(place)
        };
        let in_other_banks = self.table().rom_segments.iter().filter_map(|segment| {
            let rom_offset = Some(segment.offset_of(address)?);
            let place = Place {
                address,
                rom_offset,
            };
            let value = Some(address.into());
            (place != seen && is_plausible(place)).then_some(Target { value, rom_offset })
        });
        let mut targets: Vec<Target> = in_other_banks.collect();
        targets.sort();
        if targets.is_empty() || seen.rom_offset.is_none() || is_plausible(seen) {
            targets.insert(0, Target::number(address.into()));
        }
        targets
    }

    /// Whether a struct of this type may start here.
    fn may_hold(&self, place: Place, record: &Type) -> bool {
        let Some((_, mut ty, mut offset)) = self.c_variable_at(place) else {
            return true;
        };
        while offset != 0 || ty.to_string() != record.to_string() {
            let Some((_, start, inner)) = ty.part_at(offset) else {
                return false;
            };
            offset -= start;
            ty = inner;
        }
        true
    }
}
