//! What the linker put where: code, data, variables and cc65's stack.

use nestegg::Console;

use crate::place::{Place, Position};
use crate::symbols::Symbols;
use crate::table::Symbol;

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
}
