/* Measures a glyph's distance field from its outline. FreeType's own are either wrong where contours overlap, or made
 * from a bitmap, which makes large text wobble. */
#include "base/half.h"
#include "kit/font.h"
#include "shared/canvas.h"

#include FT_OUTLINE_H

enum {
    MOST_PIECES = 1 << 16 /* an outline that is longer, in texels, is taken as damaged */
};

typedef struct tracer {
    field_texel *texels;
    int width, height;
    vec2 origin; /* the centre of the first texel, in the outline's space */
    vec2 pen;    /* like all places here: in texels from that centre, with Y down */
    uint32_t piece_count;
    void (*visit)(const struct tracer *tracer, vec2 from, vec2 to);
} tracer;

static field_texel *texel_at(const tracer *tracer, int x, int y)
{
    return &tracer->texels[y * tracer->width + x];
}

static void add_winding(const tracer *tracer, vec2 from, vec2 to)
{
    for (int y = (int)MIN(from.y, to.y) + 1; y <= (int)MAX(from.y, to.y); y++) {
        float crossing = from.x + (to.x - from.x) * ((float)y - from.y) / (to.y - from.y);
        for (int x = (int)crossing + 1; x < tracer->width; x++)
            texel_at(tracer, x, y)->winding += to.y > from.y ? 1 : -1;
    }
}

static void add_distances(const tracer *tracer, vec2 from, vec2 to)
{
    int left = (int)((from.x + to.x) / 2);
    int top = (int)((from.y + to.y) / 2);
    /* Where contours overlap, a piece may have ink on both sides. One within a texel of the edge does no harm. */
    bool is_buried = true;
    for (int corner = 0; corner < 4; corner++)
        is_buried &= texel_at(tracer, left + corner % 2, top + corner / 2)->winding != 0;
    if (is_buried) return;

    vec2 along = ochre_vec2_sub(to, from);
    float inverse = 1 / MAX(ochre_vec2_dot(along, along), 1e-12f);
    for (int y = MAX(top - FIELD_SPREAD, 0); y <= MIN(top + 1 + FIELD_SPREAD, tracer->height - 1); y++) {
        for (int x = MAX(left - FIELD_SPREAD, 0); x <= MIN(left + 1 + FIELD_SPREAD, tracer->width - 1); x++) {
            vec2 offset = {(float)x - from.x, (float)y - from.y};
            float share = ochre_vec2_dot(offset, along) * inverse;
            offset = ochre_vec2_sub(offset, ochre_vec2_scale(along, CLAMP(share, 0, 1)));
            field_texel *texel = texel_at(tracer, x, y);
            texel->distance_squared = MIN(texel->distance_squared, ochre_vec2_dot(offset, offset));
        }
    }
}

static vec2 place_of(const tracer *tracer, const FT_Vector *point)
{
    return (vec2){(float)point->x / SUBPIXELS - tracer->origin.x, tracer->origin.y - (float)point->y / SUBPIXELS};
}

/* Visits a Bezier curve from the pen, in straight pieces of about a texel. */
static int trace_curve(tracer *tracer, const FT_Vector *const *controls, int degree)
{
    vec2 points[4] = {tracer->pen};
    float length = 0;
    for (int i = 1; i <= degree; i++) {
        points[i] = place_of(tracer, controls[i - 1]);
        length += ochre_vec2_length(ochre_vec2_sub(points[i], points[i - 1]));
    }
    int count = (int)length + 1;
    tracer->piece_count += count;
    if (tracer->piece_count > MOST_PIECES) return FT_Err_Invalid_Outline;
    for (int piece = 1; piece <= count; piece++) {
        vec2 mixed[4] = {points[0], points[1], points[2], points[3]};
        for (int last = degree; last > 0; last--)
            for (int i = 0; i < last; i++)
                mixed[i] = ochre_vec2_lerp(mixed[i], mixed[i + 1], (float)piece / (float)count);
        vec2 next = piece < count ? mixed[0] : points[degree];
        tracer->visit(tracer, tracer->pen, next);
        tracer->pen = next;
    }
    return 0;
}

static int move_to(const FT_Vector *to, void *user)
{
    tracer *tracer = user;
    tracer->pen = place_of(tracer, to);
    return 0;
}

static int line_to(const FT_Vector *to, void *user)
{
    return trace_curve(user, &to, 1);
}

static int conic_to(const FT_Vector *control, const FT_Vector *to, void *user)
{
    return trace_curve(user, (const FT_Vector *[]){control, to}, 2);
}

static int cubic_to(const FT_Vector *first, const FT_Vector *second, const FT_Vector *to, void *user)
{
    return trace_curve(user, (const FT_Vector *[]){first, second, to}, 3);
}

static bool trace_outline(tracer tracer, FT_Outline *outline, void (*visit)(const struct tracer *, vec2, vec2))
{
    static const FT_Outline_Funcs functions = {move_to, line_to, conic_to, cubic_to};
    tracer.visit = visit;
    return FT_Outline_Decompose(outline, &functions, &tracer) == 0;
}

static uint16_t encode(field_texel texel)
{
    float distance = texel.winding ? sqrtf(texel.distance_squared) : -sqrtf(texel.distance_squared);
    return half_from_float(1 + distance / FIELD_SPREAD);
}

ochre_result measure_field(font *font, FT_Outline *outline, glyph_bitmap *out)
{
    FT_BBox box;
    FT_Outline_Get_CBox(outline, &box);
    int left = (int)floorf((float)box.xMin / SUBPIXELS) - FIELD_SPREAD;
    int top = (int)ceilf((float)box.yMax / SUBPIXELS) + FIELD_SPREAD;
    int width = (int)ceilf((float)box.xMax / SUBPIXELS) + FIELD_SPREAD - left;
    int height = top - (int)floorf((float)box.yMin / SUBPIXELS) + FIELD_SPREAD;
    uint32_t count = width * height;
    if (!ARRAY_RESERVE(font->hooks, &font->field, count) || !ARRAY_RESERVE(font->hooks, &font->texels, count))
        return OCHRE_ERROR_MEMORY;
    for (uint32_t i = 0; i < count; i++)
        font->field.items[i] = (field_texel){.distance_squared = FIELD_SPREAD * FIELD_SPREAD};

    tracer tracer = {font->field.items, width, height, {(float)left + 0.5f, (float)top - 0.5f}};
    if (!trace_outline(tracer, outline, add_winding) || !trace_outline(tracer, outline, add_distances)) return OCHRE_OK;
    for (uint32_t i = 0; i < count; i++)
        font->texels.items[i] = encode(font->field.items[i]);
    *out = (glyph_bitmap){font->texels.items, width, height, left, top};
    return OCHRE_OK;
}
