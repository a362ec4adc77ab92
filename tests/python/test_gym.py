"""The Gymnasium environment."""

import warnings
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import jcbsim
from jcbsim.gym import RobotEnv

ROOT = Path(__file__).resolve().parents[2]
HIP = {
    "path": ROOT / "models/bench/hip.xml",
    "period": 0.02,
    "observations": ["hip/angle", "pot/*", "hip_jcb:pid.integral"],
    "action_range": (-1, 1),
    "reward": "hip/angle",
}


def backlash(random):
    return {"gearmotor.backlash": random.uniform(0, 0.05)}


def episode(env, seed, steps=15):
    first, _ = env.reset(seed=seed)
    return np.array([first, *(env.step(np.float32([0.3]))[0] for _ in range(steps))])


@pytest.mark.parametrize("more", [{}, {"warm_start": 0.1}, {"warm_up": 0.1, "randomize": backlash}])
def test_it_passes_the_checker_and_a_seed_fixes_an_episode(more):
    env = gymnasium.make("jcbsim/Robot-v0", **HIP, **more)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        warnings.filterwarnings("ignore", ".*observation space m..imum value is -?infinity")
        check_env(env.unwrapped, skip_render_check=True)
    one, other, again = (episode(env, seed) for seed in (1, 2, 1))
    assert np.array_equal(one, again) and not np.array_equal(one, other)
    assert one[-1, 0] == pytest.approx(0.3, abs=0.05)


def test_a_warm_start_boots_at_the_drawn_pose_and_the_arm_does_not_sag():
    def pose(run, random):
        run.data.qpos[:] = run.data.ctrl[:] = random.uniform(-0.3, 0.3, 6) + [0, -1, 1, 0, 0, 0]

    moved = {}
    for seconds in 0, 0.15:
        env = RobotEnv(
            ROOT / "models/ur5e/ur5e.xml",
            period=0.01,
            observations=["*/angle"],
            warm_start=seconds,
            on_reset=pose,
        )
        for seed in 1, 2:
            start, info = env.reset(seed=seed)
            assert info == {"time": 0} and (env.run["elbow_jcb/ticks"] > 0) == (seconds > 0)
            start = env.run.data.qpos.copy()
            path = [(env.step(start), env.run.data.qpos - start)[1] for _ in range(15)]
            moved[seconds, seed] = np.abs(path).max()
    assert max(moved[0.15, 1], moved[0.15, 2]) < min(moved[0, 1], moved[0, 2]) / 5


def test_a_warm_up_is_simulated_once():
    env = RobotEnv(**HIP, warm_up=0.2)
    assert env.reset(seed=0)[1] == {"time": 0.2}
    env.run.reset = None
    episode(env, 1)
    assert env.run["hip_jcb/ticks"] == 1000


def test_each_reset_draws_another_robot(tmp_path):
    (tmp_path / "s.yaml").write_text(
        f"model: {HIP['path']}\nduration: 1\nscatter: {{lever.mass: 9%}}"
    )
    drawn = RobotEnv(**HIP, warm_up=0.02, randomize=lambda r: {"lever.mass": r.uniform(1, 2)})
    for env in drawn, RobotEnv(**HIP | {"path": tmp_path / "s.yaml"}, warm_up=0.02):
        masses = set()
        for _ in range(3):
            env.reset()
            masses.add(env.run.model.body("lever").mass[0])
        assert len(masses) == 3


@pytest.mark.parametrize("mode", ["sync", "async"])
def test_a_vector_of_them_gives_what_each_gives_alone(mode):
    options = HIP | {"warm_up": 0.1, "max_episode_steps": 4}
    envs = gymnasium.make_vec("jcbsim/Robot-v0", 2, mode, **options)
    seen = [envs.reset(seed=5)[0], *(envs.step(np.float32([[0.3]] * 2))[0] for _ in range(5))]
    envs.close()
    for i in range(2):
        env = gymnasium.make("jcbsim/Robot-v0", **options)
        alone = [*episode(env, 5 + i, steps=4), env.reset()[0]]
        assert np.array_equal(np.array(seen)[:, i], alone)


def test_an_episode_ends_with_its_scenario_a_condition_or_a_crash():
    env = RobotEnv(**HIP | {"path": ROOT / "scenes/bench/step.yaml", "period": 2.5})
    env.reset()
    assert env.step(np.float32([0]))[2:] == (False, False, {"time": 2.5})
    assert env.step(np.float32([0]))[2:] == (False, True, {"time": 5, "passed": False})

    env = RobotEnv(**HIP | {"period": 0.5}, terminated=lambda run: run["hip/angle"] > 0.5)
    env.reset()
    assert [env.step(np.float32([goal]))[2] for goal in (0.4, 0.6)] == [False, True]

    env = RobotEnv(
        ROOT / "tests/runner/crashing.xml",
        firmware=ROOT / "build/tests/images",
        period=0.01,
        observations="b:result",
        actions="b:way",
    )
    for _ in range(2):
        env.reset()
        assert not env.step(np.float32([0]))[2]
        _, _, terminated, _, info = env.step(np.float32([ord("s")]))
        assert terminated and "crashed" in info["problem"]


def test_an_action_is_not_spread_over_several_actuators():
    env = RobotEnv(ROOT / "models/ur5e/ur5e.xml", period=0.01, observations="*/angle")
    env.reset()
    with pytest.raises(jcbsim.InputError, match=r"shape is \(1,\); give \(6,\)"):
        env.step(np.float32([0.1]))


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"period": 0.0012}, "multiple of the 0.0005 s step"),
        ({"reward": "hip/angel"}, "did you mean"),
        ({"actions": "hip/angle"}, "cannot be written"),
        ({"warm_up": -1}, "warm_up"),
        ({"set": {"seed": 3}}, "its own seed"),
    ],
)
def test_bad_input_shows_at_once(wrong, message):
    with pytest.raises(jcbsim.InputError, match=message):
        RobotEnv(**HIP | wrong)
