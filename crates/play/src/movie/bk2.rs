//! BizHawk's `.bk2`: a zip with a header, the core's settings, and a log whose `LogKey` line names
//! the control behind each mark of a row. stable-retro writes a dialect of it.

use nestegg::{Buttons, Device, Devices, Expansion, Mat, Region};

use super::{MovieError, Reel, header_flag, header_value, is_pressed, unsupported};
use crate::archive::unpack;
use crate::input::button;
use crate::{ArchiveError, DeviceChoice, Input, InputScript, RamPattern, on_screen, text};

const MAX_HEADER_SIZE: usize = 1 << 20;
const MAX_KEYS: usize = 256;
const PAD_KEYS: [&str; 8] = ["Up", "Down", "Left", "Right", "Start", "Select", "B", "A"];

/// What one mark or number of a row is. Players count from 0.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Control<'a> {
    /// Power or reset. Files disagree with their own `LogKey` on the order, so the mark decides.
    Console,
    Button(usize, Buttons),
    AimX(usize),
    AimY(usize),
    Fire(usize),
    Step(usize, Mat),
    Microphone,
    Other(&'a str),
}

impl<'a> Control<'a> {
    fn named(key: &'a str) -> Self {
        let of_player = || {
            let (player, name) = key.strip_prefix('P')?.split_once(' ')?;
            let player = ["1", "2", "3", "4"].iter().position(|&it| it == player)?;
            Some(match name {
                "Microphone" => Self::Microphone,
                "Zapper X" if player < 2 => Self::AimX(player),
                "Zapper Y" if player < 2 => Self::AimY(player),
                "Fire" if player < 2 => Self::Fire(player),
                _ => match name.strip_prefix("PP").filter(|_| player < 2) {
                    Some(number) => Self::Step(player, Mat::switch(number.parse().ok()?)?),
                    None => Self::Button(player, button(name).ok()?),
                },
            })
        };
        match key {
            "Power" | "Reset" => Self::Console,
            _ => of_player().unwrap_or(Self::Other(key)),
        }
    }
}

pub(super) fn read(file: &[u8]) -> Result<InputScript, MovieError> {
    let part = |name, limit| unpack(file, name, limit).map(|(_, bytes)| bytes);
    let header = part(&["header.txt"], MAX_HEADER_SIZE)?;
    let settings = match part(&["syncsettings.json"], MAX_HEADER_SIZE) {
        Err(ArchiveError::Missing(_)) => Vec::new(),
        settings => settings?,
    };
    let settings = text::decode(&settings).replace(char::is_whitespace, "");
    let header = text::decode(&header);
    let mut script = start(&header, &settings)?;
    let is_retro = header_value(&header, "MovieVersion") == Some("Retro");
    if is_retro {
        if !matches!(part(&["core.bin"], 0), Err(ArchiveError::Missing(_))) {
            return unsupported("starts from a save state of stable-retro");
        }
        script.ram_pattern = RamPattern::Ones.bytes().to_vec();
    }

    let log = part(&["input log.txt"], InputScript::MAX_MOVIE_SIZE)?;
    let log = text::decode(&log);
    let lines = || text::numbered_lines(&log).map(|(_, line)| line.trim());
    let rows = || lines().filter(|line| line.starts_with('|'));
    let mut controls = if is_retro {
        let keys = lines().find(|line| line.starts_with("P1 "));
        let keys = keys.ok_or(MovieError::NotAMovie(
            "a .bk2 of stable-retro, which names its buttons",
        ))?;
        // The two marks that start each row have no names.
        let buttons = keys
            .split_terminator('|')
            .take(MAX_KEYS)
            .map(Control::named);
        [Control::Console; 2].into_iter().chain(buttons).collect()
    } else {
        let keys = lines().find_map(|line| line.strip_prefix("LogKey:"));
        controls(keys.unwrap_or_default(), rows().next().unwrap_or_default())
    };
    script.devices = devices(&controls, setting(&settings, "Famicom").starts_with("true"));
    if is_retro {
        // Its console has both controllers, however many players there are.
        script.devices = Devices::default().into();
    } else if script.devices.ports[0] == Some(Device::FourScore) {
        // BizHawk numbers players port by port, and the first port has pads 1 and 3.
        for control in &mut controls {
            if let Control::Button(player @ (1 | 2), _) = control {
                *player = 3 - *player;
            }
        }
    }
    let mut reel = Reel::new(script, false);
    // stable-retro has run the game up to its first vblank before it records anything.
    reel.frame = is_retro.into();
    rows().try_for_each(|row| add_row(&mut reel, row, &controls))?;
    Ok(reel.finish())
}

/// What follows a key in the settings, which are not always valid JSON: some have `[0xFF]`.
fn setting<'a>(settings: &'a str, key: &str) -> &'a str {
    (settings.split_once(&format!("\"{key}\":"))).map_or("", |(_, rest)| rest)
}

