"""A model's cameras, lights and surroundings, as keywords for the worlds' setters.

A world's poses start with the geoms', then the cameras', then the lights'. A light shines along its pose's Z axis.
"""

from typing import Any

import mujoco
import numpy as np

from .._context import Context
from .._resources import Environment
from .._structs import EACH_CAMERA
from ._textures import is_plain, mean_color, sky_panorama

_FREE_CAMERA_DISTANCE = 1.5  # extents


def can_move(model: Any, kind: str, index: int) -> bool:
    """For a geom, a site, a cam or a light."""
    if kind in ("cam", "light") and getattr(model, f"{kind}_mode")[index] != mujoco.mjtCamLight.mjCAMLIGHT_FIXED:
        return True
    body = getattr(model, f"{kind}_bodyid")[index]
    # MuJoCo may count a mocap body as welded to the world.
    return bool(model.body_weldid[body] != 0 or model.body_mocapid[model.body_rootid[body]] >= 0)


def _lens(model: Any, fov: float, is_orthographic: bool) -> dict[str, Any]:
    depths = {"z_near": model.vis.map.znear * model.stat.extent, "z_far": model.vis.map.zfar * model.stat.extent}
    return depths | ({"ortho_half_height": fov / 2} if is_orthographic else {"fov_y": np.radians(fov)})


def free_camera(model: Any) -> dict[str, Any]:
    """The one that MuJoCo's viewer starts with."""
    settings = model.vis.global_
    azimuth, elevation = np.radians([settings.azimuth, settings.elevation])
    forward = np.array([np.cos(elevation) * np.cos(azimuth), np.cos(elevation) * np.sin(azimuth), np.sin(elevation)])
    position = model.stat.center - _FREE_CAMERA_DISTANCE * model.stat.extent * forward
    lens = _lens(model, settings.fovy, settings.orthographic)
    return {"position": position, "target": model.stat.center, "up": (0, 0, 1), **lens}


def model_camera(model: Any, index: int) -> dict[str, Any]:
    projections = model.cam_projection if hasattr(model, "cam_projection") else model.cam_orthographic
    fields = {"pose": model.ngeom + index, **_lens(model, model.cam_fovy[index], projections[index] == 1)}
    sensor = model.cam_sensorsize[index]
    if sensor.all():
        seen, principal = sensor / model.cam_intrinsic[index, :2], model.cam_intrinsic[index, 2:]
        fields |= {
            "fov_y": 2 * np.arctan(seen[1] / 2),
            "aspect": seen[0] / seen[1],
            "shift": principal / sensor * (1, -1),
        }
    return fields


def model_light(model: Any, rest: Any, index: int, moves: bool) -> dict[str, Any]:
    position, direction = rest.light_xpos[index], rest.light_xdir[index]
    color = np.pi * model.light_diffuse[index]
    fields: dict[str, Any] = {"shadows": bool(model.light_castshadow[index])}
    if model.light_type[index] != mujoco.mjtLightType.mjLIGHT_DIRECTIONAL:
        # MuJoCo's do not fade with distance, so ours are as bright at the model's centre.
        color = color * max(np.linalg.norm(position - model.stat.center), model.stat.extent / 2) ** 2
        is_spot = model.light_type[index] == mujoco.mjtLightType.mjLIGHT_SPOT and model.light_cutoff[index] <= 90
        fields |= (
            {"type": "spot", "outer_angle": np.radians(model.light_cutoff[index])} if is_spot else {"type": "point"}
        )
    if moves:
        return {**fields, "color": color, "pose": model.ngeom + model.ncam + index, "direction": (0, 0, 1)}
    return {**fields, "color": color, "position": position, "direction": direction}


def headlight(model: Any) -> dict[str, Any]:
    return {"color": np.pi * model.vis.headlight.diffuse, "direction": (0, 0, -1), "pose": EACH_CAMERA}


def surroundings(gfx: Context, model: Any) -> dict[str, Any]:
    ambient = model.light_ambient[model.light_active.astype(bool)].sum(axis=0)
    if model.vis.headlight.active:
        ambient = ambient + model.vis.headlight.ambient
    fields: dict[str, Any] = {"ambient": ambient, "z_up": True}
    for sky in np.flatnonzero(model.tex_type == mujoco.mjtTexture.mjTEXTURE_SKYBOX)[:1]:
        fields["background"] = mean_color(model, sky)
        if not is_plain(model, sky):
            fields["backdrop"] = Environment(gfx, sky_panorama(model, sky))
    return fields
