"""nes-py, stable-baselines3 and PettingZoo. The last two are skipped unless they are installed."""

import copy
from typing import Any

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from programs import FRAMES, PAD, PROBE, running_probe

from nestegg import NesEnv, NesVectorEnv
from nestegg.nes_py import JoypadSpace, NESEnv


class Counting(NESEnv):
    """Written as subclasses for nes-py are."""

    reward_range = (-15, 15)

    def __init__(self) -> None:
        super().__init__(PROBE)
        self.calls: list[str] = []
        self.reset()
        while self.ram[FRAMES] < 3:
            self._frame_advance(0)
        self.ram[FRAMES] = 100
        self._backup()

    def _will_reset(self) -> None:
        self.calls.append("will")

    def _did_reset(self) -> None:
        self.calls.append("did")

    def _did_step(self, done: bool) -> None:
        self.calls.append(f"step {done}")

    def _get_reward(self) -> int:
        return int(self.ram[PAD] * 0x100)

    def _get_done(self) -> bool:
        return bool(self.ram[FRAMES] == 103)

    def _get_info(self) -> dict[str, Any]:
        return {"count": self.ram[FRAMES]}


@pytest.mark.filterwarnings("ignore:.*the `seed` function")
def test_a_nes_py_subclass_runs_with_its_hooks() -> None:
    game = Counting()
    env = JoypadSpace(game, [["NOOP"], ["right", "A"]])
    ram = game.ram
    for _ in range(2):
        game.calls.clear()
        assert env.reset()[1] == {"count": 100}
        steps = [env.step(action) for action in (0, 1, 1)]
        assert [step[1:3] for step in steps] == [(0, False), (15, False), (15, True)]
        assert ram[: PAD + 1].tolist() == [103, 0x81]
        assert game.calls == ["will", "did", "step False", "step False", "step True"]
        assert steps[0][0].max() != steps[1][0].max()
        assert np.array_equal(steps[2][0], game.screen)
        with pytest.raises(ValueError, match="done environment"):
            env.step(0)
    assert env.get_action_meanings() == ["NOOP", "right A"]
    assert env.get_keys_to_action() == {(): 0, (ord("d"), ord("o")): 1}
    check_env(Counting(), skip_render_check=True)


def test_a_copy_of_a_nes_py_environment_has_its_own_ram() -> None:
    env = Counting()
    env.reset()
    twin = copy.deepcopy(env)
    twin.ram[FRAMES] = 7
    assert (env.step(0)[4], twin.step(0)[4]) == ({"count": 101}, {"count": 8})


SMALL = {"img_height": 40, "img_width": 48}


@pytest.mark.parametrize(
    ("options", "shape"),
    [
        ({"obs_type": "ram"}, (2048,)),
        (SMALL, (40, 48, 3)),
        ({**SMALL, "obs_type": "grayscale"}, (40, 48, 1)),
        ({**SMALL, "obs_type": "grayscale", "stack_num": 4}, (4, 40, 48)),
        ({**SMALL, "stack_num": 2}, (6, 40, 48)),
    ],
)
def test_sb3_gets_what_its_own_vec_env_gives(options: dict[str, Any], shape: Any) -> None:
    vec_env = pytest.importorskip("stable_baselines3.common.vec_env")
    from nestegg import sb3

    options = {**options, "noop_max": 30, "max_num_frames_per_episode": 15, "frameskip": 3}
    options |= {"reward": FRAMES, "terminated": (FRAMES, ">", 35), "info": {"held": PAD}}
    ours = sb3.VecEnv(NesVectorEnv(running_probe(), 3, **options))
    theirs = vec_env.DummyVecEnv([lambda: NesEnv(running_probe(), **options)] * 3)

    def arranged(observation: Any) -> Any:
        return (np.moveaxis(observation, 3, 1) if shape[0] == 6 else observation).reshape(shape)

    assert ours.observation_space.shape == shape
    assert ours.seed(4) == theirs.seed(4)
    assert np.array_equal(ours.reset(), [*map(arranged, theirs.reset())])
    endings = set()
    for actions in np.random.default_rng(0).integers(36, size=(30, 3)):
        mine, expected = ours.step(actions), theirs.step(actions)
        assert np.array_equal(mine[0], [*map(arranged, expected[0])])
        assert np.array_equal(mine[1:3], expected[1:3])
        for info, expected_info in zip(mine[3], expected[3], strict=True):
            if (last := expected_info.pop("terminal_observation", None)) is not None:
                assert np.array_equal(info.pop("terminal_observation"), arranged(last))
                endings.add(info["TimeLimit.truncated"])
            assert info == expected_info
    assert endings == {False, True}


def test_two_players_have_their_own_controllers_and_rewards() -> None:
    checks = pytest.importorskip("pettingzoo.test.parallel_test")
    from nestegg.pettingzoo import parallel_env

    env = parallel_env(
        running_probe(),
        rewards=(PAD, {FRAMES: -1}),
        actions=["-", "b", "up"],
        max_num_frames_per_episode=40,
    )
    env.reset(seed=0)
    assert env.step({"player_0": 1, "player_1": 2})[1] == {"player_0": 2, "player_1": -4}
    assert env.console.pads == (0x02, 0x10)
    checks.parallel_api_test(env, num_cycles=30)
