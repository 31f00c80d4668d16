/* Checks what the user sets in worlds, and turns it into the GPU's records. */
#include "worlds/world_set.h"

#include "render/lighting/lighting.h"
#include "render/views.h"
#include "resources/checks.h"
#include "resources/placement.h"

#include <string.h>

#define OUT_OF_MEMORY ""

/* One kind of thing that can be set. */
typedef struct setter {
    size_t table_offset;   /* in a world_set */
    uint32_t offset, size; /* in a record */
    size_t given_size;
    /* Returns null, a sentence fragment or OUT_OF_MEMORY. It notes the handles, which shows in no picture. */
    const char *(*admit)(const ochre_context *gfx, world_set *set, const void *given);
    void (*convert)(const world_set *set, const void *given, void *record);
} setter;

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

static const setter OBJECTS = {RECORDS(objects, world_object), sizeof(ochre_world_object), admit_object,
                               convert_object};
static const setter MATERIALS = {OBJECT_FIELD(material), sizeof(ochre_material), admit_material, convert_material};
static const setter TINTS = {OBJECT_FIELD(tint), sizeof(ochre_color), admit_tint, convert_tint};
static const setter VISIBLE = {OBJECT_FIELD(is_visible), sizeof(bool), NULL, convert_visible};
static const setter CAMERAS = {RECORDS(cameras, world_camera), sizeof(ochre_world_camera), admit_camera,
                               convert_camera};
static const setter LIGHTS = {RECORDS(lights, world_light), sizeof(ochre_world_light), admit_light, convert_light};
static const setter ENVIRONMENTS = {RECORDS(environments, world_environment), sizeof(ochre_world_environment),
                                    admit_environment, convert_environment};
static const setter POSES = {offsetof(world_set, poses)}; /* whole records, as they are */

static const world_table *table_of(const world_set *set, const setter *kind)
{
    return (const world_table *)((const char *)set + kind->table_offset);
}

static ochre_result store(ochre_context *gfx, const world_set *set, const setter *kind,
                          const ochre_world_selection *selection, const char *array, size_t count)
{
    table_part part = whole_records(table_of(set, kind));
    if (kind->convert) part = (table_part){part.table, kind->offset / sizeof(uint32_t), kind->size / sizeof(uint32_t)};
    char *staged = table_stage(gfx->gpu, set, part, selection, count);
    if (staged && !kind->convert) memcpy(staged, array, count * part.words * sizeof(uint32_t));
    for (size_t i = 0; staged && kind->convert && i < count; i++)
        kind->convert(set, array + i * kind->given_size, staged + i * kind->size);
    return gpu_settle_uploads(gfx->gpu);
}

static ochre_result refuse(const ochre_context *gfx, const char *function, const world_table *table,
                           const ochre_world_selection *selection, size_t index, const char *problem)
{
    if (!*problem) return OCHRE_ERROR_MEMORY;
    uint32_t place = (uint32_t)(index / selection->slot_count);
    uint32_t slot = selection->first_slot + (uint32_t)(index % selection->slot_count);
    return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: %s %u of world %u: %s", function, table->noun, slot,
                selection->worlds ? selection->worlds[place] : place, problem);
}

static ochre_result set_slots(ochre_context *gfx, const char *function, ochre_worlds worlds, const setter *kind,
                              const ochre_world_selection *given, const void *array)
{
    world_set *set;
    TRY(world_set_find(gfx, function, worlds, &set));
    ochre_world_selection selection;
    TRY(selection_resolve(gfx, function, set, table_of(set, kind), given, &selection));
    if (selection.world_count == 0) return OCHRE_OK;
    if (!array) return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: the array is null", function);
    size_t count = (size_t)selection.slot_count * (selection.broadcast ? 1 : selection.world_count);
    for (size_t i = 0; kind->admit && i < count; i++) {
        const char *problem = kind->admit(gfx, set, (const char *)array + i * kind->given_size);
        if (problem) return refuse(gfx, function, table_of(set, kind), &selection, i, problem);
    }
    return store(gfx, set, kind, &selection, array, count);
}

static ochre_result fill(ochre_context *gfx, const world_set *set, const setter *kind, const void *one)
{
    ochre_world_selection all = {NULL, set->desc.world_count, 0, table_of(set, kind)->slot_count};
    return all.slot_count ? store(gfx, set, kind, &all, one, 1) : OCHRE_OK;
}

