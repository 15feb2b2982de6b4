"""An integration as a Gymnasium environment, or as a vector of them."""

import copy
from collections.abc import Sequence
from enum import Enum
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import ArrayLike

from nestegg._native import Console, Snapshot, Task
from nestegg.env import File, NesEnv, Observation
from nestegg.retro.actions import BUTTONS, Actions, Decoder, button_names
from nestegg.retro.data import PathLike
from nestegg.retro.integration import Integration, State, load_state
from nestegg.vector import Mask, NesVectorEnv, Numbers

# stable-retro's emulator gives these RAM at $6000, whatever the ROM's header says.
_MAPPERS_WITH_RAM = (0, 1, 3, 4)
_OPTIONS_OF_THE_INTEGRATION = ("actions", "reward", "terminated", "start")


class Observations(Enum):
    """What is observed."""

    IMAGE = 0
    RAM = 1


class RetroEnv(NesEnv):
    """A game, with the spaces, rewards, endings and `info` that stable-retro gives it.

    Args:
        game: An integration's folder, or its name in an installed stable-retro.
        state: A `State`; the name or path of a `.state` file; or a list of those, from which each
            reset picks one at random.
        scenario: The name of a scenario in the folder, or a path that ends in ".json".
        info: The same, for the variables.
        use_restricted_actions: The action space.
        players: 1 or 2.
        inttype: Ignored, since all of stable-retro's own collections are searched.
        obs_type: One of `Observations`, or any that `NesEnv` takes.
        rom: Your ROM; by default, the folder's `rom.nes`.
        options: `NesEnv`'s, such as `frameskip`. A resized picture is made from the uncropped one.
    """

    buttons = list(BUTTONS)  # noqa: RUF012
    num_buttons = len(BUTTONS)

    def __init__(
        self,
        game: PathLike,
        state: Enum | PathLike | Sequence[PathLike] | None = State.DEFAULT,
        scenario: PathLike | None = None,
        info: PathLike | None = None,
        use_restricted_actions: Enum = Actions.FILTERED,
        *,
        players: int = 1,
        inttype: object = None,
        obs_type: Any = Observations.IMAGE,
        rom: File | None = None,
        **options: Any,
    ) -> None:
        if players not in (1, 2):
            raise ValueError(f"players must be 1 or 2, not {players}")
        if not isinstance(options.get("record", False), bool):
            raise ValueError("nestegg writes no .bk2 files; use record=True and env.recording()")
        for name in _OPTIONS_OF_THE_INTEGRATION:
            if name in options:
                raise TypeError(f"{name} comes from the integration; to choose it, use NesEnv")
        self._integration = Integration(game, scenario, info)
        self.gamename = self._integration.folder.name
        self.players = players
        self.button_combos = self._integration.button_groups
        # Going by names lets stable-retro's own enums be passed too.
        self._decoder = Decoder(Actions[use_restricted_actions.name], self.button_combos, players)
        if isinstance(obs_type, Enum):
            obs_type = "ram" if obs_type.name == "RAM" else "rgb"

        console = self._integration.power_on(rom)
        self._has_cartridge_ram = console.mapper in _MAPPERS_WITH_RAM
        states: list[Any] = list(state) if isinstance(state, list | tuple) else [state]
        starts = [self._find_start(console, each) for each in states]
        options = {"frameskip": 1, "max_num_frames_per_episode": None, **options}
        variables = self._integration.variables
        super().__init__(console, start=starts, info=variables, obs_type=obs_type, **options)
        self.action_space = self._decoder.space
        self._loaded_start: Snapshot | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Goes back to the state. As in stable-retro, the `info` is empty."""
        options = {"start": self._loaded_start, **(options or {})}
        return super().reset(seed=seed, options=options)[0], {}

    def load_state(self, statename: PathLike, inttype: object = None) -> None:
        """Makes later resets go to another `.state`."""
        self._loaded_start = self._find_start(copy.copy(self.console), statename)

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Runs a frame, or `frameskip` of them. The `info` has the integration's variables."""
        return super().step(self._decoder.decode(action))

    def get_action_meaning(self, action: Any) -> list[str] | list[list[str]]:
        """The buttons that an action holds; with two players, a list for each."""
        second, first = divmod(int(self._decoder.decode(action)), 256)
        names = button_names(first)
        return names if self.players == 1 else [names, button_names(second)]

    def get_action_meanings(self) -> list[str]:
        """The buttons' names, in the order of a `MultiBinary` action."""
        return [name or "-" for name in BUTTONS]

    def get_ram(self) -> Observation:
        """The console's RAM, and then the cartridge's if it has any."""
        memory = self.console.memory
        cartridge = memory[0x6000:0x8000].ljust(0x2000, b"\0") if self._has_cartridge_ram else b""
        return np.frombuffer(bytearray(memory[:0x800] + cartridge), np.uint8)

    def get_screen(self) -> Observation:
        """The cropped picture."""
        left, top, width, height = self._integration.crop
        return self.console.picture[top : top + height, left : left + width].copy()

    def render(self) -> Any:
        """The cropped picture, if `render_mode` asks for it."""
        return self.get_screen() if self.render_mode else None

    def _find_start(self, console: Console, state: Enum | PathLike | None) -> Snapshot:
        path = self._integration.state_path(state, self.players)
        self.statename = path.stem if path else None
        if path:
            self._has_cartridge_ram = load_state(console, path)
        else:
            # stable-retro runs a frame as it starts.
            console.power_cycle()
            console.run_frame(0)
        # It runs another in each reset.
        console.run_frame((0, 0))
        return console.snapshot()

    def _make_task(self, options: dict[str, Any], starts: list[Snapshot]) -> Task:
        integration = self._integration
        options |= {
            "actions": None,
            "rewards": integration.rewards,
            "frame_reward": integration.frame_reward,
            "endings": integration.endings,
            "crop": integration.crop,
            "cartridge_ram": self._has_cartridge_ram,
        }
        return Task(self.console, options)

    def _info(self, frames: int) -> dict[str, Any]:
        return self._task.info(self.console)


