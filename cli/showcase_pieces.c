/* Tables of shapes, of finishes and of pieces, and the arcade and the tree, which are built by rule. Lengths are
 * metres, and the sea is at a height of zero. */
#include "showcase_pieces.h"

#include "patterns.h"
#include "sculpt.h"

#define FLOOR 0.3f
#define WALL_RADIUS 5.0f
#define WALL_HEIGHT 3.7f
#define WALL_TURN (-0.3f)
#define BAY_ANGLE 0.34f

enum {
    BAY_COUNT = 5,
    BOUGH_COUNT = 14,
    LEAVES_A_BOUGH = 120,
};

typedef enum shape {
    TERRACE,
    PLINTH,
    COLUMN,
    CORNICE,
    URN,
    BOTTLE,
    POT,
    BOWL,
    ISLAND,
    LATHE_COUNT,
    BAY = LATHE_COUNT,
    RING,
    LEAF,
    BALL,
    BLOCK,
    STICK,
    SEA,
    SHAPE_COUNT,
} shape;

/* Each stands on the origin. */
static const lathe LATHES[LATHE_COUNT] = {
    [TERRACE] = {{{{3.1f, -0.1f}, {3.1f, 0.14f, 0.025f}, {2.75f, 0.14f, 0.005f}, {2.75f, FLOOR, 0.025f}, {0, FLOOR}}},
                 128},
    [PLINTH] = {{{{0.5f, 0}, {0.5f, 0.3f, 0.015f}, {0, 0.3f}}}, 64},
    [COLUMN] = {{{{0.5f, 0}, {0.5f, 1, 0.01f}, {0, 1}}}, 192, .flutes = 24, .depth = 0.07f},
    [CORNICE] = {{{{5, 0}, {5.3f, 0, 0.01f}, {5.3f, 0.1f, 0.01f}, {4.7f, 0.1f, 0.01f}, {4.7f, 0, 0.01f}, {5, 0}}},
                 48,
                 BAY_COUNT *BAY_ANGLE},
    [URN] = {{{{0.15f, 0},
               {0.2f, 0.08f, 1},
               {0.42f, 0.5f, 1},
               {0.33f, 0.76f, 1},
               {0.09f, 0.8f, 1},
               {0.1f, 0.95f, 1},
               {0.18f, 1, 0.02f},
               {0.08f, 1, 1},
               {0, 0.8f}}},
             48},
    [BOTTLE] = {{{{0.1f, 0},
                  {0.3f, 0.1f, 1},
                  {0.28f, 0.42f, 1},
                  {0.05f, 0.55f, 1},
                  {0.04f, 0.92f, 1},
                  {0.08f, 1, 0.015f},
                  {0, 0.97f}}},
                48},
    [POT] = {{{{0.27f, 0},
               {0.47f, 0.4f, 1},
               {0.42f, 0.66f, 0.1f},
               {0.48f, 0.68f, 1},
               {0.47f, 0.76f, 1},
               {0.38f, 0.75f, 1},
               {0.38f, 0.66f, 0.01f},
               {0, 0.66f}}},
             48},
    [BOWL] = {{{{0.2f, 0},
                {0.14f, 0.07f, 1},
                {0.43f, 0.12f, 1},
                {0.5f, 0.32f, 0.02f},
                {0.47f, 0.32f, 0.02f},
                {0.4f, 0.16f, 1},
                {0, 0.12f}}},
              48},
    [ISLAND] = {{{{0.5f, 0}, {0.3f, 0.2f, 1}, {0.16f, 0.6f, 1}, {0.05f, 1, 1}, {0, 1}}}, 24},
};

static const arch ARCH = {WALL_RADIUS, BAY_ANGLE, .thickness = 0.4f, .opening = 1.22f, .height = WALL_HEIGHT};

typedef enum finish {
    WATER,
    PAVING,
    PLASTER,
    PAINT,
    LIMESTONE,
    MARBLE,
    GLASS,
    GOLD,
    COPPER,
    CHROME,
    TERRACOTTA,
    COBALT,
    CELADON,
    BARK,
    FOLIAGE,
    PEEL,
    HILLS,
    FINISH_COUNT,
} finish;

