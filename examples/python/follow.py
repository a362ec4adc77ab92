"""Bends the UR5e's elbow through its real joint loops."""

import mujoco

import jcbsim

model = mujoco.MjModel.from_xml_path(str(jcbsim.DATA_DIR / "models/ur5e/ur5e.xml"))
data = mujoco.MjData(model)
mujoco.mj_resetDataKeyframe(model, data, model.key("nominal").id)

data.actuator("elbow").ctrl = 1.0  # radians, for the arm controller to follow
for _ in range(4):
    mujoco.mj_step(model, data, nstep=1000)
    ticks, frames, resets, mode, fault = data.sensor("elbow_jcb").data
    angle = data.joint("elbow").qpos[0]
    print(f"{data.time:.1f} s: elbow {angle:.4f} rad, tick {ticks:.0f}, fault {fault:.0f}")
