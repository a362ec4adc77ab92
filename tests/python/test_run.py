"""jcbsim.Run, held against the command, which has run the same scenarios all along."""

import copy
import csv
import gc
import json
import pickle
import re
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import mujoco
import numpy as np
import pytest

import jcbsim
from jcbsim import _library

ROOT = Path(__file__).resolve().parents[2]
STEP = ROOT / "scenes/bench/step.yaml"
HIP = ROOT / "models/bench/hip.xml"
IMAGES = ROOT / "build/tests/images"
EXAMPLES = ROOT / "build/examples/firmware"
CRASHING = ROOT / "tests/runner/crashing.xml"


def command(*words):
    return subprocess.run([ROOT / "build/bin/jcbsim", *words], capture_output=True, text=True)


def hashes(result):
    result = result if isinstance(result, dict) else result.json
    return [result[f"{name}_hash"] for name in ("trajectory", "state", "bus")]


def scenario(folder, text, model=HIP):
    (folder / "s.yaml").write_text(f"model: {model}\n{text}")
    return folder / "s.yaml"


def test_every_function_of_the_header_is_declared_with_its_arguments():
    header = re.sub(r"//.*", "", (ROOT / "runner/library/jcbsim_run.h").read_text())
    header = header.replace("(*adopt)(void* context, mjModel* model)", "adopt")
    found = dict(re.findall(r"jcbsim_(\w+)\((.*?)\);", header, re.S))
    counts = {name: 0 if text == "void" else text.count(",") + 1 for name, text in found.items()}
    del counts["run_model"], counts["run_data"]
    assert {name: len(types) - 1 for name, types in _library.FUNCTIONS.items()} == counts


def test_a_run_in_pieces_with_reads_and_a_rewind_has_the_commands_bits_and_trace(tmp_path):
    path = scenario(
        tmp_path,
        "duration: 1 s\nscatter: {lever.mass: 10%}\nsignals: {slow: 'average(lever/wz, 20 ms)'}\n"
        "events: [{at: 0.2 s, ctrl: {hip: 0.3 - slow / 100}}, {at: 0.6 s, push: hip, torque: 1}]\n"
        "record: [hip/angle, slow, lever/yaw, 'hip_jcb:pid.integral']\nrecord_every: 2 ms\n"
        "checks: [{signal: hip/angle, metric: final, equals: 0.3, within: 0.03}]",
    )
    options = ["--seed", "7", "--set", "gearmotor.backlash=1 deg", "--out", tmp_path / "out"]
    expected = json.loads(command("run", path, *options, "--json").stdout)
    with open(tmp_path / "out/trace.csv") as file:
        names, *rows = csv.reader(file)
    columns = dict(zip(names, np.array(rows, float).T, strict=True))

    run = jcbsim.Run(path, seed=7, set={"gearmotor.backlash": "1 deg"})
    run.record()
    for _ in range(30):
        run.advance(1 / 60)
        run[["slow", "lever/*"]]
    assert run.time == 0.5 and not run.result().passed
    assert run[names].tolist() == [column[250] for column in columns.values()]
    saved = run.save()
    run["hip/ctrl"] = -1
    run.event(fault="freeze", device="encoder")
    assert not run.finish()
    run.restore(saved)
    result = run.finish()
    assert result.passed and run.done
    assert hashes(result) == hashes(expected)
    assert result.json["checks"] == expected["checks"]
    assert {k: v.tolist() for k, v in run.trace.items()} == {
        k: v.tolist() for k, v in columns.items()
    }


def test_the_result_has_the_commands_changes_of_mode_and_none_that_were_undone():
    path = ROOT / "scenes/bench/faults/jam.yaml"
    expected = json.loads(command("run", path, "--json").stdout)
    assert "JCB_FAULT_STALL" in [change["name"] for change in expected["changes"]]
    run = jcbsim.Run(path)
    run.advance(0.3)
    saved = run.save()
    run.event(fault="reset", device="knee_jcb")
    assert run.finish().json["changes"] != expected["changes"]
    for own in run, jcbsim.Run(path):
        own.restore(saved)
        result = own.finish().json
        assert result["changes"] == expected["changes"]
        assert set(result) == set(expected)


def test_added_events_act_as_those_of_a_file(tmp_path):
    path = scenario(
        tmp_path,
        """duration: 0.6 s
events:
  - {at: 0.2 s, ctrl: {hip: 20 deg}}
  - {at: 0.2 s, push: lever, torque: [0, 0, 2], for: 50 ms}
  - {at: 0.3 s, fault: drop, device: bus, rate: 50%}
  - {when: hip/angle > 0.2, board: bench, send: set kpp=0.1}
""",
    )
    run = jcbsim.Run(HIP)
    run.advance(0.2)
    run.event(ctrl={"hip": "20 deg"})
    run.event(push="lever", torque=np.array([0, 0, 2.0]), for_="50 ms")
    run.event({"at": 0.3, "fault": "drop", "device": "bus", "rate": "50%"})
    run.event(when="hip/angle > 0.2", board="bench", send="set kpp=0.1")
    run.advance(0.4)
    assert hashes(run.finish()) == hashes(json.loads(command("run", path, "--json").stdout))


