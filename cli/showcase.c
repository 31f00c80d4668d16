/* A still life on a round, tiled table: a table of finishes, and a table of pieces. */
#include "showcase.h"

#include "patterns.h"

typedef enum shape {
    CUBE,
    SPHERE,
    CYLINDER,
    CONE,
    CAPSULE,
    RING,
    GEM,
    SHAPE_COUNT,
} shape;

typedef enum finish {
    TILES,
    SLATE,
    MARBLE,
    WOOD,
    STRIPES,
    GOLD,
    COPPER,
    CHROME,
    OCHRE_CLAY,
    TEAL_GLAZE,
    BLUE_GLAZE,
    FINISH_COUNT,
} finish;

static const struct {
    uint8_t color[3]; /* sRGB */
    float metallic, roughness;
    pattern pattern;
    ochre_vec2 repeats;
} FINISHES[FINISH_COUNT] = {
    [TILES] = {{255, 255, 255}, 0, 0.55f, PATTERN_TILES, {4, 4}},
    [SLATE] = {{58, 60, 66}, 0, 0.45f},
    [MARBLE] = {{255, 255, 255}, 0, 0.25f, PATTERN_MARBLE, {2, 1}},
    [WOOD] = {{255, 255, 255}, 0, 0.45f, PATTERN_WOOD, {1, 1}},
    [STRIPES] = {{255, 255, 255}, 0, 0.3f, PATTERN_STRIPES, {1, 1}},
    [GOLD] = {{255, 208, 132}, 1, 0.22f},
    [COPPER] = {{250, 176, 140}, 1, 0.28f, PATTERN_DIMPLES, {8, 4}},
    [CHROME] = {{236, 238, 242}, 1, 0.06f},
    [OCHRE_CLAY] = {{204, 132, 52}, 0, 0.8f},
    [TEAL_GLAZE] = {{16, 118, 120}, 0, 0.12f},
    [BLUE_GLAZE] = {{36, 66, 140}, 0, 0.2f},
};

static const struct {
    shape shape;
    finish finish;
    ochre_vec3 position, size;
    float yaw_degrees, pitch_degrees;
} PIECES[] = {
    {CYLINDER, SLATE, {0, -0.14f, 0}, {6.6f, 0.22f, 6.6f}},
    {CYLINDER, TILES, {0, -0.05f, 0}, {6.35f, 0.1f, 6.35f}},

    {CYLINDER, SLATE, {0, 0.06f, -0.5f}, {2.0f, 0.12f, 2.0f}},
    {CYLINDER, MARBLE, {0, 0.42f, -0.5f}, {1.7f, 0.6f, 1.7f}},
    {RING, GOLD, {0, 1.78f, -0.5f}, {1.8f, 1.8f, 1.8f}, -22, 90},
    {SPHERE, TEAL_GLAZE, {0, 1.78f, -0.5f}, {1.0f, 1.0f, 1.0f}},

    {CUBE, WOOD, {-2.0f, 0.5f, -0.3f}, {1, 1, 1}, 28},
    {SPHERE, CHROME, {-2.0f, 1.42f, -0.3f}, {0.84f, 0.84f, 0.84f}},
    {CONE, OCHRE_CLAY, {1.85f, 0.95f, -1.1f}, {1.15f, 1.9f, 1.15f}},
    {SPHERE, COPPER, {2.0f, 0.55f, 0.65f}, {1.1f, 1.1f, 1.1f}},
    {CAPSULE, STRIPES, {-1.15f, 0.26f, 1.7f}, {0.52f, 0.52f, 0.52f}, 62, 90},
    {GEM, BLUE_GLAZE, {0.55f, 0.36f, 1.6f}, {0.78f, 0.78f, 0.78f}, 10, 22.5f},
    {SPHERE, GOLD, {1.4f, 0.15f, 2.1f}, {0.3f, 0.3f, 0.3f}},
    {SPHERE, OCHRE_CLAY, {-0.2f, 0.17f, 2.45f}, {0.34f, 0.34f, 0.34f}},
    {SPHERE, TEAL_GLAZE, {-2.55f, 0.19f, 1.0f}, {0.38f, 0.38f, 0.38f}},
};

static const ochre_box FOCUS = {{-3.6f, -1.6f, -1.4f}, {3.6f, 2.5f, 1.4f}};

static ochre_result build_shape(shape shape, ochre_geometry *out)
{
    switch (shape) {
    case CUBE: return ochre_geometry_cube(out);
    case SPHERE: return ochre_geometry_sphere(48, 96, out);
    case CYLINDER: return ochre_geometry_cylinder(128, out);
    case CONE: return ochre_geometry_cone(96, out);
    case CAPSULE: return ochre_geometry_capsule(16, 48, 0.9f, out);
    case RING: return ochre_geometry_torus(0.09f, 32, 128, out);
    default: TRY(ochre_geometry_sphere(4, 7, out)); return ochre_geometry_flat_shade(out);
    }
}

static ochre_result create_mesh(ochre_context *gfx, shape shape, ochre_mesh *out)
{
    ochre_geometry geometry = {0};
    ochre_result result = build_shape(shape, &geometry);
    if (result == OCHRE_OK) result = ochre_mesh_create(gfx, &geometry, out);
    ochre_geometry_free(&geometry);
    return result;
}

static ochre_result create_material(ochre_context *gfx, finish finish, ochre_material *out)
{
    ochre_material_desc desc = ochre_material_default();
    desc.base_color = ochre_rgb(FINISHES[finish].color[0], FINISHES[finish].color[1], FINISHES[finish].color[2]);
    desc.metallic = FINISHES[finish].metallic;
    desc.roughness = FINISHES[finish].roughness;
    if (FINISHES[finish].pattern != PATTERN_NONE) desc.uv_transform.scale = FINISHES[finish].repeats;
    TRY(pattern_apply(gfx, FINISHES[finish].pattern, &desc));
    return ochre_material_create(gfx, &desc, out);
}

ochre_result showcase_create(ochre_context *gfx, showcase *out)
{
    ochre_mesh meshes[SHAPE_COUNT];
    for (shape i = 0; i < SHAPE_COUNT; i++)
        TRY(create_mesh(gfx, i, &meshes[i]));
    ochre_material materials[FINISH_COUNT];
    for (finish i = 0; i < FINISH_COUNT; i++)
        TRY(create_material(gfx, i, &materials[i]));

    ochre_batch_item items[COUNT_OF(PIECES)];
    for (size_t i = 0; i < COUNT_OF(PIECES); i++) {
        ochre_quat rotation =
            ochre_quat_euler(ochre_radians(PIECES[i].yaw_degrees), ochre_radians(PIECES[i].pitch_degrees), 0);
        items[i] = (ochre_batch_item){meshes[PIECES[i].shape], materials[PIECES[i].finish],
                                      ochre_mat4_trs(PIECES[i].position, rotation, PIECES[i].size), (uint32_t)i + 1};
    }
    out->focus = FOCUS;
    return ochre_batch_create(gfx, items, COUNT_OF(items), &out->batch);
}
