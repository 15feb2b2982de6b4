//! C's integer arithmetic, with cc65's sizes: an `int` has 16 bits and a `long` has 32.

use crate::text::parse_number;
use crate::types::Type;

/// A type that arithmetic is done in. They are in the order of C's usual arithmetic conversions,
/// so two operands meet in the greater of their types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Int {
    Signed,
    Unsigned,
    Long,
    UnsignedLong,
    /// Never wraps around.
    Unbounded,
}

impl Int {
    /// C's integer promotions. An assembler's constant is a `long`, as it is to ca65.
    pub(crate) fn promoted(ty: &Type) -> Self {
        if let Type::Enum(enumeration) = ty {
            let fits = enumeration.values.iter().all(|(_, value)| *value < 0x8000);
            return if fits { Self::Signed } else { Self::Unsigned };
        }
        match (ty.bits(), ty.is_signed()) {
            (Some(..16), _) | (Some(16), true) => Self::Signed,
            (Some(16), false) => Self::Unsigned,
            (Some(32), false) => Self::UnsignedLong,
            _ => Self::Long,
        }
    }

    pub(crate) fn ty(self) -> Type {
        let size = self.bits() as usize / 8;
        match self {
            Self::Signed | Self::Long => Type::Integer { size, signed: true },
            Self::Unsigned | Self::UnsignedLong => Type::Integer {
                size,
                signed: false,
            },
            Self::Unbounded => Type::Number,
        }
    }

    fn bits(self) -> u32 {
        match self {
            Self::Signed | Self::Unsigned => 16,
            Self::Long | Self::UnsignedLong => 32,
            Self::Unbounded => 64,
        }
    }

    pub(crate) fn wrap(self, value: i64) -> i64 {
        self.ty().wrap(value).unwrap_or(value)
    }

    fn convert(self, value: i128) -> Option<Operand> {
        let value = match self {
            Self::Unbounded => value.try_into().ok()?,
            _ => self.wrap(value as i64),
        };
        Some(Operand { value, int: self })
    }
}

/// Which rules an expression is worked out by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rules {
    /// C's, as in the debugger.
    C,
    /// Nothing wraps around unless it is cast, as in test files and addresses.
    Unbounded,
}

impl Rules {
    pub(crate) fn operand(self, value: i64, ty: &Type) -> Operand {
        match self {
            Self::C => Operand {
                value,
                int: Int::promoted(ty),
            },
            Self::Unbounded => Operand::unbounded(value),
        }
    }
}

/// A number, and the type that it has in arithmetic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Operand {
    pub(crate) value: i64,
    pub(crate) int: Int,
}

impl Operand {
    pub(crate) fn unbounded(value: i64) -> Self {
        let int = Int::Unbounded;
        Self { value, int }
    }

    fn of_truth(holds: bool) -> Self {
        Self {
            value: holds.into(),
            int: Int::Signed,
        }
    }

