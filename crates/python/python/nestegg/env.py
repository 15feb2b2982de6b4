"""One console as a Gymnasium environment."""

import copy
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, SupportsIndex, TypeAlias

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from nestegg import rewards
from nestegg._native import Console, Episode, Snapshot, Task
from nestegg.buttons import ACTION_SETS, Input, meaning

File: TypeAlias = str | os.PathLike[str] | bytes
Observation: TypeAlias = NDArray[np.uint8]
Start: TypeAlias = File | Snapshot


@dataclass(frozen=True)
class EnvState:
    """A moment of a `NesEnv`, with its stacked frames and, if asked for, its random numbers."""

    snapshot: Snapshot
    episode: Episode
    np_random: np.random.Generator | None = None


@dataclass(frozen=True)
class Recording:
    """An episode, as the save state at its reset and an input script of `frames` frames."""

    state: bytes
    script: bytes
    frames: int

    @classmethod
    def of(cls, episode: Episode | None) -> "Recording":
        """An episode's recording so far."""
        if episode is None:
            raise ResetNeeded("call reset() before recording()")
        if (recorded := episode.recording) is None:
            raise ValueError("make the environment with record=True")
        state, script, frames = recorded
        return cls(state, script.encode(), frames)

    def save(self, name: str | os.PathLike[str]) -> None:
        """Writes NAME.state and NAME.in, for nesrun's `--load-state` and `--input`."""
        Path(f"{os.fspath(name)}.state").write_bytes(self.state)
        Path(f"{os.fspath(name)}.in").write_bytes(self.script)


def next_seed(np_random: np.random.Generator) -> int:
    """The seed of an episode's random numbers, which Rust draws."""
    return int(np_random.bit_generator.random_raw())


def go_to(console: Console, start: Start) -> None:
    """Restores a snapshot, or loads a save state."""
    if isinstance(start, Snapshot):
        console.restore(start)
    else:
        console.load_state(start)


