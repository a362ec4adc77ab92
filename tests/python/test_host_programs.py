"""Python programs as hosts, and other people's tools at --port."""

import json
import os
import shlex
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / os.environ.get("BUILD", "build")
JCBSIM = BUILD / "bin/jcbsim"
EXAMPLES = ROOT / "examples/host"
FIRMWARE = ["--firmware", BUILD / "examples/firmware"]
POLICY = shlex.join([sys.executable, str(EXAMPLES / "balance.py")])


def jcbsim(*arguments):
    done = subprocess.run([JCBSIM, *arguments, "--json"], capture_output=True, text=True)
    assert done.stdout, done.stderr
    return done.returncode, json.loads(done.stdout)


def said(result):
    return [(line["time"], line["text"]) for line in result["console"] if line["board"] == "host"]


@pytest.fixture
def host(tmp_path):
    """Runs a program against the board of tests/network/images/responder.c."""

    def run(program, duration="0.5 s"):
        scenario = tmp_path / "talk.yaml"
        scenario.write_text(f"model: {ROOT}/tests/network/rig.xml\nduration: {duration}\n")
        (tmp_path / "host.py").write_text(textwrap.dedent(program))
        command = shlex.join([sys.executable, str(tmp_path / "host.py")])
        return jcbsim("run", scenario, "--firmware", BUILD / "tests/images", "--host", command)

    return run


def test_the_policy_balances_the_pole_and_repeats():
    status, result = jcbsim("run", EXAMPLES / "balance.yaml", "--host", POLICY)
    assert status == 0
    _, again = jcbsim("test", EXAMPLES / "balance.yaml", "--host", POLICY)
    assert again["results"][0]["state_hash"] == result["state_hash"]


def test_compare_tells_two_builds_apart_under_the_policy(tmp_path):
    """Build B's servo has a fifth less position gain."""
    builds = [BUILD / "lib/jcbsim/firmware", BUILD / "tests/images/softer_servo"]
    shared = ["--firmware", builds[0]]
    status, result = jcbsim(
        "compare", *builds, EXAMPLES / "balance.yaml", "--host", POLICY, *shared
    )
    scenario = result["scenarios"][0]
    assert (status, result["verdict"]) == (1, "worse")
    assert scenario["first_difference"]["board"] == "arm_jcb"
    assert "--host" in scenario["commands"]["b"]


def test_the_client_reads_signals_and_talks(host):
    status, result = host("""
        import jcbsim_host, math, subprocess, sys
        assert "mujoco" not in sys.modules
        robot = jcbsim_host.connect()
        subprocess.run(["sleep", "0.05"], timeout=60)
        assert robot.time == 0
        robot.sleep(0.003)
        robot.send("can", b"\\1\\2", id=0x10)
        reply = robot.receive("can")
        assert (reply.id, reply.data) == (0x11, b"\\1\\2") and 0.0032 < reply.time <= robot.time
        assert robot.receive("can", 0.001) is None
        for now in robot.every(0.1):
            assert robot["2 * time"] == 2 * now
        print("last at", now)
    """)
    assert status == 0, result["problem"]
    assert said(result) == [(0.5, "last at 0.4045")]


def test_pyserial_code_keeps_its_sleeps_timeouts_and_polling(host):
    status, result = host("""
        from time import sleep, time
        import serial

        class Drive(serial.Serial):
            def ask(self, text):
                self.write(text)
                return self.read(len(text))

        began = time()
        port = Drive("jcbsim://serial", 115200, timeout=0.05)
        print(port.readline().strip())
        sleep(0.02)
        port.reset_input_buffer()
        print(port.read(1), round(time() - began, 4))
        assert port.ask(b"\\0\\xff") == b"\\0\\xff"
        other = serial.serial_for_url("jcbsim://serial", 115200)
        other.write(b"x" * 600)
        while other.in_waiting < 600:
            pass
        print("echoed")
        try:
            serial.Serial("jcbsim://can")
        except serial.SerialException as error:
            print(error)
        try:
            while True:
                time()
        finally:
            port.write(b"off")
            sleep(5)
            print("cleaned up")
    """)
    assert status == 0, result["problem"]
    lines = said(result)
    assert lines[:2] == [(0.001, "b'ready'"), (0.071, "b'' 0.071")]
    assert lines[2] == (pytest.approx(0.0715 + 600 * 10 / 115200, abs=0.001), "echoed")
    assert lines[3][1].endswith("no UART bus 'can'; it has serial")
    assert lines[4:] == [(0.5, "cleaned up")]


