#include "worlds/slot_kinds.h"

#include "render/lighting/lighting.h"
#include "render/views.h"
#include "resources/checks.h"
#include "resources/placement.h"

#include <string.h>

#define RECORDS(table, type) offsetof(world_set, table), 0, sizeof(type)
#define OBJECT_FIELD(name) offsetof(world_set, objects), offsetof(world_object, name), sizeof(((world_object *)0)->name)

static const char *note(const ochre_context *gfx, handle_list *list, uint64_t handle)
{
    return handle_list_add(&gfx->hooks, list, handle) ? NULL : OUT_OF_MEMORY;
}

static const char *pose_problem(const world_set *set, uint32_t pose)
{
    return pose == OCHRE_NONE || pose < set->desc.pose_count
               ? NULL
               : "its pose is not below pose_count; OCHRE_NONE fixes it in the world";
}

static uint32_t stored_pose(uint32_t pose)
{
    return pose >= OCHRE_EACH_CAMERA ? NO_POSE : pose;
}

static const char *admit_material(const ochre_context *gfx, world_set *set, const void *given)
{
    const ochre_material *material = given;
    const char *problem = world_material_problem(gfx, *material);
    return problem ? problem : note(gfx, &set->materials, material->id);
}

static void convert_material(const world_set *set, const void *given, void *record)
{
    (void)set;
    memcpy(record, given, sizeof(ochre_material));
}

static const char *admit_object(const ochre_context *gfx, world_set *set, const void *given)
{
    const ochre_world_object *object = given;
    if (!object->mesh.id) return NULL;
    const char *problem = world_mesh_problem(gfx, object->mesh);
    if (!problem) problem = pose_problem(set, object->pose);
    if (!problem && !transform_is_finite(&object->pose_from_mesh)) problem = "its pose_from_mesh is not finite";
    const float *matrix = object->pose_from_mesh.m;
    if (!problem && fabsf(matrix[3]) + fabsf(matrix[7]) + fabsf(matrix[11]) > 1e-6f)
        problem = "its pose_from_mesh does not end in the row 0, 0, 0, 1: an ochre_mat4 goes column by column";
    if (!problem) problem = admit_material(gfx, set, &object->material);
    return problem ? problem : note(gfx, &set->meshes, object->mesh.id);
}

static bool is_zero(const ochre_mat4 *matrix)
{
    for (size_t i = 0; i < COUNT_OF(matrix->m); i++)
        if (matrix->m[i] != 0) return false;
    return true;
}

static void convert_object(const world_set *set, const void *given, void *record)
{
    (void)set;
    const ochre_world_object *object = given;
    world_object made = {.pose = NO_POSE};
    if (object->mesh.id)
        made = (world_object){
            .tint = {1, 1, 1, 1}, object->mesh.id, object->material.id, stored_pose(object->pose), object->id, true};
    ochre_mat4 matrix = is_zero(&object->pose_from_mesh) ? ochre_mat4_identity() : object->pose_from_mesh;
    rows_from_matrix(&matrix, made.rows);
    *(world_object *)record = made;
}

static const char *admit_tint(const ochre_context *gfx, world_set *set, const void *given)
{
    (void)gfx, (void)set;
    return color_is_finite(*(const ochre_color *)given) ? NULL : "its tint is not finite";
}

static void convert_tint(const world_set *set, const void *given, void *record)
{
    (void)set;
    *(vec4 *)record = tint_of(*(const ochre_color *)given);
}

static void convert_visible(const world_set *set, const void *given, void *record)
{
    (void)set;
    *(uint32_t *)record = *(const bool *)given;
}

static ochre_camera aimed(ochre_camera camera)
{
    if (ochre_vec3_length(camera.position) == 0 && ochre_vec3_length(camera.target) == 0) camera.target.z = -1;
    return camera;
}

static const char *admit_camera(const ochre_context *gfx, world_set *set, const void *given)
{
    (void)gfx;
    const ochre_world_camera *camera = given;
    ochre_camera own = aimed(camera->camera);
    const char *problem = ochre_camera_problem(&own);
    if (problem) return problem;
    if (!ochre_dvec3_is_zero(own.origin)) return "its origin is not zero";
    if ((unsigned)camera->distortion > OCHRE_DISTORTION_FISHEYE) return "its distortion is not an ochre_distortion";
    if (camera->distortion && own.ortho_half_height > 0) return "an orthographic camera cannot have distortion";
    static const size_t TAKEN[] = {[OCHRE_DISTORTION_OPENCV] = 12, [OCHRE_DISTORTION_FISHEYE] = 4};
    for (size_t i = 0; i < COUNT_OF(camera->coefficients); i++) {
        if (!isfinite(camera->coefficients[i])) return "a coefficient is not finite";
        if (i >= TAKEN[camera->distortion] && camera->coefficients[i] != 0)
            return "it has more coefficients than its `distortion` takes";
    }
    return pose_problem(set, camera->pose);
}