def test_an_added_event_that_does_nothing_does_not_pass():
    run = jcbsim.Run(STEP)
    run.event(when="hip/angle > 3", push="hip", torque=1)
    result = run.finish()
    assert not result.passed and "never fired" in result.problem
    run.reset()
    run.event(at="9 s", push="hip", torque=1)
    with pytest.raises(jcbsim.InputError, match="its time did not come"):
        run.finish()


def test_a_warm_start_waits_for_the_first_advance_however_the_run_is_read():
    expected = json.loads(command("run", STEP, "--set", "warm_start=0.1", "--json").stdout)
    run = jcbsim.Run(STEP, set={"warm_start": 0.1})
    assert run[["hip_jcb/ticks", "lever/yaw"]].tolist() == [0, 0]
    run.advance(0)
    assert (run.time, run["hip_jcb/ticks"]) == (0, 200)
    assert hashes(run.finish())[:2] == hashes(expected)[:2]


def test_the_caller_is_the_host_that_a_scenario_needs(tmp_path):
    run = jcbsim.Run(scenario(tmp_path, "duration: 0.1 s\nhost: a policy\n"))
    run.advance(0.05)
    saved = run.save()
    for act in lambda: run.__setitem__("hip/ctrl", 0.1), lambda: run.data.ctrl.fill(0.1):
        act()
        assert run.finish().passed
        run.restore(saved)
    with pytest.raises(jcbsim.InputError, match=r"needs a host \(a policy\)"):
        run.finish()


def test_a_failed_check_is_in_the_result_in_the_commands_words():
    result = jcbsim.Run(STEP, set={"gearmotor.coulomb_friction": 3}).finish()
    printed = command("run", STEP, "--set", "gearmotor.coulomb_friction=3").stdout
    assert not result.passed and not all(check.passed for check in result.checks)
    assert repr(result).splitlines()[:-1] == printed.splitlines()[: repr(result).count("\n")]


@pytest.mark.parametrize(
    ("path", "settings"),
    [(STEP, {"gearmotor.backlsh": 1}), (STEP, {"duration": "2 kg"}), (ROOT / "none.yaml", {})],
)
def test_bad_input_raises_with_the_commands_message(path, settings):
    printed = command("run", path, *(f"--set={k}={v}" for k, v in settings.items())).stderr
    with pytest.raises(jcbsim.InputError) as caught:
        jcbsim.Run(path, set=settings)
    assert str(caught.value) == printed.strip()


def test_what_cannot_be_done_is_refused_and_the_run_goes_on(tmp_path):
    run = jcbsim.Run(STEP)
    run.advance(0.1)
    other = jcbsim.Run(STEP, set={"gearmotor.backlash": 0}).save()
    for attempt, message in [
        (lambda: run["hip/angel"], "did you mean 'hip/angle'"),
        (lambda: run["knee/*"], "no signal matches"),
        (lambda: run["hip/angle\0"], "zero byte"),
        (lambda: run.__setitem__(["hip/ctrl", "hip/angle"], 1), "cannot be written"),
        (lambda: run.__setitem__("hip/ctrl", np.nan), "finite"),
        (lambda: run.advance(-1), "give a time"),
        (lambda: run.advance(np.inf), "give a time"),
        (lambda: run.event(at=0, push="hip", torque=1), "that time is past"),
        (lambda: run.event(psuh="hip"), "did you mean 'push'"),
        (lambda: run.send("bus", b"1", address=2**64 + 16), "the address"),
        (lambda: run.send("bus", b"1", address=16, fd=True), "does not suit"),
        (lambda: run.send("bench", ""), "a line of text"),
        (lambda: run.receive("bus"), "listen to it first"),
        (lambda: run.restore(other), "another scenario"),
        (lambda: run.restore(tmp_path / "none"), "none"),
        (lambda: run.trace, "call record"),
        (lambda: jcbsim.Run(STEP, firmware=IMAGES), "none of its images would run"),
    ]:
        with pytest.raises(jcbsim.InputError, match=message):
            attempt()
    assert hashes(run.finish()) == hashes(jcbsim.Run(STEP).finish())
    with pytest.raises(jcbsim.InputError, match="ended at 5 s"):
        run.advance(0.1)
    run.close()
    for attempt in lambda: run.time, lambda: run.advance(0), lambda: "time" in run:
        with pytest.raises(jcbsim.InputError, match="closed"):
            attempt()


