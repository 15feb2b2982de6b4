"""Where integrations are found by name."""

import importlib.util
import os
from enum import Enum
from pathlib import Path
from typing import TypeAlias

PathLike: TypeAlias = str | os.PathLike[str]

_custom_paths: list[Path] = []


class Integrations(Enum):
    """stable-retro's collections. All are always searched, so an `inttype` changes nothing."""

    DEFAULT = STABLE = CONTRIB = EXPERIMENTAL = CUSTOM = CUSTOM_ONLY = ALL = 0

    @staticmethod
    def add_custom_path(path: PathLike) -> None:
        """Adds a folder of your own integrations, which is searched first."""
        _custom_paths.append(Path(path).absolute())


add_custom_integration = Integrations.add_custom_path


def find(game: PathLike) -> Path:
    """The folder that a path or an integration's name stands for."""
    if Path(game).is_dir():
        return Path(game)
    collections = _collections()
    for collection in collections:
        # Older code has the names without their "-v0".
        for folder in (collection / game, collection / f"{os.fspath(game)}-v0"):
            if folder.is_dir():
                return folder
    if not collections:
        raise FileNotFoundError(f"{game} is not a folder, and stable-retro is not installed")
    raise FileNotFoundError(f"{game} is not a folder, nor in {', '.join(map(str, collections))}")


def list_games(inttype: object = None) -> list[str]:
    """The names of the NES integrations."""
    return sorted({game.name for each in _collections() for game in each.glob("*-Nes*")})


def list_states(game: PathLike, inttype: object = None) -> list[str]:
    """The names of an integration's save states."""
    return sorted(state.stem for state in find(game).glob("[!_]*.state"))


def _collections() -> list[Path]:
    # Importing stable-retro would load its emulators, and only its files are needed.
    spec = importlib.util.find_spec("stable_retro") or importlib.util.find_spec("retro")
    if spec is None or spec.origin is None:
        return _custom_paths
    data = Path(spec.origin).parent / "data"
    return _custom_paths + [data / name for name in ("stable", "contrib", "experimental")]
