"""The meshes of a model's geoms and sites."""

from typing import Any, NamedTuple

import mujoco
import numpy as np

from .._arrays import Array
from .._context import Context
from .._errors import UnsupportedError
from .._resources import Mesh
from ._charts import CHARTS, atlas_uvs
from ._items import Item
from ._textures import is_cube

Type = mujoco.mjtGeom

# MuJoCo's renderer takes the face's normal where a vertex's is further from it than this.
_CREASE_COSINE = 0.8

# Ochre's round shapes stand along Y, and MuJoCo's along Z.
_Z_FROM_Y = np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]])


class Shape(NamedTuple):
    mesh: Mesh
    pose_from_mesh: Array  # 3 by 3
    is_projected: bool  # its UVs are its X and -Y, in metres
    half_sizes: tuple[float, ...] = (1, 1, 1)  # which a uniform texture is scaled by
    atlas: str | None = None  # the solid, if its UVs are those of an atlas


def unit(vectors: Array) -> Array:
    result: Array = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-30)
    return result


def _projected(points: Array) -> Array:
    return np.stack([points[..., 0], -points[..., 1]], axis=-1)


def _mesh_from_corners(gfx: Context, points: Array, normals: Array, uvs: Array) -> Mesh:
    """From (faces, 3, ...) arrays. Equal corners become one vertex."""
    corners = np.concatenate([points, normals, uvs], axis=-1, dtype=np.float32).reshape(-1, 8)
    _, first, index = np.unique(corners.view("V32").ravel(), return_index=True, return_inverse=True)
    kept = corners[first]
    return Mesh(gfx, kept[:, :3], index.reshape(-1, 3), normals=kept[:, 3:6], uvs=kept[:, 6:], automatic_lod=True)


def _face_normals(points: Array) -> Array:
    normals = unit(np.cross(points[:, 1] - points[:, 0], points[:, 2] - points[:, 0]))
    return np.repeat(np.where(normals.any(axis=1, keepdims=True), normals, (0, 0, 1))[:, None], 3, axis=1)


def _file_mesh(gfx: Context, model: Any, index: int) -> Mesh:
    faces = slice(model.mesh_faceadr[index], model.mesh_faceadr[index] + model.mesh_facenum[index])
    points = model.mesh_vert[model.mesh_vertadr[index] + model.mesh_face[faces]].astype(np.float64)
    smooth, flat = model.mesh_normal[model.mesh_normaladr[index] + model.mesh_facenormal[faces]], _face_normals(points)
    normals = np.where((smooth * flat).sum(axis=-1, keepdims=True) < _CREASE_COSINE, flat, smooth)
    first_uv = model.mesh_texcoordadr[index]
    uvs = model.mesh_texcoord[first_uv + model.mesh_facetexcoord[faces]] if first_uv >= 0 else _projected(points)
    return _mesh_from_corners(gfx, points, normals, uvs)


def _grid_faces(rows: int, columns: int) -> Array:
    """They face the side from which columns run right and rows up."""
    corner = (np.arange(rows - 1)[:, None] * columns + np.arange(columns - 1)).reshape(-1, 1)
    return np.reshape(corner + np.array([0, 1, columns + 1, 0, columns + 1, columns]), (-1, 3))


def _height_field(gfx: Context, model: Any, index: int) -> Mesh:
    """The surface, its four walls and its underside."""
    rows, columns = model.hfield_nrow[index], model.hfield_ncol[index]
    half_x, half_y, height, base = model.hfield_size[index]
    heights = model.hfield_data[model.hfield_adr[index] :][: rows * columns].reshape(rows, columns)
    x, y = np.meshgrid(np.linspace(-half_x, half_x, columns), np.linspace(-half_y, half_y, rows))
    top = np.dstack([x, y, height * heights])
    under = np.dstack([x, y, np.full_like(x, -base)])
    edges = np.s_[0], np.s_[:, -1], np.s_[-1, ::-1], np.s_[::-1, 0]
    grids = [top, *(np.stack([under[edge], top[edge]]) for edge in edges), under[[-1, 0]][:, [0, -1]]]
    starts = np.cumsum([0, *(grid[..., 0].size for grid in grids[:-1])])
    faces = np.concatenate([start + _grid_faces(*grid.shape[:2]) for start, grid in zip(starts, grids, strict=True)])
    points = np.concatenate([grid.reshape(-1, 3) for grid in grids])
    corners = points[faces]
    normals = np.zeros_like(points)
    np.add.at(normals, faces, _face_normals(corners))
    return Mesh(gfx, points, faces, normals=unit(normals), uvs=_projected(points))