fn start(header: &str, settings: &str) -> Result<InputScript, MovieError> {
    let is_set = |key| header_flag(header, key) == Some(true);
    if let Some(other) = header_value(header, "Platform").filter(|&platform| platform != "NES") {
        return unsupported(format!("is for the {}", text::excerpt(other)));
    } else if is_set("StartsFromSavestate") || is_set("StartsFromSaveRam") {
        return unsupported("starts from a state or a saved game of BizHawk");
    }
    let mut script = InputScript::default();
    script.region = match setting(settings, "RegionOverride").chars().next() {
        Some('1') => Some(Region::Ntsc),
        Some('2') => Some(Region::Pal),
        Some('3') => Some(Region::Dendy),
        _ => {
            header_flag(header, "PAL").map(|is_pal| if is_pal { Region::Pal } else { Region::Ntsc })
        }
    };
    script.ram_pattern =
        ram_pattern(settings).unwrap_or_else(|| RamPattern::Stripes.bytes().to_vec());
    Ok(script)
}

fn ram_pattern(settings: &str) -> Option<Vec<u8>> {
    let list = setting(settings, "InitialWRamStatePattern").strip_prefix('[')?;
    let byte = |byte: &str| match byte.strip_prefix("0x") {
        Some(hex) => u8::from_str_radix(hex, 16).ok(),
        None => byte.parse().ok(),
    };
    list.split_once(']')?.0.split(',').map(byte).collect()
}

/// Movies that were converted from other formats may name fewer pads than they have, or nothing.
fn controls<'a>(keys: &'a str, first_row: &str) -> Vec<Control<'a>> {
    let keys = keys.split(['#', '|']).filter(|key| !key.is_empty());
    let mut controls: Vec<_> = keys.take(MAX_KEYS).map(Control::named).collect();
    if controls.is_empty() {
        controls = vec![Control::Console; 2];
    }
    let marks = first_row.bytes().filter(|&mark| mark != b'|').count();
    let only_pads = |control: &_| matches!(control, Control::Console | Control::Button(..));
    if controls.iter().all(only_pads) {
        for player in controls.len() / 8..(marks / 8).min(4) {
            let buttons = PAD_KEYS.iter().flat_map(|name| button(name));
            controls.extend(buttons.map(|button| Control::Button(player, button)));
        }
    }
    controls
}

fn devices(controls: &[Control<'_>], is_famicom: bool) -> DeviceChoice {
    let (mut ports, mut expansion) = ([Device::None; 2], Expansion::None);
    for &control in controls {
        match control {
            Control::Button(player @ ..2, _) => ports[player] = Device::Pad,
            Control::Button(..) if is_famicom => expansion = Expansion::FourPlayers,
            Control::Button(..) => ports = [Device::FourScore; 2],
            Control::AimX(port) => ports[port] = Device::Zapper,
            Control::Step(port, _) => ports[port] = Device::PowerPad,
            _ => {}
        }
    }
    Devices { ports, expansion }.into()
}

fn add_row(reel: &mut Reel, row: &str, controls: &[Control<'_>]) -> Result<(), MovieError> {
    let (mut input, mut aims) = (Input::default(), [[-1; 2]; 2]);
    // A row may stop before the last pad, but only at the end of a field.
    let mut rest = row.strip_suffix('|').ok_or_else(|| reel.bad_row())?;
    for &control in controls {
        rest = rest.trim_start_matches('|');
        if let Control::AimX(port) | Control::AimY(port) = control {
            let (number, after) = rest.split_once(',').ok_or_else(|| reel.bad_row())?;
            let axis = usize::from(control == Control::AimY(port));
            aims[port][axis] = number.trim().parse().map_err(|_| reel.bad_row())?;
            rest = after;
            continue;
        }
        let Some((mark, after)) = rest.split_at_checked(1) else {
            break;
        };
        rest = after;
        match control {
            _ if !is_pressed(mark.as_bytes()[0]) => {}
            Control::Console if mark == "P" => reel.press_power(&mut input)?,
            Control::Console => input.reset = true,
            Control::Button(player, button) => *input.pad_mut(player) |= button,
            Control::Fire(port) => input.peripherals.pointers[port].fire = true,
            Control::Step(_, switch) => input.peripherals.mat.0 |= switch.0,
            Control::Microphone => input.peripherals.microphone = true,
            Control::Other(key) => return unsupported(format!("uses `{}`", text::excerpt(key))),
            Control::AimX(_) | Control::AimY(_) => {}
        }
    }
    // Rows that were pasted in from another movie may have fields for ports that are empty.
    if !rest.is_empty() && !rest.starts_with('|') {
        // An unknown control may be a number, which is longer than a mark.
        return match controls.iter().find(|it| matches!(it, Control::Other(_))) {
            Some(Control::Other(key)) => unsupported(format!("uses `{}`", text::excerpt(key))),
            _ => Err(reel.bad_row()),
        };
    }
    for (hand, [x, y]) in input.peripherals.pointers.iter_mut().zip(aims) {
        hand.aim = on_screen(x, y);
    }
    reel.add(input);
    Ok(())
}
