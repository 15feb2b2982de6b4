//! The types of values: C's, and what little an assembler says.

use std::fmt;
use std::sync::Arc;

/// Types nest no deeper than this, so that nothing that walks one can run out of stack.
const MAX_DEPTH: usize = 24;
/// Nothing larger fits in the CPU's address space.
const MAX_SIZE: usize = 0x10000;

#[derive(Clone, Debug)]
pub(crate) enum Type {
    /// A constant, or the result of arithmetic.
    Number,
    Flag,
    Integer {
        size: usize,
        signed: bool,
    },
    Bits {
        shift: u8,
        width: u8,
        signed: bool,
    },
    Enum(Arc<Enumeration>),
    Pointer(Arc<Type>),
    Array(Arc<Type>, Option<usize>),
    /// A struct or a union.
    Record(Arc<Record>),
    /// A struct that was named before it was defined, as one that points to its own kind is.
    Tagged {
        id: usize,
        name: Arc<str>,
    },
    Function,
    Void,
    /// What an assembler reserved: one number, or an array of bytes.
    Bytes(Option<usize>),
    /// The same, with each byte at its own distance from the first.
    Parts(Arc<[i64]>),
}

#[derive(Debug)]
pub(crate) struct Enumeration {
    pub(crate) name: Arc<str>,
    pub(crate) size: usize,
    pub(crate) signed: bool,
    pub(crate) values: Vec<(String, i64)>,
}

#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub(crate) name: String,
    pub(crate) offset: usize,
    pub(crate) ty: Type,
}

#[derive(Debug)]
pub(crate) struct Record {
    name: Arc<str>,
    size: usize,
    depth: usize,
    pub(crate) fields: Vec<Field>,
}

impl Record {
    pub(crate) fn new(name: Arc<str>, size: usize, fields: Vec<Field>) -> Option<Self> {
        let depth = 1 + fields.iter().map(|field| field.ty.depth()).max()?;
        (depth < MAX_DEPTH && size <= MAX_SIZE).then_some(Self {
            name,
            size,
            depth,
            fields,
        })
    }

    /// The fields as those of a struct that holds this one without a name.
    pub(crate) fn moved(&self, distance: usize) -> impl Iterator<Item = Field> {
        self.fields.iter().cloned().map(move |field| Field {
            offset: field.offset + distance,
            ..field
        })
    }
}

impl Type {
    pub(crate) const BYTE: Self = Self::Integer {
        size: 1,
        signed: false,
    };
    pub(crate) const WORD: Self = Self::Integer {
        size: 2,
        signed: false,
    };

    pub(crate) fn pointer_to(target: Self) -> Self {
        let target = Some(target).filter(|target| target.depth() < MAX_DEPTH);
        Self::Pointer(Arc::new(target.unwrap_or(Self::Void)))
    }

    pub(crate) fn behind_pointers(self, count: usize) -> Self {
        (0..count).fold(self, |ty, _| Self::pointer_to(ty))
    }

    pub(crate) fn array_of(element: Self, length: Option<usize>) -> Self {
        let size = element
            .size()
            .and_then(|size| size.checked_mul(length.unwrap_or(1)));
        match size {
            Some(1..=MAX_SIZE) if element.depth() < MAX_DEPTH => {
                Self::Array(element.into(), length)
            }
            _ => Self::Void,
        }
    }

    fn depth(&self) -> usize {
        match self {
            Self::Pointer(inner) | Self::Array(inner, _) => 1 + inner.depth(),
            Self::Record(record) => record.depth,
            _ => 0,
        }
    }

    pub(crate) fn completed(&self, tagged: &[Option<Self>]) -> Self {
        let defined = match self {
            Self::Tagged { id, .. } => tagged.get(*id).and_then(Option::as_ref),
            _ => None,
        };
        defined.unwrap_or(self).clone()
    }

    /// What an array holds, or a pointer points to.
    pub(crate) fn element(&self) -> Option<&Self> {
        match self {
            Self::Pointer(inner) | Self::Array(inner, _) => Some(inner),
            _ => None,
        }
    }

    /// The field or element that holds the byte at an offset: how C names it, its offset and its type.
    pub(crate) fn part_at(&self, offset: usize) -> Option<(String, usize, &Self)> {
        match self {
            Self::Array(element, _) => {
                let size = element.size()?;
                let index = offset.checked_div(size)?;
                Some((format!("[{index}]"), index * size, element))
            }
            Self::Record(record) => {
                let holds_it = |field: &&Field| {
                    (field.offset..field.offset + field.ty.size().unwrap_or(0)).contains(&offset)
                };
                let field = record.fields.iter().find(holds_it)?;
                Some((format!(".{}", field.name), field.offset, &field.ty))
            }
            _ => None,
        }
    }