def test_python_can_code_with_threads_gives_the_same_bits(host):
    program = """
        import asyncio, queue, random, threading, time
        import can

        bus = can.Bus(interface="socketcan", channel="jcbsim://can", bitrate=1000000)
        only_beats = [{"can_id": 0x700, "can_mask": 0x7FF}]
        beats = can.Bus(interface="jcbsim", channel="can", can_filters=only_beats)
        replies = queue.Queue()
        notifier = can.Notifier(bus, [lambda m: m.arbitration_id == 0x11 and replies.put(m)], 0.01)
        frame = can.Message(arbitration_id=0x10, is_extended_id=False, data=random.randbytes(8))
        task = bus.send_periodic(frame, 0.002)
        times = [replies.get(timeout=1).timestamp for _ in range(51)]
        print(round(times[-1] - times[0], 3), beats.recv(0).arbitration_id)
        task.stop()
        notifier.stop()
        bus.shutdown()
        beats.shutdown()
        began = time.monotonic()
        assert not threading.Event().wait(0.05)
        asyncio.run(asyncio.sleep(0.05))
        print(round(time.monotonic() - began, 2))
        threading.Timer(0.1, print, ["outlived main"]).start()
        threading.Thread(target=time.sleep, args=[9]).start()
    """
    status, result = host(program)
    assert status == 0, result["problem"]
    assert [text for _, text in said(result)] == ["0.1 1792", "0.1", "outlived main"]
    assert host(program)[1]["bus_hash"] == result["bus_hash"]


def test_settings_that_a_real_bus_would_not_carry_are_refused(host):
    status, result = host("""
        import can, serial

        def attempt(action):
            try:
                action()
            except (serial.SerialException, can.CanError) as error:
                print(error)

        port = serial.Serial("jcbsim://serial")
        attempt(port.read)
        port.baudrate, port.parity = 115200, "E"
        attempt(lambda: port.write(b"A"))
        port.parity, port.stopbits = "N", 2
        port.write(b"B")
        slow = can.BitTiming.from_sample_point(8_000_000, 250_000, 75)
        for keys in {"bitrate": 500000}, {"timing": slow}, {"fd": True, "data_bitrate": 2000000}:
            attempt(lambda: can.Bus("jcbsim://can", "socketcan", **keys))
        with can.Bus("jcbsim://can", "socketcan", fd=True, data_bitrate=5000000) as bus:
            bus.flush_tx_buffer()
    """)
    assert status == 0, result["problem"]
    assert [text.split(";")[0] for _, text in said(result)] == [
        "jcbsim://serial runs at 115200 baud 8N1, not at 9600 baud 8N1",
        "jcbsim://serial runs at 115200 baud 8N1, not at 115200 baud 8E1",
        "the bitrate of 'can' is 1000000, not 500000",
        "the bitrate of 'can' is 1000000, not 250000",
        "the data_bitrate of 'can' is 5000000, not 2000000",
        "(exited)",
    ]


def test_an_exception_in_a_thread_fails_the_run(host):
    status, result = host("""
        import threading, time, serial
        threading.Timer(0.1, lambda: 1 / 0).start()
        time.sleep(9)
    """)
    assert (status, result["failed_at"]) == (1, 0.1)
    assert "ZeroDivisionError" in result["problem"]


TALKER = """
import asyncio, itertools, serial, signal, sys, threading, time, unittest
port = serial.Serial("jcbsim://serial", 115200, timeout=0.005)
def ask():
    assert port.write(b"a")
    time.sleep(0.005)
    if not port.read():
        raise OSError
def judge():
    assert port
ask()
"""

CUT_SHORT = {
    "straight": "time.sleep(9)\nclass Rig:\n  def expect(self): raise OSError\nRig().expect()",
    "polling": "while port.readline() != b'done': ask()\nif port: sys.exit('bad')",
    "cases": "for case in 1, 2, 3, 4, 5, 6, 7, 8:\n  time.sleep(0.01)\n  assert case",
    "way out": "while True:\n  if port.readline() == b'done':\n    assert port\n    break",
    "status": "def main():\n  time.sleep(9)\n  return not port\nsys.exit(main())",
    "swallowed": "while port:\n  try: time.sleep(1)\n  except: pass\njudge()",
    "thread": "def test():\n  time.sleep(9)\n  judge()\nthreading.Thread(target=test).start()",
    "asyncio": "async def test():\n  await asyncio.sleep(9)\n  judge()\nasyncio.run(test())",
    "unittest": "class T(unittest.TestCase):\n  def test(self): time.sleep(9)\n"
    "unittest.main(exit=False)",
}

