//! Reading an expression.

use std::str::FromStr;

use crate::error::NameError;
use crate::text;

/// An expression has at most this many tokens, which also bounds how deep it nests.
const MAX_TOKENS: usize = 400;
/// The longer ones first.
const SIGNS: [&str; 26] = [
    "->", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "+", "-", "*", "/", "%", "&", "|", "^",
    "<", ">", "!", "~", "(", ")", "[", "]", ".",
];

/// An expression in C's syntax, such as `coins[1].taken && lives < 3`, for a [`Scope`] to evaluate.
///
/// Beside C's operators there are `[ADDRESS]` for what is at an address; `byte.X`, `word.X` and
/// `video.X` to read X as a byte, as 16 bits or in the PPU's memory; `cpu.a` and the other
/// registers and flags; `ppu.scanline`, `dot`, `frame`, `scroll_x`, `scroll_y` and `address`; and
/// `sound.pulse1`, `pulse2`, `triangle`, `noise` and `dmc`. Numbers may also be `$1F` or `%11111`.
///
/// [`Scope`]: crate::Scope
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expression(pub(crate) Node);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Node {
    Number(i64),
    Name(String),
    Member(Box<Node>, String),
    Index(Box<Node>, Box<Node>),
    Dereference(Box<Node>),
    AddressOf(Box<Node>),
    /// `[address]`.
    Contents(Box<Node>),
    As(View, Box<Node>),
    Unary(Unary, Box<Node>),
    Binary(Operator, Box<Node>, Box<Node>),
}

/// A way to read an address, whatever its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum View {
    Byte,
    Word,
    Video,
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

    pub(crate) fn apply(self, number: i64) -> i64 {
        match self {
            Self::Plus => number,
            Self::Negate => number.wrapping_neg(),
            Self::Not => (number == 0).into(),
            Self::Invert => !number,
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
    const ALL: [(&str, Self, u8); 18] = [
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

    /// Nothing on an overflow, or a division by zero.
    pub(crate) fn apply(self, a: i64, b: i64) -> Option<i64> {
        Some(match self {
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
            Self::ShiftLeft => a.checked_shl(b.try_into().ok()?)?,
            Self::ShiftRight => a.checked_shr(b.try_into().ok()?)?,
            Self::Add => a.checked_add(b)?,
            Self::Subtract => a.checked_sub(b)?,
            Self::Multiply => a.checked_mul(b)?,
            Self::Divide => a.checked_div(b)?,
            Self::Remainder => a.checked_rem(b)?,
        })
    }
}

impl Expression {
    /// Its value, if it is only arithmetic on numbers and on names that `known` gives.
    pub(crate) fn constant(&self, known: &dyn Fn(&str) -> Option<i64>) -> Option<i64> {
        fn value(node: &Node, known: &dyn Fn(&str) -> Option<i64>) -> Option<i64> {
            match node {
                Node::Number(number) => Some(*number),
                Node::Name(name) => known(name),
                Node::Unary(operator, inner) => Some(operator.apply(value(inner, known)?)),
                Node::Binary(operator, a, b) => operator.apply(value(a, known)?, value(b, known)?),
                _ => None,
            }
        }
        value(&self.0, known)
    }
}

impl FromStr for Expression {
    type Err = NameError;

    fn from_str(text: &str) -> Result<Self, NameError> {
        let mut parser = Parser {
            rest: text.trim(),
            tokens_left: MAX_TOKENS,
        };
        let node = parser.binary(0).filter(|_| parser.rest.is_empty());
        node.map(Self)
            .ok_or_else(|| NameError::Syntax(text::excerpt(text)))
    }
}

struct Parser<'a> {
    rest: &'a str,
    tokens_left: usize,
}

impl<'a> Parser<'a> {
    fn take(&mut self, length: usize) -> Option<&'a str> {
        self.tokens_left = self.tokens_left.checked_sub(1)?;
        let (token, rest) = self.rest.split_at(length);
        self.rest = rest.trim_start();
        Some(token).filter(|token| !token.is_empty())
    }

    fn sign(&self) -> &'static str {
        let found = SIGNS.iter().find(|sign| self.rest.starts_with(**sign));
        found.copied().unwrap_or_default()
    }

    fn expect(&mut self, sign: &str) -> Option<()> {
        (self.sign() == sign)
            .then(|| self.take(sign.len()))?
            .map(drop)
    }

    /// A name with its scopes, or a number.
    fn word(&mut self) -> Option<&'a str> {
        let digits = self.rest.strip_prefix(['$', '%']).unwrap_or(self.rest);
        let after = digits.trim_start_matches(|c: char| c.is_alphanumeric() || "_@:".contains(c));
        self.take(self.rest.len() - after.len())
    }

    fn binary(&mut self, outer_binding: u8) -> Option<Node> {
        let mut left = self.unary()?;
        while let Some(&(sign, operator, binding)) = (Operator::ALL.iter())
            .find(|&&(sign, _, binding)| sign == self.sign() && binding > outer_binding)
        {
            self.expect(sign)?;
            left = Node::Binary(operator, left.into(), self.binary(binding)?.into());
        }
        Some(left)
    }

    fn unary(&mut self) -> Option<Node> {
        let sign = self.sign();
        let operator = Unary::parse(sign);
        if operator.is_none() && !matches!(sign, "*" | "&") {
            return self.postfix();
        }
        self.expect(sign)?;
        let inner = self.unary()?.into();
        Some(match operator {
            Some(operator) => Node::Unary(operator, inner),
            None if sign == "*" => Node::Dereference(inner),
            None => Node::AddressOf(inner),
        })
    }

    fn postfix(&mut self) -> Option<Node> {
        let mut node = self.primary()?;
        loop {
            let view = match &node {
                Node::Name(name) if name == "byte" => Some(View::Byte),
                Node::Name(name) if name == "word" => Some(View::Word),
                Node::Name(name) if name == "video" => Some(View::Video),
                _ => None,
            };
            node = match (self.sign(), view) {
                (".", Some(view)) => {
                    self.expect(".")?;
                    return Some(Node::As(view, self.postfix()?.into()));
                }
                (sign @ ("." | "->"), _) => {
                    self.expect(sign)?;
                    Node::Member(node.into(), self.word()?.to_owned())
                }
                ("[", _) => Node::Index(node.into(), self.bracketed("[", "]")?.into()),
                _ => return Some(node),
            };
        }
    }

    fn bracketed(&mut self, open: &str, close: &str) -> Option<Node> {
        self.expect(open)?;
        let inner = self.binary(0)?;
        self.expect(close).map(|()| inner)
    }

    fn primary(&mut self) -> Option<Node> {
        match self.sign() {
            "(" => self.bracketed("(", ")"),
            "[" => Some(Node::Contents(self.bracketed("[", "]")?.into())),
            _ => match self.word()? {
                name if name.starts_with(|c: char| c.is_alphabetic() || "_@".contains(c)) => {
                    Some(Node::Name(name.to_owned()))
                }
                number => text::parse_number(number).map(Node::Number),
            },
        }
    }
}
