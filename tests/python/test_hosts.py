"""What a plain MuJoCo host meets: shipped models, fitted values, divergence, and other versions."""

import os
import resource
import signal
import subprocess
import sys
import warnings
from pathlib import Path
from xml.etree import ElementTree

import mujoco
import pytest

ROOT = Path(__file__).resolve().parents[2]
PLUGIN = str(ROOT / "build/lib/libjcbsim.so")
KNEE = ROOT / "models/bench/knee.xml"

mujoco.mj_loadPluginLibrary(PLUGIN)


def shipped_models():
    """Every MJCF file, less those without a body of their own that others include."""
    folders = ["models", "scenes", "examples/scara", "examples/starter"]
    files = {path: ElementTree.parse(path) for f in folders for path in (ROOT / f).rglob("*.xml")}
    included = {
        (path.parent / element.get("file")).resolve()
        for path, tree in files.items()
        for element in tree.iter("include")
    }
    return sorted(
        str(path.relative_to(ROOT))
        for path, tree in files.items()
        if path not in included or tree.getroot().get("model")
    )


def run_python(program, **options):
    command = [sys.executable, "-c", f"import mujoco\nPLUGIN = {PLUGIN!r}\n{program}"]
    return subprocess.run(command, capture_output=True, text=True, timeout=60, **options)


@pytest.mark.parametrize("name", shipped_models())
def test_a_shipped_model_loads_from_any_folder_without_a_warning(
    name, tmp_path, monkeypatch, capfd
):
    monkeypatch.setenv("JCBSIM_FIRMWARE_PATH", str(ROOT / "build/examples/firmware"))
    path = ROOT / name
    for folder in (ROOT, path.parent, path.parent.parent, tmp_path):
        monkeypatch.chdir(folder)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            mujoco.MjModel.from_xml_path(os.path.relpath(path))
            mujoco.MjSpec.from_file(os.path.relpath(path)).compile()
        assert [str(warning.message) for warning in caught] == []
        assert capfd.readouterr() == ("", "")


def wheel(damping, sections):
    return f"""<mujoco><option timestep="0.0005"/>{sections}<worldbody><body name="wheel">
      <joint name="axle" damping="{damping}"/><geom size="0.1" mass="1"/></body>
      </worldbody></mujoco>"""


INLINE_DRIVE = """<extension><plugin plugin="jcbsim.drive"/></extension><actuator>
  <plugin name="motor" joint="axle" plugin="jcbsim.drive" actdim="2">
  <config key="rotor_inertia" value="0.001"/><config key="stiffness" value="10"/>
  </plugin></actuator>"""


def test_an_inline_instance_runs_and_is_saved():
    spec = mujoco.MjSpec.from_string(wheel(0, INLINE_DRIVE))
    speeds = []
    for model in (spec.compile(), mujoco.MjModel.from_xml_string(spec.to_xml())):
        data = mujoco.MjData(model)
        data.ctrl[0] = 0.01
        mujoco.mj_step(model, data, nstep=100)
        speeds.append(data.qvel[0])
    assert speeds[0] == speeds[1] > 0


@pytest.mark.parametrize("name", ["wheel/mass", "wheel/roll", "axle/damping", "motor/armature"])
def test_a_fitted_value_that_would_be_ignored_is_refused(name):
    numeric = f'<custom><numeric name="{name}" data="0.5"/></custom>'
    with pytest.raises(ValueError, match=f"numeric '{name}' is 0.5, but only the jcbsim command"):
        mujoco.MjModel.from_xml_string(wheel(0, INLINE_DRIVE + numeric))


def test_a_fit_of_a_model_without_devices_is_refused_until_its_value_is_copied(
    tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    motor = '<actuator><motor name="motor" joint="axle"/></actuator>'
    model = mujoco.MjModel.from_xml_string(wheel(0.02, motor))
    data = mujoco.MjData(model)
    data.ctrl[0] = 0.01
    rows = ["time [s],torque,angle"]
    for _ in range(200):
        rows.append(f"{data.time:.4f},0.01,{data.qpos[0]}")
        mujoco.mj_step(model, data, nstep=10)
    Path("log.csv").write_text("\n".join(rows))
    Path("wheel.xml").write_text(wheel(0.01, motor))
    Path("fit.yaml").write_text(
        "model: wheel.xml\nlog: log.csv\nparameters: [{name: axle.damping}]\n"
        "columns: [{name: torque, ctrl: motor}, {name: angle, matches: axle/angle}]\n"
    )
    subprocess.run([ROOT / "build/bin/jcbsim", "fit", "fit.yaml", "--out", "out"], check=True)
    fitted = ElementTree.parse("out/fitted.xml").find("custom/numeric").get("data")
    assert float(fitted) == pytest.approx(0.02, rel=0.01)

    sections = motor + '<include file="out/fitted.xml"/>'
    Path("wheel.xml").write_text(wheel(0.01, sections))
    subprocess.run([ROOT / "build/bin/jcbsim", "info", "wheel.xml"], check=True)
    with pytest.raises(ValueError, match="axle/damping"):
        mujoco.MjModel.from_xml_path("wheel.xml")
    assert "jcbsim.fitted" in run_python("mujoco.MjModel.from_xml_path('wheel.xml')").stderr
    mujoco.MjModel.from_xml_string(wheel(fitted, sections))


def test_a_run_that_diverges_raises_until_it_is_reset(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # for MuJoCo's log
    model = mujoco.MjModel.from_xml_path(str(KNEE))
    data = mujoco.MjData(model)
    mujoco.mj_step(model, data, nstep=10)
    data.qvel[0] = 1e30
    for _ in range(2):
        with pytest.raises(mujoco.FatalError, match="the physics diverged"):
            mujoco.mj_step(model, data)
    mujoco.mj_resetData(model, data)
    mujoco.mj_step(model, data, nstep=10)


@pytest.mark.parametrize("change", ["pass", "faulthandler.disable()"])
def test_a_crash_of_the_host_ends_it_with_at_most_one_report(change):
    crashed = run_python(
        "import ctypes, faulthandler\n"
        "mujoco.mj_loadPluginLibrary(PLUGIN)\n"
        f"model = mujoco.MjModel.from_xml_path({str(KNEE)!r})\n"
        "data = mujoco.MjData(model)\n"
        "faulthandler.enable()\n"
        "mujoco.mj_resetData(model, data)\n"
        f"{change}\n"
        "ctypes.string_at(1)\n",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CORE, (0, 0)),
    )
    assert crashed.returncode == -signal.SIGSEGV
    assert crashed.stderr.count("Fatal Python error") == (change == "pass")


# The stand-in has only the functions that tell its version.
@pytest.mark.parametrize("scope", ["RTLD_LOCAL", "RTLD_GLOBAL"])
def test_a_mujoco_of_another_version_is_named(scope, tmp_path):
    library = tmp_path / "libmujoco.so.3.2.7"
    source = (
        'int mj_version(void) { return 327; } const char* mj_versionString() { return "3.2.7"; }'
    )
    subprocess.run(
        ["cc", "-shared", "-fPIC", "-xc", "-", "-o", library], input=source, text=True, check=True
    )
    host = run_python(
        f"import ctypes\nctypes.CDLL({str(library)!r}, ctypes.{scope})\nctypes.CDLL(PLUGIN)\n"
        f"mujoco.MjModel.from_xml_path({str(KNEE)!r})\n"
    )
    assert (
        "this program has MuJoCo 3.2.7, and the plugin works only with MuJoCo 3.12" in host.stderr
    )
    assert (host.returncode != 0) == (scope == "RTLD_GLOBAL")
