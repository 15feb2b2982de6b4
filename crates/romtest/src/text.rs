//! Text as people save it.

use std::borrow::Cow;

/// UTF-8, or whatever a byte order mark says.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Lines ended by LF, CRLF or CR, numbered from 1.
pub(crate) fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().flat_map(|line| line.split('\r')))
}

/// The start of a user's text, short and printable enough to quote in a message.
pub(crate) fn excerpt(text: &str) -> String {
    text.chars().take(60).flat_map(char::escape_debug).collect()
}

/// A number as assemblers and C write it: `31`, `$1F`, `0x1F`, `%11111` or `0b11111`.
pub(crate) fn number(text: &str) -> Option<i64> {
    let prefixes = [
        ("$", 16),
        ("0x", 16),
        ("0X", 16),
        ("%", 2),
        ("0b", 2),
        ("", 10),
    ];
    let (digits, radix) = prefixes
        .iter()
        .find_map(|&(prefix, radix)| Some((text.strip_prefix(prefix)?, radix)))?;
    i64::from_str_radix(digits, radix).ok()
}
