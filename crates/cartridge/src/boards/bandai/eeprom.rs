//! Serial EEPROMs, which a game talks to a bit at a time on an I²C bus. Writing takes no time.
//!
//! Data that changes while the clock is high starts or stops a command. Otherwise each byte is
//! eight clocks, high bit first, and on a ninth its receiver pulls the line low to acknowledge.

const ACKNOWLEDGE: u8 = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
pub(super) struct Eeprom {
    clock: bool,
    data: bool,
    stage: Stage,
    /// Which of a byte's nine clocks is next, or under way.
    bit: u8,
    /// Whether the clock has risen for that bit.
    clocked: bool,
    byte: u8,
    address: u8,
    /// Whether the chip is pulling the line low.
    pulls: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(Serialize, Deserialize),
    serde(rename_all = "snake_case")
)]
enum Stage {
    #[default]
    Idle,
    Command,
    Address,
    Writing,
    Reading,
}

impl Eeprom {
    /// What the chip does to the data line.
    pub(super) fn output(self) -> bool {
        !self.pulls
    }

    /// Sets both lines. `cells` are the 256 bytes of a 24C02, or the 128 of an X24C01.
    pub(super) fn drive(&mut self, clock: bool, data: bool, cells: &mut [u8]) {
        match (self.clock, clock) {
            _ if cells.is_empty() => {}
            (true, true) if data != self.data => {
                self.stage = if data { Stage::Idle } else { Stage::Command };
                (self.bit, self.clocked, self.pulls) = (0, false, false);
            }
            _ if self.stage == Stage::Idle => {}
            (false, true) => self.sample(data),
            (true, false) if self.clocked => self.advance(cells),
            _ => {}
        }
        (self.clock, self.data) = (clock, data);
    }

    fn sample(&mut self, data: bool) {
        self.clocked = true;
        if self.bit < ACKNOWLEDGE {
            self.byte = self.byte << 1 | u8::from(data);
        } else if data && !self.pulls {
            // Nobody has acknowledged.
            self.stage = Stage::Idle;
        }
    }

    fn advance(&mut self, cells: &mut [u8]) {
        self.clocked = false;
        self.bit = self.bit.wrapping_add(1) % (ACKNOWLEDGE + 1);
        let is_reading = self.stage == Stage::Reading;
        if self.bit == ACKNOWLEDGE {
            self.pulls = !is_reading && self.take_byte(cells);
            return;
        }
        if is_reading && self.bit == 0 {
            self.byte = cells[usize::from(self.address) % cells.len()];
            self.address = self.address.wrapping_add(1);
        }
        self.pulls = is_reading && self.byte & 0x80 == 0;
    }

    /// Acts on a whole byte, and says whether it was meant for this chip.
    fn take_byte(&mut self, cells: &mut [u8]) -> bool {
        let (is_x24c01, reads) = (cells.len() <= 128, self.byte & 1 != 0);
        self.stage = match self.stage {
            // It answers every command, whose first seven bits are the address.
            Stage::Command if is_x24c01 => {
                self.address = self.byte >> 1;
                if reads {
                    Stage::Reading
                } else {
                    Stage::Writing
                }
            }
            Stage::Command if self.byte & 0xF0 != 0xA0 => Stage::Idle,
            Stage::Command if reads => Stage::Reading,
            Stage::Command => Stage::Address,
            Stage::Address => {
                self.address = self.byte;
                Stage::Writing
            }
            stage => {
                cells[usize::from(self.address) % cells.len()] = self.byte;
                // Writing wraps around within a page.
                let page = if is_x24c01 { 3 } else { 7 };
                self.address = self.address & !page | self.address.wrapping_add(1) & page;
                stage
            }
        };
        self.stage != Stage::Idle
    }
}