ochre_result world_set_start(ochre_context *gfx, world_set *set)
{
    static const float STILL[][16] = {
        [OCHRE_POSE_MAT4] = {[0] = 1, [5] = 1, [10] = 1, [15] = 1},
        [OCHRE_POSE_ROWS_4X4] = {[0] = 1, [5] = 1, [10] = 1, [15] = 1},
        [OCHRE_POSE_ROWS_3X4] = {[0] = 1, [5] = 1, [10] = 1},
        [OCHRE_POSE_POSITION_XYZW] = {[6] = 1},
        [OCHRE_POSE_POSITION_WXYZ] = {[3] = 1},
    };
    const ochre_world_environment environment = ochre_world_environment_default();
    if (note(gfx, &set->meshes, 0) || note(gfx, &set->materials, 0) || note(gfx, &set->panoramas, 0))
        return OCHRE_ERROR_MEMORY;
    TRY(fill(gfx, set, &POSES, STILL[set->desc.pose_format]));
    TRY(fill(gfx, set, &CAMERAS, &(ochre_world_camera){.pose = OCHRE_NONE}));
    return fill(gfx, set, &ENVIRONMENTS, &environment);
}

ochre_result ochre_worlds_set_objects(ochre_context *gfx, ochre_worlds worlds, const ochre_world_selection *selection,
                                      const ochre_world_object *objects)
{
    return set_slots(gfx, __func__, worlds, &OBJECTS, selection, objects);
}

ochre_result ochre_worlds_set_materials(ochre_context *gfx, ochre_worlds worlds, const ochre_world_selection *selection,
                                        const ochre_material *materials)
{
    return set_slots(gfx, __func__, worlds, &MATERIALS, selection, materials);
}

ochre_result ochre_worlds_set_tints(ochre_context *gfx, ochre_worlds worlds, const ochre_world_selection *selection,
                                    const ochre_color *tints)
{
    return set_slots(gfx, __func__, worlds, &TINTS, selection, tints);
}

ochre_result ochre_worlds_set_visible(ochre_context *gfx, ochre_worlds worlds, const ochre_world_selection *selection,
                                      const bool *visible)
{
    return set_slots(gfx, __func__, worlds, &VISIBLE, selection, visible);
}

ochre_result ochre_worlds_set_poses(ochre_context *gfx, ochre_worlds worlds, const ochre_world_selection *selection,
                                    const float *poses)
{
    return set_slots(gfx, __func__, worlds, &POSES, selection, poses);
}

ochre_result ochre_worlds_set_cameras(ochre_context *gfx, ochre_worlds worlds, const ochre_world_selection *selection,
                                      const ochre_world_camera *cameras)
{
    return set_slots(gfx, __func__, worlds, &CAMERAS, selection, cameras);
}

ochre_result ochre_worlds_set_lights(ochre_context *gfx, ochre_worlds worlds, const ochre_world_selection *selection,
                                     const ochre_world_light *lights)
{
    return set_slots(gfx, __func__, worlds, &LIGHTS, selection, lights);
}

ochre_result ochre_worlds_set_environments(ochre_context *gfx, ochre_worlds worlds,
                                           const ochre_world_selection *selection,
                                           const ochre_world_environment *environments)
{
    return set_slots(gfx, __func__, worlds, &ENVIRONMENTS, selection, environments);
}

static void forget(gpu *gpu, const world_set *set, table_part part, ochre_world_selection selection)
{
    selection.first_slot = 0;
    selection.slot_count = part.table->slot_count;
    void *staged = table_stage(gpu, set, part, &selection, 1);
    if (staged) memset(staged, 0, part.words * sizeof(uint32_t));
}

ochre_result ochre_worlds_cut(ochre_context *gfx, ochre_worlds worlds, const ochre_world_selection *selection)
{
    world_set *set;
    TRY(world_set_find(gfx, __func__, worlds, &set));
    ochre_world_selection chosen;
    TRY(selection_resolve(gfx, __func__, set, NULL, selection, &chosen));
    if (chosen.world_count == 0 || !world_set_draws(set, OCHRE_ATTACHMENT_MOTION)) return OCHRE_OK;
    forget(gfx->gpu, set, whole_records(&set->past_cameras), chosen);
    forget(gfx->gpu, set, (table_part){&set->objects, offsetof(world_object, has_past) / sizeof(uint32_t), 1}, chosen);
    return gpu_settle_uploads(gfx->gpu);
}
