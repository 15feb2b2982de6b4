//! Reading an expression.

use std::borrow::Cow;
use std::cell::Cell;
use std::str::FromStr;

use crate::arithmetic::{Int, Operand, Operator, Unary};
use crate::error::NameError;
use crate::text;

/// An expression has at most this many tokens, which also bounds how deep it nests.
const MAX_TOKENS: usize = 400;
/// The longer ones first.
const SIGNS: [&str; 28] = [
    "->", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "+", "-", "*", "/", "%", "&", "|", "^",
    "<", ">", "!", "~", "(", ")", "[", "]", ".", "?", ":",
];
/// A type's name that starts with one of these has more words.
const KEYWORDS: [&str; 9] = [
    "const", "volatile", "signed", "unsigned", "short", "long", "struct", "union", "enum",
];

/// An expression in C's syntax, such as `coins[1].taken && lives < 3`, for a [`Scope`] to evaluate.
///
/// It has C's integer types with cc65's sizes, casts and `sizeof`. Beside C's operators there are
/// `[ADDRESS]` for what is at an address; `byte.X`, `word.X` and
/// `video.X` to read X as a byte, as 16 bits or in the PPU's memory; `cpu.a` and the other
/// registers and flags; `ppu.scanline`, `dot`, `frame`, `scroll_x`, `scroll_y` and `address`; and
/// `sound.pulse1`, `pulse2`, `triangle`, `noise` and `dmc`. Numbers may also be `$1F` or `%11111`.
/// A program's own struct called `ppu`, `video` or the like wins, and `@ppu.dot` is always the chip.
///
/// [`Scope`]: crate::Scope
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expression {
    node: Node,
    /// Kept if the tree depends on what the program's names are.
    text_to_reread: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Node {
    Number(Operand),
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
    /// `a ? b : c`.
    Conditional(Box<[Node; 3]>),
    Cast(TypeName, Box<Node>),
    SizeOf(Box<Node>),
    SizeOfType(TypeName),
}

/// A type as a cast spells it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct TypeName {
    /// `unsigned char`, `struct Coin` or a typedef, without `const` and `volatile`.
    pub(crate) base: String,
    /// How many stars follow it.
    pub(crate) pointers: usize,
}

/// A way to read an address, whatever its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum View {
    Byte,
    Word,
    Video,
}

impl Expression {
    /// Its tree, now that the program's names are known.
    pub(crate) fn tree(&self, grammar: Grammar) -> Result<Cow<'_, Node>, NameError> {
        Ok(match &self.text_to_reread {
            Some(text) => Cow::Owned(grammar.parse(text)?),
            None => Cow::Borrowed(&self.node),
        })
    }
}

impl FromStr for Expression {
    type Err = NameError;

    fn from_str(text: &str) -> Result<Self, NameError> {
        let has_asked = Cell::new(false);
        let ask = |_: &str| {
            has_asked.set(true);
            false
        };
        let grammar = Grammar {
            is_type: &ask,
            is_struct: &ask,
            has_octal: true,
        };
        let node = grammar.parse(text)?;
        let text_to_reread = has_asked.get().then(|| text.to_owned());
        Ok(Self {
            node,
            text_to_reread,
        })
    }
}

/// What the reading of an expression depends on. As in C, `(name) - 1` is a cast only if `name` is
/// a type.
#[derive(Clone, Copy)]
pub(crate) struct Grammar<'a> {
    pub(crate) is_type: &'a dyn Fn(&str) -> bool,
    /// Whether the program has a struct of this name, which then wins over `video.` and its like.
    pub(crate) is_struct: &'a dyn Fn(&str) -> bool,
    /// Whether `010` is eight.
    pub(crate) has_octal: bool,
}

impl Grammar<'_> {
    pub(crate) fn parse(self, text: &str) -> Result<Node, NameError> {
        let mut parser = Parser {
            grammar: self,
            rest: text.trim(),
            tokens_left: MAX_TOKENS,
        };
        let node = parser.conditional().filter(|_| parser.rest.is_empty());
        node.ok_or_else(|| NameError::Syntax(text::excerpt(text)))
    }

    /// The view that `name.` stands for, if it stands for one.
    pub(crate) fn view(self, name: &str) -> Option<View> {
        let view = match name.strip_prefix('@').unwrap_or(name) {
            "byte" => View::Byte,
            "word" => View::Word,
            "video" => View::Video,
            _ => return None,
        };
        (name.starts_with('@') || !(self.is_struct)(name)).then_some(view)
    }
}

