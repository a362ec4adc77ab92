"""Both robots from MuJoCo's Python bindings, with only the plugin loaded."""

import copy
import os
import pickle
import subprocess
import sys
from pathlib import Path

import mujoco
import numpy as np
import pytest
from mujoco import rollout

ROOT = Path(__file__).resolve().parents[2]
PLUGIN = str(ROOT / "build/lib/libjcbsim.so")
FULL = mujoco.mjtState.mjSTATE_FULLPHYSICS

# The scene, a joint with its board, and a ctrl to follow.
ROBOTS = {
    "biped": ("scenes/biped/flat.xml", "left_y4", "left_y4", [0, 0, -0.3, 0.6, -0.3, 0] * 2),
    "arm": ("scenes/ur5e/table.xml", "elbow", "elbow_jcb", [0, -1.5, 1.2, -1.5, -1.5, 0]),
}

mujoco.mj_loadPluginLibrary(PLUGIN)


def state_of(model, data):
    state = np.empty(mujoco.mj_stateSize(model, FULL))
    mujoco.mj_getState(model, data, state, FULL)
    return state


@pytest.fixture(params=ROBOTS)
def robot(request):
    """A robot half a second into following its ctrl."""
    scene, joint, board, ctrl = ROBOTS[request.param]
    model = mujoco.MjModel.from_xml_path(str(ROOT / scene))
    data = mujoco.MjData(model)
    mujoco.mj_resetDataKeyframe(model, data, 0)
    data.ctrl[:] = ctrl
    mujoco.mj_step(model, data, nstep=1000)
    return model, data, joint, board


def test_ctrl_moves_the_joint_and_sensordata_has_the_boards_telemetry(robot):
    model, data, joint, board = robot
    mujoco.mj_step(model, data, nstep=5000)
    mujoco.mj_forward(model, data)
    assert data.joint(joint).qpos[0] == pytest.approx(data.actuator(joint).ctrl[0], abs=0.01)
    ticks, frames, resets, mode, fault = data.sensor(board).data
    assert (ticks, resets, fault) == (6000, 0, 0)
    assert frames > 240
    assert mode in (64, 65, 66)


# States are compared as bytes, because firmware RAM can look like a NaN.
def test_pickles_and_copies_continue_bit_for_bit(robot):
    model, data, _, _ = robot
    pairs = [pickle.loads(pickle.dumps((model, data))), (model, copy.copy(data))]
    program = (
        "import mujoco, pickle, sys\n"
        "mujoco.mj_loadPluginLibrary(sys.argv[1])\n"
        "model, data = pickle.load(sys.stdin.buffer)\n"
        "mujoco.mj_step(model, data, nstep=2000)\n"
        "sys.stdout.buffer.write(data.qpos.tobytes() + data.plugin_state.tobytes())\n"
    )
    elsewhere = subprocess.run(
        [sys.executable, "-c", program, PLUGIN],
        input=pickle.dumps((model, data)),
        capture_output=True,
        check=True,
    )
    mujoco.mj_step(model, data, nstep=2000)
    assert elsewhere.stdout == data.qpos.tobytes() + data.plugin_state.tobytes()
    for other_model, other in pairs:
        mujoco.mj_step(other_model, other, nstep=2000)
        assert state_of(other_model, other).tobytes() == state_of(model, data).tobytes()


def test_rollouts_on_two_threads_equal_plain_stepping(robot):
    model, data, _, _ = robot
    controls = np.array([np.tile(data.ctrl * scale, (1000, 1)) for scale in (1, 0.9, 0.8, 0.7)])
    states, _ = rollout.rollout(
        model,
        [mujoco.MjData(model), mujoco.MjData(model)],
        state_of(model, data),
        controls,
        initial_warmstart=data.qacc_warmstart,
    )
    assert len({trajectory[-1].tobytes() for trajectory in states}) == 4
    for control, trajectory in zip(controls, states, strict=True):
        plain = copy.copy(data)
        plain.ctrl[:] = control[0]
        mujoco.mj_step(model, plain, nstep=1000)
        assert trajectory[-1].tobytes() == state_of(model, plain).tobytes()


def test_a_refused_model_is_an_exception():
    spec = mujoco.MjSpec.from_file(str(ROOT / "models/bench/two_mass.xml"))
    spec.option.integrator = mujoco.mjtIntegrator.mjINT_RK4
    with pytest.raises(ValueError, match="implicitfast"):
        spec.compile()


def test_the_example_runs():
    example = subprocess.run(
        [sys.executable, "examples/python/follow.py"],
        env=os.environ | {"PYTHONPATH": "python"},
        cwd=ROOT,
        capture_output=True,
        text=True,
        check=True,
    )
    assert example.stdout.splitlines()[-1].startswith("2.0 s: elbow 1.0000 rad")