static void convert_camera(const world_set *set, const void *given, void *record)
{
    const ochre_world_camera *camera = given;
    ochre_camera own = aimed(camera->camera);
    view seen = view_from_camera(&own, set->desc.width, set->desc.height);
    world_camera made = {
        .origin = seen.origin,
        .pose = stored_pose(camera->pose),
        .right = ochre_vec3_normalize(seen.step_x),
        .z_near = -seen.planes[4].w,
        .down = ochre_vec3_normalize(seen.step_y),
        .z_far = seen.far_distance,
        .forward = seen.forward,
        .lens = seen.flags & VIEW_ORTHOGRAPHIC ? LENS_ORTHOGRAPHIC : (uint32_t)camera->distortion,
        .step = {ochre_vec3_length(seen.step_x), ochre_vec3_length(seen.step_y)},
    };
    made.corner = ochre_v2(ochre_vec3_dot(seen.corner, made.right), ochre_vec3_dot(seen.corner, made.down));
    memcpy(made.coefficients, camera->coefficients, sizeof made.coefficients);
    *(world_camera *)record = made;
}

static bool is_dark(const ochre_light *light)
{
    return light->color.x == 0 && light->color.y == 0 && light->color.z == 0;
}

static const char *admit_light(const ochre_context *gfx, world_set *set, const void *given)
{
    (void)gfx;
    const ochre_world_light *light = given;
    if (is_dark(&light->light)) return NULL;
    if (light_has_pattern(&light->light)) return "a light of a world cannot have a cookie or a profile";
    const char *problem = light_problem(&light->light);
    if (!problem && light_has_face(&light->light)) set->light_features |= FEATURE_AREA_LIGHTS;
    return problem || light->pose == OCHRE_EACH_CAMERA ? problem : pose_problem(set, light->pose);
}

static void convert_light(const world_set *set, const void *given, void *record)
{
    (void)set;
    const ochre_world_light *light = given;
    world_light made = {.pose = NO_POSE};
    if (!is_dark(&light->light)) {
        ochre_light own = light_resolve(light->light);
        made = (world_light){describe_local_light(&own, own.position), stored_pose(light->pose),
                             own.type == OCHRE_LIGHT_DIRECTIONAL, own.shadows ? own.shadow_lightness : 1,
                             light->pose == OCHRE_EACH_CAMERA};
        if (made.is_directional) made.local.cone = (vec4){own.direction.x, own.direction.y, own.direction.z, 0};
    }
    *(world_light *)record = made;
}

static const char *admit_environment(const ochre_context *gfx, world_set *set, const void *given)
{
    const ochre_world_environment *environment = given;
    uint64_t panorama = environment->panorama.id;
    uint64_t backdrop = environment->backdrop.id;
    if (panorama && !pool_get(&gfx->resources.environments, panorama))
        return "its panorama was destroyed, or is of another context";
    if (backdrop && !pool_get(&gfx->resources.environments, backdrop))
        return "its backdrop was destroyed, or is of another context";
    if (!is_length(environment->intensity) || !is_light(environment->ambient))
        return "its intensity or its ambient light is negative or not finite";
    if (!is_length(environment->exposure) || environment->exposure == 0)
        return "its exposure must be above zero: start from ochre_world_environment_default()";
    if (!isfinite(environment->rotation) || !color_is_finite(environment->background))
        return "its rotation or its background is not finite";
    const char *problem = note(gfx, &set->panoramas, panorama);
    return problem ? problem : note(gfx, &set->panoramas, backdrop);
}

static void convert_environment(const world_set *set, const void *given, void *record)
{
    (void)set;
    const ochre_world_environment *own = given;
    vec4 behind = tint_of(own->background);
    *(world_environment *)record = (world_environment){
        .background = {behind.x * behind.w, behind.y * behind.w, behind.z * behind.w, behind.w},
        .ambient = own->ambient,
        .intensity = own->intensity,
        .panorama = own->panorama.id,
        .rotation = {cosf(own->rotation), sinf(own->rotation)},
        .exposure = own->exposure,
        .is_shown = own->show_environment,
        .is_z_up = own->z_up,
        .backdrop = own->backdrop.id,
    };
}

const slot_kind WORLD_OBJECTS = {RECORDS(objects, world_object), sizeof(ochre_world_object), admit_object,
                                 convert_object};
const slot_kind WORLD_MATERIALS = {OBJECT_FIELD(material), sizeof(ochre_material), admit_material, convert_material};
const slot_kind WORLD_TINTS = {OBJECT_FIELD(tint), sizeof(ochre_color), admit_tint, convert_tint};
const slot_kind WORLD_VISIBLE = {OBJECT_FIELD(is_visible), sizeof(bool), NULL, convert_visible};
const slot_kind WORLD_CAMERAS = {RECORDS(cameras, world_camera), sizeof(ochre_world_camera), admit_camera,
                                 convert_camera};
const slot_kind WORLD_LIGHTS = {RECORDS(lights, world_light), sizeof(ochre_world_light), admit_light, convert_light};
const slot_kind WORLD_ENVIRONMENTS = {RECORDS(environments, world_environment), sizeof(ochre_world_environment),
                                      admit_environment, convert_environment};
const slot_kind WORLD_POSES = {offsetof(world_set, poses)}; /* whole records, as they are */
