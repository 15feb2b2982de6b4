import multiprocessing
import pickle
import sys
from typing import Any

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from programs import FRAMES, PAD, PROBE, running_probe

from nestegg import NesEnv, NesVectorEnv

COUNT = 5
# No-op starts make the episodes end at different steps, some by time and some by the ending.
UNEVEN = {"noop_max": 30, "repeat_action_probability": 0.3, "max_num_frames_per_episode": 24}
STYLES: list[dict[str, Any]] = [
    {"obs_type": "ram", "stack_num": 2, "reward": FRAMES, "terminated": (FRAMES, ">", 35)},
    {"obs_type": "ram", "episodic_life": PAD, "info": {"count": FRAMES, "held": PAD}},
    {"img_height": 8, "img_width": 8, "frameskip": 3, "maxpool": True},
    {
        "obs_type": "ram",
        "reward": lambda before, after: after[1] - before[1],
        "terminated": lambda memory: memory[FRAMES] > 35,
    },
]


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("style", STYLES)
def test_it_gives_what_gymnasiums_own_gives(
    mode: AutoresetMode, threads: int, style: dict[str, Any]
) -> None:
    console, options = running_probe(), {**UNEVEN, **style}
    ours = NesVectorEnv(console, COUNT, num_threads=threads, autoreset_mode=mode, **options)
    theirs = SyncVectorEnv([lambda: NesEnv(console, **options)] * COUNT, autoreset_mode=mode)
    assert ours.observation_space == theirs.observation_space
    assert ours.action_space == theirs.action_space
    assert data_equivalence(ours.reset(seed=7), theirs.reset(seed=7), exact=True)
    endings = 0
    for n, actions in enumerate(np.random.default_rng(0).integers(36, size=(30, COUNT))):
        result = ours.step(actions)
        assert data_equivalence(result, theirs.step(actions), exact=True)
        mask = result[2] | result[3]
        endings += mask.sum()
        mask[0] |= n == 9
        if mask.any() and (mode is AutoresetMode.DISABLED or n == 9):
            resets = [it.reset(seed=n, options={"reset_mask": mask}) for it in (ours, theirs)]
            assert data_equivalence(resets[0], resets[1], exact=True)
    assert endings > COUNT
    ours.close()


def test_make_vec_takes_a_limit_on_steps() -> None:
    envs = gymnasium.make_vec("nestegg/Jump-v0", 2, max_episode_steps=3, frameskip=5)
    envs.reset()
    assert [envs.step([0, 0])[3].all() for _ in range(7)] == [0, 0, 1, 0, 0, 0, 1]


def test_np_random_drives_the_episodes() -> None:
    first, second = (NesVectorEnv(running_probe(), 9, obs_type="ram", noop_max=99) for _ in "12")
    assert np.array_equal(first.reset()[0], second.reset(seed=first.np_random_seed)[0])
    first.reset()
    first.np_random, second.np_random = np.random.default_rng(5), np.random.default_rng(5)
    assert np.array_equal(first.reset()[0], second.reset()[0])


def test_each_environment_can_have_its_own_start() -> None:
    console = running_probe()
    envs = NesVectorEnv(console, 2, obs_type="ram")
    console.poke(9, 7)
    assert envs.reset(options={"start": [None, console.snapshot()]})[0][:, 9].tolist() == [0, 7]
    assert envs.reset(options={"start": console.save_state()})[0][:, 9].tolist() == [7, 7]


@pytest.mark.parametrize("terminated", [(PAD, "==", 1), lambda memory: memory[PAD] == 1])
def test_ctrl_c_in_a_step_loses_no_ending(terminated: Any) -> None:
    def interrupt(_frame: object, event: str, function: Any) -> None:
        # Python raises a pending KeyboardInterrupt as soon as Rust returns.
        if event == "c_return" and function.__name__ == "run_all":
            raise KeyboardInterrupt

    envs = NesVectorEnv(running_probe(), 2, actions=["-", "a"], terminated=terminated)
    envs.reset()
    sys.setprofile(interrupt)
    with pytest.raises(KeyboardInterrupt):
        envs.step([0, 1])
    sys.setprofile(None)
    assert envs.step([0, 0])[4]["episode_frame_number"].tolist() == [8, 0]


def test_it_pickles_small_and_goes_on_alike() -> None:
    envs = NesVectorEnv(PROBE, 8, noop_max=9)
    envs.reset(seed=0)
    pickled = pickle.dumps(envs)
    assert len(pickled) < 2_000_000
    twin = pickle.loads(pickled)
    assert twin.observation_space.sample() in envs.observation_space
    assert data_equivalence(twin.step([1] * 8), envs.step([1] * 8), exact=True)


@pytest.mark.skipif(sys.platform != "linux", reason="forks")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_it_steps_in_a_forked_process() -> None:
    envs = NesVectorEnv(PROBE, 4, num_threads=2)
    envs.reset()
    child = multiprocessing.get_context("fork").Process(target=envs.step, args=[[0] * 4])
    child.start()
    child.join(30)
    child.kill()
    assert child.exitcode == 0


def test_mistakes_are_explained() -> None:
    for count in (0, 10**9):
        with pytest.raises(ValueError, match="num_envs must be from 1"):
            NesVectorEnv(PROBE, count)
    envs = NesVectorEnv(PROBE, 2, autoreset_mode="Disabled", max_num_frames_per_episode=4)
    with pytest.raises(ResetNeeded):
        envs.step([0, 0])
    with pytest.raises(ResetNeeded, match="every environment"):
        envs.reset(options={"reset_mask": [True, False]})
    with pytest.raises(ValueError, match="2 bools"):
        envs.reset(options={"reset_mask": [0, 1]})
    with pytest.raises(ValueError, match="2 seeds"):
        envs.reset(seed=[1])
    envs.reset()
    for actions in ([0], [0.5, 1], [0, -1], [36, 0]):
        with pytest.raises(ValueError, match=r"actions? must be"):
            envs.step(actions)
    assert [console.frame_count for console in envs.consoles] == [0, 0]
    envs.step([0, 0])
    with pytest.raises(ResetNeeded, match=r"\[0, 1\] have ended"):
        envs.step([0, 0])


def test_observations_are_reused_only_once_nothing_refers_to_them() -> None:
    envs = NesVectorEnv(running_probe(), 2, obs_type="ram", frameskip=1)
    envs.reset()
    views = [envs.step([0, 0])[0][1, FRAMES:] for _ in range(4)]
    places, others = set(), []
    for _ in range(4):
        places.add(envs.step([0, 0])[0].ctypes.data)
        # This would take the memory, had it gone back to the allocator.
        others.append(np.empty((2, 2048), np.uint8))
    assert [view[0] - views[0][0] for view in views] == [0, 1, 2, 3]
    assert len(places) == 1
