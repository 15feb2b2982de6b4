//! Text as people type it.

pub(crate) use nestegg_play::text::{decode, excerpt, numbered_lines};

/// A number as assemblers and C write it: `31`, `$1F`, `0x1F`, `%11111` or `0b11111`.
pub fn parse_number(text: &str) -> Option<i64> {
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

/// ld65 writes a negative value in two's complement, 32 or 64 bits wide.
pub(crate) fn ld65_value(hex: &str) -> Option<i64> {
    Some((u64::from_str_radix(hex, 16).ok()? as i32).into())
}