static const struct {
    uint8_t color[3]; /* sRGB */
    float roughness, metallic;
    pattern pattern;
    ochre_vec2 repeats;
} FINISHES[FINISH_COUNT] = {
    [WATER] = {{6, 116, 128}, 0.03f, 0, PATTERN_RIPPLES, {700, 700}},
    [PAVING] = {{255, 236, 208}, 0.6f, 0, PATTERN_TILES, {12, 0.72f}},
    [PLASTER] = {{232, 178, 108}, 0.9f, 0, PATTERN_PLASTER, {0.621f, 0.621f}},
    [PAINT] = {{216, 164, 98}, 0.9f},
    [LIMESTONE] = {{250, 236, 214}, 0.7f, 0, PATTERN_PLASTER, {3, 1}},
    [MARBLE] = {{255, 255, 255}, 0.22f, 0, PATTERN_MARBLE, {3, 1.6f}},
    [GLASS] = {{255, 255, 255}, 0},
    [GOLD] = {{255, 206, 138}, 0.2f, 1},
    [COPPER] = {{250, 184, 150}, 0.22f, 1, PATTERN_DIMPLES, {10, 4}},
    [CHROME] = {{236, 238, 242}, 0.03f, 1},
    [TERRACOTTA] = {{200, 128, 96}, 0.8f, 0, PATTERN_PLASTER, {2, 1}},
    [COBALT] = {{36, 72, 150}, 0.08f},
    [CELADON] = {{96, 164, 150}, 0.12f},
    [BARK] = {{96, 74, 56}, 0.9f},
    [FOLIAGE] = {{84, 124, 48}, 0.42f},
    [PEEL] = {{250, 138, 20}, 0.4f},
    [HILLS] = {{52, 84, 124}, 1},
};

typedef struct piece {
    shape shape;
    finish finish;
    ochre_vec3 position, size;
    float yaw_degrees, pitch_degrees;
} piece;

static const ochre_vec3 TREE_FOOT = {-3.55f, 0.16f, -1.9f};

static const piece PIECES[] = {
    {SEA, WATER, {0, 0, 0}, {4000, 1, 4000}},
    {ISLAND, HILLS, {-190, 0, -520}, {260, 20, 120}},
    {ISLAND, HILLS, {-130, 0, -700}, {300, 17, 120}},
    {ISLAND, HILLS, {270, 0, -640}, {340, 27, 160}},
    {TERRACE, PAVING, {0, 0, 0}, {1, 1, 1}},
    {CORNICE, LIMESTONE, {0, WALL_HEIGHT, 0}, {1, 1, 1}, WALL_TURN * 180 / OCHRE_PI},

    {PLINTH, MARBLE, {-0.2f, FLOOR, 0}, {2.2f, 0.5f, 2.2f}},
    {PLINTH, MARBLE, {-0.2f, FLOOR + 0.15f, 0}, {1.5f, 1.2f, 1.5f}},
    {RING, GOLD, {-0.2f, FLOOR + 1.54f, 0}, {2, 2, 2}, -30, 90},
    {RING, GOLD, {-0.2f, FLOOR + 1.54f, 0}, {1.84f, 1.84f, 1.84f}, 52, 30},
    {BALL, GLASS, {-0.2f, FLOOR + 1.54f, 0}, {1.4f, 1.4f, 1.4f}},

    {PLINTH, LIMESTONE, {-3.55f, -0.14f, -1.9f}, {1.7f, 1, 1.7f}},
    {POT, TERRACOTTA, {-3.55f, 0.16f, -1.9f}, {1.1f, 1.1f, 1.1f}},
    {URN, COBALT, {2, FLOOR, 0.5f}, {1.25f, 1.45f, 1.25f}},
    {BOTTLE, CELADON, {1.3f, FLOOR, 1.7f}, {0.85f, 0.9f, 0.85f}},
    {COLUMN, LIMESTONE, {-1.95f, FLOOR, 0.3f}, {0.6f, 0.75f, 0.6f}},
    {BALL, CHROME, {-1.95f, FLOOR + 1.03f, 0.3f}, {0.56f, 0.56f, 0.56f}},
    {BOWL, COPPER, {-1.1f, FLOOR, 1.85f}, {0.85f, 0.85f, 0.85f}},
    {BALL, PEEL, {-1.27f, FLOOR + 0.26f, 1.87f}, {0.18f, 0.18f, 0.18f}},
    {BALL, PEEL, {-1.1f, FLOOR + 0.26f, 1.99f}, {0.18f, 0.18f, 0.18f}},
    {BALL, PEEL, {-0.94f, FLOOR + 0.26f, 1.85f}, {0.18f, 0.18f, 0.18f}},
    {BALL, PEEL, {-1.11f, FLOOR + 0.37f, 1.85f}, {0.18f, 0.18f, 0.18f}},
    {BALL, PEEL, {-0.42f, FLOOR + 0.09f, 2.2f}, {0.18f, 0.18f, 0.18f}},

    {PLINTH, LIMESTONE, {2.3f, -0.22f, 2.9f}, {0.8f, 1, 0.8f}},
    {PLINTH, LIMESTONE, {2.55f, -0.22f, 3.9f}, {0.8f, 1, 0.8f}},
};

