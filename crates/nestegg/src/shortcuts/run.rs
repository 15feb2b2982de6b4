//! The loop that runs a frame: batches where they can run, and single steps between them.

use super::Listener;
use crate::cpu::Cpu;
use crate::machine::Machine;
use crate::{Breakpoints, Stop};

impl Machine {
    /// Runs `cpu` for at least a step, until a breakpoint or the end of the frame.
    #[inline]
    pub(crate) fn run_fast(&mut self, cpu: &mut Cpu, breakpoints: Option<&Breakpoints>) -> Stop {
        let (cheats, both) = (self.cheats.clone(), &mut None);
        let traps = match (cheats.traps(), breakpoints.map(|list| &list.traps)) {
            (Some(one), Some(other)) => Some(&*both.insert(one.union(other))),
            (one, other) => one.or(other),
        };
        let reached = |machine: &Self, cpu: &Cpu| {
            breakpoints?.on_instruction(cpu.next_instruction()?, &machine.cartridge)
        };
        let (mut stop, mut unfinished) = (Stop::default(), None);
        self.plan_fast_path();
        while stop.breakpoint.is_none() {
            let listener = breakpoints.map_or(Listener::Nobody, |breakpoints| {
                Listener::Breakpoints(breakpoints, &mut stop.access)
            });
            match unfinished {
                Some(rest) => self.finish_fast(cpu, rest, listener),
                None => _ = self.step_fast(cpu, listener),
            }
            stop.breakpoint = reached(self, cpu);
            stop.frame_ended = self.frame_ended;
            if stop.frame_ended || stop.access.is_some() || stop.breakpoint.is_some() {
                break;
            }
            self.skip_idle_laps();
            unfinished = self.run_batch(cpu, traps);
            if unfinished.is_none() {
                self.skip_idle_laps();
                self.skip_laps_if_counting(cpu, traps.is_some());
                stop.breakpoint = reached(self, cpu);
            }
        }
        stop
    }
}
