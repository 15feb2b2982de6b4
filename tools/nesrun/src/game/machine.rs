//! The flags that choose the console.

use std::ffi::OsStr;

use clap::builder::{PossibleValue, StringValueParser, TypedValueParser};
use clap::{Arg, ArgAction, ArgMatches, Args, Command, Error, FromArgMatches};
use nestegg::{Channels, Shortcuts};
use nestegg_play::{
    CheatList, ConsoleOption, DeviceChoice, NamedCheat, OptionKind, Setup, parse_channels,
};

#[derive(Debug, Args)]
#[command(next_help_heading = "The console")]
pub(crate) struct MachineArgs {
    #[command(flatten)]
    options: Options,
    /// Plug in a Four Score, for four controllers
    #[arg(long, conflicts_with_all = ["port1", "port2"])]
    four_score: bool,
    /// A Game Genie code, or ADDR:VALUE in hex; may be repeated
    #[arg(long, value_name = "CODE", value_parser = NamedCheat::parse)]
    cheat: Vec<NamedCheat>,
    /// Silence these channels: pulse1, pulse2, triangle, noise, dmc, apu, a chip such as vrc6, or vrc6:3
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = parse_channels)]
    mute: Vec<Channels>,
    /// Turn every shortcut off; the results are the same, only slower
    #[arg(long)]
    reference: bool,
    /// Turn off the skipping of idle loops alone
    #[arg(long)]
    no_idle_skip: bool,
}

impl MachineArgs {
    pub(crate) fn setup(&self) -> Setup {
        self.over(Setup::default())
    }

    /// Applies these flags to the user's usual choices.
    pub(crate) fn over(&self, mut setup: Setup) -> Setup {
        for (option, value) in &self.options.0 {
            (option.set(&mut setup, value)).expect("the flag's parser has tried this value");
        }
        if self.four_score {
            setup.devices = DeviceChoice::FOUR_SCORE.or(setup.devices);
        }
        setup.cheats = CheatList(self.cheat.clone());
        setup.muted = self.mute.iter().copied().collect();
        if self.reference {
            setup.shortcuts = Shortcuts::empty();
        } else if self.no_idle_skip {
            setup.shortcuts.remove(Shortcuts::IDLE_LOOPS);
        }
        setup
    }
}

/// The console's options that were given. Each has a flag, and a switch has `--no-FLAG` too.
#[derive(Debug)]
struct Options(Vec<(&'static ConsoleOption, String)>);

impl Args for Options {
    fn augment_args(mut command: Command) -> Command {
        for option in ConsoleOption::ALL {
            // Clap takes only static names.
            let flag: &str = option.flag().leak();
            let arg = Arg::new(option.name).long(flag).help(option.help);
            command = if option.kind == OptionKind::Switch {
                let opposite: &str = option.opposite_flag().leak();
                let off = Arg::new(opposite).long(opposite);
                let off = off.help(format!("Turn --{flag} off [default]"));
                command
                    .arg(arg.action(ArgAction::SetTrue).overrides_with(opposite))
                    .arg(off.action(ArgAction::SetTrue))
            } else {
                command.arg(
                    arg.value_name(option.value_name())
                        .value_parser(Values(option)),
                )
            };
        }
        command
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Options {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, Error> {
        let given = |option: &'static ConsoleOption| {
            let value = if option.kind == OptionKind::Switch {
                let is_on = matches.get_flag(option.name);
                let is_off = matches.get_flag(&option.opposite_flag());
                (is_on || is_off).then(|| is_on.to_string())
            } else {
                matches.get_one(option.name).cloned()
            };
            Some((option, value?))
        };
        Ok(Self(ConsoleOption::ALL.iter().filter_map(given).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), Error> {
        self.0.extend(Self::from_arg_matches(matches)?.0);
        Ok(())
    }
}

/// Checks a flag's value, and lists the usual ones for `--help` and completions.
#[derive(Clone)]
struct Values(&'static ConsoleOption);

impl TypedValueParser for Values {
    type Value = String;

    fn parse_ref(
        &self,
        command: &Command,
        arg: Option<&Arg>,
        value: &OsStr,
    ) -> Result<String, Error> {
        let option = self.0;
        let check = move |value: String| option.set(&mut Setup::default(), &value).map(|()| value);
        StringValueParser::new()
            .try_map(check)
            .parse_ref(command, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(self.0.values().into_iter().map(Into::into)))
    }
}
