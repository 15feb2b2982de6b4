//! Faults of the CPU alone: its stack and its opcodes.

use nestegg::cpu::{Event, Instruction};

use super::{Findings, Kind, Seen};
use crate::harness::STACK_PAGE;
use crate::observe::Flow;

const STACK_END: u16 = STACK_PAGE + 0x100;

#[derive(Clone, Debug)]
pub(super) struct CpuCheck {
    floor: Option<u16>,
    /// The address of the last byte pushed, not wrapped into the page. Fast VRAM copies pull
    /// through the wrap on purpose, and an interrupt may then push back through it.
    top: i64,
    lowest: u16,
    unstable: [bool; 256],
    jammed: bool,
}

impl CpuCheck {
    pub(super) fn new(floor: Option<u16>) -> Self {
        let is_unstable = |opcode: usize| Instruction::decode(0, |_| opcode as u8).is_unstable();
        Self {
            floor,
            top: STACK_END.into(),
            lowest: STACK_END,
            unstable: std::array::from_fn(is_unstable),
            jammed: false,
        }
    }

    pub(super) fn after_power_cycle(&self) -> Self {
        Self {
            lowest: self.lowest,
            ..Self::new(self.floor)
        }
    }

    pub(super) fn lowest_stack(&self) -> u16 {
        self.lowest
    }

    #[inline]
    pub(super) fn observe(&mut self, seen: &Seen, findings: &mut Findings) {
        let step = seen.step;
        if step.before.s != step.after.s || step.flow == Flow::SetStack {
            self.move_stack(seen, findings);
        }
        if let Some(opcode) = step
            .opcode
            .filter(|&opcode| self.unstable[usize::from(opcode)])
        {
            findings.add(Kind::UnstableOpcode, seen.at_end(), |_| {
                let name = step
                    .instruction()
                    .map_or("", |instruction| instruction.mnemonic);
                format!("runs {name} (${opcode:02X}), whose result differs between consoles")
            });
        }
        let was_jammed = std::mem::replace(&mut self.jammed, step.event == Event::Jammed);
        if self.jammed && !was_jammed {
            findings.add(Kind::Jam, seen.at_end(), |_| {
                let opcode = seen.console.peek(step.place.address);
                format!("runs opcode ${opcode:02X}, which stops the CPU until reset")
            });
        }
    }

    #[inline]
    fn move_stack(&mut self, seen: &Seen, findings: &mut Findings) {
        let (before, after) = (seen.step.before.s, seen.step.after.s);
        if matches!(seen.step.flow, Flow::SetStack | Flow::Reset) {
            // `LDX #0; TXS` is a common way to start at the top: the first push wraps round.
            let wraps_at_once = after == 0;
            self.top = i64::from(STACK_PAGE) + i64::from(after) + 1;
            self.top += if wraps_at_once { 0x100 } else { 0 };
            return;
        }
        let pulled = i64::from(after.wrapping_sub(before) as i8);
        self.top += pulled;
        if pulled > 0 {
            return;
        }
        let pushed_to = STACK_PAGE | u16::from(after.wrapping_add(1));
        self.lowest = self.lowest.min(pushed_to);
        if self.top < STACK_PAGE.into() {
            self.lowest = STACK_PAGE;
            self.top += 0x100;
            findings.add(Kind::StackOverflow, seen.at_end(), |_| {
                "the stack is full, and wraps round to $01FF".to_owned()
            });
        } else if let Some(floor) = self.floor.filter(|&floor| pushed_to < floor) {
            findings.add(Kind::StackOverflow, seen.at_end(), |_| {
                format!("pushes to ${pushed_to:04X}, below the stack's floor at ${floor:04X}")
            });
        }
    }
}