class RetroVectorEnv(NesVectorEnv):
    """Many of a `RetroEnv`, on threads. It takes the options of both that and `NesVectorEnv`."""

    def __init__(self, game: PathLike, num_envs: int = 1, **options: Any) -> None:
        self._rom = options.pop("rom", None)
        super().__init__(game, num_envs, **options)

    def reset(self, **arguments: Any) -> tuple[Observation, dict[str, Any]]:
        """As `NesVectorEnv.reset`, with an empty `info`."""
        return super().reset(**arguments)[0], {}

    def render(self) -> tuple[Any, ...] | None:
        """Each console's cropped picture, if `render_mode` asks for it."""
        left, top, width, height = self._crop
        pictures = super().render()
        return pictures and tuple(
            picture[top : top + height, left : left + width].copy() for picture in pictures
        )

    def _make_single(self, game: Any, options: dict[str, Any]) -> NesEnv:
        single = RetroEnv(game, rom=self._rom, **options)
        self._decoder, self._crop = single._decoder, single._integration.crop
        return single

    def _number_actions(self, actions: ArrayLike) -> Numbers:
        return np.asarray(self._decoder.decode(actions, (self.num_envs,)))

    def _info(self, frames: Numbers, values: Numbers, mask: Mask) -> dict[str, Any]:
        return self._named_info(values, mask)


def make(
    game: PathLike,
    state: Enum | PathLike | Sequence[PathLike] | None = State.DEFAULT,
    inttype: object = None,
    **options: Any,
) -> gymnasium.Env[Observation, Any]:
    """A `RetroEnv`. With `render_mode="human"`, Gymnasium shows it in a window, through pygame."""
    if options.get("render_mode") == "human":
        options["render_mode"] = "rgb_array"
        return gymnasium.wrappers.HumanRendering(RetroEnv(game, state, **options))
    return RetroEnv(game, state, **options)


def make_vec(
    game: PathLike,
    num_envs: int = 1,
    state: Enum | PathLike | Sequence[PathLike] | None = State.DEFAULT,
    **options: Any,
) -> RetroVectorEnv:
    """A `RetroVectorEnv`."""
    return RetroVectorEnv(game, num_envs, state=state, **options)
