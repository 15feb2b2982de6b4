"""Many consoles in one process, on threads."""

import copy
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Box
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from nestegg._arrays import Recycler
from nestegg._native import Console, Episode, Threads
from nestegg.env import File, NesEnv, Observation, Recording, go_to, next_seed
from nestegg.rewards import Functions

Mask: TypeAlias = NDArray[np.bool_]
Numbers: TypeAlias = NDArray[np.int64]
Outcomes: TypeAlias = tuple[NDArray[np.float64], Mask, Mask, Numbers, Numbers]
"""Rewards, terminations, truncations, the episodes' frames, and a row for each named number."""

MAX_ENVS = 16_384


class NesVectorEnv(VectorEnv[Observation, ArrayLike, NDArray[Any]]):
    """`num_envs` of `NesEnv(rom, **options)`, which give what they would in a `SyncVectorEnv`.

    `num_threads` changes nothing but the speed; 0 means one for each core. `max_episode_steps`
    truncates as Gymnasium's `TimeLimit` does.
    """

    metadata = {**NesEnv.metadata, "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    # Gymnasium 1.2 closes an environment as it is dropped, even one that failed to start.
    closed = True

    consoles: tuple[Console, ...]
    """The consoles that are being played."""

    _names: tuple[str, ...] = ()
    """Those of the numbers in `info`."""
    _generators: tuple[np.random.Generator, ...] = ()
    """Each environment's `np_random`."""
    _seeded_from: np.random.Generator | None = None
    """The `np_random` of the whole that those were made from."""

    def __init__(
        self,
        rom: File | Console,
        num_envs: int = 1,
        *,
        num_threads: int = 0,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        **options: Any,
    ) -> None:
        if not 1 <= num_envs <= MAX_ENVS:
            raise ValueError(f"num_envs must be from 1 to {MAX_ENVS}, not {num_envs}")
        single = self._make_single(rom, options)
        if max_episode_steps is not None:
            single._task = single._task.with_step_limit(max_episode_steps)
        self._names = tuple(single._task.info(single.console))
        self._task, self._functions, self._shape = single._task, single._functions, single._shape
        self._meanings = single.get_action_meanings()
        self._threads = Threads(num_threads)
        self._batches = Recycler((num_envs, *self._shape))
        self._episodes: list[Episode] = []
        self._has_ended = np.zeros(num_envs, np.bool_)

        self.num_envs = num_envs
        self.consoles = tuple(copy.copy(single.console) for _ in range(num_envs))
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.metadata = {**single.metadata, "autoreset_mode": self.autoreset_mode}
        self.render_mode = single.render_mode
        self.single_action_space = single.action_space
        self.single_observation_space = single.observation_space
        self.action_space = batch_space(single.action_space, num_envs)
        self.observation_space = _batch_of_bytes(self._shape, num_envs)
        self.closed = False

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Observation, dict[str, Any]]:
        """Resets all, or those that `options["reset_mask"]` marks.

        A single seed gives environment `i` the seed `seed + i`. `options["start"]` is a save state
        or a `Snapshot` to start from, or a list with one, or `None`, for each environment.
        """
        mask = np.array((options or {}).get("reset_mask", np.ones(self.num_envs, np.bool_)))
        if mask.shape != (self.num_envs,) or mask.dtype != np.bool_:
            raise ValueError(f"reset_mask must be {self.num_envs} bools, not {mask!r}")
        if not self._episodes and not mask.all():
            raise ResetNeeded("the first reset must be of every environment")
        starts = (options or {}).get("start")
        if not isinstance(starts, list | tuple):
            starts = [starts] * self.num_envs
        if len(starts) != self.num_envs:
            raise ValueError(f"there must be {self.num_envs} starts, not {len(starts)}")
        seeds = self._seeds(seed)

        generators = list(self._generators or [self.np_random] * self.num_envs)
        episodes = list(self._episodes) or [Episode(0) for _ in range(self.num_envs)]
        for n in np.flatnonzero(mask).tolist():
            if seeds[n] is not None:
                generators[n], _ = seeding.np_random(seeds[n])
                episodes[n] = Episode(0)
            if starts[n] is not None:
                go_to(self.consoles[n], starts[n])
                episodes[n].start_here()
        self._generators, self._episodes = tuple(generators), episodes
        self._seeded_from = self.np_random

        observations, (*_, frames, values) = self._run(range(self.num_envs), mask.copy(), None)
        self._has_ended &= ~mask
        return observations, self._info(frames, values, mask)

    def step(self, actions: ArrayLike) -> tuple[Observation, NDArray[Any], Mask, Mask, Any]:
        """Steps every environment, and resets those that end as `autoreset_mode` says."""
        if not self._episodes:
            raise ResetNeeded("call reset() before step()")
        if self.autoreset_mode is AutoresetMode.DISABLED and self._has_ended.any():
            ended = np.flatnonzero(self._has_ended).tolist()
            raise ResetNeeded(f'environments {ended} have ended; reset them with a "reset_mask"')
        chosen = self._number_actions(actions)

        # Rust marks the endings in `_has_ended` itself, so that Ctrl+C cannot lose them.
        if self._functions:
            observations, outcomes = self._run_with_functions(self._functions, chosen)
        else:
            observations, outcomes = self._run(range(self.num_envs), self._has_ended, chosen)
        rewards, terminated, truncated, frames, values = outcomes
        info: dict[str, Any] = {}
        if self.autoreset_mode is AutoresetMode.SAME_STEP and self._has_ended.any():
            info = self._reset_ended(observations, frames, values)
        info |= self._info(frames, values, np.ones(self.num_envs, np.bool_))
        return observations, rewards, terminated, truncated, info

    def recording(self, index: int) -> Recording:
        """One environment's episode so far. It needs `record=True`, and a reset clears it."""
        return Recording.of(self._episodes[index] if self._episodes else None)

    def render(self) -> tuple[Any, ...] | None:
        """Each console's whole picture in RGB, if `render_mode` asks for it."""
        return tuple(console.picture for console in self.consoles) if self.render_mode else None

    def get_action_meanings(self) -> list[str]:
        """What each action holds."""
        return list(self._meanings)

    def close_extras(self, **kwargs: Any) -> None:
        """Ends the threads."""
        self._threads.stop()

    def __getstate__(self) -> dict[str, Any]:
        # A copy of that space would spell its bounds out.
        return {**self.__dict__, "observation_space": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self.observation_space = _batch_of_bytes(self._shape, self.num_envs)

    def _make_single(self, rom: File | Console, options: dict[str, Any]) -> NesEnv:
        return NesEnv(rom, **options)

    def _number_actions(self, actions: ArrayLike) -> Numbers:
        chosen = np.asarray(actions)
        if chosen.shape != (self.num_envs,) or chosen.dtype.kind not in "iu":
            raise ValueError(f"actions must be {self.num_envs} whole numbers, not {actions!r}")
        return chosen.astype(np.int64, copy=False)

    def _seeds(self, seed: int | Sequence[int | None] | None) -> Sequence[int | None]:
        if seed is None:
            if self._seeded_from is self.np_random:
                return [None] * self.num_envs
            # A generator that was assigned to `np_random` has the seed -1.
            first = self.np_random_seed
            if first is None or first < 0:
                first = next_seed(self.np_random)
            return range(first, first + self.num_envs)
        if isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
            return range(int(seed), int(seed) + self.num_envs)
        if len(seed) != self.num_envs:
            raise ValueError(f"there must be {self.num_envs} seeds, not {len(seed)}")
        return seed

    def _run(
        self, which: Sequence[int], resets: Mask, actions: Numbers | None
    ) -> tuple[Observation, Outcomes]:
        """Resets those of `which` that `resets` marks, and then marks in it those that end."""
        for place in resets.nonzero()[0].tolist():
            n = which[place]
            generator = self._generators[n] if self._generators else self.np_random
            self._episodes[n].seed(next_seed(generator))
        if len(which) == self.num_envs:
            observations = self._batches.empty()
        else:
            observations = np.empty((len(which), *self._shape), np.uint8)
        environments = [(self.consoles[n], self._episodes[n]) for n in which]
        outcomes = self._task.run_all(self._threads, environments, resets, actions, observations)
        return observations, outcomes

    def _run_with_functions(
        self, functions: Functions, actions: Numbers
    ) -> tuple[Observation, Outcomes]:
        stepping = np.flatnonzero(~self._has_ended).tolist()
        before = [console.memory for console in self.consoles]
        try:
            observations, outcomes = self._run(range(self.num_envs), self._has_ended, actions)
            rewards, terminated, *_ = outcomes
            for n in stepping:
                rewards[n], terminated[n] = functions.judge(
                    before[n], self.consoles[n].memory, rewards[n], terminated[n], self._episodes[n]
                )
            self._has_ended |= terminated
        except KeyboardInterrupt:
            for n in stepping:
                memory = self.consoles[n].memory
                self._has_ended[n] |= functions.is_game_over(memory, self._episodes[n])
            raise
        return observations, outcomes

    def _reset_ended(
        self, observations: Observation, frames: Numbers, values: Numbers
    ) -> dict[str, Any]:
        """Puts new episodes in place of those that have ended, and returns how those did."""
        ended = self._has_ended.copy()
        which = np.flatnonzero(ended).tolist()
        last_observations = np.full(self.num_envs, None, object)
        for n in which:
            last_observations[n] = observations[n].copy()
        last_info = self._info(frames, values, ended.copy())
        observations[ended], (*_, first_values) = self._run(which, ended[ended], None)
        self._has_ended[:] = False
        frames[ended], values[:, ended] = 0, first_values
        return {
            "final_obs": last_observations,
            "_final_obs": ended,
            "final_info": last_info,
            "_final_info": ended.copy(),
        }

    def _info(self, frames: Numbers, values: Numbers, mask: Mask) -> dict[str, Any]:
        info = {"episode_frame_number": frames * mask, "_episode_frame_number": mask}
        return self._named_info(values, mask) | info if self._names else info

    def _named_info(self, values: Numbers, mask: Mask) -> dict[str, Any]:
        info: dict[str, Any] = {}
        for name, row in zip(self._names, values * mask, strict=True):
            info[name], info[f"_{name}"] = row, mask.copy()
        return info


def _batch_of_bytes(shape: tuple[int, ...], count: int) -> Box:
    """As `batch_space` gives, whose four arrays of bounds would outweigh the consoles."""
    space = Box(0, 255, (1, *shape), np.uint8)
    space._shape = (count, *shape)
    for bounds in ("low", "high", "bounded_below", "bounded_above"):
        setattr(space, bounds, np.broadcast_to(getattr(space, bounds), space.shape))
    return space