#[derive(Clone, Copy)]
struct Parser<'a> {
    grammar: Grammar<'a>,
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
        let is_in_word = |c: char| c.is_alphanumeric() || "_@".contains(c);
        let mut after = self.rest.strip_prefix(['$', '%']).unwrap_or(self.rest);
        after = after.trim_start_matches(is_in_word);
        while let Some(inner) = after.strip_prefix("::") {
            after = inner.trim_start_matches(is_in_word);
        }
        self.take(self.rest.len() - after.len())
    }

    fn conditional(&mut self) -> Option<Node> {
        let condition = self.binary(0)?;
        if self.expect("?").is_none() {
            return Some(condition);
        }
        let if_true = self.conditional()?;
        self.expect(":")?;
        Some(Node::Conditional(
            [condition, if_true, self.conditional()?].into(),
        ))
    }

    /// Takes `(TYPE)` if that comes next. `is_sure` is given what follows, and says whether a single
    /// name in brackets can only be a type there.
    fn type_name(&mut self, is_sure: fn(&str) -> bool) -> Option<TypeName> {
        let mut ahead = *self;
        ahead.expect("(")?;
        let mut words = Vec::new();
        let mut pointers = 0;
        while ahead.expect(")").is_none() {
            if !words.is_empty() && ahead.expect("*").is_some() {
                pointers += 1;
                continue;
            }
            let word = ahead.word().filter(|word| is_name(word))?;
            match pointers {
                0 => words.push(word),
                _ if is_qualifier(word) => {}
                _ => return None,
            }
        }
        let is_type = match words[..] {
            [name] => pointers > 0 || is_sure(ahead.rest) || (self.grammar.is_type)(name),
            _ => words.iter().any(|word| KEYWORDS.contains(word)),
        };
        words.retain(|word| !is_qualifier(word));
        let base = words.join(" ");
        is_type.then(|| {
            *self = ahead;
            TypeName { base, pointers }
        })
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
        let starts_operand = |rest: &str| {
            !rest.starts_with("!=")
                && rest.starts_with(|c: char| c.is_alphanumeric() || "_@$'(~!".contains(c))
        };
        if let Some(ty) = self.type_name(starts_operand) {
            return Some(Node::Cast(ty, self.unary()?.into()));
        }
        let mut ahead = *self;
        if ahead.word() == Some("sizeof") {
            *self = ahead;
            return Some(match self.type_name(|_| false) {
                Some(ty) => Node::SizeOfType(ty),
                None => Node::SizeOf(self.unary()?.into()),
            });
        }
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
                Node::Name(name) if self.sign() == "." => self.grammar.view(name),
                _ => None,
            };
            node = match (self.sign(), view) {
                (".", Some(view)) => {
                    self.expect(".")?;
                    return Some(Node::As(view, self.unary()?.into()));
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
        let inner = self.conditional()?;
        self.expect(close).map(|()| inner)
    }

    fn primary(&mut self) -> Option<Node> {
        match self.sign() {
            "(" => self.bracketed("(", ")"),
            "[" => Some(Node::Contents(self.bracketed("[", "]")?.into())),
            _ if self.rest.starts_with('\'') => self.character(),
            _ => match self.word()? {
                name if is_name(name) => Some(Node::Name(name.to_owned())),
                number => Operand::parse(number, self.grammar.has_octal).map(Node::Number),
            },
        }
    }

    /// `'A'` or `'\n'`, in ASCII.
    fn character(&mut self) -> Option<Node> {
        let (value, length) = match *self.rest.as_bytes() {
            [_, b'\\', b'0', b'\'', ..] => (0, 4),
            [_, b'\\', b'n', b'\'', ..] => (b'\n', 4),
            [_, b'\\', quoted @ (b'\\' | b'\''), b'\'', ..] => (quoted, 4),
            [_, plain, b'\'', ..] => (plain, 3),
            _ => return None,
        };
        self.take(length)?;
        Some(Node::Number(Operand {
            value: value.into(),
            int: Int::Signed,
        }))
    }
}

fn is_name(word: &str) -> bool {
    word.starts_with(|c: char| c.is_alphabetic() || "_@".contains(c))
}

fn is_qualifier(word: &str) -> bool {
    matches!(word, "const" | "volatile")
}
