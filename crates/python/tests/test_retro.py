"""Integrations that are written here. Those beside stable-retro are skipped without it."""

import gzip
import hashlib
import json
import pickle
import struct
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import SyncVectorEnv
from programs import FRAMES, JUMP, PAD, PROBE

from nestegg import RomError, StateError, retro

VARIABLES = {
    "count": {"address": FRAMES, "type": "|i1"},
    "held": {"address": PAD, "type": "|u1"},
    "right": {"address": PAD, "type": "|u1", "mask": 0x80},
    "bcd": {"address": FRAMES, "type": ">d2"},
    "digits": {"address": FRAMES, "type": "<n2"},
}
SCENARIO = {
    "crop": [4, 16, 100.0, 0],
    "reward": {
        "variables": {"held": {"reward": 0.5, "penalty": 2}, "count": {"reward": 1}},
        "time": {"reward": 0.25},
    },
    "done": {
        "variables": {"count": {"op": "equal", "reference": -100}},
        "nodes": {
            "both": {
                "condition": "all",
                "variables": {"right": {"op": "nonzero"}, "count": {"op": "negative"}},
            }
        },
    },
}
RIGHT_A = [0, 0, 0, 0, 0, 0, 0, 1, 1]


def state_file(**changes: bytes) -> bytes:
    """A state in FCEUmm's layout, in which `PROBE` idles and has counted 126 frames."""
    sizes = {"NTAR": 2048, "PRAM": 32, "SPRA": 256, "PSG": 16, "RADD": 2, "TADD": 2}
    sizes |= dict.fromkeys(["IQLB", "LEN0", "LEN1", "LEN2", "LEN3", "5SIZ", "5ADD"], 4)
    for name in "A X Y XOFF VTGL ENCH 5FMT RWDA 5ADL 5SZL".split():  # noqa: SIM905
        sizes[name] = 1
    fields = {name: bytes(size) for name, size in sizes.items()}
    fields |= {"PC": b"\x05\xc0", "S": b"\xfd", "P": b"\x24", "IQFM": b"\1"}
    fields |= {"PPUR": b"\x80\0\0\0", "RAM": b"\x7e".ljust(2048, b"\0"), "WRAM": bytes(8192)}
    body = b"".join(
        struct.pack("<4sI", name.encode(), len(value)) + value
        for name, value in (fields | changes).items()
    )
    return gzip.compress(b"FCS\xff".ljust(16, b"\0") + struct.pack("<BI", 1, len(body)) + body)


def integration(folder: Path, rom: bytes = PROBE, scenario: Any = SCENARIO) -> Path:
    folder = folder / "Game-Nes"
    folder.mkdir(exist_ok=True)
    (folder / "rom.nes").write_bytes(rom)
    (folder / "rom.sha").write_text(hashlib.sha1(rom[16:]).hexdigest() + "\n")
    (folder / "data.json").write_text(json.dumps({"info": VARIABLES}))
    (folder / "scenario.json").write_text(json.dumps(scenario))
    (folder / "metadata.json").write_text('{"default_state": "Start"}')
    (folder / "Start.state").write_bytes(state_file())
    return folder


def test_an_integration_gives_its_crop_rewards_endings_and_info(tmp_path: Path) -> None:
    env = pickle.loads(pickle.dumps(retro.make(integration(tmp_path))))
    assert env.reset()[1] == {}
    observation, *outcome = env.step(RIGHT_A)
    # The reset ran one frame. The count falls from 127 to -128, for which there is no penalty.
    info = {"count": -128, "held": 0x81, "right": 0x80, "bcd": 8081, "digits": 10}
    assert outcome == [0.25 + 0x81 / 2, True, False, info]
    assert observation.shape == (208, 100, 3)
    assert env.step([0] * 9)[1:3] == (0.25 + 1 - 2 * 0x81, False)
    assert [env.step([0] * 9)[2] for _ in range(27)] == [False] * 26 + [True]


def test_an_integration_is_found_by_name_and_changes_its_state(tmp_path: Path) -> None:
    folder = integration(tmp_path).rename(tmp_path / "Named-Nes-v0")
    (folder / "scenario.json").unlink()
    (folder / "Later.state").write_bytes(state_file(RAM=b"\x10".ljust(2048, b"\0")))
    retro.data.Integrations.add_custom_path(tmp_path)
    assert "Named-Nes-v0" in retro.data.list_games()
    assert retro.data.list_states("Named-Nes") == ["Later", "Start"]
    env = retro.RetroEnv("Named-Nes", obs_type=retro.Observations.RAM, rom=PROBE)
    assert env.reset()[0][[FRAMES, 0x800]].tolist() == [127, 127]
    env.load_state("Later")
    assert env.reset()[0][FRAMES] == 0x11
    assert env.step(RIGHT_A)[1:3] == (0, False)


