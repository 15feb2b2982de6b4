import copy
import pickle
import sys
import threading
import time
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
import pytest
from programs import FRAMES, INTO_PLAY, JUMP, PAD, PROBE, playing_jump, running_probe

from nestegg import ACTION_SETS, Buttons, Change, Console, NesEnv, Ram, StateError

BUSY: dict[str, Any] = {
    "start_script": INTO_PLAY,
    "obs_type": "grayscale",
    "img_height": 84,
    "img_width": 84,
    "stack_num": 4,
    "maxpool": True,
    "repeat_action_probability": 0.5,
    "noop_max": 30,
}


def trace(env: NesEnv, steps: int = 20) -> bytes:
    return b"".join(env.step(n * 7 % 36)[0].tobytes() for n in range(steps))


@pytest.mark.parametrize("frameskip", [1, 2, 5])
@pytest.mark.parametrize("maxpool", [False, True])
def test_steps_show_what_a_console_shows_frame_by_frame(frameskip: int, maxpool: bool) -> None:
    console = playing_jump()
    env = NesEnv(console, frameskip=frameskip, maxpool=maxpool, stack_num=3)
    pictures, seen = [console.picture], [console.picture] * 3
    assert np.array_equal(env.reset()[0], seen)
    for action in [4, 13, 13, 3, 0, 31] * 2:
        for _ in range(frameskip):
            console.run_frame(ACTION_SETS["standard"][action])
            pictures.append(console.picture)
        seen.append(np.maximum(*pictures[-2:]) if maxpool else pictures[-1])
        assert np.array_equal(env.step(action)[0], seen[-3:])
    assert env.console.memory == console.memory


def test_grey_resized_and_ram_observations() -> None:
    console = playing_jump()

    def first(**options: Any) -> Any:
        env = NesEnv(console, **options)
        assert env.reset()[0] in env.observation_space
        return env.reset()[0]

    grey = console.picture @ [0.299, 0.587, 0.114]
    assert np.abs(first(obs_type="grayscale") - grey).max() <= 1
    small = console.picture.reshape(60, 4, 128, 2, 3).mean(axis=(1, 3))
    assert np.abs(first(img_height=60, img_width=128) - small).max() <= 0.5
    assert np.array_equal(first(obs_type="ram"), console.ram)


def test_max_pooling_hides_flicker() -> None:
    for maxpool, levels in [(False, 2), (True, 1)]:
        env = NesEnv(running_probe(), frameskip=3, maxpool=maxpool)
        env.reset()
        assert len({env.step(0)[0].max() for _ in range(4)}) == levels


def test_a_reset_shows_the_starts_own_picture(tmp_path: Path) -> None:
    console = playing_jump()
    (tmp_path / "start.state").write_bytes(console.save_state())
    from_snapshot = NesEnv(JUMP, start=console.snapshot()), console.picture
    ram = console.ram
    console.run_frame()
    from_state = NesEnv(JUMP, start=tmp_path / "start.state"), console.picture
    for env, picture in (from_snapshot, from_state):
        for _ in range(2):
            assert np.array_equal(env.reset()[0], picture)
            assert np.array_equal(env.console.ram, ram)
            trace(env)


def test_a_seed_fixes_every_later_episode() -> None:
    def episodes(seed: int | None) -> list[bytes]:
        env = NesEnv(JUMP, **BUSY)
        return [env.reset(seed=each)[0].tobytes() + trace(env) for each in (seed, None)]

    assert episodes(1) == episodes(1)
    assert len({*episodes(1), *episodes(2**80), *episodes(None)}) == 6


def test_no_op_starts_take_every_length_up_to_the_most() -> None:
    env = NesEnv(running_probe(), noop_max=3, obs_type="ram")
    start = env.console.peek(FRAMES)
    assert {env.reset(seed=seed)[0][FRAMES] - start for seed in range(50)} == {0, 1, 2, 3}


