//! Controller reads that a DMC sample fetch has corrupted.
//!
//! When DMC DMA holds the CPU on a read of a controller, it is clocked twice and a button is
//! lost. The cure is to poll again and compare, so only a poll that stands alone is a fault.

use nestegg::{AccessKind, Region};

use super::{Findings, Kind, Moment, Seen};
use crate::observe::register::{PAD_1, PAD_2};

/// Two polls of one port that start within this many cycles check each other.
const REREAD_CYCLES: u64 = 3000;

/// The latest poll of a port: a strobe and the reads after it.
#[derive(Clone, Debug, Default)]
struct Poll {
    strobed_at: Option<u64>,
    is_reread: bool,
    spoiled: Option<Moment>,
}

impl Poll {
    fn report(&mut self, port: u16, findings: &mut Findings) {
        if let Some(at) = self.spoiled.take().filter(|_| !self.is_reread) {
            findings.add(Kind::DmcPadRead, at, |_| {
                format!(
                    "a DMC sample fetch made the controller at ${port:04X} skip a button; \
                     while samples play, read the controller until two results agree"
                )
            });
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Pads {
    strobed_at: u64,
    polls: [Poll; 2],
}

impl Pads {
    pub(super) fn observe(&mut self, seen: &Seen, findings: &mut Findings) {
        for (index, access) in seen.step.bus.iter().enumerate() {
            match (access.kind, access.address) {
                (AccessKind::Write, PAD_1) => self.strobed_at = seen.cycle_of(index),
                (AccessKind::Read | AccessKind::HaltedRead, port @ (PAD_1 | PAD_2)) => {
                    let poll = &mut self.polls[usize::from(port - PAD_1)];
                    if poll.strobed_at != Some(self.strobed_at) {
                        let is_reread = poll
                            .strobed_at
                            .is_some_and(|last| self.strobed_at - last <= REREAD_CYCLES);
                        poll.is_reread |= is_reread;
                        poll.report(port, findings);
                        poll.strobed_at = Some(self.strobed_at);
                        poll.is_reread = is_reread;
                    }
                    // A PAL CPU does not repeat its read while it is held.
                    if access.kind == AccessKind::HaltedRead && seen.console.region() != Region::Pal
                    {
                        poll.spoiled.get_or_insert(seen.at(index));
                    }
                }
                _ => {}
            }
        }
    }

    pub(super) fn finish(&mut self, findings: &mut Findings) {
        for (poll, port) in self.polls.iter_mut().zip(PAD_1..) {
            poll.report(port, findings);
        }
    }
}
