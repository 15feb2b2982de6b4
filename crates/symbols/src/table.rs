//! What every kind of symbol file is read into.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::sync::Arc;

use crate::lines::Lines;
use crate::place::{Place, Position, ROM_START, Target};
use crate::types::Type;

/// A label of unknown size names at most this much RAM.
const RAM_LABEL_REACH: usize = 0x100;
/// Deeper scopes than this are cut short, so a file whose scopes form a loop does no harm.
const MAX_SCOPE_DEPTH: usize = 32;

/// What a symbol is for. Of several at one address, the greatest names it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    /// Can be looked up, but names no address: a constant, or a label that a tool made up.
    #[default]
    Silent,
    Label,
    /// A `.proc` or a C function.
    Routine,
}

impl Role {
    pub(crate) fn of_label(name: &str) -> Self {
        let made_up = ["@", "__", "LOCAL-MACRO", ".size", ".L", "+", "-"];
        if is_cc65s_label(name) || made_up.iter().any(|prefix| name.starts_with(prefix)) {
            Self::Silent
        } else {
            Self::Label
        }
    }
}

/// Whether this is one of the numbered labels that cc65 makes, such as `L001F`.
pub(crate) fn is_cc65s_label(name: &str) -> bool {
    name.strip_prefix(['L', 'M', 'S']).is_some_and(|number| {
        number.len() == 4
            && number.starts_with(|c: char| c.is_ascii_digit())
            && number.chars().all(|c| c.is_ascii_hexdigit())
    })
}

/// Whether an address is in the console's RAM or the cartridge's.
pub(crate) fn is_ram(address: i64) -> bool {
    matches!(address, 0..0x2000 | 0x6000..0x8000)
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Symbol {
    pub(crate) name: String,
    pub(crate) scope: Option<usize>,
    /// The scope of a `.proc`'s own names.
    pub(crate) inner_scope: Option<usize>,
    pub(crate) target: Target,
    pub(crate) size: Option<usize>,
    /// What the line after a variable's label reserves. More lines may follow it.
    pub(crate) first_line_size: Option<usize>,
    /// How far each byte lies from the first, in a variable that is not in one piece.
    pub(crate) parts: Option<Arc<[i64]>>,
    pub(crate) role: Role,
    pub(crate) exported: bool,
    pub(crate) is_variable: bool,
    /// Whether it was defined as a number, and not as a label.
    pub(crate) is_constant: bool,
}

/// What one name stands for.
#[derive(Clone, Debug)]
pub(crate) enum Named {
    /// Memory of this type.
    Variable(Target, Type),
    /// An address that is its own value, such as a routine's or a table's in ROM.
    Label(Target),
    Constant(Constant),
}

/// A number with a name: an equate, a struct's offset, an enumerator or a macro.
#[derive(Clone, Debug)]
pub(crate) struct Constant {
    pub(crate) value: i64,
    /// The same, unless it is a macro whose arithmetic wraps around in C.
    pub(crate) value_in_c: i64,
    pub(crate) ty: Type,
}

impl Constant {
    pub(crate) fn new(value: i64, ty: Type) -> Self {
        Self {
            value,
            value_in_c: value,
            ty,
        }
    }
}

/// A `.proc` or `.scope`; one without a parent is a module, named after its object file.
#[derive(Debug)]
pub(crate) struct Scope {
    pub(crate) name: String,
    pub(crate) parent: Option<usize>,
    pub(crate) is_in_library: bool,
    /// Whether it is a `.struct` or a `.union`, whose names are offsets.
    pub(crate) is_struct: bool,
}

/// An object file, and the source files that went into it.
#[derive(Debug)]
pub(crate) struct Module {
    pub(crate) scope: Option<usize>,
    pub(crate) files: Vec<usize>,
}

/// Where cc65 says that it keeps a parameter or a local of a function's outermost block.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Slot {
    Stack(i64),
    RegisterBank(i64),
}

/// A stretch of PRG ROM that the linker filled.
#[derive(Clone, Debug)]
pub(crate) struct RomSegment {
    pub(crate) address: usize,
    pub(crate) offsets: Range<usize>,
}

