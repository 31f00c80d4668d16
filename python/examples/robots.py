"""Steps MuJoCo robots whose controls come from a network that sees them. Usage: robots.py [MODEL.xml]"""

import sys

import mujoco
import torch

import ochre
import ochre.mujoco

WORLDS, STEPS, SUBSTEPS = 64, 20, 10
ARM = """
<mujoco>
  <default><geom type="capsule" size=".05" rgba=".9 .6 .2 1"/><joint damping="2"/><position kp="20"/></default>
  <worldbody>
    <light type="directional" dir="1 1 -2"/>
    <camera pos="0 -1.6 1.2" xyaxes="1 0 0 0 .5 1"/>
    <geom type="plane" size="0 0 1" rgba=".4 .5 .6 1"/>
    <body pos="0 0 .1">
      <joint name="shoulder" axis="0 1 0"/><geom fromto="0 0 0 0 0 .4"/>
      <body pos="0 0 .4"><joint name="elbow" axis="1 0 0"/><geom fromto="0 0 0 0 0 .4"/></body>
    </body>
  </worldbody>
  <actuator><position joint="shoulder"/><position joint="elbow"/></actuator>
</mujoco>"""

model = mujoco.MjModel.from_xml_path(sys.argv[1]) if sys.argv[1:] else mujoco.MjModel.from_xml_string(ARM)
robots = [mujoco.MjData(model) for _ in range(WORLDS)]

device = "cuda" if torch.cuda.is_available() else "cpu"
gfx = ochre.Context(device="cuda" if device == "cuda" else None)
worlds = ochre.mujoco.Worlds(gfx, model, WORLDS, size=64)
policy = torch.nn.Sequential(
    torch.nn.Conv2d(3, 16, 8, stride=4), torch.nn.ReLU(), torch.nn.Flatten(), torch.nn.LazyLinear(model.nu)
).to(device)
noise = torch.randn(WORLDS, model.nu, device=device)

for _ in range(STEPS):
    pictures = torch.from_dlpack(worlds.draw()["color"])[:, 0]  # the first camera's, where they lie
    with torch.no_grad():
        actions = torch.tanh(policy(pictures[..., :3].permute(0, 3, 1, 2) / 255) + noise)
    for robot, action in zip(robots, actions.cpu().numpy(), strict=True):
        robot.ctrl = action
        mujoco.mj_step(model, robot, SUBSTEPS)
    worlds.update(robots)

ochre.save_image("robots.png", pictures.reshape(8, 8, 64, 64, 4).transpose(1, 2).reshape(512, 512, 4).cpu())
print("Wrote robots.png")
