"""A `NesVectorEnv` for stable-baselines3, which this module needs."""

from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
from gymnasium.spaces import Box
from gymnasium.vector import AutoresetMode
from numpy.typing import NDArray
from stable_baselines3.common import vec_env

from nestegg.env import Observation
from nestegg.vector import NesVectorEnv

Indices: TypeAlias = int | Iterable[int] | None


class VecEnv(vec_env.VecEnv):
    """Gives `envs` the interface of stable-baselines3, and takes over their autoresets.

    Pictures get the three axes that `CnnPolicy` and `VecFrameStack` expect: one in grey is
    (height, width, 1), and a stack is (channels, height, width).
    """

    def __init__(self, envs: NesVectorEnv) -> None:
        if not isinstance(envs, NesVectorEnv):
            raise TypeError(f"envs must be a NesVectorEnv, with no wrapper, not {envs!r}")
        self.envs = envs
        envs.autoreset_mode = envs.metadata["autoreset_mode"] = AutoresetMode.SAME_STEP
        self._actions: NDArray[Any] = np.empty(0)
        self._is_lone_grey = envs._task.is_picture and len(envs._shape) == 2
        shape = self._arrange(np.empty((1, *envs._shape), np.uint8)).shape[1:]
        super().__init__(envs.num_envs, Box(0, 255, shape, np.uint8), envs.single_action_space)

    def reset(self) -> Observation:
        """Resets every environment, with the seeds and options that were set since the last."""
        starts = [options.get("start") for options in self._options]
        observations, info = self.envs.reset(seed=self._seeds, options={"start": starts})
        self.reset_infos = self._split(info)
        self._reset_seeds()
        self._reset_options()
        return self._arrange(observations)

    def step_async(self, actions: NDArray[Any]) -> None:
        """Keeps the actions for `step_wait`."""
        self._actions = actions

    def step_wait(self) -> tuple[Observation, NDArray[Any], NDArray[Any], list[dict[str, Any]]]:
        """Steps every environment, and resets those that end."""
        observations, rewards, terminated, truncated, info = self.envs.step(self._actions)
        dones = terminated | truncated
        infos = self._split(info)
        if "final_obs" in info:
            last_infos = self._split(info["final_info"])
            for n in np.flatnonzero(dones).tolist():
                self.reset_infos[n], infos[n] = infos[n], last_infos[n]
                infos[n]["terminal_observation"] = self._arrange(info["final_obs"][n][None])[0]
                infos[n]["TimeLimit.truncated"] = bool(truncated[n] and not terminated[n])
        return self._arrange(observations), rewards.astype(np.float32), dones, infos

    def close(self) -> None:
        """Ends the threads."""
        self.envs.close()

    def get_images(self) -> list[Any]:
        """Each console's picture, if `render_mode` asks for it."""
        return list(self.envs.render() or [None] * self.num_envs)

    def get_attr(self, attr_name: str, indices: Indices = None) -> list[Any]:
        """Each environment's `console`, or an attribute that they share."""
        chosen = self._get_indices(indices)
        if attr_name == "console":
            return [self.envs.consoles[n] for n in chosen]
        return [getattr(self.envs, attr_name) for _ in chosen]

    def set_attr(self, attr_name: str, value: Any, indices: Indices = None) -> None:
        """Sets an attribute that all the environments share."""
        if len(set(self._get_indices(indices))) != self.num_envs:
            raise ValueError("the environments share their attributes; set one for all")
        setattr(self.envs, attr_name, value)

    def env_method(
        self, method_name: str, *args: Any, indices: Indices = None, **kwargs: Any
    ) -> list[Any]:
        """Calls a method of the `NesVectorEnv` once, and gives its result for each environment."""
        result = getattr(self.envs, method_name)(*args, **kwargs)
        return [result for _ in self._get_indices(indices)]

    def env_is_wrapped(self, wrapper_class: type, indices: Indices = None) -> list[bool]:
        """None of them is."""
        return [False for _ in self._get_indices(indices)]

    def _arrange(self, batch: Observation) -> Observation:
        if self._is_lone_grey:
            return batch[..., None]
        if batch.ndim == 5:
            count, _, height, width, _ = batch.shape
            return batch.transpose(0, 1, 4, 2, 3).reshape(count, -1, height, width)
        return batch

    def _split(self, info: dict[str, Any]) -> list[dict[str, Any]]:
        infos = [{"TimeLimit.truncated": False} for _ in range(self.num_envs)]
        for name, values in info.items():
            if f"_{name}" in info and name not in ("final_obs", "final_info"):
                for each, value in zip(infos, values.tolist(), strict=True):
                    each[name] = value
        return infos