def test_the_crop_is_of_stable_retros_smaller_picture(tmp_path: Path) -> None:
    env = retro.RetroEnv(integration(tmp_path, JUMP), retro.State.NONE, frameskip=60)
    env.reset()
    observation = env.step([0] * 9)[0]
    assert np.array_equal(observation, env.console.picture[24:232, 12:112])
    assert np.array_equal(observation, env.get_screen())
    assert len(np.unique(observation)) > 2


@pytest.mark.parametrize(
    ("kind", "action", "names"),
    [
        (retro.Actions.ALL, [1, 1, 0, 1, 1, 1, 0, 0, 0], ["B", "START", "UP", "DOWN"]),
        (retro.Actions.FILTERED, [1, 1, 0, 1, 1, 1, 1, 0, 0], ["B", "LEFT"]),
        (retro.Actions.FILTERED, np.float32(RIGHT_A), ["RIGHT", "A"]),  # type: ignore[arg-type]
        (retro.Actions.DISCRETE, 2 + 3 * 1 + 9 * 1, ["B", "DOWN", "LEFT"]),
        (retro.Actions.MULTI_DISCRETE, [1, 2, 2], ["UP", "RIGHT", "A"]),
        (retro.Actions.DISCRETE, 1 + 36 * 18, [["UP"], ["A"]]),
    ],
)
def test_actions(tmp_path: Path, kind: retro.Actions, action: Any, names: list[Any]) -> None:
    players = 2 if isinstance(names[0], list) else 1
    env = retro.RetroEnv(integration(tmp_path), use_restricted_actions=kind, players=players)
    assert env.get_action_meaning(action) == names
    for bad in (np.negative(action), np.add(action, 9999), [action]):
        with pytest.raises(ValueError, match="expected an action"):
            env.get_action_meaning(bad)


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_a_vector_gives_what_single_environments_give(tmp_path: Path, mode: str) -> None:
    folder = integration(tmp_path)
    ours = retro.make_vec(folder, 3, autoreset_mode=mode)
    theirs = SyncVectorEnv([lambda: retro.make(folder)] * 3, autoreset_mode=mode)
    assert data_equivalence(ours.reset(), theirs.reset(), exact=True)
    theirs.action_space.seed(0)
    for _ in range(40):
        actions = theirs.action_space.sample()
        mine, expected = ours.step(actions), theirs.step(actions)
        assert data_equivalence(mine[:4], expected[:4], exact=True)
        # An environment that was just reset has its variables here, and none in stable-retro.
        infos = [(mine[4], expected[4]), (mine[4].get("final_info"), expected[4].get("final_info"))]
        for info, expected_info in infos:
            if expected_info and "bcd" in expected_info:
                assert np.array_equal(info["bcd"] * expected_info["_bcd"], expected_info["bcd"])


def banked(mapper: int) -> bytes:
    """`PROBE` in every 16 KiB, with CHR ROM. Each KiB of either holds its number at $3F0."""
    kibs = [PROBE[16 + n % 16 * 1024 :][:1024] for n in range(128)] + [bytes(1024)] * 32
    body = b"".join(
        kib[:0x3F0] + bytes([n % 128, 0xFF]) + kib[0x3F2:] for n, kib in enumerate(kibs)
    )
    return (b"NES\x1a\x08\x04%c" % (mapper << 4)).ljust(16, b"\0") + body


MMC3 = {"REGS": bytes([4, 6, 9, 0, 0, 0, 6, 1]), "CMD": b"\0", "A000": b"\1", "A001": b"\x80"}
MMC3 |= {"IRQA": b"\0", "IRQR": b"\0", "IRQC": b"\0", "IRQL": b"\0"}
MMC2 = {"PREG": b"\5", "CREG": bytes([1, 2, 3, 4]), "MIRR": b"\0", "LAT0": b"\1", "LAT1": b"\0"}


