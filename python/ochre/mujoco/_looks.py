"""The colours, textures and materials of a model's items. MuJoCo shows its colours as they are, so they are sRGB."""

from typing import Any

import mujoco
import numpy as np

from .._arrays import linear_from_srgb
from .._context import Context
from .._errors import warn
from .._resources import Material, Texture
from ._items import Item
from ._shapes import Shape
from ._textures import cube_atlas, is_cube, is_plain, mean_color, texels

Role = mujoco.mjtTextureRole

_DEFAULT_SHININESS = 0.5
_PHONG_EXPONENT = 128  # at a shininess of 1
_CUBE_RULE = "a cube texture is drawn only on a box, sphere, ellipsoid, cylinder or capsule, and not beside a 2D one"
_FIELDS = {
    Role.mjTEXROLE_RGB: "base_color_map",
    Role.mjTEXROLE_RGBA: "base_color_map",
    Role.mjTEXROLE_NORMAL: "normal_map",
    Role.mjTEXROLE_EMISSIVE: "emissive_map",
    Role.mjTEXROLE_OCCLUSION: "occlusion_map",
    Role.mjTEXROLE_ORM: "metallic_roughness_map",
}


class Looks:
    """Items that look alike share a material."""

    def __init__(self, gfx: Context, model: Any) -> None:
        self._gfx, self._model = gfx, model
        self._textures: dict[tuple[object, ...], Texture] = {}
        self._materials: dict[tuple[object, ...], Material] = {}

    def _texture(self, index: int, field: str, atlas: tuple[str, tuple[float, ...]] | None = None) -> Texture:
        key = index, field, atlas
        if key not in self._textures:
            is_data = field not in ("base_color_map", "emissive_map")
            image = cube_atlas(self._model, index, *atlas) if atlas else texels(self._model, index)
            self._textures[key] = Texture(self._gfx, image, linear=is_data, normal_map=field == "normal_map")
        return self._textures[key]

    def _maps(self, item: Item, shape: Shape) -> dict[str, Any]:
        model, material = self._model, item.get(self._model, "matid")
        is_uniform = model.mat_texuniform[material]
        fields: dict[str, Any] = {}
        for role, field in _FIELDS.items():
            index = int(model.mat_texid[material, role])
            if index < 0:
                continue
            if shape.atlas and is_cube(model, index):
                fields[field] = self._texture(
                    index, field, (shape.atlas, shape.half_sizes if is_uniform else (1, 1, 1))
                )
            elif not shape.atlas and not is_cube(model, index):
                fields[field] = self._texture(index, field)
            else:
                if not is_plain(model, index):
                    warn(0, f"{item.label(model)} loses the pattern of texture {index}: {_CUBE_RULE}")
                if field == "base_color_map":
                    fields["base_color"] = mean_color(model, index)
        if shape.atlas:
            return fields
        scale = model.mat_texrepeat[material] * (shape.half_sizes[:2] if is_uniform else 1)
        if shape.is_projected:
            size = item.get(model, "size")[:2]
            scale /= 2 if is_uniform else 2 * np.where(size > 0, size, 1)
            # It starts from a plane's corner, and is centred on anything else.
            has_corner = (size > 0) & (item.get(model, "type") == mujoco.mjtGeom.mjGEOM_PLANE)
            fields["uv_offset"] = tuple(np.where(has_corner, scale * size, -0.5))
        return {**fields, "uv_scale": tuple(scale)}

    def of(self, item: Item, shape: Shape) -> Material:
        model, material = self._model, item.get(self._model, "matid")
        rgba = item.rgba(model).clip(0, 1)
        fields = self._maps(item, shape) if material >= 0 else {}
        color = linear_from_srgb(rgba[:3]) * fields.get("base_color", 1)
        shininess = model.mat_shininess[material] if material >= 0 else _DEFAULT_SHININESS
        fields |= {
            "base_color": (*color, rgba[3]),
            "alpha_mode": "blend" if rgba[3] < 1 else "opaque",
            # The GGX lobe that is as wide as Phong's: Walter et al. 2007.
            "roughness": (2 / (_PHONG_EXPONENT * shininess + 2)) ** 0.25,
        }
        if material >= 0:
            glow = np.ones(3) if "emissive_map" in fields else color * model.mat_emission[material]
            fields |= {"emissive": tuple(glow), "specular": min(2 * model.mat_specular[material], 1)}
            for name, value in (
                ("roughness", model.mat_roughness[material]),
                ("metallic", model.mat_metallic[material]),
            ):
                if value >= 0:
                    fields[name] = value
                elif "metallic_roughness_map" in fields:
                    fields[name] = 1
        key = tuple(fields.items())
        if key not in self._materials:
            self._materials[key] = Material(self._gfx, **fields)
        return self._materials[key]
