/* Where the ground is. Each cell is two triangles, which share the diagonal from its first sample to its last. */
#include "kit/terrain.h"

#include <math.h>

/* Doubles, so that a long ray keeps its aim. X and Z are in cells from the first sample, and Y above the origin. */
typedef struct field_point {
    double x, y, z;
} field_point;

/* A square of 2 to the power of `shift` cells a side. */
typedef struct square {
    uint32_t column, row, shift;
} square;

typedef struct field_ray {
    field_point origin, step; /* for each world unit */
    double reach;
} field_ray;

typedef struct span {
    double from, to;
} span;

static field_point into_field(const terrain *terrain, ochre_vec3 point, ochre_vec3 origin)
{
    double cell = terrain->uniforms.cell;
    return (field_point){((double)point.x - origin.x) / cell, (double)point.y - origin.y,
                         ((double)point.z - origin.z) / cell};
}

/* Moves the point onto the field, and then makes it relative to its cell. */
static square find_cell(const terrain *terrain, field_point *point)
{
    double x = fmin(fmax(point->x, 0), terrain->columns - 1);
    double z = fmin(fmax(point->z, 0), terrain->rows - 1);
    square cell = {MIN((uint32_t)x, terrain->columns - 2), MIN((uint32_t)z, terrain->rows - 2)};
    point->x = x - cell.column;
    point->z = z - cell.row;
    return cell;
}

/* Of the triangle under a place in the cell: its slopes in X and Z, and in Y its height at the cell's first sample. */
static field_point plane_at(const terrain *terrain, square cell, double x, double z)
{
    const float *near = &terrain->heights[(size_t)cell.row * terrain->columns + cell.column];
    const float *far = near + terrain->columns;
    if (x > z) return (field_point){(double)near[1] - near[0], near[0], (double)far[1] - near[1]};
    return (field_point){(double)far[1] - far[0], near[0], (double)far[0] - near[0]};
}

static double height_in(const terrain *terrain, square cell, double x, double z)
{
    field_point plane = plane_at(terrain, cell, x, z);
    return plane.y + plane.x * x + plane.z * z;
}

float ochre_terrain_height(const ochre_context *gfx, ochre_terrain handle, float x, float z)
{
    const terrain *terrain = terrain_get(gfx, handle);
    if (!terrain) return NAN;
    field_point point = into_field(terrain, ochre_v3(x, 0, z), terrain->uniforms.origin);
    square cell = find_cell(terrain, &point);
    return (float)(terrain->uniforms.origin.y + height_in(terrain, cell, point.x, point.z));
}

ochre_vec3 ochre_terrain_normal(const ochre_context *gfx, ochre_terrain handle, float x, float z)
{
    const terrain *terrain = terrain_get(gfx, handle);
    if (!terrain) return ochre_v3(0, 0, 0);
    field_point point = into_field(terrain, ochre_v3(x, 0, z), terrain->uniforms.origin);
    square cell = find_cell(terrain, &point);
    ochre_vec3 sides[2];
    for (uint32_t i = 0; i < 2; i++)
        sides[i] = ochre_vec3_lerp(terrain_sample_normal(terrain, cell.column, cell.row + i),
                                   terrain_sample_normal(terrain, cell.column + 1, cell.row + i), (float)point.x);
    return ochre_vec3_normalize(ochre_vec3_lerp(sides[0], sides[1], (float)point.z));
}

static span clip(span part, double origin, double step, double low, double high)
{
    if (step == 0) return origin >= low && origin <= high ? part : (span){1, 0};
    double enters = ((step > 0 ? low : high) - origin) / step;
    double leaves = ((step > 0 ? high : low) - origin) / step;
    return (span){MAX(part.from, enters), MIN(part.to, leaves)};
}

/* The part of the ray that is over a square, and not above all of its ground. */
static span span_in(const terrain *terrain, const field_ray *ray, square square)
{
    uint32_t tier = MAX(square.shift, terrain->chunk_shift) - terrain->chunk_shift;
    uint32_t shift = terrain->chunk_shift + tier;
    float high = terrain_range(terrain, (terrain_node){square.column >> shift, square.row >> shift, tier})->high;
    uint32_t side = 1u << square.shift;
    span part = {0, ray->reach};
    part = clip(part, ray->origin.x, ray->step.x, square.column, MIN(square.column + side, terrain->columns - 1));
    part = clip(part, ray->origin.z, ray->step.z, square.row, MIN(square.row + side, terrain->rows - 1));
    return clip(part, ray->origin.y, ray->step.y, -INFINITY, high);
}

