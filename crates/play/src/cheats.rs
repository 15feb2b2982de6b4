//! Lists of cheats, as players type them and as RetroArch's `.cht` files keep them.

mod cht;

use nestegg::{Cheat, CheatError};

pub use self::cht::{LeftOutCheat, WhyLeftOut};

/// One or more codes that only make sense together.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NamedCheat {
    /// What it does, or else its codes.
    pub name: String,
    /// Its codes.
    pub codes: Vec<Cheat>,
    /// Whether it is switched on.
    pub is_on: bool,
}

impl NamedCheat {
    /// Reads codes that are joined by `+`, `,` or `;`, and switches them on.
    ///
    /// # Errors
    /// At the first that is no [`Cheat`].
    pub fn parse(codes: &str) -> Result<Self, CheatError> {
        let joints = ['+', ',', ';'];
        let name = codes.trim().trim_end_matches(joints);
        Ok(Self {
            codes: (name.split(joints).map(str::parse)).collect::<Result<_, _>>()?,
            name: name.to_owned(),
            is_on: true,
        })
    }
}

/// A game's cheats, each on or off.
///
/// ```
/// use nestegg_play::CheatList;
///
/// let file = b"cheats = 1\ncheat0_desc = \"Lives\"\ncheat0_code = \"SXIOPO+075A:08\"\n";
/// let (mut list, left_out) = CheatList::parse_cht(file);
/// assert!(left_out.is_empty() && list.codes_in_force().is_empty());
/// list.0[0].is_on = true;
/// assert_eq!(list.codes_in_force().len(), 2);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CheatList(pub Vec<NamedCheat>);

impl CheatList {
    /// The most that hosts read of a `.cht` file.
    pub const MAX_FILE_SIZE: usize = 1 << 20;

    /// What to give [`Console::set_cheats`](nestegg::Console::set_cheats).
    pub fn codes_in_force(&self) -> Vec<Cheat> {
        let on = self.0.iter().filter(|cheat| cheat.is_on);
        on.flat_map(|cheat| cheat.codes.iter().copied()).collect()
    }
}
