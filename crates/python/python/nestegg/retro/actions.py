"""stable-retro's action spaces, and the buttons that their actions hold."""

import functools
import math
import operator
from collections.abc import Sequence
from enum import Enum
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike

from nestegg.buttons import Buttons

BUTTONS = ("B", None, "SELECT", "START", "UP", "DOWN", "LEFT", "RIGHT", "A")
"""A button mask has a bit for each, the first in bit 0."""

DEFAULT_GROUPS = (
    ((), ("UP",), ("DOWN",)),
    ((), ("LEFT",), ("RIGHT",)),
    ((), ("A",), ("B",), ("A", "B")),
)


class Actions(Enum):
    """The action spaces."""

    ALL = 0
    """A bit for each button."""
    FILTERED = 1
    """The same, but combinations that the scenario does not list are dropped."""
    DISCRETE = 2
    """One number for a combination from each group."""
    MULTI_DISCRETE = 3
    """A number for each group."""


def button_groups(groups: Sequence[Sequence[Sequence[str]]]) -> list[list[int]]:
    """A scenario's `actions` as button masks, in the order that stable-retro numbers them."""
    by_buttons = {}
    for group in groups:
        if unknown := {name for names in group for name in names} - set(BUTTONS):
            raise ValueError(f"the NES has no button {unknown.pop()!r}")
        masks = sorted({_union([1 << BUTTONS.index(name) for name in names]) for names in group})
        by_buttons[_union(masks)] = masks
    return [by_buttons[buttons] for buttons in sorted(by_buttons)]


class Decoder:
    """Turns actions into numbers with controller 1's buttons in the low byte, and 2's above."""

    def __init__(self, kind: Actions, groups: list[list[int]], players: int) -> None:
        sizes = [len(group) for group in groups]
        self.space: spaces.Space[Any]
        if kind in (Actions.ALL, Actions.FILTERED):
            self.space = spaces.MultiBinary(len(BUTTONS) * players)
            sizes = [2] * len(BUTTONS)
            masks = list(range(1 << len(BUTTONS)))
            if kind is Actions.FILTERED:
                masks = [_filter(mask, groups) for mask in masks]
        else:
            if kind is Actions.DISCRETE:
                self.space = spaces.Discrete(math.prod(sizes) ** players)
            else:
                self.space = spaces.MultiDiscrete(sizes * players)
            masks = [0]
            for group in groups:
                masks = [earlier | mask for mask in group for earlier in masks]

        # Every kind of action is the digits of one number, the lowest first, which indexes a table.
        self._sizes = np.array(sizes * players, np.uint64)
        self._places = np.cumprod([1, *sizes * players][:-1])
        held = np.array([_controller(mask) for mask in masks], np.int64)
        self._table = held if players == 1 else (held[:, None] << 8 | held).ravel()
        if kind is Actions.DISCRETE:
            self._sizes = np.array(len(self._table), np.uint64)

    def decode(self, actions: ArrayLike, batch: tuple[int, ...] = ()) -> Any:
        """Decodes one action, or an array of them whose shape starts with `batch`."""
        digits = np.asarray(actions)
        if digits.shape == batch + self._sizes.shape:
            # Policies often give a MultiBinary action as floats.
            digits = digits.astype(np.int64, copy=False)
            if not np.count_nonzero(digits.view(np.uint64) >= self._sizes):
                return self._table[digits.dot(self._places) if self._sizes.ndim else digits]
        what = f"{batch[0]} actions" if batch else "an action"
        raise ValueError(f"expected {what} from {self.space}, not {actions!r}")


def button_names(held: int) -> list[str]:
    """stable-retro's names for what a controller holds."""
    return [name for name in BUTTONS if name and held & Buttons[name]]


def _union(masks: Sequence[int]) -> int:
    return functools.reduce(operator.or_, masks, 0)


def _filter(mask: int, groups: list[list[int]]) -> int:
    return _union([part for group in groups if (part := mask & _union(group)) in group])


def _controller(mask: int) -> int:
    return sum(Buttons[name] for bit, name in enumerate(BUTTONS) if name and mask >> bit & 1)
