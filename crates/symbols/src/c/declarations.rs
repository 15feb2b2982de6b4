//! C's declarations, laid out as the 6502's compilers do: no padding, and an `int` of two bytes.
//!
//! What cannot be worked out has the type [`Type::Void`], and is never guessed at.

use std::collections::HashMap;
use std::sync::Arc;

use tree_sitter::{Node, Parser};

use super::constants::Declarations;
use super::preprocessor::Source;
use super::unit::{Global, Unit};
use crate::arithmetic::Rules;
use crate::table::Constant;
use crate::types::{Enumeration, Field, Record, Type, basic_type};

/// Source that nests deeper than this is not read.
const MAX_NESTING: usize = 48;

/// How enums and bit fields are stored.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialect {
    /// In whole `int`s, as by cc65 2.19.
    Released,
    /// In as few bytes as hold them, as by later builds of cc65.
    Packed,
}

/// A name, with the type that its declarator gives it.
pub(super) struct Declarator<'a> {
    pub(super) name: &'a str,
    pub(super) ty: Type,
    /// Those of the function that it names.
    pub(super) parameters: Option<Node<'a>>,
}

pub(super) struct Reader<'a> {
    pub(super) source: &'a Source,
    dialect: Dialect,
    pub(super) tagged: &'a mut Vec<Option<Type>>,
    tags: HashMap<&'a str, usize>,
    /// Typedefs, and variables for `sizeof`.
    pub(super) types: HashMap<&'a str, Type>,
    /// What the names that a function declares stood for before it.
    pub(super) shadowed: Vec<(&'a str, Option<Type>)>,
    pub(super) enumerators: HashMap<&'a str, i64>,
    nesting: usize,
    pub(super) unit: Unit,
}

pub(super) fn read(source: &Source, dialect: Dialect, tagged: &mut Vec<Option<Type>>) -> Unit {
    let mut parser = Parser::new();
    (parser.set_language(&tree_sitter_c::LANGUAGE.into())).expect("the grammar suits the parser");
    let Some(tree) = parser.parse(&source.text, None) else {
        return Unit::default();
    };
    let mut reader = Reader {
        source,
        dialect,
        tagged,
        tags: HashMap::new(),
        types: HashMap::new(),
        shadowed: Vec::new(),
        enumerators: HashMap::new(),
        nesting: 0,
        unit: Unit::default(),
    };
    for node in children(tree.root_node()) {
        reader.outside_functions(node);
    }
    for (name, body) in &source.macros {
        let [unbounded, in_c] =
            [Rules::Unbounded, Rules::C].map(|rules| reader.constant(body, rules));
        if let Some(unbounded) = unbounded {
            let in_c = in_c.unwrap_or(unbounded);
            let constant = Constant {
                value: unbounded.value,
                value_in_c: in_c.value,
                ty: in_c.int.ty(),
            };
            reader.unit.constants.push((name.clone(), constant));
        } else if let Some(ty) = basic_type(body.trim()) {
            reader.unit.type_names.push((name.clone(), ty));
        }
    }
    reader.unit
}

impl Declarations for Reader<'_> {
    fn enumerator(&self, name: &str) -> Option<i64> {
        self.enumerators.get(name).copied()
    }

    fn type_of(&self, name: &str) -> Option<Type> {
        match name.split_once(' ') {
            Some(("struct" | "union" | "enum", tag)) => self.tagged[*self.tags.get(tag)?].clone(),
            _ => Some(self.types.get(name)?.completed(self.tagged)),
        }
    }
}

