//! One frame's input, and its spelling: `right+a aim:128,96+fire`.

use std::fmt;

use bitflags::Flags;
use nestegg::{Buttons, Console, Device, Devices, Frame, Held, Mat, Peripherals, Port};

use crate::media::counted_from_one;
use crate::{Change, RamPattern, UnknownDevice, devices, text};

/// What the players do in one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Input {
    /// The buttons held on pads 1 and 2.
    pub pads: [Buttons; 2],
    /// What is done with any other device.
    pub peripherals: Peripherals,
    /// Whether the console's reset button is pressed as the frame starts.
    pub reset: bool,
    /// A change of side or track, or a power cycle, as the frame starts.
    pub change: Option<Change>,
}

impl Input {
    /// Reads `PAD1 [PAD2]`, where a pad is `-` or names joined by `+`.
    ///
    /// Besides its buttons and `reset`, a pad takes `aim:X,Y`, `knob:N` and `fire` for the Zapper or
    /// paddle in its port. Either takes `p3:BUTTON`, `p4:BUTTON`, `mat:N`, `mic`, `power`, and for
    /// disks and music `side:N`, `eject` and `track:N`.
    ///
    /// # Errors
    /// If a name is unknown, or there are not one or two pads.
    pub fn parse(text: &str) -> Result<Self, InputError> {
        let parts = text.split('+').flat_map(|part| ["+", part.trim()]);
        let joined: String = parts.skip(1).collect();
        let pads = joined.split_whitespace();
        let count = pads.clone().count();
        if !(1..=2).contains(&count) {
            return Err(InputError::PadCount(count));
        }
        let mut input = Self::default();
        for (port, pad) in pads.enumerate().filter(|&(_, pad)| pad != "-") {
            pad.split('+').try_for_each(|word| input.add(port, word))?;
        }
        Ok(input)
    }

    fn add(&mut self, port: usize, word: &str) -> Result<(), InputError> {
        let (name, value) = word.split_once(':').unzip();
        let is = |wanted: &str| name.unwrap_or(word).eq_ignore_ascii_case(wanted);
        let refuse = |expected| InputError::BadValue {
            word: text::excerpt(word),
            expected,
        };
        let others = &mut self.peripherals;
        match value {
            None if is("reset") => self.reset = true,
            None if is("fire") => others.pointers[port].fire = true,
            None if is("mic") => others.microphone = true,
            None if is("eject") => self.change = Some(Change::Eject),
            None if is("power") => self.change = Some(Change::Power(None)),
            Some(name) if is("power") => {
                let is_named = |pattern: &RamPattern| pattern.name().eq_ignore_ascii_case(name);
                let expected = "`power`, `power:zeros`, `power:ff` or `power:stripes`";
                let pattern = RamPattern::ALL.into_iter().find(is_named);
                self.change = Some(Change::Power(Some(
                    pattern.ok_or_else(|| refuse(expected))?,
                )));
            }
            Some(number) if is("side") => {
                let side =
                    counted_from_one(number).ok_or_else(|| refuse("`side:N`, counted from 1"))?;
                self.change = Some(Change::Side(side));
            }
            Some(number) if is("track") => {
                let track =
                    counted_from_one(number).ok_or_else(|| refuse("`track:N`, counted from 1"))?;
                self.change = Some(Change::Track(track));
            }
            Some(name) if is("p3") => others.pads[0] |= button(name)?,
            Some(name) if is("p4") => others.pads[1] |= button(name)?,
            Some(place) if is("aim") => {
                let expected = "`aim:X,Y` with no spaces, from 0,0 to 255,239";
                others.pointers[port].aim = Some(pixel(place).ok_or_else(|| refuse(expected))?);
            }
            Some(turn) if is("knob") => {
                let expected = "`knob:N`, from 0 to 255";
                others.pointers[port].knob = turn.parse().map_err(|_| refuse(expected))?;
            }
            Some(number) if is("mat") => {
                let switch = number.parse().ok().and_then(Mat::switch);
                others.mat.0 |= switch.ok_or_else(|| refuse("`mat:N`, from 1 to 12"))?.0;
            }
            _ => self.pads[port] |= button(word)?,
        }
        Ok(())
    }

    /// The pad of a player, counted from 0.
    ///
    /// # Panics
    /// Past the fourth.
    pub fn pad_mut(&mut self, player: usize) -> &mut Buttons {
        match player {
            ..2 => &mut self.pads[player],
            _ => &mut self.peripherals.pads[player - 2],
        }
    }

    /// Holds the buttons on a console, and presses reset or changes sides or tracks if asked to.
    pub fn apply(self, console: &mut Console) {
        let pressed = self.pads[0] - console.buttons(Port::One);
        console.set_held(self.into());
        if let Some(change) = self.change.or(Change::by_pad(pressed, console.cartridge())) {
            change.apply(console);
        }
        if self.reset {
            console.reset();
        }
    }

    /// What is left of this input a frame later: buttons stay down, and nothing else does.
    pub(crate) fn held(self) -> Self {
        Held::from(self).into()
    }