@pytest.mark.parametrize("chance", [0, 0.25, 1])
def test_actions_stick_as_often_as_asked(chance: float) -> None:
    env = NesEnv(
        running_probe(),
        actions="full",
        obs_type="ram",
        frameskip=1,
        repeat_action_probability=chance,
    )
    env.reset(seed=0)
    stuck = [env.step(1 + n % 255)[0][PAD] != 1 + n % 255 for n in range(2000)]
    assert np.mean(stuck) == pytest.approx(chance, abs=0.03)


def test_the_usual_actions_leave_out_start_and_opposites() -> None:
    pairs = [Buttons.LEFT | Buttons.RIGHT, Buttons.UP | Buttons.DOWN]
    for held in ACTION_SETS["standard"] + ACTION_SETS["simple"]:
        assert not any(barred in held for barred in [Buttons.START, Buttons.SELECT, *pairs])
    assert len(set(ACTION_SETS["standard"])) == 36
    env = NesEnv(PROBE, actions=[0, "b", Buttons.A | Buttons.UP, (1, 2)])
    assert env.get_action_meanings() == ["-", "b", "a+up", "a b"]


def frames_passed(before: bytes, after: bytes) -> float:
    return after[0x6000] - before[0x6000]


def is_late(memory: bytes) -> bool:
    return memory[FRAMES] >= 10


@pytest.mark.parametrize(
    ("reward", "terminated", "rewards"),
    [
        # What is gained after the ending's frame does not count.
        (FRAMES, (FRAMES, "==", 10), [4, 4, 2]),
        ({Ram(0x6000): -1, FRAMES: 0.5}, [(PAD, "!=", 0), (FRAMES, ">", 8)], [-2, -2, -0.5]),
        (np.int64(FRAMES), (np.int64(FRAMES), "==", np.uint8(10)), [4, 4, 2]),
        (frames_passed, is_late, [4, 4, 4]),
        (None, is_late, [0, 0, 0]),
    ],
)
def test_rewards_and_endings(reward: Any, terminated: Any, rewards: list[float]) -> None:
    console = running_probe()
    console.poke(FRAMES, 0)
    console.poke(0x6000, 0)
    env = pickle.loads(pickle.dumps(NesEnv(console, reward=reward, terminated=terminated)))
    env.reset()
    steps = [env.step(0)[1:3] for _ in range(3)]
    assert steps == list(zip(rewards, [False, False, True], strict=True))


@pytest.mark.parametrize(
    ("reward", "total"),
    [
        (FRAMES, 600 - 512),
        (Change(FRAMES, wrap=True), 600),
        (Change(FRAMES, losses=False), 600 - 2),
        ({Change(FRAMES, gains=False): 2}, -4 * 255),
        (Change(FRAMES, wrap=240), 600 - 2 * 16),
    ],
)
def test_a_reward_can_wrap_or_leave_out_losses(reward: Any, total: int) -> None:
    console = running_probe()
    console.poke(FRAMES, 0)
    env = NesEnv(console, reward=reward, obs_type="ram", frameskip=200)
    env.reset()
    assert sum(env.step(0)[1] for _ in range(3)) == total


def test_an_ending_that_holds_only_before_the_first_frame_is_allowed() -> None:
    console = running_probe()
    console.poke(FRAMES, 0)
    env = NesEnv(console, terminated=(FRAMES, "==", 0), frameskip=128)
    env.reset()
    assert [env.step(0)[2] for _ in range(2)] == [False, True]


def test_np_random_drives_the_episodes() -> None:
    def episode(env: NesEnv, seed: int | None = None) -> bytes:
        return env.reset(seed=seed)[0].tobytes() + trace(env)

    first, second = NesEnv(JUMP, **BUSY), NesEnv(JUMP, **BUSY)
    assert episode(first) == episode(second, first.np_random_seed)
    episode(first)
    first.np_random, second.np_random = np.random.default_rng(5), np.random.default_rng(5)
    assert episode(first) == episode(second)