def _plane(gfx: Context, half_x: float, half_y: float) -> Mesh:
    points = np.array([(x, y, 0) for y in (-half_y, half_y) for x in (-half_x, half_x)])
    return Mesh(gfx, points, _grid_faces(2, 2), uvs=_projected(points))


def _textured_solid(gfx: Context, solid: str, tube_half_length: float, has_atlas: bool) -> Mesh:
    """With a radius of 1, and UVs as in MuJoCo or for an atlas."""
    corners = []
    for number, (chart, columns, rows) in enumerate(CHARTS[solid]):
        s, t = (grid.ravel() for grid in np.meshgrid(np.linspace(0, 1, columns + 1), np.linspace(0, 1, rows + 1)))
        points, normals, uvs = chart(s, t)
        if solid == "capsule":
            points = normals + np.outer(tube_half_length * points[:, 2].clip(-1, 1), (0, 0, 1))
        faces = _grid_faces(rows + 1, columns + 1)
        first, second = (points[faces[:, corner]] - points[faces[:, 0]] for corner in (1, 2))
        outwards = (np.cross(first, second) * normals[faces[:, 0]]).sum(axis=-1)
        faces = np.where(outwards[:, None] < 0, faces[:, ::-1], faces)[outwards != 0]
        corners.append((points[faces], normals[faces], (atlas_uvs(solid, number, s, t) if has_atlas else uvs)[faces]))
    return _mesh_from_corners(gfx, *map(np.concatenate, zip(*corners, strict=True)))


class Shapes:
    """Geoms that differ only in size share a mesh."""

    def __init__(self, gfx: Context, model: Any) -> None:
        self._gfx, self._model = gfx, model
        self._meshes: dict[tuple[object, ...], Mesh] = {}

    def _shared(self, make: Any, *arguments: object, **options: object) -> Mesh:
        key = make, *arguments, *options.values()
        if key not in self._meshes:
            self._meshes[key] = make(self._gfx, *arguments, **options)
        return self._meshes[key]

    def solid(self, name: str, half_sizes: tuple[float, ...], tube_half_length: float = 0) -> Shape:
        mesh = self._shared(Mesh.shape, name, half_height=tube_half_length / 2)
        return Shape(mesh, 2 * np.diag(half_sizes) @ _Z_FROM_Y, False)

    def _solid_for(self, item: Item, name: str, half_sizes: tuple[float, ...], tube_half_length: float = 0) -> Shape:
        textures = item.textures(self._model)
        if not textures:
            return self.solid(name, half_sizes, tube_half_length)
        has_atlas = is_cube(self._model, textures[0])
        mesh = self._shared(_textured_solid, name, tube_half_length, has_atlas)
        x, y, z = half_sizes
        return Shape(mesh, np.diag(half_sizes), False, (x, y, z * tube_half_length or z), name if has_atlas else None)

    def of(self, item: Item) -> Shape:
        model = self._model
        kind = Type(item.get(model, "type"))
        data = int(item.get(model, "dataid")) if hasattr(model, f"{item.kind}_dataid") else -1
        x, y, z = item.get(model, "size").tolist()
        match kind:
            case Type.mjGEOM_PLANE:
                far = model.vis.map.zfar * model.stat.extent  # stands for an endless one
                return Shape(self._shared(_plane, x or far, y or far), np.eye(3), True)
            case Type.mjGEOM_HFIELD:
                return Shape(self._shared(_height_field, model, data), np.eye(3), True)
            case Type.mjGEOM_MESH | Type.mjGEOM_SDF:
                return Shape(self._shared(_file_mesh, model, data), np.eye(3), model.mesh_texcoordadr[data] < 0)
            case Type.mjGEOM_SPHERE:
                return self._solid_for(item, "sphere", (x, x, x))
            case Type.mjGEOM_ELLIPSOID:
                return self._solid_for(item, "sphere", (x, y, z))
            case Type.mjGEOM_CAPSULE:
                return self._solid_for(item, "capsule", (x, x, x), y / x)
            case Type.mjGEOM_CYLINDER:
                return self._solid_for(item, "cylinder", (x, x, y))
            case Type.mjGEOM_BOX:
                return self._solid_for(item, "cube", (x, y, z))
        raise UnsupportedError(f"{item.label(model)} is a {kind.name}, which cannot be drawn")
