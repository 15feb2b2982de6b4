//! What the five channels share: a timer that clocks a sequence.

/// A timer is held as the CPU cycles until it next runs out, which is at least 1.
pub(crate) trait Channel {
    fn timer(&mut self) -> &mut u16;

    /// The CPU cycles between two ticks.
    fn period(&self) -> u32;

    /// Whether a tick can change the output.
    fn is_moving(&self) -> bool;

    /// Moves the sequence on by one step.
    fn tick(&mut self);

    /// Moves it on by many.
    fn tick_by(&mut self, ticks: u32);

    /// Lets time pass unheard, by arithmetic.
    #[inline]
    fn skip(&mut self, cycles: u32) {
        let Some(overshoot) = cycles.checked_sub((*self.timer()).into()) else {
            *self.timer() -= cycles as u16;
            return;
        };
        let period = self.period();
        *self.timer() = (period - overshoot % period) as u16;
        self.tick_by(1 + overshoot / period);
    }
}
