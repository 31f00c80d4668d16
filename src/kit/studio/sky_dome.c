#include "kit/studio/sky_dome.h"

#include "base/common.h"
#include "base/memory.h"

#include <ochre/mesh.h>

#include <stdlib.h>
#include <string.h>

static const double LEAST_COVER = 0.4;           /* of all directions: a half sphere has 0.5 */
static const double LEAST_COVER_OVERHEAD = 0.15; /* which a floor or a bowl lacks */
static const double LEAST_TRIANGLE_COVER = 1e-6; /* below which its facing is rounding, as at a pole */
static const float LEAST_THICKNESS = 0.1f;       /* of its diagonal, which a wall lacks */
static const float RIM_SHARE = 0.05f;            /* of the ground, that may reach past it */
static const float STRAY_SHARE = 0.02f;          /* of its triangles, that may face the other way */
static const float PIECE_SHARE = 0.5f;           /* of the largest piece's diagonal: the faces of a sky box */

/* A dome that is this many times the size of the rest would make a speck of it. One that faces outwards could also be
 * an object with something inside. */
static const float UNFRAMED_SIZE_INWARDS = 2;
static const float UNFRAMED_SIZE_OUTWARDS = 4;

enum {
    MAX_TRIES = 8,
    MAX_CHECKED_PIECES = 16,
};

typedef struct piece {
    uint32_t part;
    ochre_box bounds; /* in the world */
    float size;
    bool glows;
} piece;

/* Shares of all directions. The fronts of triangles count as positive, and their backs as negative. */
typedef struct cover {
    double all, overhead;
    uint32_t fronts, backs; /* counts of triangles */
} cover;

static float diagonal(ochre_box box)
{
    return ochre_vec3_length(ochre_box_size(box));
}

/* Unlit, or with emission that stands in for its colour. */
static bool glows(const ochre_asset_material *material)
{
    const ochre_material_desc *desc = &material->desc;
    bool emits = desc->emissive_strength > 0 && ochre_vec3_length(desc->emissive) > 0;
    bool is_black = desc->base_color.r == 0 && desc->base_color.g == 0 && desc->base_color.b == 0;
    return desc->unlit ||
           (emits && (is_black || material->images[OCHRE_MAP_EMISSIVE] == material->images[OCHRE_MAP_BASE_COLOR]));
}

static ochre_mat4 world_from_mesh(const subject *subject, const ochre_part *part)
{
    ochre_mat4 matrix = ochre_player_node_matrix_relative(subject->probe, part->node, subject->origin);
    return part->instances ? ochre_mat4_mul(matrix, part->instances[0]) : matrix;
}

static bool is_plain(const ochre_part *part)
{
    return part->skin == OCHRE_NONE && part->instance_count == 1;
}

static piece piece_of(const subject *subject, uint32_t index)
{
    const ochre_part *part = &subject->contents->parts[index];
    ochre_mat4 from_model = ochre_mat4_translate(ochre_vec3_scale(ochre_vec3_from_dvec3(subject->origin), -1));
    ochre_box own = ochre_mesh_bounds(subject->gfx, ochre_model_mesh(subject->gfx, subject->model, index));
    ochre_box bounds = is_plain(part) ? ochre_box_transform(world_from_mesh(subject, part), own)
                                      : ochre_box_transform(from_model, part->bounds);
    float size = diagonal(bounds);
    return (piece){index, bounds, isfinite(size) ? size : 0,
                   is_plain(part) && glows(&subject->contents->materials[part->material])};
}

/* Van Oosterom and Strackee, "The solid angle of a plane triangle", 1983. The corners are unit vectors. */
static double share_of_sphere(const ochre_vec3 corners[3])
{
    double divisor = 1.0 + ochre_vec3_dot(corners[0], corners[1]) + ochre_vec3_dot(corners[1], corners[2]) +
                     ochre_vec3_dot(corners[2], corners[0]);
    return atan2(ochre_vec3_dot(corners[0], ochre_vec3_cross(corners[2], corners[1])), divisor) / (2 * OCHRE_PI);
}

static const ochre_material_desc *material_of(const subject *subject, uint32_t part)
{
    return &subject->contents->materials[subject->contents->parts[part].material].desc;
}

