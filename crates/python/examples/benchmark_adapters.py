"""Times `nestegg.retro`, `nestegg.sb3` and `nestegg.nes_py`, as ratios of CPU time.

pip install stable-retro opencv-python-headless stable-baselines3
python benchmark_adapters.py GAME.nes...
"""

import gzip
import json
import sys
import tempfile
from pathlib import Path

import numpy as np
from benchmark import STACKED, BareRetro, best_times, play, show, show_mean

from nestegg import ACTION_SETS, NesVectorEnv, nes_py, retro, sb3

ENVS = 16
STEPS = 100
FRAMES = 2000
HELD = [int(held) for held in ACTION_SETS["standard"]]
VARIABLES = {
    "score": {"address": 0x40, "type": ">n6"},
    "lives": {"address": 0x50, "type": "|u1"},
    "x": {"address": 0x60, "type": "<u2"},
}
# The ending never holds, so that every loop plays the same frames.
SCENARIO = {
    "reward": {"variables": {"score": {"reward": 1}}},
    "done": {"variables": {"lives": {"op": "negative"}}},
}


def ratios(rom: Path, folder: Path) -> list[float]:
    peer = BareRetro(rom)
    (folder / "data.json").write_text(json.dumps({"info": VARIABLES}))
    (folder / "scenario.json").write_text(json.dumps(SCENARIO))
    (folder / "Start.state").write_bytes(gzip.compress(peer.start))
    start = retro.RetroEnv(folder, "Start", rom=rom).console
    actions = np.random.default_rng(0).integers(len(HELD), size=(STEPS, ENVS))
    masks = np.array(peer.masks)[actions]

    imported = retro.make_vec(folder, ENVS, "Start", rom=rom, frameskip=4, num_threads=1)
    plain = NesVectorEnv(start, ENVS, num_threads=1)
    stacked = NesVectorEnv(start, ENVS, num_threads=1, **STACKED)
    adapted = sb3.VecEnv(NesVectorEnv(start, ENVS, num_threads=1, **STACKED))
    single = nes_py.NESEnv(rom)
    single.console.restore(start.snapshot())
    single.ram[:] = start.ram
    single._backup()
    by_frame = actions.ravel()[: FRAMES // 4].repeat(4).tolist()

    def play_adapted() -> None:
        adapted.reset()
        for each in actions:
            _result = adapted.step(each)

    def play_single() -> None:
        single.reset()
        for action in by_frame:
            _result = single.step(HELD[action])

    def play_peer() -> None:
        peer.reset()
        for action in by_frame:
            peer.emulator.set_button_mask(peer.masks[action], 0)
            peer.emulator.step()
            _picture = peer.emulator.get_screen()

    times = best_times(
        lambda: play(imported, masks),
        lambda: play(plain, actions),
        play_adapted,
        lambda: play(stacked, actions),
        play_peer,
        play_single,
    )
    return [times[n] / times[n + 1] for n in (0, 2, 4)]


def main() -> None:
    print("The time of retro and of sb3 over NesVectorEnv's, and stable-retro's over nes_py's")
    rows = []
    for rom in map(Path, sys.argv[1:]):
        with tempfile.TemporaryDirectory() as folder:
            rows.append(ratios(rom, Path(folder)))
        show(rom.stem, rows[-1])
    show_mean(rows)


if __name__ == "__main__":
    main()
