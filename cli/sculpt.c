#include "sculpt.h"

enum {
    CORNER_STEPS = 6,
    MAX_SAMPLES = OUTLINE_CORNERS * (CORNER_STEPS + 1),
    MAX_ROWS = 257,
    ARCH_STEPS = 32, /* a multiple of 4, so that a row meets each top corner of the bay */
};

typedef struct sample {
    ochre_vec2 place, normal;
    float length; /* from the start */
} sample;

/* Each corner is a quadratic Bezier curve. Returns the number of samples. */
static uint32_t trace(const outline *outline, sample samples[MAX_SAMPLES])
{
    ochre_vec2 points[OUTLINE_CORNERS];
    int last = -1;
    for (int i = 0; i < OUTLINE_CORNERS && (i == 0 || outline->corners[i].out != 0 || outline->corners[i].up != 0); i++)
        points[++last] = ochre_v2(outline->corners[i].out, outline->corners[i].up);

    uint32_t count = 0;
    for (int i = 0; i <= last; i++) {
        ochre_vec2 before = ochre_vec2_sub(points[i], points[i > 0 ? i - 1 : i]);
        ochre_vec2 after = ochre_vec2_sub(points[i < last ? i + 1 : i], points[i]);
        float ease = outline->corners[i].ease;
        bool is_end = i == 0 || i == last;
        if (!is_end) before = ochre_vec2_scale(before, fminf(ease / ochre_vec2_length(before), 0.499f));
        if (!is_end) after = ochre_vec2_scale(after, fminf(ease / ochre_vec2_length(after), 0.499f));
        for (int step = 0; step <= (is_end ? 0 : CORNER_STEPS); step++) {
            float t = (float)step / CORNER_STEPS;
            ochre_vec2 bend =
                ochre_vec2_sub(ochre_vec2_scale(after, t * t), ochre_vec2_scale(before, (1 - t) * (1 - t)));
            ochre_vec2 along = ochre_vec2_normalize(ochre_vec2_lerp(before, after, is_end ? 0.5f : t));
            sample *next = &samples[count++];
            *next = (sample){is_end ? points[i] : ochre_vec2_add(points[i], bend), {along.y, -along.x}};
            if (next > samples)
                next->length = next[-1].length + ochre_vec2_length(ochre_vec2_sub(next->place, next[-1].place));
        }
    }
    return count;
}

/* A sheet of vertices with normals and UVs, for the caller to move. */
static ochre_result make_sheet(uint32_t columns, uint32_t rows, ochre_geometry *out)
{
    static float level[MAX_SAMPLES * MAX_ROWS];
    return ochre_geometry_heightfield(level, columns, rows, 1, out);
}

/* `point` is along the circle's tangent, up, and outwards. */
static ochre_vec3 turned(ochre_vec3 point, float angle)
{
    return ochre_quat_rotate(ochre_quat_axis_angle(ochre_v3(0, 1, 0), -angle), ochre_v3(point.x, point.y, -point.z));
}

ochre_result sculpt_lathe(const lathe *lathe, ochre_geometry *out)
{
    sample samples[MAX_SAMPLES];
    uint32_t count = trace(&lathe->outline, samples);
    OCHRE_TRY(make_sheet(count, lathe->segments + 1, out));
    for (uint32_t i = 0; i < out->vertex_count; i++) {
        const sample *sample = &samples[i % count];
        uint32_t row = i / count;
        float angle = (lathe->angle > 0 ? lathe->angle : 2 * OCHRE_PI) * (0.5f - (float)row / (float)lathe->segments);
        float radius = sample->place.x * (1 - lathe->depth * (1 + cosf(lathe->flutes * angle)) / 2);
        float slope = lathe->depth * lathe->flutes * sinf(lathe->flutes * angle) / 2;
        ochre_vec3 normal = {-slope * sample->normal.x, sample->normal.y, sample->normal.x};
        out->positions[i] = turned(ochre_v3(0, sample->place.y, radius), angle);
        out->normals[i] = turned(ochre_vec3_normalize(normal), angle);
        out->uvs[0][i] = ochre_v2(angle / (2 * OCHRE_PI), sample->length);
    }
    return OCHRE_OK;
}

ochre_result sculpt_arch(const arch *arch, ochre_geometry *out)
{
    const float bevel = 0.06f * arch->thickness;
    const float half_bay = arch->radius * arch->angle / 2;
    const float pier = half_bay - arch->opening / 2;
    const float half = arch->thickness / 2;
    sample samples[MAX_SAMPLES];
    uint32_t count = trace(&(outline){{{pier, half}, {0, half, bevel}, {0, -half, bevel}, {pier, -half}}}, samples);

    /* The first and last rows are the feet of the jambs. The others fan out from the opening to the bay's edge. */
    OCHRE_TRY(make_sheet(count, ARCH_STEPS + 3, out));
    for (uint32_t i = 0; i < out->vertex_count; i++) {
        const sample *sample = &samples[i % count];
        uint32_t row = i / count;
        float fan = OCHRE_PI * ochre_clamp(((float)row - 1) / ARCH_STEPS, 0, 1);
        ochre_vec2 way = {-cosf(fan), sinf(fan)};
        float edge = half_bay / fmaxf(fabsf(way.x), way.y);
        ochre_vec2 flat = ochre_vec2_scale(way, ochre_lerp(arch->opening / 2, edge, sample->place.x / pier));
        flat.y = row == 0 || row == ARCH_STEPS + 2 ? 0 : flat.y + arch->height - half_bay;
        float angle = flat.x / arch->radius;
        ochre_vec3 normal = {sample->normal.x * way.x, sample->normal.x * way.y, sample->normal.y};
        out->positions[i] = turned(ochre_v3(0, flat.y, arch->radius + sample->place.y), angle);
        out->normals[i] = turned(normal, angle);
        out->uvs[0][i] = ochre_v2(flat.x + sample->place.y, flat.y + sample->place.y * way.y);
    }
    return OCHRE_OK;
}
