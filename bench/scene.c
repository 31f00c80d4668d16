/* The layout, materials, sun and camera here are those of the peers' benchmarks, so that the figures compare. */
#include "scene.h"

#include <math.h>
#include <stdlib.h>

#define FLOOR_MARGIN_METRES 2.0f
#define SUN_LUX 3.0f

enum {
    SHADOW_SIZE = 2048
};

void *scene_allocate(size_t count, size_t size)
{
    void *memory = calloc(count, size);
    if (!memory) complain("out of memory for the scene");
    return memory;
}

ochre_result scene_allocate_state(scene *scene, size_t size)
{
    scene->state = scene_allocate(1, size);
    return scene->state ? OCHRE_OK : OCHRE_ERROR_MEMORY;
}

void scene_set_sky(scene *scene, ochre_color background, float ambient)
{
    ochre_view view = ochre_get_view(scene->gfx);
    view.background = background;
    ochre_set_view(scene->gfx, &view);
    ochre_set_ambient(scene->gfx, ochre_v3(ambient, ambient, ambient));
}

void scene_set_day(scene *scene)
{
    scene_set_sky(scene, DAY_SKY, DAY_AMBIENT);
    scene->sun = scene_sun(scene);
}

ochre_light scene_sun(const scene *scene)
{
    return (ochre_light){
        .type = OCHRE_LIGHT_DIRECTIONAL,
        .color = {SUN_LUX, SUN_LUX, SUN_LUX},
        .direction = {-0.6f, -0.7f, -0.387f},
        .shadows = !scene->options->no_shadows,
        .shadow_size = SHADOW_SIZE,
        .shadow_distance = ochre_vec3_distance(scene_camera(scene, 0).position, scene->target) + scene->radius,
        .cascade_count = 1,
    };
}

ochre_camera scene_camera(const scene *scene, uint32_t frame)
{
    float sway = 0.05f * sinf(0.05f * (float)frame);
    ochre_vec3 offset = {0.75f * sinf(sway), 0.45f, 0.75f * cosf(sway)};
    return (ochre_camera){
        .position = ochre_vec3_add(scene->target, ochre_vec3_scale(offset, scene->size)),
        .target = scene->target,
        .fov_y = FOV_Y,
        .z_near = scene->z_near,
        .z_far = scene->z_far,
    };
}

/* Chris Wellons's lowbias32 hash. */
float scene_random(uint32_t seed)
{
    uint32_t hash = (seed ^ seed >> 16) * 0x7feb352du;
    hash = (hash ^ hash >> 15) * 0x846ca68bu;
    return (float)((hash ^ hash >> 16) >> 8) * 0x1p-24f;
}

ochre_vec3 scene_lamp_color(uint32_t index)
{
    uint32_t seed = LAMP_SEED + 8 * index;
    return ochre_v3(0.1f + 0.9f * scene_random(seed + 2), 0.1f + 0.9f * scene_random(seed + 3),
                    0.1f + 0.9f * scene_random(seed + 4));
}

ochre_result scene_upload(scene *scene, ochre_result made, ochre_geometry *shape, ochre_mesh *out)
{
    ochre_geometry untextured = *shape;
    untextured.uvs[0] = NULL;
    ochre_result result = made == OCHRE_OK ? ochre_mesh_create(scene->gfx, &untextured, out) : made;
    ochre_geometry_free(shape);
    return result;
}

ochre_material_desc scene_palette(uint32_t index)
{
    static const struct {
        ochre_color color;
        float metallic, roughness;
    } palette[PALETTE_SIZE] = {
        {{0.8f, 0.1f, 0.1f, 1}, 0, 0.4f},  {{0.1f, 0.7f, 0.15f, 1}, 0, 0.6f}, {{0.1f, 0.25f, 0.8f, 1}, 0, 0.3f},
        {{1, 0.77f, 0.34f, 1}, 1, 0.4f},   {{0.8f, 0.8f, 0.8f, 1}, 0, 0.8f},  {{0.95f, 0.64f, 0.54f, 1}, 1, 0.5f},
        {{0.6f, 0.1f, 0.7f, 1}, 0, 0.25f}, {{0.1f, 0.7f, 0.7f, 1}, 0, 0.5f},
    };
    ochre_material_desc desc = ochre_material_default();
    desc.base_color = palette[index % PALETTE_SIZE].color;
    desc.metallic = palette[index % PALETTE_SIZE].metallic;
    desc.roughness = palette[index % PALETTE_SIZE].roughness;
    return desc;
}

ochre_result scene_make_palette(scene *scene, ochre_material out[PALETTE_SIZE])
{
    for (uint32_t i = 0; i < PALETTE_SIZE; i++) {
        ochre_material_desc desc = scene_palette(i);
        OCHRE_TRY(ochre_material_create(scene->gfx, &desc, &out[i]));
    }
    return OCHRE_OK;
}

grid grid_square(uint32_t count)
{
    uint32_t columns = count ? (uint32_t)ceil(sqrt(count)) : 1;
    return (grid){columns, (count + columns - 1) / columns};
}

static float pitch_of(grid grid)
{
    return grid.pitch > 0 ? grid.pitch : GRID_PITCH_METRES;
}