def test_a_firmware_variable_and_a_console_line_reach_the_firmware():
    run = jcbsim.Run(HIP)
    run.advance(0.2)
    run["hip_jcb:pid.integral"] = 123
    assert run["hip_jcb:pid.integral"] == 123
    assert "hip_jcb:pid.integral" in run and "hip_jcb:nothing" not in run
    run.send("bench", "set nothing=1")
    with pytest.raises(jcbsim.InputError, match="board 'bench' refused"):
        run.advance(0.1)


def test_a_servo_answers_a_packet_on_its_uart():
    run = jcbsim.Run(ROOT / "examples/servos/robot.xml", firmware=EXAMPLES)
    run.listen("wire")
    run.advance(0.01)
    ping = bytes.fromhex("A5 5A 03 01 01 FA")
    run.send("wire", ping)
    run.advance(0.005)
    frames = run.receive("wire")
    assert b"".join(f.data for f in frames if f.sender == "host") == ping
    answer = b"".join(f.data for f in frames if f.sender != "host")
    assert answer[:3] == ping[:3] and ~sum(answer[2:-1]) & 0xFF == answer[-1]
    assert {f.error for f in frames} == {None}
    assert run.receive("wire") == []


def test_can_frames_are_those_of_the_commands_log(tmp_path):
    path = sorted(ROOT.glob("examples/scara/scenarios/*.yaml"))[0]
    command("run", path, "--firmware", EXAMPLES, "--until=0.1s", "--candump", tmp_path / "log")
    logged = [line.split()[2] for line in (tmp_path / "log").read_text().splitlines()]
    run = jcbsim.Run(path, firmware=[EXAMPLES])
    run.listen("can")
    run.advance(0.1 + run.model.opt.timestep)
    assert len(logged) > 10
    assert [f"{f.address:03X}#{f.data.hex().upper()}" for f in run.receive("can")] == logged
    run.send("can", [1, 2], address=0x1234567)
    run.advance(0.005)
    (own,) = (f for f in run.receive("can") if f.sender == "host")
    assert (own.address, own.data, own.extended, own.error) == (0x1234567, b"\1\2", True, None)


def test_snapshot_files_pass_between_python_and_the_command(tmp_path):
    whole = jcbsim.Run(STEP).finish().json
    run = jcbsim.Run(STEP)
    run.advance(1)
    run.save(tmp_path / "ours")
    resumed = json.loads(command("run", STEP, "--resume", tmp_path / "ours", "--json").stdout)
    command("run", STEP, "--until", "3s", "--save", tmp_path / "theirs")
    run.restore(tmp_path / "theirs")
    assert hashes(resumed)[:2] == hashes(run.finish())[:2] == hashes(whole)[:2]


@pytest.mark.parametrize("way", ["s", "d", "o"])
def test_a_crash_is_an_exception_and_an_earlier_state_runs_again(way):
    run = jcbsim.Run(CRASHING, firmware=IMAGES)
    run.advance(0.01)
    saved = run.save()
    run.send("b", way)
    for _ in range(2):
        with pytest.raises(jcbsim.Failure, match=r"(?s)board 'b' crashed.*crashing\.c"):
            run.advance(1)
    assert run.done and run["b:way"] in (0, ord(way))
    assert "crashed" in run.finish().problem
    run.restore(saved)
    run.advance(0.01)
    assert run["b:result"] == 20 + 1


def test_a_reset_is_a_fresh_run_in_the_same_model_and_data():
    run = jcbsim.Run(STEP, set={"lever.mass": 1})
    model, data, qpos = run.model, run.data, run.data.qpos
    run.advance(1)
    settings = {"lever.mass": 3, "gearmotor.backlash": np.float64(0.02)}
    run.reset(seed=5, set=settings)
    assert run.model is model and run.data is data and model.body("lever").mass == 3
    assert hashes(run.finish()) == hashes(jcbsim.Run(STEP, seed=5, set=settings).finish())
    assert qpos[0] == run["hip/angle"] != 0
    run.reset()
    assert hashes(run.finish()) == hashes(jcbsim.Run(STEP).finish())