    /// Reads `40000`, `0x1Fu`, `$1F` or `010L`, and gives it the first type that can hold it.
    pub(crate) fn parse(literal: &str, has_octal: bool) -> Option<Self> {
        let digits = literal.trim_end_matches(['u', 'U', 'l', 'L']);
        let (is_unsigned, is_long) = match &*literal[digits.len()..].to_ascii_lowercase() {
            "" => (false, false),
            "u" => (true, false),
            "l" => (false, true),
            "ul" | "lu" => (true, true),
            _ => return None,
        };
        let value = match digits.as_bytes() {
            [b'0', b'0'..=b'9', ..] if has_octal => i64::from_str_radix(digits, 8).ok()?,
            _ => parse_number(digits)?,
        };
        let is_decimal = !digits.starts_with(['0', '$', '%']);
        let types = [
            (Int::Signed, !is_unsigned && !is_long),
            (Int::Unsigned, !is_long && (is_unsigned || !is_decimal)),
            (Int::Long, !is_unsigned),
            (Int::UnsignedLong, true),
        ];
        let first = types
            .into_iter()
            .find(|&(int, is_allowed)| is_allowed && int.wrap(value) == value);
        let int = first.map_or(Int::Unbounded, |(int, _)| int);
        Some(Self { value, int })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unary {
    Plus,
    Negate,
    Not,
    Invert,
}

impl Unary {
    pub(crate) fn parse(sign: &str) -> Option<Self> {
        Some(match sign {
            "+" => Self::Plus,
            "-" => Self::Negate,
            "!" => Self::Not,
            "~" => Self::Invert,
            _ => return None,
        })
    }

    /// `None` if unbounded arithmetic overflows.
    pub(crate) fn apply(self, operand: Operand) -> Option<Operand> {
        let value = i128::from(operand.value);
        match self {
            Self::Plus => Some(operand),
            Self::Negate => operand.int.convert(-value),
            Self::Not => Some(Operand::of_truth(value == 0)),
            Self::Invert => operand.int.convert(!value),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Or,
    And,
    BitOr,
    BitXor,
    BitAnd,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    ShiftLeft,
    ShiftRight,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

impl Operator {
    /// With how tightly each binds.
    pub(crate) const ALL: [(&str, Self, u8); 18] = [
        ("||", Self::Or, 1),
        ("&&", Self::And, 2),
        ("|", Self::BitOr, 3),
        ("^", Self::BitXor, 4),
        ("&", Self::BitAnd, 5),
        ("==", Self::Equal, 6),
        ("!=", Self::Unequal, 6),
        ("<", Self::Less, 7),
        ("<=", Self::AtMost, 7),
        (">", Self::Greater, 7),
        (">=", Self::AtLeast, 7),
        ("<<", Self::ShiftLeft, 8),
        (">>", Self::ShiftRight, 8),
        ("+", Self::Add, 9),
        ("-", Self::Subtract, 9),
        ("*", Self::Multiply, 10),
        ("/", Self::Divide, 10),
        ("%", Self::Remainder, 10),
    ];

    pub(crate) fn parse(sign: &str) -> Option<Self> {
        Self::ALL.iter().find(|row| row.0 == sign).map(|row| row.1)
    }

    pub(crate) fn is_comparison(self) -> bool {
        (Self::ALL.iter())
            .any(|&(_, operator, binding)| operator == self && matches!(binding, 6 | 7))
    }

    /// Whether its result is a truth value.
    pub(crate) fn is_test(self) -> bool {
        self.is_comparison() || matches!(self, Self::And | Self::Or)
    }

    /// Whether a comparison holds for two plain numbers.
    pub(crate) fn holds(self, left: i64, right: i64) -> bool {
        let result = self.apply(Operand::unbounded(left), Operand::unbounded(right));
        result.is_some_and(|result| result.value != 0)
    }

    /// `None` for a division by zero, a shift by more bits than the type has, or an overflow of
    /// unbounded arithmetic.
    pub(crate) fn apply(self, left: Operand, right: Operand) -> Option<Operand> {
        let int = match self {
            Self::ShiftLeft | Self::ShiftRight => left.int,
            _ => left.int.max(right.int),
        };
        let a = i128::from(int.wrap(left.value));
        let b = i128::from(int.wrap(right.value));
        let count = || {
            u32::try_from(right.value)
                .ok()
                .filter(|&count| count < int.bits())
        };
        let result = match self {
            Self::Or => (a != 0 || b != 0).into(),
            Self::And => (a != 0 && b != 0).into(),
            Self::BitOr => a | b,
            Self::BitXor => a ^ b,
            Self::BitAnd => a & b,
            Self::Equal => (a == b).into(),
            Self::Unequal => (a != b).into(),
            Self::Less => (a < b).into(),
            Self::AtMost => (a <= b).into(),
            Self::Greater => (a > b).into(),
            Self::AtLeast => (a >= b).into(),
            Self::ShiftLeft => a << count()?,
            Self::ShiftRight => a >> count()?,
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a.checked_div(b)?,
            Self::Remainder => a.checked_rem(b)?,
        };
        if self.is_test() {
            return Some(Operand::of_truth(result != 0));
        }
        int.convert(result)
    }
}
