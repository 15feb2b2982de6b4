import numpy as np
import pytest
from programs import FRAMES, PAD, PROBE, running_probe

from nestegg import Console, RamSearch


def test_a_ram_search_finds_the_frame_counter() -> None:
    console = running_probe()
    search = RamSearch(console)
    assert len(search) == 2048 + 8192
    console.run_frames(3, "a")
    assert search.keep(">") >= 3
    console.run_frames(2)
    assert search.keep("+", 2) == 2
    assert search.candidates == dict.fromkeys([FRAMES, 0x6000], console.peek(FRAMES))
    assert search.keep("==", 200) == 0
    assert search.undo()
    assert len(search) == 2
    with pytest.raises(ValueError, match="the test must be"):
        search.keep("+")


def test_it_runs_to_a_breakpoint() -> None:
    console = running_probe()
    stop = console.run_until(execute=0xC008)
    assert stop
    assert (stop.kind, stop.pc, console.registers["pc"]) == ("execute", 0xC008, 0xC008)
    stop = console.run_until(write=range(0x6000, 0x6004), read=0x700)
    assert stop
    assert (stop.kind, stop.address, stop.pc) == ("write", 0x6000, 0xC022)
    assert stop.value == console.registers["a"] == console.peek(FRAMES)
    stop = console.run_until(read=[PAD])
    assert stop
    assert (stop.kind, stop.address) == ("read", PAD)
    start = console.frame_count
    assert console.run_until(write=0x700, frames=5) is None
    assert console.frame_count == start + 5


def test_oam_and_video_memory_can_be_read() -> None:
    # Writes $55 to OAM byte 6, and $AA to $2123.
    program = bytes.fromhex("a906 8d0320 a955 8d0420 a921 8d0620 a923 8d0620 a9aa 8d0720 4c19c0")
    console = Console(PROBE[:16] + program + PROBE[16 + len(program) :])
    console.run_frames(2)
    assert console.oam.shape == (64, 4)
    assert console.oam[1, 2] == 0x55 & 0xE3  # three bits of the attributes do not exist
    assert console.video_memory[0x2123] == console.video_memory[0x3123] == 0xAA


@pytest.mark.parametrize("bank", [0, 2])
def test_memory_shows_the_bank_of_ram_that_the_cpu_sees(bank: int) -> None:
    # An MMC1 with 32 KiB of RAM, whose bank is in bits 2 and 3 of the register at $A000.
    header = b"NES\x1a\x02\x00\x10\x08\x00\x00\x09\x07".ljust(16, b"\0")
    program = b"".join(b"\xa9%c\x8d\x00\xa0" % (bank << 2 >> bit & 1) for bit in range(5))
    code = (program + bytes.fromhex("4c19c0")).ljust(0x3FFA, b"\0") + b"\x00\xc0" * 3
    console = Console(header + code * 2)
    console.poke(0x6000, 1)
    console.run_frames(2)
    for address, value in enumerate(np.random.default_rng(0).bytes(8191), 0x6001):
        console.poke(address, value)
    console.cheats = ["7000:42"]
    assert console.memory[0x6000:] == bytes(map(console.peek, range(0x6000, 0x8000)))
    assert (console.memory[0x6000], console.memory[0x7000]) == (bank == 0, 0x42)