def test_sticky_rollouts_from_one_state_differ_but_a_seed_fixes_them() -> None:
    def rollouts() -> list[bytes]:
        env = NesEnv(JUMP, **BUSY)
        env.reset(seed=0)
        state, traces = env.clone_state(), []
        for _ in range(4):
            env.restore_state(state)
            traces.append(trace(env))
        return traces

    assert len(set(rollouts())) == 4
    assert rollouts() == rollouts()


def test_info_shows_named_numbers() -> None:
    env = NesEnv(running_probe(), actions=["a+b"], info={"held": PAD, "both": Ram(FRAMES, 2)})
    start = env.console.peek(FRAMES)
    assert env.reset()[1] == {"held": 0, "both": start, "episode_frame_number": 0}
    assert env.step(0)[4] == {"held": 3, "both": 0x304 + start, "episode_frame_number": 4}


@pytest.mark.parametrize("terminated", [(FRAMES, ">=", 10), is_late])
def test_a_lost_life_ends_the_episode_but_not_the_game(terminated: Any) -> None:
    console = running_probe()
    console.poke(FRAMES, 0)
    # The controller's byte stands for the lives, so letting go of A loses one.
    env = NesEnv(console, actions=["-", "a"], episodic_life=PAD, terminated=terminated, frameskip=3)
    env.reset()
    assert [env.step(action)[2] for action in (1, 0)] == [False, True]
    env = pickle.loads(pickle.dumps(env))
    seeded = copy.deepcopy(env)
    env.reset()
    seeded.reset(seed=0)
    assert (env.console.peek(FRAMES), seeded.console.peek(FRAMES)) == (6, 0)
    assert [env.step(action)[2] for action in (1, 0)] == [False, True]
    env.reset()
    assert env.console.peek(FRAMES) == 0


def test_each_reset_can_have_its_own_start() -> None:
    console, starts = running_probe(), []
    for mark in range(3):
        console.poke(9, mark)
        starts.append(console.snapshot())
    env = pickle.loads(pickle.dumps(NesEnv(PROBE, start=starts, obs_type="ram")))
    assert {env.reset(seed=seed)[0][9] for seed in range(30)} == {0, 1, 2}
    console.poke(9, 7)
    assert env.reset(options={"start": console.save_state()})[0][9] == 7
    assert env.reset()[0][9] < 3


def test_a_recording_replays_the_episode_with_its_sticky_actions(tmp_path: Path) -> None:
    env = NesEnv(JUMP, record=True, **BUSY)
    env.reset(seed=3)
    trace(env)
    env.reset()
    trace(env, 60)
    env = pickle.loads(pickle.dumps(env))
    trace(env, 1)
    env.recording().save(tmp_path / "run.1")
    console = Console(JUMP, audio=False)
    console.load_state(tmp_path / "run.1.state")
    start = console.frame_count
    console.play(tmp_path / "run.1.in")
    assert console.frame_count - start == env.recording().frames >= 244
    assert console.snapshot().position_hash == env.console.snapshot().position_hash


def test_an_episode_is_truncated_by_its_frames() -> None:
    env = NesEnv(PROBE, max_num_frames_per_episode=8)
    for _ in range(2):
        env.reset()
        assert [env.step(0)[3:] for _ in range(2)] == [
            (False, {"episode_frame_number": 4}),
            (True, {"episode_frame_number": 8}),
        ]