typedef struct workshop {
    ochre_mesh meshes[SHAPE_COUNT];
    ochre_material materials[FINISH_COUNT];
    ochre_batch_item items[COUNT_OF(PIECES) + BAY_COUNT + 4 + 1 + (size_t)BOUGH_COUNT * (LEAVES_A_BOUGH + 2)];
    uint32_t item_count;
} workshop;

static ochre_result build_shape(shape shape, ochre_geometry *out)
{
    switch (shape) {
    case BAY: return sculpt_arch(&ARCH, out);
    case RING: return ochre_geometry_torus(0.02f, 16, 96, out);
    case LEAF: return ochre_geometry_sphere(3, 4, out);
    case BALL: return ochre_geometry_sphere(32, 64, out);
    case BLOCK: return ochre_geometry_cube(out);
    case STICK: return ochre_geometry_cylinder(10, out);
    case SEA: return ochre_geometry_plane(1, out);
    default: return sculpt_lathe(&LATHES[shape], out);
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
    desc.no_shadow = finish == WATER || finish == HILLS;
    if (finish == WATER) desc.normal_scale = 0.2f; /* ripples as gentle as these would band in 8 bits */
    if (finish == GLASS) {
        desc.transmission = 1;
        desc.thickness = 1;
        desc.attenuation_color = ochre_v3(0.62f, 0.9f, 0.92f);
        desc.attenuation_distance = 1.5f;
    }
    if (FINISHES[finish].pattern != PATTERN_NONE) desc.uv_transform.scale = FINISHES[finish].repeats;
    OCHRE_TRY(pattern_apply(gfx, FINISHES[finish].pattern, &desc));
    return ochre_material_create(gfx, &desc, out);
}

static void add(workshop *shop, piece piece)
{
    ochre_quat turn = ochre_quat_euler(ochre_radians(piece.yaw_degrees), ochre_radians(piece.pitch_degrees), 0);
    shop->items[shop->item_count++] = (ochre_batch_item){shop->meshes[piece.shape], shop->materials[piece.finish],
                                                         ochre_mat4_trs(piece.position, turn, piece.size)};
}

/* A capped pier closes each end. */
static void add_arcade(workshop *shop)
{
    for (int i = 0; i < BAY_COUNT; i++)
        add(shop, (piece){BAY,
                          PLASTER,
                          {0, 0, 0},
                          {1, 1, 1},
                          ochre_degrees(WALL_TURN + BAY_ANGLE * ((float)i - (BAY_COUNT - 1) / 2.0f))});
    for (int side = -1; side <= 1; side += 2) {
        float angle = WALL_TURN + (float)side * BAY_ANGLE * BAY_COUNT / 2;
        ochre_vec3 middle = {-WALL_RADIUS * sinf(angle), WALL_HEIGHT / 2, -WALL_RADIUS * cosf(angle)};
        ochre_vec3 top = {middle.x, WALL_HEIGHT + 0.05f, middle.z};
        add(shop, (piece){BLOCK, PAINT, middle, {0.3f, WALL_HEIGHT, 0.48f}, ochre_degrees(angle)});
        add(shop, (piece){BLOCK, LIMESTONE, top, {0.46f, 0.11f, 0.64f}, ochre_degrees(angle)});
    }
}

/* A point in the unit ball, the same for the same arguments. */
static ochre_vec3 scatter(int index, int stream)
{
    ochre_quat turn = ochre_quat_euler(2 * OCHRE_PI * pattern_random(index, 3 * stream),
                                       acosf(2 * pattern_random(index, 3 * stream + 1) - 1), 0);
    return ochre_quat_rotate(turn, ochre_v3(0, cbrtf(pattern_random(index, 3 * stream + 2)), 0));
}

static void add_stick(workshop *shop, ochre_vec3 from, ochre_vec3 to, float width)
{
    ochre_vec3 way = ochre_vec3_sub(to, from);
    float length = ochre_vec3_length(way);
    add(shop, (piece){STICK,
                      BARK,
                      ochre_vec3_lerp(from, to, 0.5f),
                      {width, length, width},
                      ochre_degrees(atan2f(way.x, way.z)),
                      ochre_degrees(acosf(way.y / length))});
}

/* An orange tree: each bough ends in a cloud of leaves, with one fruit at its edge. */
static void add_tree(workshop *shop)
{
    const ochre_vec3 fork = ochre_vec3_add(TREE_FOOT, ochre_v3(0.04f, 1.75f, 0));
    const ochre_vec3 crown = ochre_vec3_add(fork, ochre_v3(0, 0.7f, 0));
    add_stick(shop, TREE_FOOT, fork, 0.075f);
    for (int bough = 0; bough < BOUGH_COUNT; bough++) {
        float rise = 1 - 1.6f * ((float)bough + 0.5f) / BOUGH_COUNT;
        ochre_vec3 way = ochre_quat_rotate(ochre_quat_euler(2.4f * (float)bough, acosf(rise), 0), ochre_v3(0, 1, 0));
        ochre_vec3 tip = ochre_vec3_add(crown, ochre_vec3_scale(way, 0.5f + 0.22f * pattern_random(bough, 0)));
        add_stick(shop, fork, tip, 0.025f);
        ochre_vec3 hang = ochre_vec3_add(ochre_vec3_scale(way, 0.16f), ochre_v3(0, -0.14f, 0));
        add(shop, (piece){BALL, PEEL, ochre_vec3_add(tip, hang), {0.14f, 0.14f, 0.14f}});
        for (int leaf = bough * LEAVES_A_BOUGH; leaf < (bough + 1) * LEAVES_A_BOUGH; leaf++)
            add(shop, (piece){LEAF,
                              FOLIAGE,
                              ochre_vec3_add(tip, ochre_vec3_scale(scatter(leaf, 1), 0.38f)),
                              {0.085f, 0.17f, 0.012f},
                              360 * pattern_random(leaf, 1),
                              70 + 90 * pattern_random(leaf, 2)});
    }
}

ochre_result showcase_pieces_create(ochre_context *gfx, ochre_batch *out)
{
    workshop shop = {0};
    for (shape i = 0; i < SHAPE_COUNT; i++)
        OCHRE_TRY(create_mesh(gfx, i, &shop.meshes[i]));
    for (finish i = 0; i < FINISH_COUNT; i++)
        OCHRE_TRY(create_material(gfx, i, &shop.materials[i]));
    for (size_t i = 0; i < COUNT_OF(PIECES); i++)
        add(&shop, PIECES[i]);
    add_arcade(&shop);
    add_tree(&shop);
    return ochre_batch_create(gfx, shop.items, shop.item_count, out);
}
