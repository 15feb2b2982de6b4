//! From the tables of `set`, `expect` and `until` to pairs of a key and a value.

use nestegg_play::text::excerpt;
use nestegg_symbols::{NameError, Pair, Symbols};
use toml::{Table, Value};

/// Each element of a list or table gets a copy of its key.
const MAX_KEY_SIZE: usize = 256;

/// The pairs of a table, with dotted keys joined and a pair for each element of a list.
pub(super) fn parse(table: &Table, symbols: &Symbols) -> Result<Vec<Pair>, NameError> {
    let mut pairs = Vec::new();
    for (key, value) in table {
        flatten(key, value, symbols, &mut pairs)?;
    }
    if pairs.is_empty() {
        return Err(NameError::Misuse(
            "expected at least one `name = value`".into(),
        ));
    }
    Ok(pairs)
}

fn flatten(
    key: &str,
    value: &Value,
    symbols: &Symbols,
    pairs: &mut Vec<Pair>,
) -> Result<(), NameError> {
    let mistake = |message| Err(NameError::Misuse(message));
    if key.len() > MAX_KEY_SIZE {
        let key = excerpt(key);
        return mistake(format!(
            "`{key}...` is over the limit of {MAX_KEY_SIZE} bytes for a name"
        ));
    }
    match value {
        Value::Integer(number) => pairs.push(Pair::with_number(key, *number, symbols)?),
        Value::Boolean(flag) => pairs.push(Pair::with_number(key, (*flag).into(), symbols)?),
        Value::String(text) => pairs.push(Pair::with_text(key, text, symbols)?),
        Value::Table(fields) if fields.is_empty() => {
            return mistake(format!("`{key}` needs at least one value"));
        }
        Value::Table(fields) => {
            for (name, value) in fields {
                flatten(&format!("{key}.{name}"), value, symbols, pairs)?;
            }
        }
        Value::Array(elements) if elements.is_empty() => {
            return mistake(format!("`{key}` needs at least one value"));
        }
        Value::Array(elements) => {
            let is_nested = |element: &Value| element.is_table() || element.is_array();
            let keys = if elements.iter().any(is_nested) {
                (0..elements.len())
                    .map(|index| format!("{key}[{index}]"))
                    .collect()
            } else {
                Pair::element_keys(key, elements.len(), symbols)?
            };
            for (key, element) in keys.iter().zip(elements) {
                flatten(key, element, symbols, pairs)?;
            }
        }
        Value::Float(_) | Value::Datetime(_) => {
            let found = value.type_str();
            return mistake(format!(
                "`{key}` needs a whole number, true, false or a string, not a {found}"
            ));
        }
    }
    Ok(())
}
