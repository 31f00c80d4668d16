/* Render targets. A courtyard is drawn three times: for a mirror, from above for a map, and for the eye. Drag to turn,
 * and click a ball, in the scene or on the map, to pick it. */
#include "content/daylight.h"

#include <ochre/app.h>

enum {
    BALL_COUNT = 5,
    COLUMN_COUNT = 12,
    TREE_COUNT = 56,
    MAP_SIDE = 190, /* in view units */
};

static const float YARD_METRES = 14;
static const ochre_vec3 MIRROR_CENTER = {0, 1.75f, -3};
static const ochre_vec3 MIRROR_SIZE = {5.6f, 3.1f, 1};
static const ochre_color WHITE = {1, 1, 1, 1};

/* A ball's id is its index plus 1, which leaves 0 for all that cannot be picked. */
static const struct {
    const char *name;
    ochre_color color;
} BALLS[BALL_COUNT] = {
    {"Ochre", {0.72f, 0.32f, 0.03f, 1}},     {"Madder", {0.5f, 0.03f, 0.03f, 1}}, {"Indigo", {0.03f, 0.09f, 0.4f, 1}},
    {"Verdigris", {0.03f, 0.33f, 0.26f, 1}}, {"Chalk", {0.8f, 0.78f, 0.72f, 1}},
};

static ochre_target map, mirror;
static ochre_material silvering, glaze, picked_glaze;
static ochre_orbit orbit = {
    .target = {0.6f, 1.2f, -0.8f}, .yaw = 0.42f, .pitch = 0.2f, .distance = 8.8f, .fov_y = 0.66f};
static uint32_t picked = 1;

static ochre_result create_mirror(ochre_context *gfx)
{
    ochre_target_desc target = {"mirror", 1120, 620, .format = OCHRE_TARGET_HDR};
    OCHRE_TRY(ochre_target_create(gfx, &target, &mirror));

    ochre_material_desc desc = ochre_material_default();
    desc.unlit = true;
    desc.base_color = (ochre_color){0.78f, 0.84f, 0.84f, 1};
    desc.maps[OCHRE_MAP_BASE_COLOR].texture = ochre_get_attachment(gfx, mirror, OCHRE_ATTACHMENT_COLOR);
    desc.uv_transform = (ochre_uv_transform){.offset = {1, 0}, .scale = {-1, 1}}; /* its camera stands behind it */
    return ochre_material_create(gfx, &desc, &silvering);
}

static ochre_result create_glazes(ochre_context *gfx)
{
    ochre_material_desc desc = ochre_material_default();
    desc.roughness = 0.15f;
    OCHRE_TRY(ochre_material_create(gfx, &desc, &glaze));
    desc.outline_width = 3;
    return ochre_material_create(gfx, &desc, &picked_glaze);
}

static ochre_result init(ochre_app *app)
{
    ochre_context *gfx = app->gfx;
    ochre_environment sky;
    OCHRE_TRY(daylight_create(gfx, &sky));
    OCHRE_TRY(create_glazes(gfx));
    OCHRE_TRY(create_mirror(gfx));
    OCHRE_TRY(ochre_target_create(gfx, &(ochre_target_desc){"map", 2 * MAP_SIDE, 2 * MAP_SIDE}, &map));

    /* Each target keeps settings of its own, as the frame does. */
    daylight_show(gfx, sky);
    for (int i = 0; i < 2; i++) {
        ochre_target_begin(gfx, i ? map : mirror);
        daylight_show(gfx, sky);
        ochre_target_end(gfx);
    }
    ochre_get_attachment(gfx, (ochre_target){0}, OCHRE_ATTACHMENT_ID);
    ochre_get_attachment(gfx, map, OCHRE_ATTACHMENT_ID);
    return OCHRE_OK;
}

static ochre_vec2 map_corner(const ochre_app *app)
{
    return ochre_v2(app->size.x - MAP_SIDE - 16, 16);
}

/* A click is a press and a release in the same place; anything else turns the camera. */
static void update(ochre_app *app)
{
    ochre_orbit_update(&orbit, app);
    const ochre_input *input = &app->input;
    if (!input->buttons[OCHRE_BUTTON_LEFT].released) return;
    if (ochre_vec2_length(ochre_vec2_sub(input->mouse, input->press)) > 3) return;

    ochre_vec2 on_map = ochre_vec2_sub(input->mouse, map_corner(app));
    if (on_map.x >= 0 && on_map.x < MAP_SIDE && on_map.y >= 0 && on_map.y < MAP_SIDE)
        ochre_pick(app->gfx, map, ochre_vec2_scale(on_map, 2), &picked);
    else
        ochre_pick(app->gfx, (ochre_target){0}, input->mouse, &picked);
}

static void draw_shape(ochre_context *gfx, ochre_shape shape, ochre_color color, ochre_vec3 center, ochre_vec3 size)
{
    ochre_draw_mesh_with(gfx, ochre_get_shape(gfx, shape), (ochre_material){0}, ochre_mat4_place(center, size),
                         &(ochre_draw_options){.tint = &color});
}

