"""The keywords that calls take. Each is the field of that name in the C struct, or the command's option."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypedDict

from ._arrays import Path, Size, Values

if TYPE_CHECKING:
    from ._resources import Environment, Texture

Name: TypeAlias = str | int
Tonemap: TypeAlias = Literal["neutral", "aces", "agx", "none"]
Distortion: TypeAlias = Literal["none", "opencv", "fisheye"]
LightType: TypeAlias = Literal["directional", "point", "spot", "rectangle", "disc"]


class DeviceOptions(TypedDict, total=False):
    device: object  # part of a name, an index, a UUID, or "cuda" or "cuda:N"
    raster: Literal["auto", "compute", "hybrid", "hardware"]
    rays: Literal["auto", "compute", "hardware"]
    validate: bool
    limit_scale: float


class ContextOptions(DeviceOptions, total=False):
    cache_folder: Path
    working_memory: int


class FileOptions(TypedDict, total=False):
    scene: Name
    root: Path
    strict: bool
    up: Literal["y", "z"]


class ModelOptions(FileOptions, total=False):
    automatic_lod: bool


class StudioOptions(DeviceOptions, FileOptions, total=False):
    env: Path
    background: str | Values
    tonemap: Tonemap
    exposure: float
    light: Literal["auto", "direct", "live", "traced"]
    samples: int
    bounces: int
    denoise: bool
    ground: Literal["none", "shadow"]
    env_rotation: float
    file_lights: bool
    compress_textures: Literal["off", "auto", "on"]
    clip: Name
    variant: Name


class ShotOptions(TypedDict, total=False):
    size: Size
    target: Values
    orbit: Values
    fov: float
    margin: float
    camera: Name
    time: float


class RenderOptions(StudioOptions, ShotOptions, total=False):
    pass


class FramesOptions(RenderOptions, total=False):
    turntable: int
    fps: float
    normalize: bool


class FilesOptions(FramesOptions, total=False):
    depth: Path
    normals: Path
    ids: Path
    albedo: Path
    positions: Path
    metallic_roughness: Path
    emissive: Path
    quality: int
    depth_scale: float
    normal_space: Literal["model", "camera"]
    sphere: int
    seed: int
    radius: float
    outputs: str | Sequence[str]
    views: Path | list[Any] | dict[str, Any]  # a file, or what it would hold
    shard: tuple[int, int]  # (I, N), with I from 1 to N
    overwrite: bool
    keep_existing: bool


class TextureOptions(TypedDict, total=False):
    linear: bool
    no_mips: bool
    alpha_is_data: bool
    normal_map: bool
    compress: bool


class MaterialOptions(TypedDict, total=False):
    base_color: Values
    metallic: float
    roughness: float
    emissive: Values
    emissive_strength: float
    normal_scale: float
    occlusion_strength: float
    alpha_mode: Literal["opaque", "cutout", "blend", "additive"]
    alpha_cutoff: float
    double_sided: bool
    unlit: bool
    no_shadow: bool
    ior: float
    specular: float
    specular_color: Values
    clearcoat: float
    clearcoat_roughness: float
    sheen_color: Values
    sheen_roughness: float
    iridescence: float
    iridescence_ior: float
    iridescence_thickness: float
    anisotropy: float
    anisotropy_rotation: float
    transmission: float
    thickness: float
    attenuation_color: Values
    attenuation_distance: float
    dispersion: float
    diffuse_transmission: float
    diffuse_transmission_color: Values
    subsurface: float
    base_color_map: "Texture | None"
    metallic_roughness_map: "Texture | None"
    normal_map: "Texture | None"
    occlusion_map: "Texture | None"
    emissive_map: "Texture | None"
    filter: Literal["linear", "nearest"]
    wrap: Literal["repeat", "clamp", "mirror"]
    uv_offset: Values
    uv_rotation: float
    uv_scale: Values


class LightOptions(TypedDict, total=False):
    type: LightType | Sequence[LightType] | Sequence[Sequence[LightType]]
    color: Values
    position: Values
    direction: Values
    range: Values
    inner_angle: Values
    outer_angle: Values
    shadows: Values
    shadow_lightness: Values
    shadow_size: Values
    shadow_distance: Values
    cascade_count: Values
    radius: Values
    size: Values
    up: Values


class CameraOptions(TypedDict, total=False):
    position: Values
    target: Values
    up: Values
    fov_y: Values
    ortho_half_height: Values
    z_near: Values
    z_far: Values
    aspect: Values
    shift: Values
    intrinsics: Values  # (fx, fy, cx, cy) or the matrix K, as OpenCV defines them for the picture's size


class WorldCameraOptions(CameraOptions, total=False):
    pose: Values | None
    distortion: Distortion | Sequence[Distortion] | Sequence[Sequence[Distortion]]
    coefficients: Values


class WorldLightOptions(LightOptions, total=False):
    pose: Values | None  # or EACH_CAMERA


class WorldEnvironmentOptions(TypedDict, total=False):
    intensity: Values
    rotation: Values
    ambient: Values
    background: Values
    exposure: Values
    show_environment: Values
    z_up: Values
    backdrop: "Environment | Sequence[Environment | None] | None"


class ViewOptions(TypedDict, total=False):
    background: Values
    show_environment: bool
    exposure: float
    samples: int
    dither: bool
    lod_error: float
    tonemap: Tonemap
    antialiasing: Literal["none", "fxaa", "temporal"]
    occlusion_strength: float
    occlusion_radius: float
    reflections_strength: float
    bloom_strength: float
    bloom_threshold: float
    sharpen: float
    vignette: float
    grain: float
    focus_distance: float
    light: Literal["direct", "traced", "live"]
    tracing_samples: int
    tracing_bounces: int
    tracing_unbiased: bool
    tracing_aperture: float
    live_quality: Literal["medium", "low", "high"]
    live_still: bool
