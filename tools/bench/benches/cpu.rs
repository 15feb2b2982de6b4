//! The CPU alone on flat memory. An element is a cycle, so Melem/s reads as emulated MHz.

use std::hint::black_box;

use criterion::{Criterion, Throughput};
use nestegg::cpu::{Bus, Cpu, Registers};

const INSTRUCTIONS: u32 = 100_000;
const MIXES: [(&str, &str); 4] = [
    ("arithmetic", include_str!("mixes/arithmetic.s")),
    ("copy", include_str!("mixes/copy.s")),
    ("calls", include_str!("mixes/calls.s")),
    ("sort", include_str!("mixes/sort.s")),
];

struct Flat {
    bytes: Box<[u8; 0x10000]>,
    cycles: u64,
}

impl Bus for Flat {
    fn read(&mut self, address: u16) -> u8 {
        self.cycles += 1;
        self.bytes[usize::from(address)]
    }

    fn write(&mut self, address: u16, value: u8) {
        self.cycles += 1;
        self.bytes[usize::from(address)] = value;
    }
}

/// The memory of a mix, and where it starts.
fn load(source: &str) -> (Flat, u16) {
    // The NMI vector is borrowed to find the start.
    let rom = nestegg_tests::assemble(&format!("nmi:\n{source}"));
    let mut bytes: Box<[u8; 0x10000]> = vec![0; 0x10000].try_into().unwrap();
    bytes[0x8000..].copy_from_slice(&rom[16..]);
    let start = u16::from_le_bytes([bytes[0xFFFA], bytes[0xFFFB]]);
    (Flat { bytes, cycles: 0 }, start)
}

fn run(memory: &mut Flat, start: u16) -> Registers {
    let mut cpu = Cpu::new();
    cpu.set_registers(Registers {
        pc: start,
        s: 0xFF,
        ..Registers::default()
    });
    for _ in 0..INSTRUCTIONS {
        cpu.step(memory);
    }
    cpu.registers()
}

#[cfg(feature = "peers")]
fn peer(image: &[u8], start: u16) -> impl FnMut() -> u8 + use<> {
    use mos6502::memory::{Bus, Memory};

    let mut cpu = mos6502::cpu::CPU::new(Memory::new(), mos6502::instruction::Ricoh2a03);
    cpu.memory.set_bytes(0x8000, &image[0x8000..0xFFF0]);
    move || {
        cpu.registers.program_counter = start;
        cpu.registers.stack_pointer.0 = 0xFF;
        for _ in 0..INSTRUCTIONS {
            cpu.single_step();
        }
        cpu.registers.accumulator
    }
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    for (name, source) in MIXES {
        let (mut memory, start) = load(source);
        let first = run(&mut memory, start);
        let mut group = criterion.benchmark_group(format!("cpu/{name}"));
        group.throughput(Throughput::Elements(memory.cycles));
        group.bench_function("nestegg", |bencher| {
            bencher.iter(|| run(black_box(&mut memory), start));
        });
        #[cfg(feature = "peers")]
        {
            let mut peer = peer(&*memory.bytes, start);
            assert_eq!(peer(), first.a, "the peer should do the same work");
            group.bench_function("mos6502", |bencher| bencher.iter(&mut peer));
        }
        black_box(first);
    }
    criterion.final_summary();
}