ochre_vec3 grid_place(grid grid, uint32_t index)
{
    uint32_t row = index / grid.columns;
    float x = (float)(index % grid.columns) - (float)(grid.columns - 1) / 2;
    float z = (float)row - (float)(grid.rows - 1) / 2;
    return ochre_v3(x * pitch_of(grid), 0, z * pitch_of(grid));
}

ochre_mat4 scene_fit_floor(scene *scene, grid grid)
{
    scene->size = (float)grid.columns * pitch_of(grid);
    scene->z_near = 0.5f;
    scene->z_far = 2 * scene->size + 20;
    float side = scene->size + 2 * FLOOR_MARGIN_METRES;
    scene->radius = side * sqrtf(0.5f);
    return ochre_mat4_scale(ochre_v3(side, side, side));
}

ochre_material_desc scene_floor_material(void)
{
    ochre_material_desc desc = ochre_material_default();
    desc.base_color = (ochre_color){0.4f, 0.4f, 0.4f, 1};
    desc.roughness = 0.9f;
    desc.no_shadow = true;
    return desc;
}

ochre_result scene_set_floor(scene *scene, grid grid, ochre_batch_item *items, uint32_t count)
{
    ochre_material_desc desc = scene_floor_material();
    ochre_batch_item *floor = &items[count];
    *floor = (ochre_batch_item){.world_from_mesh = scene_fit_floor(scene, grid)};
    ochre_geometry shape = {0};
    OCHRE_TRY(scene_upload(scene, ochre_geometry_plane(1, &shape), &shape, &floor->mesh));
    OCHRE_TRY(ochre_material_create(scene->gfx, &desc, &floor->material));
    return ochre_batch_create(scene->gfx, items, count + 1, &scene->batch);
}

/* Seven octaves of crossed waves, down to the size of a few triangles. */
static ochre_result make_rock(ochre_geometry *out)
{
    OCHRE_TRY(ochre_geometry_sphere(501, 1000, out));
    for (uint32_t i = 0; i < out->vertex_count; i++) {
        ochre_vec3 at = out->positions[i];
        float swell = 1;
        for (int octave = 0; octave < 7; octave++) {
            float rate = 7 * powf(2.1f, (float)octave);
            swell += 0.9f / rate * sinf(rate * at.x + (float)octave) * sinf(rate * at.y + 2) * sinf(rate * at.z + 4);
        }
        out->positions[i] = ochre_vec3_scale(at, swell);
    }
    out->automatic_lod = true;
    return ochre_geometry_smooth_normals(out);
}

ochre_result field_make_ball(field_kind kind, ochre_geometry *out)
{
    if (kind == FIELD_ROCKS) return make_rock(out);
    return kind == FIELD_DENSE ? ochre_geometry_sphere(101, 100, out) : ochre_geometry_sphere(6, 12, out);
}

field_object field_object_at(grid grid, field_kind kind, uint32_t index)
{
    uint32_t seed = 4 * index;
    float scale = kind == FIELD_DENSE || kind == FIELD_ROCKS ? 1.5f : 0.7f + 0.6f * scene_random(seed + 2);
    ochre_vec3 position = grid_place(grid, index);
    position.y = scale / 2;
    ochre_quat turn = ochre_quat_axis_angle(ochre_v3(0, 1, 0), 2 * OCHRE_PI * scene_random(seed + 4));
    return (field_object){
        .is_cube = kind == FIELD_CUBES || (kind == FIELD_MIXED && scene_random(seed + 1) < 0.5f),
        .material = (uint32_t)(PALETTE_SIZE * scene_random(seed + 3)),
        .world_from_mesh = ochre_mat4_trs(position, turn, ochre_v3(scale, scale, scale)),
    };
}

static ochre_result make_objects(scene *scene, grid grid, field_kind kind, ochre_batch_item *items, uint32_t count)
{
    ochre_geometry shape = {0};
    ochre_mesh cube;
    ochre_mesh sphere;
    OCHRE_TRY(scene_upload(scene, ochre_geometry_cube(&shape), &shape, &cube));
    OCHRE_TRY(scene_upload(scene, field_make_ball(kind, &shape), &shape, &sphere));
    ochre_material materials[PALETTE_SIZE];
    OCHRE_TRY(scene_make_palette(scene, materials));

    for (uint32_t i = 0; i < count; i++) {
        field_object object = field_object_at(grid, kind, i);
        items[i] = (ochre_batch_item){
            .mesh = object.is_cube ? cube : sphere,
            .material = materials[object.material],
            .world_from_mesh = object.world_from_mesh,
            .id = i + 1,
        };
    }
    return OCHRE_OK;
}

ochre_result scene_set_field(scene *scene, grid grid, field_kind kind, uint32_t count)
{
    ochre_batch_item *items = scene_allocate((size_t)count + 1, sizeof *items);
    if (!items) return OCHRE_ERROR_MEMORY;
    ochre_result result = make_objects(scene, grid, kind, items, count);
    if (result == OCHRE_OK) result = scene_set_floor(scene, grid, items, count);
    free(items);
    return result;
}

ochre_result scene_set_cubes(scene *scene)
{
    grid cubes = CUBES_GRID;
    OCHRE_TRY(scene_set_field(scene, cubes, FIELD_CUBES, cubes.columns * cubes.rows));
    scene_set_day(scene);
    return OCHRE_OK;
}
