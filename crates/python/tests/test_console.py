import _thread
import copy
import io
import pickle
import random
import threading
import zipfile
from collections.abc import Callable
from importlib import resources
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from programs import FRAMES, INTO_PLAY, JUMP, PAD, PROBE, playing_jump, running_probe

from nestegg import Buttons, Console, Ram, RomError, StateError


def test_a_rom_is_a_path_bytes_or_a_zip_and_its_name_tells_the_region(tmp_path: Path) -> None:
    path = tmp_path / "Probe (Europe).nes"
    path.write_bytes(PROBE)
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as file:
        file.write(path, path.name)
    regions = [Console(rom).region for rom in (PROBE, bytearray(PROBE))]
    regions += [Console(rom).region for rom in (path, str(path), archive.getvalue())]
    assert regions == ["ntsc", "ntsc", "pal", "pal", "pal"]
    assert pickle.loads(pickle.dumps(Console(path))).region == "pal"


def test_a_disk_takes_the_bios_beside_it_and_a_pickle_keeps_that(tmp_path: Path) -> None:
    label, no_files = b"\x01*NINTENDO-HVC*".ljust(56, b"\0"), b"\x02\x00"
    (tmp_path / "game.fds").write_bytes((label + no_files).ljust(65_500, b"\0"))
    with pytest.raises(RomError, match=r"put disksys\.rom beside it"):
        Console(tmp_path / "game.fds")
    store_7 = bytes.fromhex("a9 07 85 10 4c 04 e0").ljust(0x1FFA, b"\0") + b"\x00\xe0" * 3
    (tmp_path / "disksys.rom").write_bytes(store_7)
    console = pickle.loads(pickle.dumps(Console(tmp_path / "game.fds")))
    console.run_frame("eject")
    assert console.ram[0x10] == 7


def test_music_starts_at_a_track() -> None:
    header = b"NESM\x1a\x01\x03\x01" + bytes.fromhex("00 80 00 80 02 80")
    music = header.ljust(0x80, b"\0") + bytes.fromhex("85 10 60")  # stores the track, from 0
    console = pickle.loads(pickle.dumps(Console(music, track=3)))
    console.power_cycle()
    console.run_frames(10)
    assert console.ram[0x10] == 2


@pytest.mark.parametrize(
    "held", [Buttons.RIGHT | Buttons.A, 0x81, (0x81, 2), "right+a", "A+Right b"]
)
def test_the_game_reads_what_is_held(held: Any) -> None:
    console = running_probe()
    console.run_frame(held)
    console.run_frame()
    assert console.ram[PAD] == console.pads[0] == 0x81
    assert console.last_frame_read_pads


def test_pictures_and_sound_are_arrays() -> None:
    console = playing_jump()
    assert console.picture.shape == (240, 256, 3)
    assert console.picture.dtype == np.uint8
    assert len(np.unique(console.picture)) > 10
    assert console.samples.dtype == np.int16
    assert len(console.samples) in (798, 799)
    assert np.ptp(console.samples) > 100
    assert console._repr_png_().startswith(b"\x89PNG")
    console.audio = False
    console.run_frames(2)
    assert len(console.samples) == 0


def test_a_long_run_ends_as_single_frames_do() -> None:
    fast, slow = playing_jump(), playing_jump()
    fast.run_frames(1100, "right+a")
    for _ in range(1100):
        slow.run_frame("right+a")
    assert fast.memory == slow.memory
    assert np.array_equal(fast.picture, slow.picture)


def test_a_long_run_can_be_interrupted() -> None:
    timer = threading.Timer(0.05, _thread.interrupt_main)
    console = Console(PROBE)
    with pytest.raises(KeyboardInterrupt):  # noqa: PT012
        timer.start()
        console.run_frames(10**15)


def test_ram_is_written_by_poke_and_not_through_its_copy() -> None:
    console = running_probe()
    console.poke(0x10, 7)
    console.poke(0x6001, 8)
    assert (console.ram[0x10], console.memory[0x10], console.memory[0x6001]) == (7, 7, 8)
    with pytest.raises(ValueError, match="read-only"):
        console.ram[0x10] = 1


@pytest.mark.parametrize(
    ("number", "value"),
    [
        (0x10, 0x92),
        (Ram(0x10, 2), 0x3492),
        (Ram(0x10, 2, byteorder="big"), 0x9234),
        (Ram(0x10, 2, "signed", "big"), 0x9234 - 0x10000),
        (Ram(0x10, 2, "signed"), 0x3492),
        (Ram(0x10, 2, "bcd"), 9234),
        (Ram(0x10, 2, "bcd", "little"), 3492),
        (Ram("score", 3, "digits"), 240),
        ("score+1", 0x34),
    ],
)
def test_numbers_in_ram(number: Any, value: int) -> None:
    console = Console(PROBE, symbols=b"al 000010 .score\n")
    for address, byte in enumerate([0x92, 0x34, 0xFF], 0x10):
        console.poke(address, byte)
    assert console.peek(number) == value


def test_symbols_beside_the_rom_are_found_and_pickled(tmp_path: Path) -> None:
    (tmp_path / "game.nes").write_bytes(PROBE)
    (tmp_path / "game.lbl").write_text("al 000300 ._player\n")
    pickled = pickle.dumps(Console(tmp_path / "game.nes"))
    (tmp_path / "game.lbl").unlink()
    assert pickle.loads(pickled).address("player") == 0x300
    with pytest.raises(ValueError, match="did you mean `player`"):
        pickle.loads(pickled).peek("palyer")