pub(super) fn children(node: Node<'_>) -> Vec<Node<'_>> {
    let mut cursor = node.walk();
    let children = node.named_children(&mut cursor);
    children.filter(|child| child.kind() != "comment").collect()
}

impl<'a> Reader<'a> {
    pub(super) fn text(&self, node: Node) -> &'a str {
        self.source.text.get(node.byte_range()).unwrap_or_default()
    }

    /// cc65 2.19 works these out in more bits than their types have.
    fn number(&self, node: Node) -> Option<i64> {
        Some(self.constant(self.text(node), Rules::Unbounded)?.value)
    }

    pub(super) fn has_class(&self, declaration: Node, class: &str) -> bool {
        let is_it =
            |node: &Node| node.kind() == "storage_class_specifier" && self.text(*node) == class;
        children(declaration).iter().any(is_it)
    }

    /// Runs `read` one level deeper, unless that is too deep.
    pub(super) fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.nesting += 1;
        let result = (self.nesting < MAX_NESTING).then(|| read(self)).flatten();
        self.nesting -= 1;
        result
    }

    fn outside_functions(&mut self, node: Node<'a>) {
        match node.kind() {
            "function_definition" => self.function(node),
            "declaration" => {
                let is_static = self.has_class(node, "static");
                let is_defined = !self.has_class(node, "extern");
                for Declarator { name, ty, .. } in self.declaration(node) {
                    if !matches!(ty, Type::Void | Type::Function) {
                        let name = name.to_owned();
                        self.unit.globals.push(Global {
                            name,
                            ty,
                            is_static,
                            is_defined,
                        });
                    }
                }
            }
            _ => self.type_declaration(node),
        }
    }

    /// Reads a statement that only declares a type, and passes over any other.
    pub(super) fn type_declaration(&mut self, node: Node<'a>) {
        match node.kind() {
            "type_definition" => _ = self.declaration(node),
            "struct_specifier" | "union_specifier" | "enum_specifier" => {
                _ = self.specifier(node, None);
            }
            _ => {}
        }
    }

    /// The names of a declaration, a typedef, a parameter or a struct's member.
    pub(super) fn declaration(&mut self, node: Node<'a>) -> Vec<Declarator<'a>> {
        let mut cursor = node.walk();
        let declarators: Vec<Node> = node
            .children_by_field_name("declarator", &mut cursor)
            .collect();
        let alias = declarators
            .first()
            .filter(|first| first.kind() == "type_identifier");
        let alias = alias.map(|&alias| self.text(alias));
        let is_sound = !children(node).iter().any(Node::is_error);
        let base = node.child_by_field_name("type").filter(|_| is_sound);
        let base = base
            .and_then(|base| self.specifier(base, alias))
            .unwrap_or(Type::Void);
        let mut declared = Vec::new();
        for declarator in declarators {
            let declarator = self.declarator(Some(declarator), base.clone());
            if node.kind() != "field_declaration" {
                let outer = self.types.insert(declarator.name, declarator.ty.clone());
                self.shadowed.push((declarator.name, outer));
            }
            if node.kind() == "type_definition" {
                self.unit
                    .type_names
                    .push((declarator.name.to_owned(), declarator.ty.clone()));
            }
            declared.push(declarator);
        }
        if declared.is_empty() && node.kind() == "field_declaration" {
            declared.push(self.declarator(None, base));
        }
        declared
    }

    /// Unwraps a declarator from the outside in, which builds its type from the inside out.
    pub(super) fn declarator(&mut self, mut node: Option<Node<'a>>, base: Type) -> Declarator<'a> {
        let (mut ty, mut name, mut parameters, mut initializer) = (base, "", None, None);
        while let Some(outer) = node {
            let field = |name| outer.child_by_field_name(name);
            node = field("declarator");
            match outer.kind().trim_start_matches("abstract_") {
                "init_declarator" => initializer = field("value"),
                "pointer_declarator" => ty = Type::pointer_to(ty),
                "function_declarator" => (ty, parameters) = (Type::Function, field("parameters")),
                "array_declarator" => {
                    let element = ty.completed(self.tagged);
                    ty = match field("size").map(|size| self.number(size)) {
                        None => Type::array_of(element, initializer.and_then(length_of)),
                        Some(length) => (length.and_then(|length| length.try_into().ok()))
                            .map_or(Type::Void, |length| Type::array_of(element, Some(length))),
                    };
                }
                "parenthesized_declarator" | "attributed_declarator" => {
                    node = children(outer).first().copied();
                }
                _ => name = self.text(outer),
            }
        }
        let ty = ty.completed(self.tagged);
        Declarator {
            name,
            ty,
            parameters,
        }
    }

    /// `alias` names a struct or an enum that has no tag.
    pub(super) fn specifier(&mut self, node: Node<'a>, alias: Option<&str>) -> Option<Type> {
        let keyword = match node.kind() {
            "primitive_type" | "sized_type_specifier" | "type_identifier" => {
                let text = self.text(node);
                return self.types.get(text).cloned().or_else(|| basic_type(text));
            }
            kind => kind
                .strip_suffix("_specifier")
                .filter(|word| *word != "macro_type")?,
        };
        let tag = node.child_by_field_name("name").map(|tag| self.text(tag));
        let body = node.child_by_field_name("body");
        let name: Arc<str> = match (tag, alias) {
            (Some(tag), _) => format!("{keyword} {tag}").into(),
            (None, alias) => alias.unwrap_or(keyword).into(),
        };
        // A tag that is defined a second time, in another block, is another type.
        let known = tag.and_then(|tag| self.tags.get(tag).copied());
        let known = known.filter(|&id| body.is_none() || self.tagged[id].is_none());
        let id = known.unwrap_or_else(|| {
            self.tagged.push(None);
            self.tagged.len() - 1
        });
        self.tags.extend(tag.map(|tag| (tag, id)));
        if let Some(body) = body.filter(|&body| is_readable(body)) {
            self.tagged[id] = self.nested(|reader| match keyword {
                "enum" => reader.enumeration(name.clone(), body),
                _ => reader.record(name.clone(), body, keyword == "union"),
            });
        }
        if tag.is_some() && body.is_some() {
            let defined = self.tagged[id].clone();
            self.unit
                .type_names
                .extend(defined.map(|ty| (name.to_string(), ty)));
        }
        Some(Type::Tagged { id, name }.completed(self.tagged))
    }

    fn enumeration(&mut self, name: Arc<str>, body: Node<'a>) -> Option<Type> {
        let (mut values, mut next) = (Vec::new(), 0_i64);
        for enumerator in children(body) {
            let name = self.text(enumerator.child_by_field_name("name")?);
            if let Some(value) = enumerator.child_by_field_name("value") {
                next = self.number(value)?;
            }
            self.enumerators.insert(name, next);
            values.push((name.to_owned(), next));
            next = next.wrapping_add(1);
        }
        let all_in =
            |range: std::ops::Range<i64>| values.iter().all(|(_, value)| range.contains(value));
        let is_small = self.dialect == Dialect::Packed && (all_in(0..256) || all_in(-128..128));
        let (size, signed) = (if is_small { 1 } else { 2 }, !all_in(0..i64::MAX));
        let constants = values.clone();
        let ty = Type::Enum(Arc::new(Enumeration {
            name,
            size,
            signed,
            values,
        }));
        let typed = |(name, value)| (name, Constant::new(value, ty.clone()));
        self.unit.constants.extend(constants.into_iter().map(typed));
        Some(ty)
    }

    fn record(&mut self, name: Arc<str>, body: Node<'a>, is_union: bool) -> Option<Type> {
        let unit_bits = if self.dialect == Dialect::Released {
            16
        } else {
            8
        };
        // The open run of bit fields starts at `end`, and has `bits` in use.
        let (mut fields, mut end, mut bits, mut size) = (Vec::new(), 0, 0_usize, 0);
        let bytes_of = |bits: usize| bits.next_multiple_of(unit_bits) / 8;
        for member in children(body) {
            let clauses = children(member)
                .into_iter()
                .filter(|node| node.kind() == "bitfield_clause");
            let widths: Vec<Node> = clauses.collect();
            let declared = self.declaration(member);
            if !widths.is_empty() && widths.len() != declared.len() {
                return None;
            }
            for (index, Declarator { name, mut ty, .. }) in declared.into_iter().enumerate() {
                let width = match widths.get(index) {
                    Some(&clause) => Some(self.number(*children(clause).first()?)?),
                    None => None,
                };
                if is_union {
                    (end, bits) = (0, 0);
                }
                if width.is_none_or(|width| width == 0 || bits as i64 + width > 16) {
                    end += bytes_of(std::mem::take(&mut bits));
                }
                let offset = end;
                if let Some(width) = width {
                    let width = u8::try_from(width).ok().filter(|&width| width <= 16)?;
                    let signed = self
                        .text(member)
                        .split_whitespace()
                        .any(|word| word == "signed");
                    ty = Type::Bits {
                        shift: bits as u8,
                        width,
                        signed,
                    };
                    bits += usize::from(width);
                } else {
                    end += if matches!(ty, Type::Array(_, None)) {
                        0
                    } else {
                        ty.size()?
                    };
                }
                // Bit fields that end a struct take only the bytes that they need.
                size = size.max(
                    end + if is_union {
                        bytes_of(bits)
                    } else {
                        bits.div_ceil(8)
                    },
                );
                match &ty {
                    Type::Record(inner) if name.is_empty() => fields.extend(inner.moved(offset)),
                    _ if name.is_empty() => {}
                    _ => fields.push(Field {
                        name: name.to_owned(),
                        offset,
                        ty,
                    }),
                }
            }
        }
        Record::new(name, size, fields).map(|record| Type::Record(Arc::new(record)))
    }
}

/// How many elements an initializer gives an array.
fn length_of(initializer: Node) -> Option<usize> {
    let parts = children(initializer);
    match initializer.kind() {
        "initializer_list" if parts.iter().all(|part| part.kind() != "initializer_pair") => {
            Some(parts.len())
        }
        "string_literal" => {
            let bytes = |part: &Node| {
                if part.kind() == "escape_sequence" {
                    1
                } else {
                    part.byte_range().len()
                }
            };
            Some(parts.iter().map(bytes).sum::<usize>() + 1)
        }
        _ => None,
    }
}

/// Whether a body has no syntax error. The grammar takes a bit field without a name for one whose
/// name is missing.
fn is_readable(body: Node) -> bool {
    let mut unread = vec![body];
    while let Some(node) = unread.pop() {
        let is_bit_field = || {
            node.next_sibling()
                .is_some_and(|next| next.kind() == "bitfield_clause")
        };
        if node.is_error() || node.is_missing() && !is_bit_field() {
            return false;
        }
        unread.extend(node.children(&mut node.walk()).filter(Node::has_error));
    }
    true
}
