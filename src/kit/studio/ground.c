#include "kit/studio/ground.h"

#include "base/common.h"
#include "base/memory.h"
#include "base/report.h"

#include <ochre/draw.h>
#include <ochre/mesh.h>
#include <ochre/texture.h>
#include <ochre/view.h>

#include <string.h>

/* Each texel of a square of PATTERN_SIDE casts its own share of the directions, and a blur gathers them. */
enum {
    SIDE = 192,
    PATTERN_SIDE = 4,
    PATTERN_TEXELS = PATTERN_SIDE * PATTERN_SIDE,
    DOME_COUNT = 2,
    DOME_RAYS = 8, /* of each texel */
    DOME_DIRECTIONS = PATTERN_TEXELS * DOME_RAYS,
    DIRECTIONS = DOME_COUNT * DOME_DIRECTIONS,
    BAND_ROWS = 48, /* whose rays are cast together */
    BAND_RAYS = BAND_ROWS * SIDE * DOME_COUNT * DOME_RAYS,
};

/* What lies within a dome over a point shades it. A tall one makes the pool of shadow under the whole model, and a low
 * one shows where it touches the ground. */
static const struct {
    float radius, height; /* as shares of the diagonal */
    int blurs;
} DOMES[DOME_COUNT] = {{GROUND_SPREAD_SHARE, 0.7f, 5}, {0.08f, 0.06f, 1}};

static const float GAP_SHARE = 0.001f; /* between the model and the ground, so that they never lie in one plane */
static const float DENSITY = 1.5f;     /* a dome that is wholly blocked lets through e to the minus this */
static const float GLASS_SHADE = 0.25f;
static const float GOLDEN_ANGLE = 2.3999632f;
static const float DISPLAY_GAMMA = 2.2f;

typedef struct shadow_work {
    ochre_vec3 directions[DIRECTIONS]; /* each as long as its reach */
    ochre_ray rays[BAND_RAYS];
    float reaches[BAND_RAYS];
    float *sums[BAND_RAYS]; /* in `shade` */
    ochre_ray_hit hits[BAND_RAYS];
    float shade[DOME_COUNT][SIDE * SIDE], spare[SIDE * SIDE];
    uint8_t pixels[SIDE * SIDE][4];
    float part_shades[];
} shadow_work;

static float diagonal(ochre_box box)
{
    return ochre_vec3_length(ochre_box_size(box));
}

/* A box with no height. */
static ochre_box square_under(ochre_box bounds)
{
    float spread = GROUND_SPREAD_SHARE * diagonal(bounds);
    float level = bounds.min.y - GAP_SHARE * diagonal(bounds);
    return (ochre_box){{bounds.min.x - spread, level, bounds.min.z - spread},
                       {bounds.max.x + spread, level, bounds.max.z + spread}};
}

/* Vogel's spiral weighs a half sphere by the cosine, and each dome stretches it. */
static void spread_directions(float size, ochre_vec3 *out)
{
    for (size_t dome = 0; dome < DOME_COUNT; dome++) {
        for (int i = 0; i < DOME_DIRECTIONS; i++) {
            float area = ((float)i + 0.5f) / DOME_DIRECTIONS;
            float across = DOMES[dome].radius * size * sqrtf(area);
            *out++ = ochre_v3(across * cosf((float)i * GOLDEN_ANGLE), DOMES[dome].height * size * sqrtf(1 - area),
                              across * sinf((float)i * GOLDEN_ANGLE));
        }
    }
}

static bool passes_over(ochre_box bounds, ochre_ray ray)
{
    ochre_vec3 end = ochre_vec3_add(ray.origin, ray.direction);
    return fmaxf(ray.origin.x, end.x) >= bounds.min.x && fminf(ray.origin.x, end.x) <= bounds.max.x &&
           fmaxf(ray.origin.z, end.z) >= bounds.min.z && fminf(ray.origin.z, end.z) <= bounds.max.z;
}