def test_cheats_go_on_and_off() -> None:
    console = running_probe()
    console.cheats = ["0000:07", "sxiopo"]
    console.run_frames(3)
    assert (console.ram[FRAMES], console.cheats) == (7, ("0000:07", "91D9:AD"))
    console.cheats = []
    console.run_frames(3)
    assert console.ram[FRAMES] == 10


def test_a_script_is_played_from_a_file_for_any_length(tmp_path: Path) -> None:
    (tmp_path / "run.in").write_bytes(INTO_PLAY)
    console = Console(JUMP)
    console.play(tmp_path / "run.in", frames=92)
    assert (console.frame_count, console.pads) == (92, (Buttons.START, 0))


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
def test_a_copy_has_everything_and_goes_its_own_way(duplicate: Callable[[Any], Any]) -> None:
    console = Console(JUMP, ram_fill="random:3", sample_rate=22_050, port2="zapper")
    console.cheats = ["0001:09"]
    console.play(INTO_PLAY)
    console.run_frames(20, "right+a")
    twin, snapshot = duplicate(console), duplicate(console.snapshot())
    picture, state = console.picture, console.save_state()
    assert np.array_equal(twin.picture, picture)
    for each in (console, twin):
        assert each.save_state() == state
        each.run_frames(10)
    assert twin.save_state() == console.save_state()
    assert np.array_equal(twin.samples, console.samples)

    twin.restore(snapshot)
    assert np.array_equal(twin.picture, picture)
    assert twin.frame_count == console.frame_count - 10
    for each in (console, twin):
        each.power_cycle()
    assert twin.memory == console.memory


def test_every_option_is_pickled_and_has_a_type() -> None:
    console: Any = Console(JUMP, warm_up=True, expansion="arkanoid", region="dendy")
    (game,), _ = console.__getnewargs_ex__()
    keywords = pickle.loads(pickle.dumps(game)).__getnewargs_ex__()[1]
    assert keywords == game.__getnewargs_ex__()[1]
    assert (keywords["warm_up"], keywords["expansion"]) == ("true", "arkanoid")
    stub = (resources.files("nestegg") / "_native.pyi").read_text()
    assert [name for name in keywords if f"        {name}: " not in stub] == []


def test_snapshots_of_one_position_have_one_hash() -> None:
    console = playing_jump()
    start, hashes = console.snapshot(), []
    for held in ("right", "left", "right"):
        console.restore(start)
        console.run_frames(10, held)
        hashes.append(console.snapshot().position_hash)
    assert hashes[0] == hashes[2] != hashes[1]
    assert not np.array_equal(start.ram, console.ram)


def test_a_loaded_state_never_shows_the_old_picture() -> None:
    source, console = playing_jump(), Console(JUMP)
    state = source.save_state()
    source.run_frame()
    console.load_state(state)
    assert np.array_equal(console.picture, source.picture)
    assert console.save_state() == state


@pytest.mark.parametrize(
    ("mistake", "error", "message"),
    [
        (lambda _: Console(b"hello"), RomError, "."),
        (lambda _: Console(PROBE[:999]), RomError, "."),
        (lambda _: Console("no such.nes"), FileNotFoundError, "no such.nes"),
        (lambda _: Console(3), TypeError, "rom must be a path or bytes, not int"),  # type: ignore[arg-type]
        (lambda _: Console(PROBE, ram_fill="x"), ValueError, "ram_fill: use auto, zeros"),
        (lambda _: Console(PROBE, warmup=True), TypeError, "'warmup'"),  # type: ignore[call-arg]
        (lambda _: Console(PROBE, sample_rate=0), ValueError, "from 1000 to"),
        (lambda it: it.run_frame(256), ValueError, "from 0 to 255, not 256"),
        (lambda it: it.run_frame("jump"), ValueError, "`jump` is not a button"),
        (lambda it: it.run_frame("side:2"), ValueError, "cannot do `side:2`"),
        (lambda it: it.run_frames(-1), ValueError, "count must be from 0"),
        (lambda it: it.run_frames(1.5), TypeError, "whole number, not float"),
        (lambda it: it.peek(1 << 70), ValueError, "from 0 to 65535"),
        (lambda it: it.peek(Ram(0, 9)), ValueError, "size must be from 1 to 8"),
        (lambda it: it.poke(0xC000, 1), ValueError, r"\$C000 is not RAM"),
        (lambda it: it.play(b"5 a\n3 b"), ValueError, "line 2"),
        (lambda it: it.play(b"5 - aim:1,1"), ValueError, "frame 5 needs a Zapper"),
        (lambda it: setattr(it, "cheats", ["?"]), ValueError, "."),
        (lambda it: it.load_state(b"hello"), StateError, "not a nestegg state"),
        (lambda it: it.load_state(it.save_state()[:-1]), StateError, "should have"),
        (lambda it: it.restore(Console(JUMP).snapshot()), StateError, "another game"),
    ],
)
def test_a_mistake_is_explained_and_changes_nothing(
    mistake: Callable[[Console], object], error: type[Exception], message: str
) -> None:
    console = running_probe()
    state = console.save_state()
    with pytest.raises(error, match=message):
        mistake(console)
    assert console.save_state() == state


def test_a_rom_with_any_header_runs_or_is_refused() -> None:
    numbers, ran = random.Random(0), 0
    for _ in range(200):
        rom = bytearray(JUMP)
        rom[numbers.randrange(4, 16)] = numbers.randrange(256)
        try:
            console = Console(rom)
        except RomError:
            continue
        console.run_frames(2)
        ran += console.frame_count == 2
    assert 50 < ran < 200