ENDLESS = {
    "loop": "def main():\n  judge()\n  while port: ask()\n  ask()\n  return 0\nsys.exit(main())",
    "lost": "for _ in itertools.count(): ask()\nsys.exit('lost')",
    "expected": "from jcbsim_host import RunEnded\n"
    "try: time.sleep(9); judge()\nexcept RunEnded: pass",
    "caught": "try: signal.pause()\nexcept SystemExit: pass\njudge()",
}


@pytest.mark.parametrize("name", CUT_SHORT)
def test_a_check_that_the_end_cuts_off_fails_the_run(host, name):
    status, result = host(TALKER + CUT_SHORT[name], "0.05 s")
    assert status == 1
    assert "never ran" in result["problem"]


@pytest.mark.parametrize("name", ENDLESS)
def test_a_program_with_no_check_left_passes(host, name):
    status, result = host(TALKER + ENDLESS[name], "0.05 s")
    assert status == 0, result["problem"]


def test_all_clocks_agree_and_what_is_left_out_is_said(host):
    status, result = host("""
        import time
        from datetime import datetime
        early = time.time()
        import serial
        serial.Serial("jcbsim://serial", 115200).write(b"a")
        began = datetime.now()
        time.sleep(0.25)
        print(datetime.now() - began, time.clock_gettime(time.CLOCK_MONOTONIC))
        time.sleep(9)
        print("never")
    """)
    assert (status, said(result)) == (0, [(0.25, "0:00:00.250000 0.25")])
    assert "host.py:4 read the real clock" in result["warnings"][1]
    assert "host.py:10; the rest never ran" in result["warnings"][2]


def test_a_sender_that_never_sleeps_is_held_back_by_the_bus(host):
    program = """
        import can
        bus = can.Bus(interface="jcbsim", channel="can")
        while True:
            bus.send(can.Message(arbitration_id=1, data=bytes(8)))
    """
    status, result = host(program, "0.1 s")
    assert status == 0, result["problem"]


def python(name):
    return [sys.executable, EXAMPLES / name]


@pytest.mark.parametrize(("name", "bus"), [("sketch", "serial"), ("elbow", "can")])
def test_an_example_runs_in_lockstep(name, bus):
    command = shlex.join(map(str, [*python(f"{name}.py"), f"jcbsim://{bus}"]))
    shorter = ["--set", "duration=1s"]
    status, result = jcbsim(
        "run", EXAMPLES / f"{name}.yaml", *FIRMWARE, *shorter, "--host", command
    )
    assert status == 0, result


@pytest.mark.parametrize(
    ("name", "bus", "tool", "shown"),
    [
        ("sketch", "serial", python("sketch.py"), "going to 30.0"),
        ("elbow", "can", python("elbow.py"), "arrived"),
        (
            "sketch",
            "serial",
            ["picocom", "-b", "115200", "-q", "-x", "700", "-t", "go 30\n"],
            "going to 30.0",
        ),
    ],
    ids=["pyserial", "python-can", "picocom"],
)
def test_an_unchanged_tool_drives_an_example_through_a_port(tmp_path, name, bus, tool, shown):
    port, copy = tmp_path / "port", tmp_path / "session.yaml"
    options = ["--set", "duration=100s", "--port", f"{bus}={port}", "--save-scenario", copy]
    command = [JCBSIM, "run", EXAMPLES / f"{name}.yaml", *FIRMWARE, *options, "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
        try:
            assert b"is at" in run.stderr.readline()
            printed = subprocess.check_output([*tool, port], stdin=subprocess.DEVNULL, timeout=60)
            time.sleep(0.7)
        finally:
            run.terminate()
        live = json.loads(run.stdout.read())
    assert shown in printed.decode()
    assert live["passed"], live["checks"]
    status, again = jcbsim("run", copy, *FIRMWARE)
    assert (status, again["state_hash"]) == (0, live["state_hash"])
