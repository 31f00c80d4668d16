/* 2D triangles with colours and a texture, from the caller's arrays. */
#include "resources/context.h"
#include "resources/texture.h"
#include "scene/scene.h"

#include <math.h>
#include <string.h>

static uint32_t corner_count(const ochre_triangles *triangles)
{
    return triangles->indices ? triangles->index_count : triangles->vertex_count;
}

static uint32_t index_at(const ochre_triangles *triangles, uint32_t corner)
{
    if (!triangles->indices) return corner;
    if (triangles->short_indices) return ((const uint16_t *)triangles->indices)[corner];
    return ((const uint32_t *)triangles->indices)[corner];
}

/* Only the vertices in use are read: a toolkit hands one large array to many calls. */
static const char *problem_of(const ochre_triangles *triangles)
{
    const ochre_rect *clip = triangles->clip;
    if (clip && !isfinite(clip->x + clip->y + clip->width + clip->height)) return "the clip is not finite";
    if (!triangles->vertices && triangles->vertex_count) return "the vertices are null";
    if (!triangles->indices && triangles->index_count) return "the indices are null";
    if (corner_count(triangles) % 3) return "the number of corners is not a multiple of three";
    for (uint32_t corner = 0; corner < corner_count(triangles); corner++) {
        uint32_t index = index_at(triangles, corner);
        if (index >= triangles->vertex_count) return "an index is past the last vertex";
        const ochre_vertex_2d *vertex = &triangles->vertices[index];
        if (!isfinite(vertex->position.x + vertex->position.y + vertex->uv.x + vertex->uv.y))
            return "a vertex is not finite";
    }
    return NULL;
}

/* `shape` has its style and texture, and the paints have room. */
static void add_triangle(ochre_context *gfx, const ochre_triangles *triangles, uint32_t first, canvas_shape shape)
{
    const ochre_vertex_2d *corners[3];
    for (uint32_t i = 0; i < 3; i++)
        corners[i] = &triangles->vertices[index_at(triangles, first + i)];
    float turn = canvas_turn(corners[0]->position, corners[1]->position, corners[2]->position);
    if (turn == 0) return;
    canvas *canvas = &gfx->scene->queue.canvas;
    shape.color.x = canvas->paints.count;
    canvas_paint *paint = &canvas->paints.items[canvas->paints.count++];
    for (uint32_t i = 0; i < 3; i++) {
        const ochre_vertex_2d *corner = corners[turn > 0 ? i : 2 - i];
        shape.points[i] = corner->position;
        paint->uvs[i] = corner->uv;
        memcpy(&paint->colors[i], corner->color, sizeof corner->color);
    }
    canvas_add_shape(gfx, &shape);
}

void ochre_draw_triangles(ochre_context *gfx, const ochre_triangles *triangles)
{
    canvas *canvas = &gfx->scene->queue.canvas;
    uint32_t count = triangles ? corner_count(triangles) / 3 : 0;
    if (count > OCHRE_MAX_SHAPES - canvas_count(canvas)) {
        frame_report(gfx, OCHRE_ERROR_LIMIT, "2D triangles are skipped: the frame would pass the limit of %d shapes",
                     OCHRE_MAX_SHAPES);
        return;
    }
    const texture *texture = triangles ? pool_get(&gfx->resources.textures, triangles->texture.id) : NULL;
    const char *problem = triangles ? problem_of(triangles) : "they are null";
    if (!problem && triangles->texture.id && !texture) problem = "the texture is destroyed or another context's";
    if (problem) {
        frame_report(gfx, OCHRE_ERROR_ARGUMENT, "2D triangles are skipped: %s", problem);
        return;
    }
    if (count == 0) return;
    if (!ARRAY_RESERVE(&gfx->hooks, &canvas->paints, canvas->paints.count + count)) {
        frame_check(gfx, OCHRE_ERROR_MEMORY);
        return;
    }
    canvas_shape shape = {.style = SHAPE_PAINTED | (triangles->mix_in_srgb ? SHAPE_MIXES_SRGB : 0)};
    if (texture) {
        shape.style |= SHAPE_TEXTURED | (triangles->nearest || texture->is_nearest ? SHAPE_NEAREST : 0);
        shape.source = texture->image->texture_index;
        workload_show(&gfx->scene->queue.load, texture->source);
    }
    if (triangles->clip) ochre_push_clip(gfx, *triangles->clip);
    for (uint32_t i = 0; i < count; i++)
        add_triangle(gfx, triangles, 3 * i, shape);
    if (triangles->clip) ochre_pop_clip(gfx);
}