class NesEnv(gymnasium.Env[Observation, SupportsIndex]):
    """Any NES game as an environment.

    Args:
        rom: A path, bytes, or a `Console`, which is copied as it stands.
        symbols: A debug or label file; by default, the one beside the ROM.
        start: The save state (a path or bytes) or `Snapshot` at which episodes start; or a list,
            from which each reset picks one at random.
        start_script: An input script or movie that is played from there, once, to find the start.
        actions: "standard", "simple", "full", or a list such as `["-", "right", "right+a"]`.
        reward: A number in RAM whose change is the reward, or a `Change`; a dict of such and their
            weights; or a function of `Console.memory` before and after a step.
        terminated: A condition such as `("lives", "==", 0)`; a list, of which any one is enough;
            or a function of `Console.memory`.
        episodic_life: The number of lives. Losing one ends the episode, and the next reset goes on
            with the same game.
        info: Numbers in RAM that `info` shows, by name.
        record: Whether to keep each episode's input for `recording()`.
        obs_type: What is observed.
        img_height: The picture's height, up to 240.
        img_width: Its width, up to 256.
        frameskip: Frames in a step.
        maxpool: Whether each pixel is the brighter of the step's last two frames.
        stack_num: Above 1, so many steps are stacked along a new first axis, the oldest first.
        repeat_action_probability: The chance in each frame that the buttons stay as they were.
        noop_max: A reset runs from none up to so many frames with nothing held.
        max_num_frames_per_episode: Truncates an episode; `None` never does.
        render_mode: "rgb_array" or `None`.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": 15}  # noqa: RUF012

    console: Console
    """The console that is being played."""

    def __init__(
        self,
        rom: File | Console,
        *,
        symbols: File | None = None,
        start: Start | Sequence[Start] | None = None,
        start_script: File | None = None,
        actions: Literal["standard", "simple", "full"] | Sequence[Input] = "standard",
        reward: rewards.Reward | rewards.RewardFunction | None = None,
        terminated: rewards.Ending | rewards.EndingFunction | None = None,
        episodic_life: rewards.Place | None = None,
        info: Mapping[str, rewards.Place] | None = None,
        record: bool = False,
        obs_type: Literal["rgb", "grayscale", "ram"] = "rgb",
        img_height: int = 240,
        img_width: int = 256,
        frameskip: int = 4,
        maxpool: bool = False,
        stack_num: int = 1,
        repeat_action_probability: float = 0.0,
        noop_max: int = 0,
        max_num_frames_per_episode: int | None = 108_000,
        render_mode: str | None = None,
    ) -> None:
        if render_mode not in (None, "rgb_array"):
            raise ValueError(f'render_mode must be "rgb_array" or None, not {render_mode!r}')
        if isinstance(actions, str) and actions not in ACTION_SETS:
            raise ValueError(f"actions must be a list or in {list(ACTION_SETS)}, not {actions!r}")
        self._actions = tuple(ACTION_SETS[actions] if isinstance(actions, str) else actions)
        starts: list[Any] = list(start) if isinstance(start, list | tuple) else [start]
        if not starts:
            raise ValueError("start is an empty list")
        self.console = _console(rom, symbols)
        snapshots = [_find_start(self.console, each, start_script) for each in starts]

        self._functions: rewards.Functions | None = None
        if callable(reward) or callable(terminated):
            self._functions = rewards.Functions(
                reward if callable(reward) else None, terminated if callable(terminated) else None
            )
        options: dict[str, Any] = {
            "starts": snapshots if len(snapshots) > 1 else None,
            "actions": self._actions,
            "rewards": [] if callable(reward) else rewards.weighted_places(reward, self.console),
            "endings": [] if callable(terminated) else rewards.conditions(terminated, self.console),
            "info": [
                (name, rewards.resolve(place, self.console)) for name, place in (info or {}).items()
            ],
            "record": record,
            "obs_type": obs_type,
            "img_height": img_height,
            "img_width": img_width,
            "frameskip": frameskip,
            "maxpool": maxpool,
            "stack_num": stack_num,
            "repeat_action_probability": repeat_action_probability,
            "noop_max": noop_max,
            "max_num_frames_per_episode": max_num_frames_per_episode,
        }
        if episodic_life is not None:
            lives = rewards.Measure(rewards.resolve(episodic_life, self.console))
            options["life_endings"] = [(lives, "<", 0)]
        self._task = self._make_task(options, snapshots)
        self._episode: Episode | None = None
        self._shape = tuple(self._task.shape)

        self.observation_space = gymnasium.spaces.Box(0, 255, self._shape, np.uint8)
        self.action_space = gymnasium.spaces.Discrete(len(self._actions))
        self.render_mode = render_mode
        self.metadata = {**self.metadata, "render_fps": self.console.frame_rate / frameskip}

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Goes back to the start, or to `options["start"]`, a save state or a `Snapshot`.

        A seed fixes this episode and all that follow it.
        """
        super().reset(seed=seed)
        start = (options or {}).get("start")
        if start is not None:
            go_to(self.console, start)
        if seed is not None or self._episode is None:
            self._episode = Episode(0)
        self._episode.seed(next_seed(self.np_random))
        if start is not None:
            self._episode.start_here()
        observation = np.empty(self._shape, np.uint8)
        self._task.reset(self.console, self._episode, observation)
        return observation, self._info(0)

    def step(self, action: SupportsIndex) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Holds an action's buttons for `frameskip` frames."""
        if self._episode is None:
            raise ResetNeeded("call reset() before step()")
        before = self.console.memory if self._functions else b""
        observation = np.empty(self._shape, np.uint8)
        reward, _, terminated, truncated, frames = self._task.step(
            self.console, self._episode, action, observation
        )
        if self._functions:
            after = self.console.memory
            reward, terminated = self._functions.judge(
                before, after, reward, terminated, self._episode
            )
        return observation, reward, terminated, truncated, self._info(frames)

    def render(self) -> Any:
        """The whole picture in RGB, if `render_mode` asks for it."""
        return self.console.picture if self.render_mode else None

    def get_action_meanings(self) -> list[str]:
        """What each action holds."""
        return [meaning(action) for action in self._actions]

    def recording(self) -> Recording:
        """This episode so far, with the buttons that were really held. It needs `record=True`."""
        return Recording.of(self._episode)

    def clone_state(self, include_rng: bool = False) -> EnvState:
        """This moment, to go back to any number of times.

        As in ALE, sticky actions differ after each restore unless `include_rng` is true.
        """
        if self._episode is None:
            raise ResetNeeded("call reset() before clone_state()")
        np_random = copy.deepcopy(self.np_random) if include_rng else None
        return EnvState(self.console.snapshot(), copy.copy(self._episode), np_random)

    def restore_state(self, state: EnvState) -> None:
        """Goes back to a moment of this environment, or of one with the same game and options."""
        if not isinstance(state, EnvState):
            raise TypeError(f"the state must come from clone_state(), not be {state!r}")
        self._task.check(state.episode)
        self.console.restore(state.snapshot)
        self._episode = copy.copy(state.episode)
        if state.np_random is None:
            self._episode.seed(next_seed(self.np_random))
        else:
            self.np_random = copy.deepcopy(state.np_random)

    def _make_task(self, options: dict[str, Any], starts: list[Snapshot]) -> Task:
        task = Task(self.console, options)
        for start in starts:
            self.console.restore(start)
            task.check_goals(self.console)
        return task

    def _info(self, frames: int) -> dict[str, Any]:
        info = self._task.info(self.console)
        info["episode_frame_number"] = frames
        return info


def _console(rom: File | Console, symbols: File | None) -> Console:
    if not isinstance(rom, Console):
        console = Console(rom, symbols=symbols)
    elif symbols is None:
        console = copy.copy(rom)
    else:
        raise ValueError("give the symbols to the Console")
    console.video, console.audio = True, False
    return console


def _find_start(console: Console, start: Start | None, script: File | None) -> Snapshot:
    if start is not None:
        go_to(console, start)
    if script is not None:
        console.play(script)
    return console.snapshot()
