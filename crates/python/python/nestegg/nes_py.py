"""nes-py's `NESEnv` and `JoypadSpace`, so that a subclass moves by changing its import.

They follow Gymnasium: `reset` returns two values, and `step` five.
"""

import itertools
import operator
from collections.abc import Sequence
from typing import Any, ClassVar, SupportsFloat, SupportsIndex

import gymnasium
import numpy as np
from numpy.typing import NDArray

from nestegg._native import Console, Snapshot
from nestegg.buttons import Buttons
from nestegg.env import File, Observation

__all__ = ["JoypadSpace", "NESEnv"]

# nes-py's keyboard: each key's button.
_KEYS = {
    "d": Buttons.RIGHT,
    "a": Buttons.LEFT,
    "s": Buttons.DOWN,
    "w": Buttons.UP,
    "\r": Buttons.START,
    " ": Buttons.SELECT,
    "p": Buttons.B,
    "o": Buttons.A,
}


class _Ram(np.ndarray[Any, np.dtype[np.uint8]]):
    """Bytes that are read as plain integers.

    Code for nes-py has sums like `ram[0x6D] * 0x100`, which overflow a `uint8` since NumPy 2.
    """

    def __getitem__(self, index: Any) -> Any:
        return self.item(index) if type(index) is int else self.view(np.ndarray)[index]


class NESEnv(gymnasium.Env[Observation, SupportsIndex]):
    """A game whose action is controller 1's byte, a frame at a time.

    Subclasses override `_get_reward`, `_get_done` (or `_get_terminated` and `_get_truncated`),
    `_get_info`, `_will_reset`, `_did_reset` and `_did_step`. They may call `_frame_advance`,
    `_backup` and `_restore`.

    Attributes:
        ram: The console's 2 KiB. What is written here is there in the next frame.
        controllers: The two controllers' bytes, each in an array of one.
        done: Whether a reset is needed.
        console: The console.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": 60}  # noqa: RUF012
    reward_range = (-float("inf"), float("inf"))

    def __init__(self, rom_path: File, render_mode: str | None = None) -> None:
        if render_mode not in (None, "rgb_array"):
            raise ValueError(
                f'render_mode must be "rgb_array" or None, not {render_mode!r}; for a window, use '
                "Gymnasium's HumanRendering"
            )
        # nes-py has no other region.
        self.console = Console(rom_path, region="ntsc", audio=False)
        self.render_mode = render_mode
        # A subclass may have its own spaces as class attributes.
        if not hasattr(self, "observation_space"):
            self.observation_space = gymnasium.spaces.Box(0, 255, (240, 256, 3), np.uint8)
        if not hasattr(self, "action_space"):
            self.action_space = gymnasium.spaces.Discrete(256)
        self.ram: NDArray[Any] = self.console.ram.copy().view(_Ram)
        self.controllers = [np.zeros(1, np.uint8), np.zeros(1, np.uint8)]
        self.done = True
        self._rom_path = rom_path
        self._saved: tuple[Snapshot, Observation] | None = None

    @property
    def screen(self) -> Observation:
        """The picture, as a new array."""
        picture = np.empty((240, 256, 3), np.uint8)
        self.console._write_picture(picture)
        return picture

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Goes back to the last `_backup`, or presses the reset button if there was none."""
        super().reset(seed=seed)
        self._will_reset()
        if self._has_backup:
            self._restore()
        else:
            self.console.reset()
        self._did_reset()
        self.done = False
        return self.screen, self._get_info()

    def step(self, action: SupportsIndex) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Runs a frame, and asks the hooks how it went."""
        if self.done:
            raise ValueError("cannot step in a done environment! call `reset`")
        self._frame_advance(action)
        reward = float(self._get_reward())
        terminated = bool(self._get_terminated())
        truncated = bool(self._get_truncated())
        self.done = terminated or truncated
        info = self._get_info()
        self._did_step(self.done)
        low, high = self.reward_range
        return self.screen, float(min(max(reward, low), high)), terminated, truncated, info

    def render(self) -> Any:
        """The picture, if `render_mode` asks for it."""
        return self.screen if self.render_mode else None

    def seed(self, seed: int | None = None) -> list[int]:
        """Seeds `np_random`."""
        super().reset(seed=seed)
        return [] if seed is None else [seed]

    def get_keys_to_action(self) -> dict[tuple[int, ...], int]:
        """The action for each set of keys, for Gymnasium's `play`."""
        choices = (itertools.combinations(sorted(_KEYS), count) for count in range(len(_KEYS) + 1))
        return {
            tuple(map(ord, keys)): sum(_KEYS[key] for key in keys)
            for keys in itertools.chain.from_iterable(choices)
        }

    def get_action_meanings(self) -> list[str]:
        """As in nes-py, only action 0 is named."""
        return ["NOOP"]

    @property
    def _has_backup(self) -> bool:
        return self._saved is not None

    def _frame_advance(self, action: SupportsIndex) -> None:
        """Runs a frame without the hooks."""
        first, second = self.controllers
        held = operator.index(action)
        if not 0 <= held <= 255:
            raise ValueError(f"the action must be from 0 to 255, not {held}")
        first[0] = held
        self.console._run_frame_with_ram(held, second.item(), self.ram)

    def _backup(self) -> None:
        """Makes this moment the one that resets go back to."""
        # The console has yet to see what was written to `ram` since the last frame.
        self._saved = self.console.snapshot(), np.array(self.ram)

    def _restore(self) -> None:
        """Goes back to the last `_backup`."""
        if self._saved is None:
            raise ValueError("call _backup() before _restore()")
        snapshot, self.ram[:] = self._saved
        self.console.restore(snapshot)

    def _will_reset(self) -> None:
        """Called before a reset."""

    def _did_reset(self) -> None:
        """Called after a reset."""

    def _did_step(self, done: bool) -> None:
        """Called after a step."""

    def _get_reward(self) -> SupportsFloat:
        return 0

    def _get_done(self) -> bool:
        return False

    def _get_terminated(self) -> bool:
        return self._get_done()

    def _get_truncated(self) -> bool:
        return False

    def _get_info(self) -> dict[str, Any]:
        return {}