static field_point point_in(const field_ray *ray, square cell, double distance)
{
    return (field_point){ray->origin.x + distance * ray->step.x - cell.column, ray->origin.y + distance * ray->step.y,
                         ray->origin.z + distance * ray->step.z - cell.row};
}

/* The ray's clearance is linear on each side of the diagonal. Looking for its sign lets none slip between triangles. */
static bool meet_cell(const terrain *terrain, const field_ray *ray, square cell, span part, double *distance)
{
    field_point start = point_in(ray, cell, 0);
    double diagonal = ray->step.x == ray->step.z ? part.from : (start.z - start.x) / (ray->step.x - ray->step.z);
    const double stops[] = {part.from, CLAMP(diagonal, part.from, part.to), part.to};
    double before = 0;
    for (size_t i = 0; i < COUNT_OF(stops); i++) {
        field_point point = point_in(ray, cell, stops[i]);
        double clearance = point.y - height_in(terrain, cell, point.x, point.z);
        if (clearance <= 0) {
            *distance = i ? stops[i - 1] + (stops[i] - stops[i - 1]) * before / (before - clearance) : stops[0];
            return true;
        }
        before = clearance;
    }
    return false;
}

/* Visits squares from the nearest, so the first hit is the answer. */
static bool trace(const terrain *terrain, const field_ray *ray, square *cell, double *distance)
{
    square stack[TERRAIN_STACK_SIZE] = {{.shift = terrain->chunk_shift + terrain->tier_count - 1}};
    uint32_t farthest = (ray->step.x > 0) | (ray->step.z > 0) << 1;
    for (uint32_t count = 1; count > 0;) {
        *cell = stack[--count];
        span part = span_in(terrain, ray, *cell);
        if (part.from > part.to) continue;
        if (cell->shift == 0 && meet_cell(terrain, ray, *cell, part, distance)) return true;
        for (uint32_t i = 0; cell->shift > 0 && i < 4; i++) {
            uint32_t shift = cell->shift - 1;
            square child = {cell->column + ((i ^ farthest) % 2 << shift), cell->row + ((i ^ farthest) / 2 << shift),
                            shift};
            if (child.column < terrain->columns - 1 && child.row < terrain->rows - 1) stack[count++] = child;
        }
    }
    return false;
}

bool ochre_terrain_intersect(const ochre_context *gfx, ochre_terrain handle, ochre_ray ray, float reach, ochre_hit *out)
{
    const terrain *terrain = terrain_get(gfx, handle);
    if (!terrain || !ochre_vec3_is_finite(ray.origin) || !ochre_vec3_is_finite(ray.direction)) return false;
    ochre_vec3 direction = ochre_vec3_normalize(ray.direction);
    if (ochre_vec3_length(direction) == 0 || !(reach >= 0)) return false;

    field_ray local = {into_field(terrain, ray.origin, terrain->uniforms.origin),
                       into_field(terrain, direction, ochre_v3(0, 0, 0)), reach > 0 ? reach : INFINITY};
    /* A ray that goes straight down has no other end. */
    float low = terrain->tiers[terrain->tier_count - 1].ranges->low;
    if (direction.x == 0 && direction.z == 0) local.reach = MIN(local.reach, 2 * fabs(local.origin.y - low));
    square cell;
    double distance;
    if (!trace(terrain, &local, &cell, &distance)) return false;

    field_point point = point_in(&local, cell, distance);
    field_point plane = plane_at(terrain, cell, point.x, point.z);
    *out = (ochre_hit){
        .distance = (float)distance,
        .point = ochre_vec3_add(ray.origin, ochre_vec3_scale(direction, (float)distance)),
        .normal = ochre_vec3_normalize(ochre_v3((float)-plane.x, terrain->uniforms.cell, (float)-plane.z)),
        .triangle = 2 * (cell.row * (terrain->columns - 1) + cell.column) + (point.x > point.z),
    };
    return true;
}
