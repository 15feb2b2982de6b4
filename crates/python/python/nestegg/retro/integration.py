"""Reading an integration: a folder with a game's variables, scenario and save states."""

import gzip
import hashlib
import json
import math
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import Any, Literal, TypeAlias

import numpy as np

from nestegg._native import Console, RomError, StateError
from nestegg.env import File
from nestegg.retro.actions import DEFAULT_GROUPS, button_groups
from nestegg.retro.data import PathLike, find, list_states
from nestegg.rewards import Measure, Ram

Json: TypeAlias = dict[str, Any]

# stable-retro's emulator leaves 8 pixels off each edge of the picture.
_BORDER, _WIDTH, _HEIGHT = 8, 240, 224
_MAX_STATE_SIZE = 4 << 20
_OTHER_SYSTEMS = r".*-(32x|Arcade|Atari2600|GameBoy|Genesis|N64|Saturn|Sms|Snes)(-v\d+)?"

_ENCODINGS: dict[str, Literal["unsigned", "signed", "bcd", "digits"]] = {
    "u": "unsigned",
    "i": "signed",
    "d": "bcd",
    "n": "digits",
}
# Each operation's comparison, and what its reference is multiplied by to give the constant.
_OPERATIONS = {
    "equal": ("==", 1),
    "negative-equal": ("==", -1),
    "not-equal": ("!=", 1),
    "less-than": ("<", 1),
    "greater-than": (">", 1),
    "less-or-equal": ("<=", 1),
    "greater-or-equal": (">=", 1),
    "zero": ("==", 0),
    "nonzero": ("!=", 0),
    "positive": (">", 0),
    "negative": ("<", 0),
    "sign": ("sign", 0),
}


class IntegrationError(ValueError):
    """An integration is damaged, or needs what nestegg does not have, such as Lua."""


class State(Enum):
    """Starts that are not the name of a save state."""

    DEFAULT = -1
    """The one that `metadata.json` names."""
    NONE = 0
    """Power-on."""


@dataclass(frozen=True)
class Variable(Ram):
    """A number as stable-retro reads it: masked, and with a nibble above 9 as its last digit."""

    mask: int = -1