class JoypadSpace(gymnasium.ActionWrapper[Any, SupportsIndex, SupportsIndex]):
    """Offers only the listed actions, such as `[["NOOP"], ["right"], ["right", "A"]]`."""

    _button_map: ClassVar[dict[str, int]] = {
        "right": 0x80,
        "left": 0x40,
        "down": 0x20,
        "up": 0x10,
        "start": 0x08,
        "select": 0x04,
        "B": 0x02,
        "A": 0x01,
        "NOOP": 0x00,
    }

    def __init__(self, env: gymnasium.Env[Any, Any], actions: Sequence[Sequence[str]]) -> None:
        super().__init__(env)
        if unknown := {name for names in actions for name in names} - set(self._button_map):
            raise ValueError(f"{unknown.pop()!r} is not among the buttons {self.buttons()}")
        self.action_space = gymnasium.spaces.Discrete(len(actions))
        self._action_map = {
            action: sum({self._button_map[name] for name in names})
            for action, names in enumerate(actions)
        }
        self._meanings = [" ".join(names) for names in actions]

    @classmethod
    def buttons(cls) -> list[str]:
        """The buttons' names."""
        return list(cls._button_map)

    def action(self, action: SupportsIndex) -> int:
        """The controller's byte for an action."""
        return self._action_map[operator.index(action)]

    def get_keys_to_action(self) -> dict[tuple[int, ...], int]:
        """The action for each set of keys, for Gymnasium's `play`."""
        held_by_keys = self.env.get_wrapper_attr("get_keys_to_action")()
        keys_by_held = {held: keys for keys, held in held_by_keys.items()}
        return {keys_by_held[held]: action for action, held in self._action_map.items()}

    def get_action_meanings(self) -> list[str]:
        """Each action's buttons."""
        return list(self._meanings)
