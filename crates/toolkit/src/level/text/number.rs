//! Numbers as programs and people write them: `7`, `007`, `7.0`, `7,00`, `$1F`, `0x1F`.

use crate::level::error::excerpt;
use crate::level::grid::{BLANK, EMPTY, ID_MASK};
use crate::level::{Cause, Numbers};

/// Past this, a number with flip bits is taken for a mistake, such as -2.
const LARGEST_PLAUSIBLE_ID: u32 = 0xF_FFFF;

enum Fault {
    Text,
    Fraction,
    OutOfRange,
}

#[inline]
fn parse(text: &str) -> Result<i64, Fault> {
    text.parse().or_else(|_| parse_unusual(text))
}

fn parse_unusual(text: &str) -> Result<i64, Fault> {
    if let Some(digits) = ["$", "0x", "0X"]
        .iter()
        .find_map(|prefix| text.strip_prefix(prefix))
    {
        if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return Err(Fault::Text);
        }
        return i64::from_str_radix(digits, 16).map_err(|_| Fault::OutOfRange);
    }
    if let Some((whole, decimals)) = text.split_once(['.', ','])
        && !decimals.is_empty()
        && decimals.bytes().all(|byte| byte == b'0')
    {
        return whole.parse().map_err(|_| Fault::Text);
    }
    // Without a point or a sign, `1E2` is as likely to be hexadecimal.
    let is_bare_exponent = text.contains(['e', 'E']) && !text.contains(['.', ',', '+', '-']);
    if is_bare_exponent || !text.ends_with(|c: char| c.is_ascii_digit()) {
        return Err(Fault::Text);
    }
    // A spreadsheet may have rounded a flipped tile to `1.07E+09`.
    let digits = text
        .bytes()
        .take_while(|byte| !b"eE".contains(byte))
        .filter(u8::is_ascii_digit);
    let exact_below = 10_f64.powi(digits.count().clamp(6, 10) as i32);
    match text.replacen(',', ".", 1).parse::<f64>() {
        Ok(value) if value.abs() >= exact_below => Err(Fault::OutOfRange),
        Ok(value) if value.fract() == 0.0 => Ok(value as i64),
        Ok(_) => Err(Fault::Fraction),
        Err(_) => Err(Fault::Text),
    }
}

/// Whether this is a number of any kind, even one that no cell may hold.
pub(super) fn is_number(text: &str) -> bool {
    !matches!(parse(text), Err(Fault::Text))
}

pub(in crate::level) fn whole_number<T: TryFrom<i64>>(text: &str) -> Option<T> {
    parse(text.trim()).ok()?.try_into().ok()
}

/// `1.000` and `1,000` are one or a thousand, depending on the country.
pub(super) fn may_be_thousands(text: &str) -> bool {
    matches!(
        text.as_bytes(),
        [b'1'..=b'9', .., b'.' | b',', b'0', b'0', b'0']
    )
}

/// A cell's tile id, or [`EMPTY`] or [`BLANK`].
#[inline]
pub(super) fn cell(text: &str, numbers: Numbers) -> Result<u32, Cause> {
    if text.is_empty() {
        return Ok(BLANK);
    }
    let refuse = |cause: fn(String) -> Cause| Err(cause(excerpt(text)));
    let value = match parse(text) {
        Ok(value) => value,
        Err(Fault::Text) => return refuse(Cause::Text),
        Err(Fault::Fraction) => return refuse(Cause::Fraction),
        Err(Fault::OutOfRange) => return refuse(Cause::NotATile),
    };
    let id = value as u32 & ID_MASK;
    let is_32_bit = (i64::from(i32::MIN)..=i64::from(u32::MAX)).contains(&value);
    let is_tile = value == i64::from(id) || (is_32_bit && id <= LARGEST_PLAUSIBLE_ID);
    match numbers {
        Numbers::Gids if is_tile && value >= 0 => Ok(id.checked_sub(1).unwrap_or(EMPTY)),
        Numbers::Gids => refuse(Cause::NotAGid),
        _ if value == -1 => Ok(EMPTY),
        _ if !is_tile => refuse(Cause::NotATile),
        // Tiled's CSV prints flipped tiles signed. Only its maps print them unsigned.
        Numbers::Unstated if value > i64::from(i32::MAX) => Err(Cause::MaybeGids),
        _ => Ok(id),
    }
}
