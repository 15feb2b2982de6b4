"""Where an environment's reward and ending come from."""

import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, SupportsIndex, TypeAlias

from nestegg._native import Console, Episode


@dataclass(frozen=True)
class Ram:
    """A number of `size` bytes that a game keeps at an address or a symbol.

    "bcd" has two decimal digits in a byte, and "digits" has one, in the low nibble. Those two are
    big-endian and the others little-endian, unless `byteorder` says otherwise.
    """

    address: SupportsIndex | str
    size: int = 1
    encoding: Literal["unsigned", "signed", "bcd", "digits"] = "unsigned"
    byteorder: Literal["little", "big"] | None = None


Place: TypeAlias = Ram | SupportsIndex | str
"""An address or a symbol alone stands for its byte."""


@dataclass(frozen=True)
class Change:
    """A number's change from frame to frame, as a reward.

    Attributes:
        number: The number.
        wrap: Whether it counts round, as a scroll byte does, so that 255 to 0 is a gain of 1. A
            whole number is the length of a round, such as 240 for a vertical scroll.
        gains: Whether rises count.
        losses: Whether falls count.
    """

    number: Place
    wrap: bool | int = False
    gains: bool = True
    losses: bool = True


@dataclass(frozen=True)
class Measure(Change):
    """All that Rust can take from a number. `test` is a comparison and a constant, or "sign"."""

    is_change: bool = True
    test: tuple[str, int] | None = None


Condition: TypeAlias = tuple[Place, str, SupportsIndex]
RewardFunction: TypeAlias = Callable[[bytes, bytes], float]
EndingFunction: TypeAlias = Callable[[bytes], bool]
Reward: TypeAlias = Place | Change | Mapping[Any, float]
Ending: TypeAlias = Condition | Sequence[Condition]


def weighted_places(reward: Reward | None, console: Console) -> list[tuple[Ram | Measure, float]]:
    """A reward in the one form that Rust takes."""
    if reward is None:
        return []
    weights = reward.items() if isinstance(reward, Mapping) else [(reward, 1.0)]
    return [(_measure(place, console), weight) for place, weight in weights]


def conditions(ending: Ending | None, console: Console) -> list[Condition]:
    """An ending in the one form that Rust takes."""
    match ending:
        case None:
            return []
        case (Ram() | SupportsIndex() | str() as place, str(comparison), SupportsIndex() as value):
            return [(resolve(place, console), comparison, operator.index(value))]
        case [*several] if all(isinstance(each, tuple | list) for each in several):
            return [found for each in several for found in conditions(each, console)]
    raise TypeError(
        f'terminated must be like ("lives", "==", 0), a list of such, or a function, not {ending!r}'
    )


def _measure(place: Place | Change, console: Console) -> Ram | Measure:
    if isinstance(place, Change):
        if not (place.gains or place.losses):
            raise ValueError("a Change with neither gains nor losses is never a reward")
        return Measure(resolve(place.number, console), place.wrap, place.gains, place.losses)
    return resolve(place, console)


def resolve(place: Place, console: Console) -> Ram:
    """Without its symbol, which a pickle of the console may not know."""
    number = place if isinstance(place, Ram) else Ram(place)
    return replace(number, address=console.address(number.address))


@dataclass(frozen=True)
class Functions:
    """The part of a step that the user has written in Python."""

    reward: RewardFunction | None
    ending: EndingFunction | None

    def judge(
        self, before: bytes, after: bytes, reward: float, terminated: bool, episode: Episode
    ) -> tuple[float, bool]:
        """Adds what the functions find to what Rust has found."""
        if self.reward is not None:
            reward = float(self.reward(before, after))
        return reward, self.is_game_over(after, episode) or terminated

    def is_game_over(self, memory: bytes, episode: Episode) -> bool:
        """Asks the ending's function, and tells the episode if it holds."""
        if self.ending is None or not self.ending(memory):
            return False
        episode.end_game()
        return True
