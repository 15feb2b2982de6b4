"""Times the environments, beside stable-retro's emulator and the same loop in Rust. For Linux.

pip install stable-retro opencv-python-headless
python benchmark.py GAME.nes...
"""

import argparse
import multiprocessing
import os
import statistics
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cv2
import gymnasium
import numpy as np
from numpy.typing import NDArray

from nestegg import ACTION_SETS, Buttons, Console, NesEnv, NesVectorEnv

Actions = NDArray[Any]

STACKED: dict[str, Any] = {
    "obs_type": "grayscale",
    "img_height": 84,
    "img_width": 84,
    "stack_num": 4,
}
VIEWS: dict[str, dict[str, Any]] = {"RGB": {}, "4x84x84": STACKED}
ROUNDS = 5
VECTOR_ENVS = 64
# Four taps of Start get past most title screens. They leave some games paused, which is fast.
MENUS = [Buttons.START if frame >= 150 and frame % 150 < 6 else 0 for frame in range(660)]
MENU_SCRIPT = "".join(f"{n} {'start' if held else '-'}\n" for n, held in enumerate(MENUS)).encode()


class BareRetro(gymnasium.Env[Any, Any]):
    """stable-retro at its fastest: four frames and one picture, with no integration to consult."""

    # Its nine buttons: B, none, Select, Start, up, down, left, right, A.
    BITS = (0x02, 0, 0x04, 0x08, 0x10, 0x20, 0x40, 0x80, 0x01)

    def __init__(self, rom: Path) -> None:
        from stable_retro import RetroEmulator

        self.emulator = RetroEmulator(str(rom))
        self.masks = [self.mask(held) for held in ACTION_SETS["standard"]]
        for held in MENUS:
            self.emulator.set_button_mask(self.mask(held), 0)
            self.emulator.step()
        self.start = self.emulator.get_state()
        shape = self.emulator.get_screen().shape
        self.observation_space = gymnasium.spaces.Box(0, 255, shape, np.uint8)
        self.action_space = gymnasium.spaces.Discrete(len(self.masks))

    def mask(self, held: int) -> NDArray[np.uint8]:
        return np.array([held & bit != 0 for bit in self.BITS], np.uint8)

    def reset(self, **_: Any) -> tuple[Any, dict[str, Any]]:
        self.emulator.set_state(self.start)
        return self.emulator.get_screen(), {}

    def step(self, action: int) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        self.emulator.set_button_mask(self.masks[action], 0)
        for _ in range(4):
            self.emulator.step()
        return self.emulator.get_screen(), 0.0, False, False, {}


class StackedRetro(BareRetro):
    """With four 84x84 greys, made by OpenCV as stable-baselines3's `WarpFrame` makes them."""

    def __init__(self, rom: Path) -> None:
        super().__init__(rom)
        cv2.setNumThreads(1)
        self.greys: deque[Any] = deque([np.zeros((84, 84), np.uint8)] * 4, maxlen=4)

    def step(self, action: int) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        grey = cv2.cvtColor(super().step(action)[0], cv2.COLOR_RGB2GRAY)
        self.greys.append(cv2.resize(grey, (84, 84), interpolation=cv2.INTER_AREA))
        return np.array(self.greys), 0.0, False, False, {}


def seconds(work: Callable[[], object], clock: Callable[[], float] = time.process_time) -> float:
    start = clock()
    work()
    return clock() - start


def best_times(*loops: Callable[[], object]) -> list[float]:
    """Each loop's least CPU time. They take turns, so that other load falls on all alike."""
    rounds = [[seconds(loop) for loop in loops] for _ in range(ROUNDS)]
    return [min(times) for times in zip(*rounds, strict=True)]


def play(env: Any, actions: Actions) -> None:
    env.reset(seed=0)
    for action in actions:
        _result = env.step(action)


def play_in_rust(env: NesEnv, actions: Actions) -> None:
    observation, _ = env.reset(seed=0)
    assert env._episode is not None
    env._task.step_in_rust(env.console, env._episode, actions, observation)


def one_core(rom: Path, view: str, steps: int) -> list[float]:
    """Steps a second for us and for stable-retro, their ratio, and our time over Rust's."""
    ours = NesEnv(Console(rom, region="ntsc"), start_script=MENU_SCRIPT, **VIEWS[view])
    peer = StackedRetro(rom) if VIEWS[view] else BareRetro(rom)
    actions = np.random.default_rng(0).integers(len(ACTION_SETS["standard"]), size=steps)
    loops = [lambda: play(ours, actions), lambda: play_in_rust(ours, actions)]
    python, rust, retro = best_times(*loops, lambda: play(peer, actions))
    return [steps / python, steps / retro, retro / python, python / rust]


def resident_bytes() -> int:
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")


def many(rom: Path, view: str, steps: int) -> list[float]:
    """Steps a second on two threads, that over one's, and MB an environment and observation."""
    shape = (max(steps // 20, 2), VECTOR_ENVS)
    actions = np.random.default_rng(0).integers(len(ACTION_SETS["standard"]), size=shape)

    def make(count: int, threads: int) -> NesVectorEnv:
        options = {"start_script": MENU_SCRIPT, **VIEWS[view]}
        return NesVectorEnv(rom, count, num_threads=threads, **options)

    play(make(2, 2), actions[:, :2])  # so that the code itself is in memory
    before, two = resident_bytes(), make(VECTOR_ENVS, 2)
    two.reset(seed=0)
    for each in actions[:-1]:
        two.step(each)
    _held = two.step(actions[-1])
    size = (resident_bytes() - before) / VECTOR_ENVS / 1e6

    one = make(VECTOR_ENVS, 1)
    loops = [lambda: play(one, actions), lambda: play(two, actions)]
    times = [[seconds(loop, time.perf_counter) for loop in loops] for _ in range(ROUNDS)]
    alone, together = np.min(times, axis=0)
    return [actions.size / together, alone / together, size]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("roms", nargs="+", type=Path)
    parser.add_argument("--steps", type=int, default=1000)
    arguments = parser.parse_args()
    columns = ["steps/s", "retro's", "x retro", "x Rust", "2 threads", "x 1 thread", "MB each"]
    # stable-retro allows one console in a process, and memory is measured in a fresh one.
    with multiprocessing.get_context("fork").Pool(1, maxtasksperchild=1) as pool:
        for view in VIEWS:
            print(f"\n{view:24}", *(f"{column:>10}" for column in columns))
            rows = []
            for rom in arguments.roms:
                job = (rom, view, arguments.steps)
                rows.append(pool.apply(one_core, job) + pool.apply(many, job))
                show(rom.stem, rows[-1])
            show_mean(rows)


def show_mean(rows: list[list[float]]) -> None:
    columns = zip(*rows, strict=True)
    show("geometric mean", [statistics.geometric_mean(column) for column in columns])


def show(name: str, row: list[float]) -> None:
    figures = (f"{figure:10.0f}" if figure > 100 else f"{figure:10.2f}" for figure in row)
    print(f"{name:24}", *figures, flush=True)


if __name__ == "__main__":
    main()
