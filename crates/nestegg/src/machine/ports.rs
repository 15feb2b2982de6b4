//! The 2A03's side of the controller ports.

use serde::{Deserialize, Serialize};

use crate::Port;
use crate::apu::Apu;
use crate::controller::Controllers;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Ports {
    pub(crate) pads: Controllers,
    /// A level written to `$4016` that has not reached the pin.
    pending_strobe: Option<bool>,
    last_read: Option<PortRead>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct PortRead {
    port: Port,
    cycle: u64,
    bit: u8,
}

impl Ports {
    pub(super) fn write(&mut self, value: u8) {
        self.pending_strobe = Some(value & 1 != 0);
    }

    #[inline]
    pub(super) fn is_strobe_pending(&self) -> bool {
        self.pending_strobe.is_some()
    }

    /// The pin follows only as a get cycle ends, so a pulse one cycle long can be lost
    /// (AccuracyCoin "Controller Strobing").
    #[inline]
    pub(super) fn end_cycle(&mut self, cycle: u64) {
        if let Some(level) = self.pending_strobe.take_if(|_| Apu::is_get_cycle(cycle)) {
            self.pads.set_strobe(level);
        }
    }

    /// Reads on adjacent cycles are one long pulse to the pad, which shifts once (AccuracyCoin
    /// "Controller Clocking").
    pub(super) fn read(&mut self, port: Port, cycle: u64, open_bus: u8) -> u8 {
        let value = match self.last_read {
            Some(last) if last.port == port && last.cycle == cycle - 1 => {
                self.pads.peek(port, open_bus) & !1 | last.bit
            }
            _ => self.pads.read(port, open_bus),
        };
        self.last_read = Some(PortRead {
            port,
            cycle,
            bit: value & 1,
        });
        value
    }
}
