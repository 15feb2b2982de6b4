//! The scanline counter. The chip finds the start of a line in three reads of one nametable entry.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
pub(super) struct Scanlines {
    /// `$5203`. 0 never matches.
    pub target: u8,
    pub irq_enabled: bool,
    pub is_pending: bool,
    /// The line being rendered, if any.
    line: Option<u8>,
}

impl Scanlines {
    pub(super) fn is_in_frame(self) -> bool {
        self.line.is_some()
    }

    /// `$5204`.
    pub(super) fn status(self) -> u8 {
        u8::from(self.is_pending) << 7 | u8::from(self.is_in_frame()) << 6
    }

    #[inline]
    pub(super) fn start_line(&mut self) {
        let line = self.line.map_or(0, |line| line.saturating_add(1));
        self.line = Some(line);
        self.is_pending = line != 0 && (self.is_pending || line == self.target);
    }

    #[inline]
    pub(super) fn stop(&mut self) {
        self.line = None;
    }

    pub(super) fn restart(&mut self) {
        (self.line, self.is_pending) = (None, false);
    }

    /// The lines that must start before `status` can change, unless rendering stops.
    pub(super) fn lines_to_change(self) -> u16 {
        match self.line {
            None => 1,
            Some(line) if line < self.target => (self.target - line).into(),
            Some(_) => 240,
        }
    }
}