/* Returns how many there are. */
static uint32_t list_rays(shadow_work *work, ochre_box bounds, uint32_t first_row)
{
    const ochre_box square = square_under(bounds);
    uint32_t count = 0;
    for (uint32_t texel = first_row * SIDE; texel < (first_row + BAND_ROWS) * SIDE; texel++) {
        uint32_t x = texel % SIDE;
        uint32_t y = texel / SIDE;
        ochre_vec3 place = ochre_v3(((float)x + 0.5f) / SIDE, 0, ((float)y + 0.5f) / SIDE);
        ochre_vec3 origin = ochre_vec3_add(square.min, ochre_vec3_mul(place, ochre_box_size(square)));
        uint32_t first = y % PATTERN_SIDE * PATTERN_SIDE + x % PATTERN_SIDE;
        for (uint32_t i = first; i < DIRECTIONS; i += PATTERN_TEXELS) {
            work->rays[count] = (ochre_ray){origin, work->directions[i]};
            work->reaches[count] = ochre_vec3_length(work->directions[i]);
            work->sums[count] = &work->shade[i / DOME_DIRECTIONS][texel];
            count += passes_over(bounds, work->rays[count]);
        }
    }
    return count;
}

static void queue_casters(const subject *subject, const ochre_studio_scene *scene, float *part_shades)
{
    if (scene->draw) scene->draw(subject->gfx, scene->user, false);
    if (!subject->contents) return;
    ochre_model_options options = subject_framed_parts(subject, subject->player);
    options.id_per_part = true;
    ochre_draw_model_with(subject->gfx, subject->model, ochre_mat4_identity(), &options);
    for (uint32_t part = 0; part < subject->contents->part_count; part++) {
        const ochre_material_desc *material =
            ochre_material_get(subject->gfx, ochre_model_material(subject->gfx, subject->model, part, options.variant));
        bool is_glass = material && !material->maps[OCHRE_MAP_TRANSMISSION].texture.id;
        part_shades[part] = 1 - (1 - GLASS_SHADE) * (is_glass ? material->transmission : 0);
    }
}

static ochre_result cast_bands(const subject *subject, ochre_box bounds, shadow_work *work)
{
    for (uint32_t row = 0; row < SIDE; row += BAND_ROWS) {
        uint32_t count = list_rays(work, bounds, row);
        TRY(ochre_cast_rays(subject->gfx, work->rays, work->reaches, count, work->hits));
        for (uint32_t i = 0; i < count; i++) {
            float way = work->hits[i].distance / work->reaches[i];
            if (way >= 1) continue;
            float nearness = (1 - way * way) * (1 - way * way);
            float opacity = subject->contents ? work->part_shades[work->hits[i].id] : 1;
            *work->sums[i] += nearness * opacity / DOME_RAYS;
        }
    }
    return OCHRE_OK;
}

/* In a target of its own, so that no other draw casts a shadow, and no shot's camera changes how rays are rounded. */
static ochre_result measure_shade(const subject *subject, const ochre_studio_scene *scene, ochre_box bounds,
                                  shadow_work *work)
{
    ochre_context *gfx = subject->gfx;
    ochre_target target;
    TRY(ochre_target_create(gfx, &(ochre_target_desc){"ground shadow", 1, 1, .nearest = true, .no_mips = true},
                            &target));
    ochre_target_begin(gfx, target);
    ochre_vec3 eye = ochre_box_center(square_under(bounds));
    ochre_set_camera(gfx, &(ochre_camera){eye, ochre_vec3_sub(eye, ochre_v3(0, diagonal(bounds), 0))});
    ochre_view view = ochre_view_plain();
    ochre_set_view(gfx, &view);
    queue_casters(subject, scene, work->part_shades);
    spread_directions(diagonal(bounds), work->directions);
    ochre_result result = cast_bands(subject, bounds, work);
    ochre_target_end(gfx);
    ochre_target_destroy(gfx, target);
    return result;
}

/* Blurs the rows, and writes them as columns. Each texel of the pattern weighs the same. */
static void blur_and_transpose(const float *source, float *out)
{
    enum {
        REACH = PATTERN_SIDE / 2
    };
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            float sum = 0;
            for (int i = MAX(x - REACH, 0); i <= MIN(x + REACH, SIDE - 1); i++)
                sum += source[y * SIDE + i] * (i == x - REACH || i == x + REACH ? 0.5f : 1);
            out[x * SIDE + y] = sum / PATTERN_SIDE;
        }
    }
}

/* The colour is the light that it lets through, and alpha is the rest. */
static ochre_result create_texture(ochre_context *gfx, ground_blending blending, shadow_work *work, ochre_texture *out)
{
    float density = blending == GROUND_IN_SRGB ? DENSITY / DISPLAY_GAMMA : DENSITY;
    for (size_t i = 0; i < COUNT_OF(work->pixels); i++) {
        uint8_t light = (uint8_t)lrintf(UINT8_MAX * expf(-density * (work->shade[0][i] + work->shade[1][i])));
        memcpy(work->pixels[i], (uint8_t[]){light, light, light, UINT8_MAX - light}, sizeof work->pixels[i]);
    }
    return ochre_texture_create(gfx, &(ochre_image){SIDE, SIDE, OCHRE_RGBA8, .pixels = work->pixels},
                                &(ochre_texture_desc){"ground shadow", .linear = true, .no_mips = true}, out);
}