def test_model_and_data_outlive_the_run_and_their_copies_keep_its_settings():
    run = jcbsim.Run(HIP, set={"gearmotor.coulomb_friction": 100})
    model, data = run.model, run.data
    assert isinstance(model, mujoco.MjModel) and isinstance(data, mujoco.MjData)
    del run
    gc.collect()
    plain = mujoco.MjModel.from_xml_path(str(HIP))
    pairs = [(model, data), (model, mujoco.MjData(model)), (model, copy.copy(data))]
    for m, d in [*pairs, (plain, mujoco.MjData(plain))]:
        d.ctrl = 0.3
        mujoco.mj_step(m, d, nstep=1000)
        assert d.qpos[0] == pytest.approx(0.3 if m is plain else 0, abs=0.02)
    program = "import jcbsim, mujoco, pickle, sys; mujoco.mj_step(*pickle.load(sys.stdin.buffer))"
    elsewhere = subprocess.run(
        [sys.executable, "-c", program],
        input=pickle.dumps((model, data)),
        capture_output=True,
        cwd=ROOT / "python",
    )
    assert b"its own firmware or settings" in elsewhere.stderr


def test_a_reset_of_the_data_at_the_start_keeps_the_runs_seed():
    def result(seed, resets):
        run = jcbsim.Run(HIP, seed=seed, set={"duration": 0.2})
        if resets:
            mujoco.mj_resetData(run.model, run.data)
        run["hip/ctrl"] = 0.3
        return hashes(run.finish())

    assert result(2, True) == result(2, False) != result(1, False)


def test_a_reset_of_the_data_at_the_start_keeps_the_scenarios_storage(tmp_path):
    model = tmp_path / "m.xml"
    model.write_text(CRASHING.read_text().replace('"crashing"', '"calibrating"'))
    path = scenario(tmp_path, "duration: 30 ms\n", model)
    command("run", path, "--firmware", IMAGES, "--save-storage", tmp_path / "b.nvm")
    run = jcbsim.Run(path, firmware=IMAGES, set={"storage": str(tmp_path / "b.nvm")})
    mujoco.mj_resetData(run.model, run.data)
    run.finish()
    assert run["b:found"] == 1000


@pytest.mark.parametrize("meddle", [mujoco.mj_step, mujoco.mj_resetData])
def test_data_that_another_has_moved_in_time_is_refused(meddle):
    run = jcbsim.Run(STEP)
    run.advance(0.01)
    saved = run.save()
    meddle(run.model, run.data)
    for call in lambda: run.advance(0.01), run.finish, run.save:
        with pytest.raises(jcbsim.InputError, match="has been stepped or reset"):
            call()
    run.restore(saved)
    assert run.finish().passed


@pytest.mark.parametrize(("name", "value"), [("timestep", 0.002), ("integrator", 1)])
def test_a_changed_timestep_or_integrator_does_not_end_the_interpreter(name, value):
    run = jcbsim.Run(STEP)
    setattr(run.model.opt, name, value)
    for call in lambda: run.advance(0.01), run.result, lambda: run["hip/angle"]:
        with pytest.raises(jcbsim.InputError, match="timestep or integrator has changed"):
            call()
    run.reset()
    assert run.finish().passed


def test_a_derived_signal_follows_a_pose_that_is_written_between_two_reads():
    run = jcbsim.Run(ROOT / "models/ur5e/ur5e.xml")
    before = run["*/z"]
    run.data.qpos[1] = -1
    assert np.nanmax(run["*/z"] - before) > 0.5


def test_sends_that_nothing_hears_fail_the_run():
    run = jcbsim.Run(ROOT / "tests/network/rig.xml", firmware=IMAGES, set={"duration": 0.02})
    run.advance(0.005)
    before = run.save()
    for address, passes in (0x10, True), (0x500, False), (None, True):
        run.restore(before)
        if address:
            run.send("can", b"1", address=address)
        result = run.finish()
        assert result.passed == passes
        assert passes or "no node of 'can' heard anything" in result.problem


def test_settings_may_be_truth_values_and_arrays(tmp_path):
    path = scenario(tmp_path, "duration: 0.01 s\nhost: a policy\n")
    assert jcbsim.Run(path, set={"host": False}).finish().passed
    assert jcbsim.run.setting_text(np.array([1.5, 2])) == "1.5 2.0"


def test_stepping_releases_the_gil():
    run = jcbsim.Run(HIP)
    thread = threading.Thread(target=run._call, args=(_library.library.jcbsim_run_advance, 30))
    seen = set()
    thread.start()
    while thread.is_alive():
        seen.add(run.data.time)
    assert any(0 < time < 29 for time in seen)


def test_runs_on_threads_have_the_bits_that_they_have_alone():
    def outcome(seed):
        return hashes(jcbsim.Run(STEP, seed=seed, set={"gearmotor.backlash": seed / 500}).finish())

    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(outcome, range(4)))
    assert together == [outcome(seed) for seed in range(4)]
    assert len({own[0] for own in together}) == 4


def test_the_process_holds_one_mujoco():
    assert len(set(re.findall(r"\S*/libmujoco\.so\S*", Path("/proc/self/maps").read_text()))) == 1