static void draw_courtyard(ochre_context *gfx)
{
    const ochre_color stone = ochre_rgb(214, 200, 176);
    draw_shape(gfx, OCHRE_SHAPE_PLANE, ochre_rgb(128, 136, 80), ochre_v3(0, -0.2f, 0), ochre_v3(900, 1, 900));
    for (int row = -5; row <= 5; row++)
        for (int column = -5; column <= 5; column++)
            draw_shape(gfx, OCHRE_SHAPE_CUBE, (row + column) % 2 ? ochre_rgb(176, 150, 124) : stone,
                       ochre_v3(1.2f * (float)column, -0.1f, 1.2f * (float)row), ochre_v3(1.2f, 0.2f, 1.2f));
    for (int i = 0; i < COLUMN_COUNT; i++) {
        ochre_vec3 place = {i % 2 ? 6 : -6, 1.8f, 2.4f * floorf((float)i / 2) - 6};
        draw_shape(gfx, OCHRE_SHAPE_CYLINDER, stone, place, ochre_v3(0.5f, 3.6f, 0.5f));
        if (i < 2) draw_shape(gfx, OCHRE_SHAPE_CUBE, stone, ochre_v3(place.x, 3.8f, 0), ochre_v3(0.7f, 0.4f, 13));
    }
    for (int i = 0; i < TREE_COUNT; i++) {
        float angle = 2 * OCHRE_PI * (float)i / TREE_COUNT;
        float height = 5 + sinf(17 * angle);
        float distance = 19 + 3 * sinf(11 * angle);
        draw_shape(gfx, OCHRE_SHAPE_CONE, ochre_rgb(54, 84, 52),
                   ochre_v3(distance * sinf(angle), height / 2 - 0.2f, distance * cosf(angle)),
                   ochre_v3(1.9f, height, 1.9f));
    }
    draw_shape(gfx, OCHRE_SHAPE_CUBE, ochre_rgb(132, 92, 52), ochre_vec3_sub(MIRROR_CENTER, ochre_v3(0, 0, 0.16f)),
               ochre_v3(MIRROR_SIZE.x + 0.4f, MIRROR_SIZE.y + 0.4f, 0.3f));
}

static void draw_world(ochre_context *gfx, const ochre_camera *camera, float time)
{
    ochre_set_camera(gfx, camera);
    daylight_add_sun(gfx);
    draw_courtyard(gfx);
    for (uint32_t i = 0; i < BALL_COUNT; i++) {
        float angle = 0.2f * time + 2 * OCHRE_PI * (float)i / BALL_COUNT;
        ochre_vec3 center = {2 * sinf(angle), 0.5f, 1.6f * cosf(angle) - 0.3f};
        ochre_draw_mesh_with(gfx, ochre_get_shape(gfx, OCHRE_SHAPE_SPHERE), i + 1 == picked ? picked_glaze : glaze,
                             ochre_mat4_translate(center), &(ochre_draw_options){&BALLS[i].color, .id = i + 1});
    }
}

/* 2D may be drawn into a target too: here, an arrow for the eye. */
static void draw_map(ochre_context *gfx, const ochre_camera *eye, float time)
{
    draw_world(gfx, &(ochre_camera){.position = {0, 10, 0}, .ortho_half_height = 0.6f * YARD_METRES}, time);
    ochre_vec2 from;
    ochre_vec2 to;
    if (!ochre_project(gfx, eye->position, &from) || !ochre_project(gfx, eye->target, &to)) return;
    ochre_vec2 ahead = ochre_vec2_scale(ochre_vec2_normalize(ochre_vec2_sub(to, from)), 36);
    ochre_vec2 aside = {ahead.y / 3, -ahead.x / 3};
    ochre_draw_triangle(gfx, ochre_vec2_add(from, ahead), ochre_vec2_add(from, aside), ochre_vec2_sub(from, aside),
                        ochre_rgb(200, 40, 30));
}

static void draw_hud(const ochre_app *app)
{
    ochre_vec2 corner = map_corner(app);
    ochre_draw_rounded_rect(app->gfx, (ochre_rect){corner.x - 4, corner.y - 4, MAP_SIDE + 8, MAP_SIDE + 36}, 5,
                            ochre_rgb(28, 26, 26));
    ochre_texture picture = ochre_get_attachment(app->gfx, map, OCHRE_ATTACHMENT_COLOR);
    ochre_draw_sprite(app->gfx, &(ochre_sprite){picture, corner, .size = {MAP_SIDE, MAP_SIDE}}, WHITE);
    ochre_draw_text(app->gfx, picked ? BALLS[picked - 1].name : "Click a ball",
                    ochre_v2(corner.x + 6, corner.y + MAP_SIDE + 6), WHITE, NULL);
}

static void draw(ochre_app *app)
{
    ochre_context *gfx = app->gfx;
    float time = (float)app->time;
    ochre_camera eye = ochre_orbit_camera(&orbit);
    draw_world(gfx, &eye, time);

    ochre_mat4 world_from_mirror = ochre_mat4_place(MIRROR_CENTER, MIRROR_SIZE);
    ochre_camera reflected;
    if (ochre_camera_mirror(eye.position, world_from_mirror, &reflected)) {
        ochre_target_begin(gfx, mirror);
        draw_world(gfx, &reflected, time);
        ochre_target_end(gfx);
        ochre_draw_mesh(gfx, ochre_get_shape(gfx, OCHRE_SHAPE_QUAD), silvering, world_from_mirror);
    }

    ochre_target_begin(gfx, map);
    draw_map(gfx, &eye, time);
    ochre_target_end(gfx);
    draw_hud(app);
}

int main(int argc, char **argv)
{
    return ochre_app_run(&(ochre_app_desc){
        .title = "Minimap", .init = init, .update = update, .draw = draw, .argc = argc, .argv = argv});
}