static void add_cover(const subject *subject, uint32_t index, ochre_vec3 eye, cover *sum)
{
    const ochre_geometry *mesh =
        ochre_mesh_geometry(subject->gfx, ochre_model_mesh(subject->gfx, subject->model, index));
    if (mesh->topology != OCHRE_TRIANGLES) return;
    ochre_mat4 matrix = world_from_mesh(subject, &subject->contents->parts[index]);
    double sign = ochre_mat4_mirrors(matrix) ? -1 : 1;
    uint32_t count = mesh->indices ? mesh->index_count : mesh->vertex_count;
    for (uint32_t first = 0; first + 3 <= count; first += 3) {
        ochre_vec3 corners[3];
        for (uint32_t i = 0; i < 3; i++) {
            ochre_vec3 vertex = mesh->positions[mesh->indices ? mesh->indices[first + i] : first + i];
            corners[i] = ochre_vec3_normalize(ochre_vec3_sub(ochre_mat4_point(matrix, vertex), eye));
        }
        double share = sign * share_of_sphere(corners);
        sum->all += share;
        sum->fronts += share > LEAST_TRIANGLE_COVER;
        sum->backs += share < -LEAST_TRIANGLE_COVER;
        if (corners[0].y + corners[1].y + corners[2].y > 0) sum->overhead += share;
    }
}

/* The pieces from `first` to `end`, beside the rest of the list. */
typedef struct candidate {
    const subject *subject;
    const piece *pieces;
    uint32_t count, first, end;
    ochre_box bounds, rest;
} candidate;

static cover cover_from(const candidate *dome, ochre_vec3 eye)
{
    cover cover = {0};
    for (uint32_t i = dome->first; i < dome->end; i++)
        add_cover(dome->subject, dome->pieces[i].part, eye, &cover);
    return cover;
}

/* A half sphere may start a little above what stands under it. */
static bool has_room_for(ochre_box dome, ochre_vec3 point)
{
    ochre_vec3 size = ochre_box_size(dome);
    float slack = LEAST_THICKNESS * diagonal(dome);
    dome.min.y -= slack;
    return fminf(size.x, fminf(size.y, size.z)) > slack && box_holds(dome, point);
}

/* Whether nothing else could be seen from outside, in which case the model was made to be seen from within. */
static bool hides_the_rest(const candidate *dome)
{
    for (uint32_t i = dome->first; i < dome->end; i++) {
        const ochre_material_desc *material = material_of(dome->subject, dome->pieces[i].part);
        if (!material->double_sided || material->alpha_mode != OCHRE_ALPHA_OPAQUE) return false;
    }
    ochre_vec3 middle = ochre_box_center(dome->rest);
    if (!has_room_for(dome->bounds, ochre_vec3_lerp(dome->rest.min, middle, RIM_SHARE)) ||
        !has_room_for(dome->bounds, ochre_vec3_lerp(dome->rest.max, middle, RIM_SHARE)))
        return false;
    for (uint32_t i = 0; i < dome->count; i += divide_up(dome->count, MAX_CHECKED_PIECES)) {
        bool is_dome = i >= dome->first && i < dome->end;
        if (!is_dome && fabs(cover_from(dome, ochre_box_center(dome->pieces[i].bounds)).all) < LEAST_COVER)
            return false;
    }
    return true;
}

/* The roles that the pieces from `first` to `end` have together. Zero if they are no dome. */
static uint8_t judge(const subject *subject, const piece *pieces, uint32_t count, uint32_t first, uint32_t end)
{
    candidate dome = {subject, pieces, count, first, end, ochre_box_empty(), ochre_box_empty()};
    bool has_backs = true;
    for (uint32_t i = 0; i < count; i++) {
        bool is_dome = i >= first && i < end;
        ochre_box *box = is_dome ? &dome.bounds : &dome.rest;
        *box = ochre_box_union(*box, pieces[i].bounds);
        has_backs &= !is_dome || material_of(subject, pieces[i].part)->double_sided;
    }
    if (diagonal(dome.rest) == 0 || !has_room_for(dome.bounds, ochre_box_center(dome.rest))) return 0;
    cover cover = cover_from(&dome, ochre_box_center(dome.rest));
    if (fabs(cover.all) < LEAST_COVER || fabs(cover.overhead) < LEAST_COVER_OVERHEAD) return 0;

    /* From inside a body, its limbs show their fronts. */
    float ratio = diagonal(dome.bounds) / diagonal(dome.rest);
    bool inwards = cover.all > 0;
    if (!inwards && !(has_backs && ratio >= 1 && (float)cover.fronts <= STRAY_SHARE * (float)cover.backs)) return 0;
    bool dwarfs = ratio >= (inwards ? UNFRAMED_SIZE_INWARDS : UNFRAMED_SIZE_OUTWARDS);
    return PART_CASTS_NO_SHADOW | (dwarfs || hides_the_rest(&dome) ? PART_IS_NOT_FRAMED : 0);
}

