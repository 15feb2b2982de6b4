//! FCEUX's `.fm2`: lines of `KEY VALUE`, then `|COMMANDS|PORT|PORT||` for each frame, or the same in
//! binary.

use nestegg::{Buttons, Device, Expansion, Region};

use super::{MovieError, Reel, header_flag, header_value, is_pressed, unsupported};
use crate::{DeviceChoice, Input, InputScript, RamPattern, on_screen, text};

const RESET: u8 = 1;
const POWER: u8 = 2;
/// X, Y, the mouse buttons and the trigger, then when FCEUX's own gun last saw light.
const BINARY_ZAPPER_SIZE: usize = 12;

pub(super) fn read(file: &[u8]) -> Result<InputScript, MovieError> {
    let log_start = (file.windows(2).position(|pair| pair == b"\n|")).map_or(file.len(), |n| n + 1);
    let (header, binary_log) = file.split_at(log_start);
    let is_binary = header_flag(&text::decode(header), "binary") == Some(true);
    let whole = text::decode(if is_binary { header } else { file });
    let header = whole.split("\n|").next().unwrap_or_default();
    let mut movie = Movie::new(header)?;
    let length = header_value(header, "length").and_then(|length| length.parse().ok());
    let length = length.unwrap_or(usize::MAX);
    if is_binary {
        let size = 1 + (movie.columns.iter().map(|&it| binary_size(it))).sum::<usize>();
        for row in binary_log.get(1..).unwrap_or(&[]).chunks(size).take(length) {
            movie.add_row(binary_row(row, &movie.columns))?;
        }
    } else {
        let rows = text::numbered_lines(&whole).filter_map(|it| it.1.trim().strip_prefix('|'));
        for row in rows.take(length) {
            movie.add_row(text_row(row, &movie.columns))?;
        }
    }
    Ok(movie.reel.finish())
}

struct Movie {
    reel: Reel,
    /// The device of each field after the commands.
    columns: Vec<Device>,
    /// Whether pad 2's Start stands for the microphone.
    has_microphone: bool,
}

impl Movie {
    fn new(header: &str) -> Result<Self, MovieError> {
        let is_set = |key| header_flag(header, key) == Some(true);
        if header_value(header, "version") != Some("3") {
            return Err(MovieError::NotAMovie("an .fm2 file, which has `version 3`"));
        } else if header_value(header, "savestate").is_some() {
            return unsupported("starts from a state of FCEUX");
        } else if header_value(header, "port2").is_some_and(|device| device != "0") {
            return unsupported("has a device in the expansion port");
        }
        let device = |key| match header_value(header, key) {
            Some("0") => Ok(Device::None),
            Some("1") | None => Ok(Device::Pad),
            Some("2") => Ok(Device::Zapper),
            Some(other) => unsupported(format!("has the device {}", text::excerpt(other))),
        };
        let (ports, columns) = if is_set("fourscore") {
            ([Device::FourScore; 2], vec![Device::Pad; 4])
        } else {
            let ports = [device("port0")?, device("port1")?];
            (ports, ports.to_vec())
        };
        let mut script = InputScript::default();
        script.devices = DeviceChoice {
            ports: ports.map(Some),
            expansion: Some(Expansion::None),
        };
        script.region = Some([Region::Ntsc, Region::Pal][usize::from(is_set("palFlag"))]);
        let pattern = match header_value(header, "RAMInitOption") {
            None | Some("0") => RamPattern::Stripes,
            Some("1") => RamPattern::Ones,
            Some("2") => RamPattern::Zeros,
            Some(_) => return unsupported("starts with FCEUX's random RAM"),
        };
        script.ram_pattern = pattern.bytes().to_vec();
        Ok(Self {
            reel: Reel::new(script, true),
            columns,
            has_microphone: is_set("microphone"),
        })
    }

    fn add_row(&mut self, row: Option<(u8, Input)>) -> Result<(), MovieError> {
        let (commands, mut input) = row.ok_or_else(|| self.reel.bad_row())?;
        if commands & !(RESET | POWER) != 0 {
            let row = self.reel.row;
            return unsupported(format!("changes a disk or inserts a coin on frame {row}"));
        } else if commands & POWER != 0 {
            self.reel.press_power(&mut input)?;
        }
        // A reset adds nothing to a power-on in the same frame.
        input.reset = commands == RESET && self.reel.row > 0;
        if self.has_microphone && input.pads[1].contains(Buttons::START) {
            input.pads[1].remove(Buttons::START);
            input.peripherals.microphone = true;
        }
        self.reel.add(input);
        Ok(())
    }
}

fn binary_size(device: Device) -> usize {
    match device {
        Device::Pad => 1,
        Device::Zapper => BINARY_ZAPPER_SIZE,
        _ => 0,
    }
}

fn binary_row(mut row: &[u8], columns: &[Device]) -> Option<(u8, Input)> {
    let (commands, mut input) = (*row.split_off_first()?, Input::default());
    for (column, &device) in columns.iter().enumerate() {
        match *row.split_off(..binary_size(device))? {
            [pad] => *input.pad_mut(column) = Buttons::from_bits_retain(pad),
            [x, y, buttons, trigger, ..] => {
                shoot(&mut input, column, [x, y, buttons, trigger].map(i32::from));
            }
            _ => {}
        }
    }
    Some((commands, input))
}

fn text_row(row: &str, columns: &[Device]) -> Option<(u8, Input)> {
    let mut fields = row.split('|');
    let (commands, mut input) = (fields.next()?.trim().parse().ok()?, Input::default());
    for (column, device) in columns.iter().enumerate() {
        let field = fields.next()?;
        match (device, field.len()) {
            (Device::Pad, 8) => {
                // `RLDUTSBA`: the bits of `Buttons`, from the top.
                let marks = field.bytes();
                let bits = marks.fold(0, |bits, mark| bits << 1 | u8::from(is_pressed(mark)));
                *input.pad_mut(column) = Buttons::from_bits_retain(bits);
            }
            (Device::Zapper, _) => {
                let mut numbers = field.split_whitespace();
                let [x, y, buttons, trigger] = [(); 4].map(|()| numbers.next()?.parse().ok());
                shoot(&mut input, column, [x?, y?, buttons?, trigger?]);
            }
            (_, 0) => {}
            _ => return None,
        }
    }
    Some((commands, input))
}

/// `buttons` are the mouse's at the last click, and stay set after it; the second button aims away
/// from the screen. `trigger` counts down the frames for which the trigger is still pulled.
fn shoot(input: &mut Input, port: usize, [x, y, buttons, trigger]: [i32; 4]) {
    let hand = &mut input.peripherals.pointers[port];
    hand.aim = on_screen(x, y).filter(|_| buttons & 2 == 0);
    hand.fire = trigger != 0;
}
