//! The pages of settings: picture, sound, and each game's console.

use nestegg::Device;
use nestegg_play::{Action, ConsoleOption, NamedPalette, OptionKind};

use super::Pages;
use crate::player::mapping::capitalised;
use crate::player::menu::Value::{Choice, Switch};
use crate::player::menu::{Command, Item, Setting, Sheet, Value};
use crate::player::playing::Playing;
use crate::player::settings::Overscan;

fn item(label: &str, setting: Setting, value: Value) -> Item {
    Item::new(label, Command::Adjust(setting)).with(value)
}

impl Pages<'_> {
    pub(super) fn picture_sheet(&self) -> Sheet {
        let settings = self.settings;
        let palette = match settings.colours {
            Some(colours) => colours.named().title,
            None if settings.has_palette_file() => "Your .pal file",
            None => NamedPalette::ALL[0].title,
        };
        let hides_overscan = settings.overscan == Overscan::Hide;
        let items = vec![
            Item::new("Full screen", Command::Act(Action::Fullscreen))
                .with(Switch(self.is_fullscreen)),
            item(
                "Scaling",
                Setting::Scaling,
                Choice(settings.scaling.describe().into()),
            )
            .noting("Whole keeps every line the same height. 8:7 is the shape of a TV's pixels."),
            item("Palette", Setting::Palette, Choice(palette.into())),
            item("Scanlines", Setting::Scanlines, Switch(settings.scanlines)),
            item(
                "Composite video",
                Setting::Composite,
                Switch(settings.composite),
            )
            .noting("The blur and colour fringes of the console's video cable."),
            item("Hide overscan", Setting::Overscan, Switch(hides_overscan))
                .noting("Most TVs hid the top and bottom 8 lines."),
        ];
        Sheet::new("Picture", items, "")
    }

    pub(super) fn sound_sheet(&self) -> Sheet {
        let volume = self.settings.volume.to_string();
        let latency = format!("{} ms", self.settings.sound_latency.time().as_millis());
        let items = vec![
            item("Volume", Setting::Volume, Choice(volume)),
            Item::new("Mute", Command::Act(Action::Mute)).with(Switch(self.is_muted)),
            item("Latency", Setting::SoundLatency, Choice(latency))
                .noting("How far the sound is behind the picture. Raise it if the sound crackles."),
        ];
        Sheet::new("Sound", items, "")
    }
}

pub(super) fn console_sheet(playing: &Playing) -> Sheet {
    let session = &playing.session;
    let ports = session.console().devices().ports;
    let mut items = vec![
        item(
            "Zapper",
            Setting::Zapper,
            Switch(ports.contains(&Device::Zapper)),
        )
        .noting("Aim and fire with the mouse. The right button fires away from the screen."),
        item(
            "Four Score",
            Setting::FourScore,
            Switch(ports.contains(&Device::FourScore)),
        )
        .noting("The adapter for four players."),
    ];
    let overclock = session.console().overclock();
    let mut options: Vec<_> = ConsoleOption::ALL.iter().collect();
    options.sort_by_key(|option| option.kind == OptionKind::Device);
    for option in options {
        let value = option.get(session.setup());
        let value = match option.kind {
            OptionKind::Switch => Switch(value != option.default_value()),
            // A save state has brought an overclock.
            _ if option.name == "overclock" && value == "auto" && overclock > 0 => {
                Choice(format!("Auto: {overclock}"))
            }
            _ if matches!(value.as_str(), "ntsc" | "pal" | "ff") => Choice(value.to_uppercase()),
            _ => Choice(capitalised(&value.replace('-', " "))),
        };
        let note = option.menu_note();
        items.push(item(option.title, Setting::Console(option.name), value).noting(note));
    }
    let note = "Applies a change of region, RAM at power-on or warm-up.";
    items.push(Item::new("Power off and on", Command::Power).noting(note));
    Sheet::new("Console, for this game", items, "")
}