class Integration:
    """An integration's variables and scenario. Reading them needs no ROM.

    Args:
        game: The folder, or its name in an installed stable-retro.
        scenario: The name of a file in the folder, or a path that ends in ".json".
        info: The same, for the variables.
    """

    def __init__(
        self, game: PathLike, scenario: PathLike | None = None, info: PathLike | None = None
    ) -> None:
        self.folder = find(game)
        if system := re.fullmatch(_OTHER_SYSTEMS, self.folder.name):
            raise IntegrationError(f"{self.folder.name} is for {system[1]}, and not for the NES")
        with self._read(info or "data") as data:
            self.variables = {
                name: _variable(name, entry) for name, entry in data.get("info", {}).items()
            }
        with self._read(scenario or "scenario", is_optional=not scenario) as rules:
            if scripts := rules.get("scripts"):
                raise IntegrationError(f"nestegg does not run Lua, and it needs {scripts}")
            reward = (rules.get("rewards") or [rules.get("reward", {})])[0]
            self.rewards = list(self._rewards(reward))
            self.frame_reward = _weight(reward.get("time", {}), "reward")
            self.endings = [self._ending(rules["done"])] if "done" in rules else []
            crop = (rules.get("crops") or [rules.get("crop", [0, 0, 0, 0])])[0]
            self.crop = _crop(*map(int, crop))
            self.button_groups = button_groups(rules.get("actions", DEFAULT_GROUPS))

    def power_on(self, rom: File | None = None) -> Console:
        """A console with `rom`, or with the folder's `rom.nes`, set up as stable-retro's is."""
        own_rom, hashes = self.folder / "rom.nes", self.folder / "rom.sha"
        if rom is None and not own_rom.exists():
            raise FileNotFoundError(f"{self.folder} has no rom.nes; give your ROM as `rom`")
        console = Console(
            own_rom if rom is None else rom, region="ntsc", ram_fill="ff", audio=False
        )
        # stable-retro checks a ROM as it imports it, and never the one in the folder.
        if rom is not None and hashes.exists():
            known = hashes.read_text("utf-8-sig").lower().split()
            found = [hashlib.sha1(console._rom[start:]).hexdigest() for start in (16, 0)]
            if not set(found) & set(known):
                raise RomError(
                    f"this is not the ROM that {self.folder.name} was made for: its SHA-1 without "
                    f"the header is {found[0]}, which is not in {hashes}"
                )
        return console

    def state_path(self, state: Enum | PathLike | None, players: int = 1) -> Path | None:
        """The file that a `state` stands for, or `None` for power-on."""
        if isinstance(state, Enum):
            if state.name == "NONE":
                return None
            with self._read("metadata", is_optional=True) as metadata:
                by_players = metadata.get("default_player_state", [])[players - 1 :]
                state = by_players[0] if by_players else metadata.get("default_state")
        if not state:
            return None
        path = self.folder / f"{os.fspath(state).removesuffix('.state')}.state"
        if not path.exists() and Path(state).is_file():
            return Path(state)
        if not path.exists():
            names = list_states(self.folder)
            raise FileNotFoundError(f"{self.folder} has no state {str(state)!r}; it has {names}")
        return path

    @contextmanager
    def _read(self, name: PathLike, is_optional: bool = False) -> Iterator[Json]:
        """Gives a file's content, and names the file in any error that using it raises."""
        is_path = os.fspath(name).endswith(".json")
        path = Path(name) if is_path else self.folder / f"{os.fspath(name)}.json"
        try:
            yield {} if is_optional and not path.exists() else json.loads(path.read_bytes())
        except KeyError as error:
            raise IntegrationError(f"{path}: {error} is missing") from None
        except (AttributeError, TypeError, ValueError) as error:
            raise IntegrationError(f"{path}: {error}") from None

    def _rewards(self, reward: Json) -> Iterator[tuple[Measure, float]]:
        _refuse_script(reward)
        for name, entry in reward.get("variables", {}).items():
            if weight := _weight(entry, "reward"):
                yield self._measure(name, entry, "delta", losses=False), weight
            if weight := _weight(entry, "penalty"):
                yield self._measure(name, entry, "delta", gains=False), weight

    def _ending(self, done: Json) -> tuple[str, list[Any]]:
        _refuse_script(done)
        condition = done.get("condition", "any")
        if condition not in ("any", "all"):
            raise IntegrationError(f'a condition must be "any" or "all", not {condition!r}')
        parts: list[Any] = [
            (self._measure(name, entry, "absolute"), ">", 0)
            for name, entry in done.get("variables", {}).items()
        ]
        return condition, parts + [self._ending(node) for node in done.get("nodes", {}).values()]

    def _measure(
        self, name: str, entry: Json, default: str, gains: bool = True, losses: bool = True
    ) -> Measure:
        if name not in self.variables:
            raise IntegrationError(f"the variable {name!r} is not among {list(self.variables)}")
        measurement = entry.get("measurement", default)
        if measurement not in ("absolute", "delta"):
            raise IntegrationError(f"{name!r} has the unknown measurement {measurement!r}")
        test = None
        if operation := entry.get("op"):
            if operation not in _OPERATIONS:
                raise IntegrationError(f"{name!r} has the unknown op {operation!r}")
            comparison, factor = _OPERATIONS[operation]
            test = comparison, factor * int(entry.get("reference", 0))
        return Measure(self.variables[name], False, gains, losses, measurement == "delta", test)


def load_state(console: Console, path: Path) -> bool:
    """Loads a `.state` file, and says whether stable-retro's cartridge has RAM in it."""
    try:
        with gzip.open(path) as file:
            state = file.read(_MAX_STATE_SIZE)
        return console._load_fceumm_state(state)
    except (gzip.BadGzipFile, EOFError, zlib.error, StateError) as error:
        raise StateError(f"{path}: {error}") from None


def _variable(name: str, entry: Json) -> Variable:
    match = re.fullmatch(r"([<>|=])([uidn])([1-8])", entry["type"])
    if match is None:
        raise IntegrationError(f"{name!r} has the type {entry['type']!r}, which is not supported")
    order, encoding, size = match.groups()
    address = entry["address"]
    if address not in range(0x10000):
        raise IntegrationError(f"{name!r} has the address {address!r}, not a number up to 65535")
    byteorder: Literal["big", "little"] = "big" if order == ">" else "little"
    mask = int(entry.get("mask", -1))
    return Variable(int(address), int(size), _ENCODINGS[encoding], byteorder, mask)


def _weight(entry: Json, key: str) -> float:
    """stable-retro keeps weights in single precision."""
    weight = entry.get(key, 0)
    if not (isinstance(weight, int | float) and math.isfinite(weight)):
        raise IntegrationError(f"a {key} must be a number, not {weight!r}")
    return float(np.float32(weight))


def _crop(left: int, top: int, width: int, height: int) -> tuple[int, int, int, int]:
    """The same part of the whole 256x240 picture. A size of 0 reaches to the edge."""
    if not (0 <= left < _WIDTH and 0 <= top < _HEIGHT and width >= 0 and height >= 0):
        raise IntegrationError(f"the crop {[left, top, width, height]} is outside the picture")
    width, height = min(width or _WIDTH, _WIDTH - left), min(height or _HEIGHT, _HEIGHT - top)
    return left + _BORDER, top + _BORDER, width, height


def _refuse_script(rule: Json) -> None:
    if "script" in rule:
        raise IntegrationError(f"nestegg does not run Lua, and it needs {rule['script']!r}")
