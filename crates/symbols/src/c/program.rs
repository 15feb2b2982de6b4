//! Matching what the C source declares with what the linker placed.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::Path;

use super::declarations::{self, Dialect};
use super::preprocessor::{Preprocessor, Source};
use super::unit::{Class, Declared, Function, Unit};
use super::{CProgram, Home, Local};
use crate::lines::{Lines, common_ending};
use crate::place::Target;
use crate::table::{Module, Named, Slot, Symbol, Table, is_cc65s_label};
use crate::text;
use crate::types::Type;

/// A larger source file gives no types.
const MAX_SOURCE_SIZE: usize = 4 << 20;
const MAX_ALL_SOURCES: usize = 64 << 20;
/// The tokens that are read of all of a program, with its macros expanded.
const MAX_TOKENS: usize = 16 << 20;

impl Table {
    /// Keeps the text of the C as it is now, since it may be edited before it is parsed.
    pub(crate) fn read_c_sources(&mut self) {
        let mut room = MAX_ALL_SOURCES;
        for module in self
            .modules
            .iter()
            .filter(|module| self.lines.c_file_of(module, "").is_some())
        {
            for &file in &module.files {
                let (Some(path), Entry::Vacant(entry)) =
                    (&self.lines.files[file].path, self.c_sources.entry(file))
                else {
                    continue;
                };
                let is_assembly = path.extension().is_some_and(|extension| extension == "s");
                if let Some(text) = (!is_assembly && room > 0)
                    .then(|| read_source(path))
                    .flatten()
                {
                    room = room.saturating_sub(entry.insert(text).len());
                }
            }
        }
    }

    /// The module's C, preprocessed. Its headers are looked for among the files that it lists.
    fn preprocess(&self, module: &Module, budget: &mut usize) -> Option<Source> {
        let scope = module.scope.and_then(|scope| self.scopes.get(&scope));
        let root = self
            .lines
            .c_file_of(module, scope.map_or("", |scope| &scope.name))?;
        let include = |header: &str| {
            let is_it =
                |file: &&usize| common_ending(header, &self.lines.files[**file].name).is_some();
            let listed = module
                .files
                .iter()
                .filter(is_it)
                .find_map(|file| self.c_sources.get(file));
            listed.cloned().or_else(|| {
                // llvm-mos lists only the files that declare something.
                let beside = self.lines.files[root].path.as_ref()?.with_file_name(header);
                (module.scope.is_none() && beside.is_file()).then(|| read_source(&beside))?
            })
        };
        Preprocessor::new(&include, budget).run(self.c_sources.get(&root)?)
    }

    /// Gives an array in RAM that is declared as `name[]` the length that its label has room for.
    fn with_length(&self, ty: &Type, symbol: &Symbol) -> Type {
        let (Type::Array(element, None), true) = (ty, symbol.is_variable) else {
            return ty.clone();
        };
        let stride = element.size().unwrap_or(1);
        // The C name may be an alias of the label that reserves the bytes.
        let label = symbol
            .target
            .position()
            .and_then(|start| self.by_position.get(&start));
        let reserved = label.and_then(|&label| self.symbols[label].size);
        let size = reserved
            .filter(|&size| size > stride)
            .or_else(|| self.room_of(symbol));
        let length = size.and_then(|size| size.checked_div(stride));
        Type::Array(element.clone(), length.filter(|&length| length > 0))
    }

    /// The symbols that a C name of a module can stand for.
    fn symbols_for(&self, name: &str, is_static: bool, module: &Module) -> Vec<(usize, &Symbol)> {
        let label = match module.scope {
            Some(_) => format!("_{name}"),
            None => name.to_owned(),
        };
        let is_meant = |(_, symbol): &(usize, &Symbol)| {
            symbol.scope == module.scope || !is_static && symbol.exported
        };
        self.named(&label).filter(is_meant).collect()
    }
}

impl Lines {
    /// The C file that a module was compiled from: the one of its name, or else the first.
    fn c_file_of(&self, module: &Module, name: &str) -> Option<usize> {
        let path = |file: usize| Path::new(&self.files[file].name);
        let is_c = |&file: &usize| {
            path(file)
                .extension()
                .is_some_and(|it| it.eq_ignore_ascii_case("c"))
        };
        let is_another =
            |&file: &usize| common_ending(&format!("{name}.c"), &self.files[file].name).is_none();
        module
            .files
            .iter()
            .copied()
            .filter(is_c)
            .min_by_key(is_another)
    }
}

fn read_source(path: &Path) -> Option<String> {
    let bytes = nestegg_files::read(path, MAX_SOURCE_SIZE).ok()?;
    Some(text::decode(&bytes).into_owned())
}

impl CProgram {
    pub(crate) fn read(table: &Table) -> Self {
        // The debug file does not say which cc65 built the program, but the variables' sizes do.
        let released = Self::read_as(table, Dialect::Released);
        if released.misfits == 0 {
            return released;
        }
        let packed = Self::read_as(table, Dialect::Packed);
        std::cmp::min_by_key(released, packed, |program| program.misfits)
    }

    fn read_as(table: &Table, dialect: Dialect) -> Self {
        let (mut program, mut budget) = (Self::default(), MAX_TOKENS);
        let mut numbered = HashMap::<usize, Vec<&Symbol>>::new();
        for symbol in table
            .symbols
            .iter()
            .filter(|symbol| is_cc65s_label(&symbol.name))
        {
            numbered
                .entry(symbol.scope.unwrap_or(0))
                .or_default()
                .push(symbol);
        }
        for module in &table.modules {
            if let Some(source) = table.preprocess(module, &mut budget) {
                let unit = declarations::read(&source, dialect, &mut program.tagged);
                program.add_functions(table, module, &unit, &numbered);
                program.add_globals(table, module, unit);
            }
        }
        program
    }