/* Those that glow come first, the largest leading. */
static int compare_pieces(const void *first, const void *second)
{
    const piece *a = first;
    const piece *b = second;
    if (a->glows != b->glows) return a->glows ? -1 : 1;
    if (a->size != b->size) return a->size > b->size ? -1 : 1;
    return a->part < b->part ? -1 : 1;
}

/* Tries all the large pieces together, as the faces of a box or the layers of a sky, and then each alone. Marks the
 * first dome, takes it off the list, and returns the new count. */
static uint32_t take_dome(const subject *subject, piece *pieces, uint32_t count, uint8_t *roles)
{
    uint32_t first = 0;
    uint32_t end = 0;
    while (end < count && pieces[end].glows && pieces[end].size >= PIECE_SHARE * pieces[0].size)
        end++;
    uint8_t role = end > 1 ? judge(subject, pieces, count, 0, end) : 0;
    for (uint32_t i = 0; !(role & PART_IS_NOT_FRAMED) && i < MIN(count, MAX_TRIES) && pieces[i].glows; i++) {
        uint8_t alone = judge(subject, pieces, count, i, i + 1);
        if (alone <= role) continue;
        role = alone;
        first = i;
        end = i + 1;
    }
    if (!role) return count;
    for (uint32_t i = first; i < end; i++)
        roles[pieces[i].part] = role;
    memmove(pieces + first, pieces + end, (count - end) * sizeof *pieces);
    return count - (end - first);
}

static bool can_be_seen(const ochre_contents *contents, const ochre_part *part)
{
    const ochre_material_desc *desc = &contents->materials[part->material].desc;
    return contents->nodes[part->node].visible && (desc->alpha_mode == OCHRE_ALPHA_OPAQUE || desc->base_color.a > 0);
}

/* Returns whether there was any. */
static bool mark_domes(const subject *subject, piece *pieces, uint8_t *roles)
{
    uint32_t total = 0;
    for (uint32_t i = 0; i < subject->contents->part_count; i++)
        if (can_be_seen(subject->contents, &subject->contents->parts[i])) pieces[total++] = piece_of(subject, i);
    qsort(pieces, total, sizeof *pieces, compare_pieces);
    uint32_t count = total;
    for (uint32_t round = 0, before = count + 1; round < MAX_TRIES && count < before; round++) {
        before = count;
        count = take_dome(subject, pieces, count, roles);
    }
    return count < total;
}

ochre_result sky_dome_find(subject *subject)
{
    const ochre_contents *contents = subject->contents;
    bool any_glows = false;
    for (uint32_t i = 0; i < contents->material_count; i++)
        any_glows |= glows(&contents->materials[i]);
    if (!any_glows) return OCHRE_OK;

    const ochre_hooks *hooks = ochre_get_hooks(subject->gfx);
    piece *pieces = NEW(hooks, piece, contents->part_count);
    uint8_t *roles = pieces ? NEW(hooks, uint8_t, contents->part_count) : NULL;
    ochre_result result = roles ? OCHRE_OK : OCHRE_ERROR_MEMORY;
    if (roles && mark_domes(subject, pieces, roles))
        subject->roles = roles;
    else
        memory_free(hooks, roles);
    memory_free(hooks, pieces);
    return result;
}

float sky_dome_distance(const subject *subject, ochre_ray ray)
{
    float distance = INFINITY;
    for (uint32_t i = 0; subject->roles && i < subject->contents->part_count; i++) {
        if (!(subject->roles[i] & PART_IS_NOT_FRAMED) || !material_of(subject, i)->double_sided) continue;
        ochre_hit hit;
        if (ochre_mesh_intersect(subject->gfx, ochre_model_mesh(subject->gfx, subject->model, i),
                                 world_from_mesh(subject, &subject->contents->parts[i]), ray, &hit))
            distance = fminf(distance, hit.distance);
    }
    return distance;
}
