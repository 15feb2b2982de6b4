"""A game for two players as a parallel environment of PettingZoo, which this module needs."""

import copy
import operator
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Space
from pettingzoo import ParallelEnv

from nestegg._native import Console, Snapshot, Task
from nestegg.env import File, NesEnv, Observation
from nestegg.rewards import Reward, weighted_places

Infos: TypeAlias = dict[str, dict[str, Any]]


class _TwoPlayerEnv(NesEnv):
    """A `NesEnv` whose task takes both controllers' bytes, and has a reward for each."""

    def __init__(self, rom: File | Console, second_reward: Reward | None, **options: Any) -> None:
        self._second_reward = second_reward
        super().__init__(rom, **options)

    def _make_task(self, options: dict[str, Any], starts: list[Snapshot]) -> Task:
        # This checks the actions, and then each is worked out as a controller's byte.
        Task(self.console, options)
        console, self.held = copy.copy(self.console), []
        for action in self._actions:
            console.hold(action)
            if console.pads[1]:
                raise ValueError(f"an action is for one controller, and {action!r} is for two")
            self.held.append(console.pads[0])
        second_rewards = weighted_places(self._second_reward, self.console)
        options |= {"actions": None, "second_rewards": second_rewards}
        return super()._make_task(options, starts)


class NesParallelEnv(ParallelEnv):
    """`player_0` has controller 1, and `player_1` controller 2. Both see the same observation.

    Args:
        rom: As `NesEnv` takes it.
        rewards: Each player's reward, as `NesEnv` takes one, but not a function.
        options: `NesEnv`'s others. Both players have its `actions`, which stick together.
    """

    def __init__(
        self, rom: File | Console, rewards: Sequence[Reward | None] = (None, None), **options: Any
    ) -> None:
        if len(rewards) != 2 or any(map(callable, [*rewards, options.get("terminated")])):
            raise ValueError(
                "there must be two rewards, and neither they nor the ending a function"
            )
        self._env = _TwoPlayerEnv(rom, rewards[1], reward=rewards[0], **options)
        self.console = self._env.console
        self.metadata = {**self._env.metadata, "name": "nestegg_v0", "is_parallelizable": True}
        self.render_mode = self._env.render_mode
        self.possible_agents = ["player_0", "player_1"]
        self.agents: list[str] = []
        self.observation_spaces = dict.fromkeys(self.possible_agents, self._env.observation_space)
        self.action_spaces = {
            agent: copy.deepcopy(self._env.action_space) for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> Space[Any]:
        """A player's observations."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Any]:
        """A player's actions."""
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Observation], Infos]:
        """As `NesEnv.reset`."""
        observation, info = self._env.reset(seed=seed, options=options)
        self.agents = list(self.possible_agents)
        return self._for_each(observation), self._for_each(info)

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        """Holds both players' actions for `frameskip` frames."""
        env = self._env
        if not self.agents or env._episode is None:
            raise ResetNeeded("call reset() before step()")
        first, second = (self._held(actions[agent]) for agent in self.agents)
        observation = np.empty(env._shape, np.uint8)
        first_reward, second_reward, terminated, truncated, frames = env._task.step(
            env.console, env._episode, first | second << 8, observation
        )
        if terminated or truncated:
            self.agents = []
        return (
            self._for_each(observation),
            dict(zip(self.possible_agents, (first_reward, second_reward), strict=True)),
            self._for_each(terminated),
            self._for_each(truncated),
            self._for_each(env._info(frames)),
        )

    def render(self) -> Any:
        """The whole picture in RGB, if `render_mode` asks for it."""
        return self._env.render()

    def _held(self, action: Any) -> int:
        held = self._env.held
        if not 0 <= operator.index(action) < len(held):
            raise ValueError(f"an action must be from 0 to {len(held) - 1}, not {action}")
        return int(held[action])

    def _for_each(self, value: Any) -> dict[str, Any]:
        first, second = self.possible_agents
        return {first: value, second: copy.copy(value)}


parallel_env = NesParallelEnv
