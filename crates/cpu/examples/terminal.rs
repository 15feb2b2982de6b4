//! A different 6502 machine on the CPU crate alone: RAM, a character port and a timer interrupt.
//!
//! `cargo run -p nestegg-cpu --example terminal`

use nestegg_cpu::{Bus, Cpu, Event, Interrupts};

const OUTPUT: u16 = 0xD000;
const CYCLES_PER_TICK: u64 = 1000;

struct Terminal {
    memory: Vec<u8>,
    cycles: u64,
    next_tick: u64,
}

impl Bus for Terminal {
    fn read(&mut self, address: u16) -> u8 {
        self.cycles += 1;
        self.memory[usize::from(address)]
    }

    fn write(&mut self, address: u16, value: u8) {
        self.cycles += 1;
        if address == OUTPUT {
            print!("{}", char::from(value));
            self.next_tick += CYCLES_PER_TICK;
        } else {
            self.memory[usize::from(address)] = value;
        }
    }

    fn interrupts(&self) -> Interrupts {
        if self.cycles > self.next_tick {
            Interrupts::IRQ
        } else {
            Interrupts::empty()
        }
    }
}

#[rustfmt::skip]
const PROGRAM: &[u8] = &[
    0x58,             // reset: CLI
    0x4C, 0x01, 0x02, //        JMP *
    0xBD, 0x00, 0x03, // irq:   LDA text,X
    0xF0, 0x05,       //        BEQ done
    0x8D, 0x00, 0xD0, //        STA OUTPUT
    0xE8,             //        INX
    0x40,             //        RTI
    0x02,             // done:  JAM
];

fn main() {
    let mut memory = vec![0; 0x10000];
    for (address, bytes) in [
        (0x0200, PROGRAM),
        (0x0300, b"Hello, 6502!\n"),
        (0xFFFC, &[0x00, 0x02, 0x04, 0x02]),
    ] {
        memory[address..][..bytes.len()].copy_from_slice(bytes);
    }
    let mut terminal = Terminal {
        memory,
        cycles: 0,
        next_tick: CYCLES_PER_TICK,
    };
    let mut cpu = Cpu::new();
    while cpu.step(&mut terminal) != Event::Jammed {}
    println!("({} cycles)", terminal.cycles);
}