/* A veil is black and blended. A pane is tinted glass that neither bends nor reflects. */
static ochre_result create_material(ochre_context *gfx, ochre_texture texture, bool is_pane, ochre_material *out)
{
    ochre_material_desc material = ochre_material_default();
    ochre_map *map = &material.maps[OCHRE_MAP_BASE_COLOR];
    map->texture = texture;
    map->wrap_u = map->wrap_v = OCHRE_WRAP_CLAMP;
    material.no_shadow = true;
    if (is_pane) {
        material.transmission = material.ior = 1;
        material.roughness = material.specular = 0;
    } else {
        material.base_color = (ochre_color){0, 0, 0, 1};
        material.alpha_mode = OCHRE_ALPHA_BLEND;
        material.unlit = true;
    }
    return ochre_material_create(gfx, &material, out);
}

static ochre_result bake(ground *ground, const subject *subject, const ochre_studio_scene *scene, shadow_work *work)
{
    TRY(measure_shade(subject, scene, ground->bounds, work));
    for (int dome = 0; dome < DOME_COUNT; dome++) {
        for (int i = 0; i < DOMES[dome].blurs; i++) {
            blur_and_transpose(work->shade[dome], work->spare);
            blur_and_transpose(work->spare, work->shade[dome]);
        }
    }
    for (ground_blending blending = 0; blending < GROUND_BLENDING_COUNT; blending++) {
        TRY(create_texture(subject->gfx, blending, work, &ground->textures[blending]));
        TRY(create_material(subject->gfx, ground->textures[blending], false, &ground->veils[blending]));
        TRY(create_material(subject->gfx, ground->textures[blending], true, &ground->panes[blending]));
    }
    return OCHRE_OK;
}

static bool shows(const ground *ground, ochre_box bounds, ochre_playback playback)
{
    return ground->is_current && ochre_vec3_equal(bounds.min, ground->bounds.min) &&
           ochre_vec3_equal(bounds.max, ground->bounds.max) && playback.clip == ground->playback.clip &&
           playback.time == ground->playback.time;
}

ochre_result ground_update(ground *ground, const subject *subject, const ochre_studio_scene *scene, ochre_box bounds)
{
    ochre_playback playback = subject->player ? ochre_player_playback(subject->player, 0) : (ochre_playback){0};
    if (shows(ground, bounds, playback)) return OCHRE_OK;
    ground_release(ground, subject->gfx);
    ground->bounds = bounds;
    ground->playback = playback;

    const ochre_hooks *hooks = ochre_get_hooks(subject->gfx);
    size_t part_count = subject->contents ? subject->contents->part_count : 0;
    shadow_work *work = memory_allocate(hooks, 1, sizeof *work + part_count * sizeof *work->part_shades);
    if (!work) return OCHRE_ERROR_MEMORY;
    ochre_result result = bake(ground, subject, scene, work);
    memory_free(hooks, work);
    ground->is_current = result == OCHRE_OK;
    return result;
}

void ground_draw(const ground *ground, ochre_context *gfx, ground_blending blending)
{
    /* Paths pass a veil by chance, which speckles it. Past a pane they would see a panorama less sharply. */
    ochre_view view = ochre_get_view(gfx);
    bool is_pane = view.light == OCHRE_LIGHT_MODE_TRACED && !view.show_environment;
    ochre_box square = square_under(ground->bounds);
    ochre_vec3 size = ochre_box_size(square);
    size.y = size.x;
    ochre_mesh plane = ochre_get_shape(gfx, OCHRE_SHAPE_PLANE);
    if (!plane.id) return; /* which has been reported */
    ochre_draw_mesh(gfx, plane, (is_pane ? ground->panes : ground->veils)[blending],
                    ochre_mat4_mul(ochre_mat4_translate(ochre_box_center(square)), ochre_mat4_scale(size)));
}

void ground_release(ground *ground, ochre_context *gfx)
{
    for (ground_blending blending = 0; blending < GROUND_BLENDING_COUNT; blending++) {
        ochre_material_destroy(gfx, ground->veils[blending]);
        ochre_material_destroy(gfx, ground->panes[blending]);
        ochre_texture_destroy(gfx, ground->textures[blending]);
    }
    *ground = (struct ground){0};
}