impl RomSegment {
    /// Where in PRG ROM it has the byte that is linked for an address.
    pub(crate) fn offset_of(&self, address: u16) -> Option<usize> {
        let offset = self.offsets.start + usize::from(address).checked_sub(self.address)?;
        self.offsets.contains(&offset).then_some(offset)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Table {
    pub(crate) symbols: Vec<Symbol>,
    pub(crate) scopes: HashMap<usize, Scope>,
    pub(crate) by_name: HashMap<String, Vec<usize>>,
    pub(crate) by_position: BTreeMap<Position, usize>,
    pub(crate) lines: Lines,
    pub(crate) modules: Vec<Module>,
    /// By a function's scope, and then by name.
    pub(crate) slots: HashMap<usize, HashMap<String, Slot>>,
    /// The files that the linker wrote.
    pub(crate) outputs: Vec<String>,
    pub(crate) ram_segments: Vec<Range<usize>>,
    pub(crate) rom_segments: Vec<RomSegment>,
    /// The offsets in PRG ROM that `.byte` and its like filled, joined and in order.
    pub(crate) data: Vec<Range<usize>>,
    /// Instructions whose operand is cc65's stack pointer, or its high byte.
    pub(crate) c_stack_uses: Vec<Target>,
    /// By an equate's name and value, the start and size of each stretch of code that names it.
    pub(crate) equate_uses: HashMap<(String, i64), Vec<(Target, usize)>>,
    /// The text of each file that is C, by its index.
    pub(crate) c_sources: HashMap<usize, String>,
}

impl Table {
    pub(crate) fn add(&mut self, symbol: Symbol) {
        let index = self.symbols.len();
        self.by_name
            .entry(symbol.name.clone())
            .or_default()
            .push(index);
        if let Some(position) = symbol.target.position()
            && symbol.role != Role::Silent
        {
            let merit = |symbol: &Symbol| {
                let marks_an_end = symbol.name.ends_with("_end") || symbol.name.ends_with("End");
                (symbol.role, symbol.size, !marks_an_end, symbol.exported)
            };
            let best = self.by_position.entry(position).or_insert(index);
            if self
                .symbols
                .get(*best)
                .is_some_and(|best| merit(best) < merit(&symbol))
            {
                *best = index;
            }
        }
        self.symbols.push(symbol);
    }

    /// The symbols that have exactly this name and a value, with their indices.
    pub(crate) fn named(&self, name: &str) -> impl Iterator<Item = (usize, &Symbol)> + use<'_> {
        (self.by_name.get(name).into_iter().flatten())
            .map(|&index| (index, &self.symbols[index]))
            .filter(|(_, symbol)| symbol.target != Target::default())
    }

    /// The scopes around a symbol, from the innermost out to its module.
    pub(crate) fn scopes_of(&self, symbol: &Symbol) -> impl Iterator<Item = &Scope> {
        let scope = |id: Option<usize>| self.scopes.get(&id?);
        std::iter::successors(scope(symbol.scope), move |inner| scope(inner.parent))
            .take(MAX_SCOPE_DEPTH)
    }

    pub(crate) fn is_in_library(&self, symbol: &Symbol) -> bool {
        self.scopes_of(symbol).any(|scope| scope.is_in_library)
    }

    /// Whether it was read from a debug file of ld65, even one that has no symbols.
    pub(crate) fn has_segments(&self) -> bool {
        !self.rom_segments.is_empty() || !self.ram_segments.is_empty()
    }

    pub(crate) fn qualified_name(&self, symbol: &Symbol, with_module: bool) -> String {
        let scopes = self
            .scopes_of(symbol)
            .filter(|scope| with_module || scope.parent.is_some());
        let mut path: Vec<&str> = scopes.map(|scope| scope.name.as_str()).collect();
        path.reverse();
        path.push(&symbol.name);
        path.join("::")
    }

    /// The label at or before a place, and how far before.
    pub(crate) fn label_at(&self, place: Place) -> Option<(&Symbol, usize)> {
        let labels = place.positions().filter_map(|position| {
            let (&start, &index) = self.by_position.range(..=position).next_back()?;
            let (symbol, distance) = (&self.symbols[index], position.distance_from(start)?);
            let reach = match start {
                Position::Cpu(address) if address < ROM_START.into() => symbol.size.unwrap_or(
                    (RAM_LABEL_REACH - address % RAM_LABEL_REACH)
                        .max(symbol.first_line_size.unwrap_or(0)),
                ),
                _ => symbol.size.unwrap_or(usize::MAX),
            };
            (distance < reach).then_some((symbol, distance))
        });
        labels.min_by_key(|&(_, distance)| distance)
    }

    /// The most bytes that a symbol can have before the next label, or the end of its segment.
    pub(crate) fn room_of(&self, symbol: &Symbol) -> Option<usize> {
        let start = symbol.target.position()?;
        let next = self.by_position.range(start.after(1)..).next();
        let to_label = next.and_then(|(next, _)| next.distance_from(start));
        let to_end = match start {
            Position::Cpu(address) => (self.ram_segments.iter())
                .filter(|segment| segment.contains(&address))
                .map(|segment| segment.end - address)
                .max(),
            Position::Rom(_) => None,
        };
        to_label.into_iter().chain(to_end).min()
    }
}