@pytest.mark.parametrize(
    ("mapper", "fields", "prg", "tiles", "nametables"),
    [
        (1, {"DREG": b"\x1e\3\5\2", "BFFR": b"\0", "BFRS": b"\0"}, 32, [12, 20], [1, 2, 1, 2]),
        (2, {"LATC": b"\3"}, 48, [0, 4], [1, 1, 2, 2]),
        (3, {"LATC": b"\2"}, 0, [16, 20], [1, 1, 2, 2]),
        (4, MMC3, 48, [4, 9], [1, 1, 2, 2]),
        (7, {"LATC": b"\x12"}, 64, [0, 4], [2, 2, 2, 2]),
        (9, MMC2, 40, [8, 12], [1, 2, 1, 2]),
    ],
)
def test_a_state_sets_the_mapper(
    tmp_path: Path, mapper: int, fields: Any, prg: int, tiles: list[int], nametables: list[int]
) -> None:
    folder = integration(tmp_path, banked(mapper))
    (folder / "Start.state").write_bytes(state_file(NTAR=b"\1" * 1024 + b"\2" * 1024, **fields))
    console = retro.RetroEnv(folder).console
    assert (console.peek(FRAMES), console.peek(0x83F0)) == (127, prg)
    assert console.video_memory[[0x03F0, 0x13F0]].tolist() == tiles
    assert console.video_memory[0x2000:0x3000:0x400].tolist() == nametables


@pytest.mark.parametrize(
    ("scenario", "message"),
    [
        ({"scripts": ["script.lua"]}, r"scenario\.json: .*Lua.*script\.lua"),
        ({"done": {"script": "lua:dead"}}, "Lua.*lua:dead"),
        ({"reward": {"variables": {"score": {"reward": 1}}}}, "'score' is not among"),
        ({"done": {"variables": {"count": {"op": "equals"}}}}, "unknown op 'equals'"),
        ({"reward": {"time": {"reward": None}}}, "must be a number, not None"),
        ({"actions": [[["X"]]]}, "no button 'X'"),
        ({"crop": [300, 0, 0, 0]}, "outside the picture"),
    ],
)
def test_a_scenario_that_cannot_run_is_refused(tmp_path: Path, scenario: Any, message: str) -> None:
    with pytest.raises(retro.IntegrationError, match=message):
        retro.make(integration(tmp_path, scenario=scenario))


def test_a_wrong_rom_mapper_or_state_is_refused(tmp_path: Path) -> None:
    folder = integration(tmp_path)
    with pytest.raises(RomError, match="not the ROM that Game-Nes was made for"):
        retro.make(folder, rom=JUMP)
    with pytest.raises(FileNotFoundError, match=r"it has \['Start'\]"):
        retro.make(folder, "Level9")
    for damaged in (b"hello", state_file()[:-20], gzip.compress(b"FCS"), state_file(RAM=b"")):
        (folder / "Start.state").write_bytes(damaged)
        with pytest.raises(StateError, match=r"Start\.state: "):
            retro.make(folder)
    with pytest.raises(StateError, match="has mapper 11"):
        retro.make(integration(tmp_path, banked(11)))


@pytest.mark.filterwarnings("ignore")
def test_it_agrees_with_stable_retro(tmp_path: Path) -> None:
    peer = pytest.importorskip("stable_retro")
    folder = integration(tmp_path, JUMP)
    peer.data.add_custom_integration(str(tmp_path))
    options: dict[str, Any] = {"inttype": peer.data.Integrations.ALL, "render_mode": None}
    theirs = peer.make(
        folder.name, peer.State.NONE, use_restricted_actions=peer.Actions.ALL, **options
    )
    theirs.reset()
    for frame in range(200):
        theirs.step([0, 0, 0, 90 <= frame < 96, 0, 0, 0, 0, 0])
    (folder / "Start.state").write_bytes(gzip.compress(theirs.em.get_state()))
    theirs.close()

    theirs, ours = peer.make(folder.name, **options), retro.RetroEnv(folder, **options)
    assert theirs.observation_space == ours.observation_space
    assert theirs.action_space == ours.action_space
    assert theirs.reset()[1] == ours.reset()[1]
    for action in np.random.default_rng(0).integers(2, size=(50, 9)).repeat(8, axis=0):
        assert theirs.step(action)[1:] == ours.step(action)[1:]
    assert np.array_equal(theirs.get_ram()[0x200:0x800], ours.get_ram()[0x200:0x800])
    theirs.close()
