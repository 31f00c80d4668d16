#include "composition.h"

static const float FILLED_SHARE = 0.9f;       /* of the picture's width or height */
static const float NEAREST_SHARE = 0.1f;      /* of the model's depth: the least room in front of it */
static const float BRIGHT_LUX = 2 * OCHRE_PI; /* a light up to this leaves the exposure alone */
static const float EXPOSED_LUX = 3;           /* a far brighter one is brought down to this */

/* The model's reach along the normals of two opposite sides of the view: the largest of x + slope z and -x + slope z.
 */
typedef struct sides {
    float slope, forwards, backwards;
} sides;

static float middle_of(sides sides)
{
    return (sides.forwards - sides.backwards) / 2;
}

/* Where along z an eye at this x has both sides just touch or clear the model. */
static float standing_place(sides sides, float x)
{
    return fmaxf(sides.forwards - x, sides.backwards + x) / sides.slope;
}

void compose_orbit(stage *stage, float aspect)
{
    ochre_orbit *orbit = &stage->orbit;
    ochre_quat turn = ochre_quat_euler(orbit->yaw, -orbit->pitch, 0);
    ochre_vec3 right = ochre_quat_rotate(turn, ochre_v3(1, 0, 0));
    ochre_vec3 up = ochre_quat_rotate(turn, ochre_v3(0, 1, 0));
    float slope = FILLED_SHARE * tanf(orbit->fov_y / 2);
    ochre_vec3 directions[] = {
        {1, 0, slope * aspect}, {-1, 0, slope * aspect}, {0, 1, slope}, {0, -1, slope}, {0, 0, 1}, {0, 0, -1}};
    for (size_t i = 0; i < COUNT_OF(directions); i++)
        directions[i] = ochre_quat_rotate(turn, directions[i]);
    float reaches[COUNT_OF(directions)];
    ochre_mat4 from_target = ochre_mat4_translate(ochre_vec3_scale(ochre_vec3_add(stage->origin, orbit->target), -1));
    ochre_model_extents(stage->gfx, stage->model, from_target, stage->player, directions, COUNT_OF(directions),
                        reaches);

    sides across = {slope * aspect, reaches[0], reaches[1]};
    sides upright = {slope, reaches[2], reaches[3]};
    float x = stage->shot.has_target ? 0 : middle_of(across);
    float y = stage->shot.has_target ? 0 : middle_of(upright);
    float nearest = reaches[4] + NEAREST_SHARE * (reaches[4] + reaches[5]);
    float distance = fmaxf(fmaxf(standing_place(across, x), standing_place(upright, y)), nearest);
    bool has_extent = distance > 0 && isfinite(distance);
    orbit->distance = has_extent ? distance : 1;
    if (has_extent)
        orbit->target =
            ochre_vec3_add(orbit->target, ochre_vec3_add(ochre_vec3_scale(right, x), ochre_vec3_scale(up, y)));
}

/* At the model's centre. A lamp that stands in the model lights what is round it, and is taken to be further off. */
static float lux_of(const ochre_light *light, ochre_box bounds)
{
    float strength = fmaxf(light->color.x, fmaxf(light->color.y, light->color.z));
    if (light->type == OCHRE_LIGHT_DIRECTIONAL) return strength;
    float least = ochre_vec3_length(ochre_box_size(bounds)) / 4;
    if (light->range > 0) least = fminf(least, light->range / 2);
    float distance = fmaxf(ochre_vec3_distance(light->position, ochre_box_center(bounds)), least);
    bool reaches = distance > 0 && (light->range == 0 || distance < light->range);
    return reaches ? strength / (distance * distance) : 0;
}

float compose_exposure(const stage *stage)
{
    const ochre_contents *contents = stage->contents;
    float lux = 0;
    for (uint32_t i = 0; i < contents->light_count; i++) {
        if (!ochre_player_node_visible(stage->player, contents->lights[i].node)) continue;
        ochre_light light = ochre_player_light(stage->player, i);
        lux = fmaxf(lux, lux_of(&light, contents->bounds));
    }
    return lux > BRIGHT_LUX && isfinite(lux) ? EXPOSED_LUX / lux : 1;
}
