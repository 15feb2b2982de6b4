//! From a name, a sum or a source line that a user typed to its address.

use nestegg::Console;

use crate::error::{NameError, Result};
use crate::expression::Node;
use crate::place::Target;
use crate::scope::Scope;
use crate::source::file_and_line;
use crate::symbols::Symbols;
use crate::text;

impl Symbols {
    /// The value of a name, be it an address or a constant.
    ///
    /// # Errors
    /// If the name is unknown or ambiguous, or the file gives no value for it.
    pub fn value(&self, name: &str) -> Result<i64, NameError> {
        let value = self.fixed_target(name, Scope::number_or_address)?.value;
        value.ok_or_else(|| NameError::NoValue(text::excerpt(name)))
    }

    /// Where a label or a source line (`game.c:56`) is, in whatever bank. A line's code may be in
    /// several pieces.
    ///
    /// # Errors
    /// If the name is not one address, or the line has no code.
    pub fn code(&self, place: &str) -> Result<Vec<Target>, NameError> {
        let Some((file, line)) = file_and_line(place) else {
            return Ok(vec![self.target(place)?]);
        };
        match self.code_at_line(file, line)? {
            (found, starts) if found == line => Ok(starts),
            (next, _) => {
                let (file, next) = (text::excerpt(file), Some(next));
                Err(NameError::NoCode { file, line, next })
            }
        }
    }

    /// Where a name is, in whatever bank.
    ///
    /// # Errors
    /// If the name is not one fixed address.
    pub fn target(&self, name: &str) -> Result<Target, NameError> {
        as_address(name, self.fixed_target(name, Scope::address)?)
    }

    fn fixed_target<'a>(
        &'a self,
        name: &str,
        find: fn(&Scope<'a>, &Node) -> Result<Target>,
    ) -> Result<Target, NameError> {
        let scope = Scope::before_running(self);
        let target = find(&scope, &scope.parse(name)?)?;
        if scope.has_looked() {
            let name = text::excerpt(name);
            return Err(NameError::Misuse(format!("`{name}` is no fixed address")));
        }
        Ok(target)
    }

    /// Where the CPU sees a name now.
    ///
    /// # Errors
    /// If the name is not one address, or its bank is not switched in.
    pub fn address(&self, name: &str, console: &Console) -> Result<u16> {
        let scope = Scope::unbounded(self, console);
        let target = scope.address(&scope.parse(name)?)?;
        let target = as_address(name, target)?;
        target
            .address(console)
            .ok_or_else(|| NameError::BankNotMapped {
                name: text::excerpt(name),
                rom_offset: target.rom_offset.unwrap_or_default(),
            })
    }
}

fn as_address(name: &str, target: Target) -> Result<Target, NameError> {
    match target.value {
        Some(value) if u16::try_from(value).is_err() => {
            let name = text::excerpt(name);
            Err(NameError::OutOfRange { name, value })
        }
        _ => Ok(target),
    }
}