    pub(crate) fn size(&self) -> Option<usize> {
        match self {
            Self::Integer { size, .. } => Some(*size),
            Self::Bits { shift, width, .. } => Some(usize::from(shift + width).div_ceil(8)),
            Self::Enum(enumeration) => Some(enumeration.size),
            Self::Pointer(_) => Some(2),
            Self::Array(element, length) => Some(element.size()? * (*length)?),
            Self::Record(record) => Some(record.size),
            Self::Bytes(size) => *size,
            Self::Parts(parts) => Some(parts.len()),
            Self::Number | Self::Flag | Self::Tagged { .. } | Self::Function | Self::Void => None,
        }
    }

    /// How wide it is, if it is one number. Up to four untyped bytes count as one.
    pub(crate) fn bits(&self) -> Option<u32> {
        match self {
            Self::Flag => Some(1),
            Self::Bits { width, .. } => Some((*width).into()),
            Self::Array(..) | Self::Record(_) => None,
            Self::Bytes(None | Some(0)) => Some(8),
            _ => self
                .size()
                .filter(|&size| size <= 4)
                .map(|size| size as u32 * 8),
        }
    }

    pub(crate) fn is_signed(&self) -> bool {
        match self {
            Self::Integer { signed, .. } | Self::Bits { signed, .. } => *signed,
            Self::Enum(enumeration) => enumeration.signed,
            _ => false,
        }
    }

    /// The number that is left once this one has been stored in the type.
    pub(crate) fn wrap(&self, number: i64) -> Option<i64> {
        let unused = 64 - self.bits().filter(|&bits| bits > 0)?;
        Some(if self.is_signed() {
            number << unused >> unused
        } else {
            ((number as u64) << unused >> unused) as i64
        })
    }

    /// `16 ($10)`, or an enumerator's name for the number.
    pub(crate) fn show(&self, number: i64) -> String {
        let digits = match (self, self.bits()) {
            (Self::Flag, _) => return (number != 0).to_string(),
            (Self::Pointer(_), _) => return format!("${number:04X}"),
            (_, None) if number < 0 => return number.to_string(),
            (_, None) => return format!("{number} (${number:02X})"),
            (_, Some(bits)) => bits.div_ceil(8) as usize * 2,
        };
        if let Self::Enum(enumeration) = self
            && let Some((name, _)) = enumeration.values.iter().find(|value| value.1 == number)
        {
            return format!("{name} ({number})");
        }
        format!(
            "{number} (${:0digits$X})",
            number & ((1 << (digits * 4)) - 1)
        )
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.is_signed() {
            "signed"
        } else {
            "unsigned"
        };
        match self {
            Self::Number => f.write_str("number"),
            Self::Flag => f.write_str("flag"),
            Self::Integer { size: 1, .. } => write!(f, "{sign} char"),
            Self::Integer { size, signed } => {
                let sign = if *signed { "" } else { "unsigned " };
                write!(f, "{sign}{}", if *size == 2 { "int" } else { "long" })
            }
            Self::Bits { width, .. } => write!(f, "{sign} : {width}"),
            Self::Enum(enumeration) => f.write_str(&enumeration.name),
            Self::Pointer(target) => write!(f, "{target} *"),
            Self::Array(..) => {
                let (mut element, mut lengths) = (self, Vec::new());
                while let Self::Array(inner, length) = element {
                    lengths.push(length.map(|length| length.to_string()).unwrap_or_default());
                    element = inner;
                }
                write!(f, "{element}[{}]", lengths.join("]["))
            }
            Self::Record(record) => f.write_str(&record.name),
            Self::Tagged { name, .. } => f.write_str(name),
            Self::Function => f.write_str("function"),
            Self::Void => f.write_str("void"),
            Self::Bytes(_) | Self::Parts(_) => match self.size() {
                Some(size @ 2..) => write!(f, "{size} bytes"),
                _ => f.write_str("byte"),
            },
        }
    }
}

/// One of C's own types, or of `stdint.h`'s.
pub(crate) fn basic_type(text: &str) -> Option<Type> {
    const WORDS: [&str; 6] = ["char", "short", "int", "long", "signed", "unsigned"];
    let has = |word| text.split_whitespace().any(|written| written == word);
    let (size, signed) = match text {
        "void" => return Some(Type::Void),
        "bool" | "_Bool" | "uint8_t" => (1, false),
        "int8_t" => (1, true),
        "uint16_t" | "size_t" | "uintptr_t" => (2, false),
        "int16_t" | "ptrdiff_t" | "intptr_t" => (2, true),
        "uint32_t" => (4, false),
        "int32_t" => (4, true),
        _ if !text
            .split_whitespace()
            .all(|word| WORDS.contains(&word) || matches!(word, "const" | "volatile")) =>
        {
            return None;
        }
        _ if has("char") => (1, has("signed")),
        _ if text.matches("long").count() > 1 => return None,
        _ if has("long") => (4, !has("unsigned")),
        "" => return None,
        _ => (2, !has("unsigned")),
    };
    Some(Type::Integer { size, signed })
}