    fn add_globals(&mut self, table: &Table, module: &Module, unit: Unit) {
        for (name, constant) in unit.constants {
            let value = constant.value;
            let known = self.constants.entry(name).or_insert(Some(constant));
            known.take_if(|known| known.value != value);
        }
        // A struct that one file only declares may be defined in another.
        let types = unit
            .type_names
            .into_iter()
            .map(|(name, ty)| (name, ty.completed(&self.tagged)));
        for (name, ty) in types.filter(|(_, ty)| ty.size().is_some()) {
            let layout = |ty: &Type| (ty.to_string(), ty.size());
            let known = self.type_names.entry(name).or_insert(Some(ty.clone()));
            known.take_if(|known| layout(known) != layout(&ty));
        }
        for global in unit.globals {
            for (index, symbol) in table.symbols_for(&global.name, global.is_static, module) {
                let size = global.ty.size();
                if global.is_defined
                    && size > symbol.size.or_else(|| table.room_of(symbol)).or(size)
                {
                    self.misfits += 1;
                    self.globals.remove(&index);
                } else if global.is_defined || !self.globals.contains_key(&index) {
                    self.globals
                        .insert(index, table.with_length(&global.ty, symbol));
                    self.global_at.insert(symbol.target, index);
                }
            }
        }
    }

    fn add_functions(
        &mut self,
        table: &Table,
        module: &Module,
        unit: &Unit,
        numbered: &HashMap<usize, Vec<&Symbol>>,
    ) {
        for function in &unit.functions {
            let symbols = table.symbols_for(&function.name, true, module);
            let Some((symbol, scope)) =
                (symbols.first()).and_then(|&(_, symbol)| Some((symbol, symbol.inner_scope?)))
            else {
                continue;
            };
            // Static locals are the function's numbered labels outside its code, in their order.
            let start = symbol.target.position();
            let is_outside = |label: &&Symbol| {
                let distance = label.target.position().zip(start);
                let distance = distance.and_then(|(label, start)| label.distance_from(start));
                distance.is_none_or(|distance| Some(distance) > symbol.size)
                    || label.first_line_size.is_some()
            };
            let labels = numbered.get(&scope).into_iter().flatten().copied();
            let mut labels: Vec<&Symbol> = labels.filter(is_outside).collect();
            labels.sort_by_key(|label| &label.name[1..]);
            let labels: Vec<Target> = labels.iter().map(|label| label.target).collect();

            let locals = place_locals(function, table.slots.get(&scope), &labels);
            for local in &locals {
                if let Home::Static(target) = local.home {
                    let name = format!("{}::{}", function.name, local.name);
                    self.statics
                        .insert(name, Named::Variable(target, local.ty.clone()));
                }
            }
            self.locals.insert(symbol.target, locals);
        }
    }
}

/// Works out where cc65 keeps each local. The debug file has only the outermost block's; an inner
/// block's follow them down the stack.
fn place_locals(
    function: &Function,
    slots: Option<&HashMap<String, Slot>>,
    labels: &[Target],
) -> Vec<Local> {
    let slot_of = |local: &Declared| slots?.get(&local.name).filter(|_| local.is_outermost);
    let is_static = |local: &&Declared| local.class == Class::Static;
    let is_unlisted =
        |local: &&Declared| local.class == Class::Automatic && slot_of(local).is_none();
    let statics = function.locals.iter().filter(is_static).count();
    let automatics = function.locals.iter().filter(is_unlisted).count();
    // With `-Cl`, every local but the parameters is static.
    let all_static = labels.len() > statics;
    let expected = statics + if all_static { automatics } else { 0 };
    let mut labels = labels.iter().copied().filter(|_| labels.len() == expected);
    // How far the stack has grown once each of the locals so far is declared.
    let mut grown: Vec<Option<i64>> = Vec::new();
    let mut place = |local: &Declared| {
        let before = local.follows.map_or(Some(0), |earlier| grown[earlier]);
        let below = before
            .zip(local.ty.size())
            .map(|(top, size)| top - size as i64);
        let (home, after) = match (local.class, slot_of(local)) {
            (Class::Static, _) => (labels.next().map(Home::Static), before),
            (Class::Parameter, Some(&Slot::Stack(offset))) => (Some(Home::Stack(offset)), before),
            (Class::Parameter, Some(&Slot::RegisterBank(at))) => {
                (Some(Home::RegisterBank(at)), before)
            }
            (Class::Parameter, None) => (None, before),
            (_, Some(&Slot::Stack(offset))) => (Some(Home::Stack(offset)), Some(offset)),
            // What the register held is saved on the stack.
            (_, Some(&Slot::RegisterBank(at))) => (Some(Home::RegisterBank(at)), below),
            (Class::Automatic, None) if all_static => (labels.next().map(Home::Static), before),
            (_, None) => (below.map(Home::Stack), below),
        };
        grown.push(after);
        Some(Local {
            name: local.name.clone(),
            ty: local.ty.clone(),
            home: match home? {
                Home::Stack(offset) => Home::Stack(offset - function.pushed_on_entry? as i64),
                home => home,
            },
            lines: local.lines.clone(),
        })
    };
    function.locals.iter().filter_map(&mut place).collect()
}
