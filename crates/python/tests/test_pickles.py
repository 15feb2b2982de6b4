import gzip
import pickle
from pathlib import Path

from programs import FRAMES, PROBE, running_probe

from nestegg import Console


def test_an_archive_holds_its_rom_once() -> None:
    console = Console(PROBE, video=False)
    archive = []
    for _ in range(20):
        console.run_frame()
        archive.append(console.snapshot())
    pickled = pickle.dumps([archive, console])
    assert pickled.count(PROBE) == 1
    for before, after in zip(archive, pickle.loads(pickled)[0], strict=True):
        console.restore(after)
        assert console.snapshot().position_hash == before.position_hash


def test_the_first_releases_pickles_load() -> None:
    """0.1.0 made these from `running_probe()`, with the options in each of their keys."""
    stored = pickle.loads(gzip.decompress((Path(__file__).parent / "0.1.0.pickle.gz").read_bytes()))
    console = running_probe()
    assert stored["Console"].memory == console.memory
    assert (stored["Console"].picture == console.picture).all()
    assert (stored["Snapshot"].ram == console.ram).all()
    start = console.peek(FRAMES)

    env = stored["NesEnv(obs_type='ram', stack_num=2, reward=0, terminated=(0, '>', 14))"]
    for _ in range(2):
        observation, *outcome = env.step(0)
        assert observation[:, FRAMES].tolist() == [start + 4, start + 8]
        assert outcome == [4, False, False, {"episode_frame_number": 8}]
        assert env.step(0)[2]
        env.reset()
        env.restore_state(stored["EnvState"])

    # An ending that can never hold is now refused, but not in what was stored.
    envs = stored["NesVectorEnv(2, obs_type='ram', reward=0, terminated=(0, '==', -1))"]
    assert envs.step([0, 0])[1].tolist() == [4, 4]
    assert envs.reset()[0][:, FRAMES].tolist() == [start, start]