    /// A device that this input works and that is not among `devices`, if there is one.
    pub fn missing_device(self, devices: Devices) -> Option<&'static str> {
        let used = self.peripherals;
        let paddles = devices::paddles(devices);
        let pointer = |port: usize| {
            let (hand, is_zapper) = (used.pointers[port], devices.ports[port] == Device::Zapper);
            if hand.knob != 0 && !paddles[port] {
                Some(["a paddle in port 1", "a paddle in port 2"][port])
            } else {
                let is_used = hand.aim.is_some() || (hand.fire && !paddles[port]);
                (is_used && !is_zapper)
                    .then_some(["a Zapper in port 1", "a Zapper in port 2"][port])
            }
        };
        if used.pads != [Buttons::empty(); 2] && !devices::has_four_pads(devices) {
            Some("a Four Score")
        } else if used.mat != Mat::default() && !devices::has_mat(devices) {
            Some("a Power Pad")
        } else {
            pointer(0).or_else(|| pointer(1))
        }
    }

    fn words(&self, port: usize) -> Vec<String> {
        let names = |pad: Buttons| pad.iter_names().map(|(name, _)| name.to_ascii_lowercase());
        let (others, is_first) = (&self.peripherals, port == 0);
        let hand = others.pointers[port];
        let mut words: Vec<String> = names(self.pads[port]).collect();
        words.extend(names(others.pads[port]).map(|name| format!("p{}:{name}", port + 3)));
        words.extend(hand.aim.map(|(x, y)| format!("aim:{x},{y}")));
        words.extend((hand.knob != 0).then(|| format!("knob:{}", hand.knob)));
        let steps = (1..=Mat::SWITCHES).filter(|&n| !is_first && others.mat.is_down(n));
        words.extend(steps.map(|n| format!("mat:{n}")));
        let switches = [
            ("fire", hand.fire),
            ("mic", !is_first && others.microphone),
            ("reset", is_first && self.reset),
        ];
        words.extend((switches.iter().filter(|it| it.1)).map(|it| it.0.to_owned()));
        words.extend(self.change.filter(|_| is_first).map(|it| it.to_string()));
        words
    }
}

pub(crate) fn button(name: &str) -> Result<Buttons, InputError> {
    let found = (Buttons::FLAGS.iter()).find(|flag| flag.name().eq_ignore_ascii_case(name));
    (found.map(|flag| *flag.value())).ok_or_else(|| InputError::UnknownButton(text::excerpt(name)))
}

fn pixel(place: &str) -> Option<(u8, u8)> {
    let (x, y) = place.split_once(',')?;
    on_screen(x.parse().ok()?, y.parse().ok()?)
}

/// A Zapper's aim at this place, or `None` if that is outside the picture.
pub fn on_screen(x: i32, y: i32) -> Option<(u8, u8)> {
    let aim = (u8::try_from(x).ok()?, u8::try_from(y).ok()?);
    (usize::from(aim.1) < Frame::HEIGHT).then_some(aim)
}

impl From<Held> for Input {
    fn from(Held { pads, peripherals }: Held) -> Self {
        Self {
            pads,
            peripherals,
            reset: false,
            change: None,
        }
    }
}

impl From<Input> for Held {
    fn from(input: Input) -> Self {
        let (pads, peripherals) = (input.pads, input.peripherals);
        Self { pads, peripherals }
    }
}

impl From<[Buttons; 2]> for Input {
    fn from(pads: [Buttons; 2]) -> Self {
        Self {
            pads,
            ..Self::default()
        }
    }
}

/// Pad 1 alone.
impl From<Buttons> for Input {
    fn from(pad: Buttons) -> Self {
        [pad, Buttons::empty()].into()
    }
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [first, second] = [0, 1].map(|port| self.words(port).join("+"));
        f.write_str(if first.is_empty() { "-" } else { &first })?;
        if !second.is_empty() {
            write!(f, " {second}")?;
        }
        Ok(())
    }
}

/// Why some text does not say what to hold.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum InputError {
    /// A name is not that of a button.
    #[error(
        "`{0}` is not a button; use a, b, select, start, up, down, left, right, reset or power, \
         joined by `+`, or `-` for none; other devices take p3:BUTTON, p4:BUTTON, aim:X,Y, \
         knob:N, fire, mat:N and mic; disks take side:N and eject, and music track:N"
    )]
    UnknownButton(String),
    /// A value does not suit the name before it.
    #[error("`{word}` should be {expected}")]
    BadValue {
        /// The name and the value.
        word: String,
        /// What it takes.
        expected: &'static str,
    },
    /// There are no pads, or more than two.
    #[error(
        "expected 1 or 2 pads, found {0}; join one pad's buttons by `+`, or write `-` for none; \
         pads 3 and 4 are written as `p3:a`"
    )]
    PadCount(usize),
    /// A script's line does not start with a number.
    #[error("`{0}` is not a frame number; a line is `FRAME PAD1 [PAD2]`, and `#` starts a comment")]
    BadFrame(String),
    /// A script's line goes back in time.
    #[error("frame {frame} comes after frame {previous}; frames count from the start of the run")]
    OutOfOrder {
        /// The frame on this line.
        frame: u64,
        /// The frame on the line before.
        previous: u64,
    },
    /// A script plugs in something unknown.
    #[error(transparent)]
    UnknownDevice(#[from] UnknownDevice),
    /// A script plugs something in after it has begun.
    #[error("devices are plugged in for the whole run; move this line above the first frame")]
    LateDevice,
    /// A script sets the overclock after it has begun.
    #[error("the overclock is set for the whole run; move this line above the first frame")]
    LateOverclock,
}
