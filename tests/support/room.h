/* A small room of boxes, for light that bounces. */
#pragma once

#include "support/traced.h"

/* Inside, it spans -2 to 2 across and in depth, and 0 to 2.5 up. The floor goes on outside. */
typedef struct room {
    stage *stage;
    ochre_material walls, red;
    float scale;
    bool has_window; /* in the wall at -X */
} room;

#define ROOM_WALL 0.05f

static inline void room_look(const room *room, ochre_vec3 eye, ochre_vec3 target)
{
    ochre_set_camera(room->stage->gfx, &(ochre_camera){ochre_vec3_scale(eye, room->scale),
                                                       ochre_vec3_scale(target, room->scale), .fov_y = 1.2f});
}

static inline room make_room(stage *stage, float scale, bool has_window)
{
    ochre_material_desc red = matte_desc();
    red.base_color = (ochre_color){0.7f, 0.1f, 0.1f, 1};
    room made = {stage, stage_grey(stage, 0.7f), stage_material(stage, &red), scale, has_window};
    room_look(&made, ochre_v3(0.8f, 1.4f, 1.8f), ochre_v3(0, 1, -2));
    EDIT_VIEW(stage, view.light = OCHRE_LIGHT_MODE_LIVE);
    return made;
}

static inline void room_box(const room *room, ochre_material material, ochre_vec3 low, ochre_vec3 high)
{
    ochre_box box = {ochre_vec3_scale(low, room->scale), ochre_vec3_scale(high, room->scale)};
    ochre_draw_mesh(room->stage->gfx, room->stage->cube, material,
                    ochre_mat4_place(ochre_box_center(box), ochre_box_size(box)));
}

static inline void draw_room(const room *room)
{
    const float out = 2 + ROOM_WALL;
    const float top = 2.5f + ROOM_WALL;
    room_box(room, room->walls, ochre_v3(-20, -ROOM_WALL, -20), ochre_v3(20, 0, 20));
    room_box(room, room->walls, ochre_v3(-out, 2.5f, -out), ochre_v3(out, top, out));
    room_box(room, room->walls, ochre_v3(-out, 0, -out), ochre_v3(out, top, -2));
    room_box(room, room->walls, ochre_v3(-out, 0, 2), ochre_v3(out, top, out));
    room_box(room, room->red, ochre_v3(2, 0, -out), ochre_v3(out, top, out));
    room_box(room, room->walls, ochre_v3(-out, 0, -out), ochre_v3(-2, room->has_window ? 1 : top, out));
    if (!room->has_window) return;
    room_box(room, room->walls, ochre_v3(-out, 2.2f, -out), ochre_v3(-2, top, out));
    room_box(room, room->walls, ochre_v3(-out, 0, -out), ochre_v3(-2, top, -1.2f));
    room_box(room, room->walls, ochre_v3(-out, 0, 0.6f), ochre_v3(-2, top, out));
}

/* Through the window. */
static inline void room_daylight(const room *room)
{
    ochre_set_ambient(room->stage->gfx, ochre_v3(0.5f, 0.6f, 0.8f));
    ochre_add_light(room->stage->gfx, &(ochre_light){.color = {5, 5, 5}, .direction = {1, -0.8f, -0.2f}});
}

static inline void room_lamp(const room *room, ochre_vec3 place, ochre_vec3 color)
{
    ochre_add_light(room->stage->gfx,
                    &(ochre_light){OCHRE_LIGHT_POINT, ochre_vec3_scale(color, room->scale * room->scale),
                                   ochre_vec3_scale(place, room->scale)});
}

/* The sum of the differences between the means of squares of pixels, as a share of the other's light. */
static inline float stage_error_from(const stage *stage, const ochre_image *other, uint32_t side)
{
    struct stage truth = {.light = *other};
    float error = 0;
    float total = 0;
    for (uint32_t y = 0; y + side <= other->height; y += side) {
        for (uint32_t x = 0; x + side <= other->width; x += side) {
            ochre_color seen = stage_mean_of(stage, x, y, side, side);
            ochre_color wanted = stage_mean_of(&truth, x, y, side, side);
            error += fabsf(seen.r - wanted.r) + fabsf(seen.g - wanted.g) + fabsf(seen.b - wanted.b);
            total += wanted.r + wanted.g + wanted.b;
        }
    }
    return error / total;
}
