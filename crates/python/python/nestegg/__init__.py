"""An accurate and fast NES emulator, and its Gymnasium environments."""

from nestegg import games, nes_py, retro
from nestegg._native import (
    Console,
    RamSearch,
    RomError,
    Snapshot,
    StateError,
    Stop,
    __version__,
    builtin_rom,
)
from nestegg.buttons import ACTION_SETS, Buttons
from nestegg.env import NesEnv, Recording
from nestegg.rewards import Change, Ram
from nestegg.vector import NesVectorEnv

__all__ = [
    "ACTION_SETS",
    "Buttons",
    "Change",
    "Console",
    "NesEnv",
    "NesVectorEnv",
    "Ram",
    "RamSearch",
    "Recording",
    "RomError",
    "Snapshot",
    "StateError",
    "Stop",
    "__version__",
    "builtin_rom",
    "nes_py",
    "retro",
]

games.register()