def test_a_copy_or_a_restored_state_goes_on_alike() -> None:
    env = NesEnv(JUMP, **BUSY)
    env.reset(seed=0)
    trace(env)
    twins, state = [copy.deepcopy(env), pickle.loads(pickle.dumps(env))], env.clone_state(True)
    expected = trace(env), env.reset()[0].tobytes()
    env.restore_state(pickle.loads(pickle.dumps(state)))
    for twin in [*twins, env]:
        assert (trace(twin), twin.reset()[0].tobytes()) == expected
    with pytest.raises(StateError, match="other observations"):
        NesEnv(JUMP, stack_num=2).restore_state(state)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"frameskip": 0}, "frameskip must be from 1"),
        ({"stack_num": 10**12}, "stack_num must be from 1 to 64"),
        ({"img_width": 10**6}, "img_width must be from 1 to 256"),
        ({"noop_max": -1}, "noop_max must be from 0"),
        ({"obs_type": "gray"}, "grayscale"),
        ({"obs_type": "ram", "maxpool": True}, "RAM cannot"),
        ({"repeat_action_probability": float("nan")}, "from 0 to 1"),
        ({"actions": []}, "at least one action"),
        ({"actions": "right"}, "standard"),
        ({"actions": ["- aim:1,1"]}, "needs a Zapper"),
        ({"reward": "score"}, "`score` needs symbols"),
        ({"reward": Ram(0, 1, "BCD")}, "encoding must be one of"),  # type: ignore[arg-type]
        ({"terminated": (0, "=", 1)}, "a comparison must be one of"),
        ({"terminated": "lives == 0"}, "terminated must be like"),
        ({"terminated": (0, "==", -1)}, "never hold.*signed"),
        ({"terminated": (0, ">", 255)}, "from 0 to 255"),
        ({"terminated": (Ram(0, 2, "digits"), ">=", 100)}, "from 0 to 99"),
        ({"terminated": [(5, "==", 1), (6, "<", 9)]}, r"\$0006 already holds at the start"),
        ({"reward": 0x5000}, r"no RAM at \$5000"),
        ({"reward": Ram(0x7FFF, 2)}, r"no RAM at \$8000"),
        ({"info": {"status": 0x2002}}, r"no RAM at \$2002"),
        ({"reward": Change(0, wrap=300)}, "wrap must be from 2 to 256"),
        ({"reward": Change(0, gains=False, losses=False)}, "never a reward"),
        ({"start": []}, "empty list"),
        ({"start": b"hello"}, "not a nestegg state"),
        ({"render_mode": "human"}, "rgb_array"),
    ],
)
def test_a_bad_option_is_explained(options: dict[str, Any], message: str) -> None:
    with pytest.raises((ValueError, TypeError), match=message):
        NesEnv(PROBE, **options)


def test_an_episode_does_not_start_while_a_replay_has_the_pads(tmp_path: Path) -> None:
    (tmp_path / "run.r08").write_bytes(bytes(20))
    console = running_probe()
    console.play(tmp_path / "run.r08", frames=5)
    with pytest.raises(ValueError, match="still drives the pads"):
        NesEnv(console)
    console.run_frames(10)
    env = NesEnv(console, actions=["b"], obs_type="ram")
    env.reset()
    assert env.step(0)[0][PAD] == Buttons.B


def test_a_bad_step_is_explained() -> None:
    env = NesEnv(PROBE)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)
    env.reset()
    for action in (-1, 36):
        with pytest.raises(ValueError, match="from 0 to 35"):
            env.step(action)
    env.step(np.array(35))


def test_other_threads_run_during_a_step() -> None:
    env = NesEnv(JUMP, frameskip=10_000)
    env.reset()
    thread = threading.Thread(target=env.step, args=[0])
    thread.start()
    with pytest.raises(RuntimeError, match="borrowed"):  # noqa: PT012
        while thread.is_alive():
            time.sleep(0.001)
            _ = env.console.frame_count
    thread.join()


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_steps_leave_memory_flat() -> None:
    def pages_after(steps: int) -> int:
        for _ in range(steps):
            if env.step(0)[3]:
                env.reset()
        return int(Path("/proc/self/statm").read_text().split()[1])

    env = NesEnv(PROBE, obs_type="ram", frameskip=1, max_num_frames_per_episode=50)
    env.reset()
    settled = pages_after(1000)
    assert pages_after(30_000) - settled < 64
