// The cache in which live light's rays end, after Gautron, "Real-Time Ray-Traced Ambient Occlusion of Complex Scenes
// using Spatial Hashing", 2020. Keys change only between rounds, and the greatest request wins, so that no race shows.
#ifndef CELLS_GLSL
#define CELLS_GLSL

#include "lib/packing.glsl"
#include "lib/view.glsl"

// A cell is a cube with a side of 2 ^ level, for the surfaces in it that face most along one of six directions.
struct cell_name {
    ivec3 place; // from the cell of that level that has the camera
    int level;
    uint facing;
};

const uint PLACE_BITS = 17;
const int LEVEL_BIAS = 128;

// A site that the camera's own rays found comes first, and then each bounce after the one before. So a cell that a wall
// cuts takes its light from the camera's side, and a sealed room never hears of the outside.
const uint FIRST_RANK = 7;

int level_at(vec3 position)
{
    float along = dot(position, frame.camera.forward);
    float aside = length(position - along * frame.camera.forward);
    float height = pixel_size_at(frame.camera, abs(along)) * float(frame.picture_size.y);
    float size = max(max(height, aside), -along) / frame.cache.cells_across;
    return int(clamp(round(log2(size)), -60, 60));
}

// The camera's place, in cells of a level: the whole ones, which wrap round, and the rest.
ivec3 eye_cell(int level, out vec3 rest)
{
    precise vec3 coarse = frame.cache.eye * exp2(-level);
    precise vec3 fine = frame.cache.eye_rest * exp2(-level);
    precise vec3 sum = fract(coarse) + fract(fine);
    rest = sum;
    const float WRAP = 1 << PLACE_BITS;
    return ivec3(mod(floor(coarse), WRAP)) + ivec3(mod(floor(fine), WRAP));
}

vec3 in_cells(vec3 position, int level)
{
    vec3 rest;
    eye_cell(level, rest);
    return position * exp2(-level) + rest;
}

uint facing_of(vec3 normal)
{
    vec3 size = abs(normal);
    uint axis = size.x == largest(size) ? 0 : size.y >= size.z ? 1 : 2;
    return 2 * axis + uint(normal[axis] < 0);
}

uint64_t key_of(cell_name name)
{
    vec3 rest;
    u64vec3 place = u64vec3(uvec3(name.place + eye_cell(name.level, rest)) & (1u << PLACE_BITS) - 1);
    return place.x | place.y << PLACE_BITS | place.z << 2 * PLACE_BITS |
           uint64_t(name.facing | name.level + LEVEL_BIAS << 3) << 3 * PLACE_BITS;
}

cell_name name_of_key(uint64_t key)
{
    uint top = uint(key >> 3 * PLACE_BITS);
    int level = int(top >> 3) - LEVEL_BIAS;
    vec3 rest;
    ivec3 place = ivec3(uvec3(key, key >> PLACE_BITS, key >> 2 * PLACE_BITS)) - eye_cell(level, rest);
    return cell_name(bitfieldExtract(place, 0, int(PLACE_BITS)), level, top & 7);
}

uint tag_of(uint64_t key)
{
    return hash(uint(key >> 32) + hash(uint(key) ^ 0x68e31da4u)) | 1;
}

const uint NO_SLOT = ~0u;

// Returns the key's slot if it is there. `vacancy` is where it would go.
uint find_cell(uint64_t key, out uint vacancy)
{
    uint home = hash(uint(key) + hash(uint(key >> 32))) & frame.cache.capacity - 1;
    uint first = home & ~(BUCKET_CELLS - 1);
    uvec4_reader rows = uvec4_reader(uint64_t(ELEMENT(uint, frame.cache.tags, first)));
    uvec4 tags[2] = uvec4[](rows.at[0], rows.at[1]);
    uint tag = tag_of(key);
    uint found = NO_SLOT;
    uint empty = 0;
    for_unrolled (uint i = 0; i < BUCKET_CELLS; i++) {
        if (tags[i / 4][i % 4] == tag) found = first + i;
        if (tags[i / 4][i % 4] == 0) empty |= 1u << i;
    }
    uint turned = (empty | empty << BUCKET_CELLS) >> home - first;
    vacancy = empty == 0 ? NO_SLOT : first + (home + findLSB(turned)) % BUCKET_CELLS;
    return found;
}

// Returns false for a cell that has no light yet.
bool read_slot(uint slot, out vec4 light)
{
    light = vec4(0);
    if (slot == NO_SLOT) return false;
    light = frame.cache.cells.at[slot].light;
    return frame.cache.cells.at[slot].age > 0;
}

bool read_cell(cell_name name, out vec4 light)
{
    uint vacancy;
    return read_slot(find_cell(key_of(name), vacancy), light);
}

cell_name cell_at(vec3 position, vec3 normal, int level)
{
    return cell_name(ivec3(floor(in_cells(position, level))), level, facing_of(normal));
}

// A point where rays can start, which rounding cannot take into the surface or into one beside it. `clear` is a way
// from the surface that is known to be free.
vec3 site_near(vec3 position, vec3 normal, vec3 clear, int level)
{
    float size = exp2(level);
    return position + normal * (size / 400) + clear * min(0.5, size / 100 / length(clear));
}

// A site is its rank, a random number, its normal, and ten bits for each of its coordinates in the cell.
uint64_t pack_site(vec3 inside, vec3 normal, uint rank, uint random)
{
    uvec3 steps = uvec3(min(inside * 1024, 1023));
    uint direction = pack_direction(normal);
    direction = direction >> 7 & 0x1ff | direction >> 23 << 9;
    return packUint2x32(
        uvec2(steps.x | steps.y << 10 | steps.z << 20, direction | (random & 0x7ff) << 18 | rank << 29));
}

uint rank_of_site(uint64_t site)
{
    return uint(site >> 61);
}

vec3 normal_of_site(uint64_t site)
{
    uint bits = uint(site >> 32);
    return unpack_direction(((bits & 0x1ff) << 7 | (bits >> 9 & 0x1ff) << 23) + 0x400040);
}

vec3 position_of_site(uint64_t key, uint64_t site)
{
    cell_name name = name_of_key(key);
    vec3 rest;
    eye_cell(name.level, rest);
    vec3 inside = (vec3(uvec3(site, site >> 10, site >> 20) & 0x3ff) + 0.5) / 1024;
    return (vec3(name.place) + inside - rest) * exp2(name.level);
}

// Asks for the site's cell to be kept, or made, and returns its slot. A rank of zero asks for nothing.
uint request_cell(vec3 site, vec3 normal, int level, uint rank, uint random)
{
    uint64_t key = key_of(cell_at(site, normal, level));
    uint vacancy;
    uint slot = find_cell(key, vacancy);
    uint asked = slot != NO_SLOT ? slot : vacancy;
    uint64_t request = slot != NO_SLOT ? pack_site(fract(in_cells(site, level)), normal, rank, random) : key;
    if (rank != 0 && asked != NO_SLOT && frame.cache.cells.at[asked].request < request)
        atomicMax(frame.cache.cells.at[asked].request, request);
    return slot;
}

// The enclosure of a site whose own cell is in `slot`. A larger cell stands in for one that is not there yet.
vec4 cached_light(uint slot, vec3 site, vec3 normal, int level)
{
    vec4 light;
    bool is_known = read_slot(slot, light);
    for_rolled (int up = 1; up <= 3 && !is_known; up++)
        is_known = read_cell(cell_at(site, normal, level + up), light);
    return light;
}

// Blends in the cells beside it, and those that face other ways, where they would show as blocks. One behind a wall may
// be far brighter, so none counts for much more than `own`.
vec4 smoothed_light(vec4 own, vec3 site, vec3 normal, int level)
{
    const float MOST_RATIO = 4;
    vec3 place = in_cells(site, level);
    vec4 sum = 1e-3 * own;
    float total = 1e-3;
    for_rolled (uint i = 0; i < 12; i++) {
        uint axis = i / 4;
        bvec3 is_along = equal(uvec3(0, 1, 2), uvec3(axis));
        vec3 corner = vec3(axis == 0 ? uvec3(0, i, i >> 1) & 1 : uvec3(i, axis == 1 ? 0 : i >> 1, i >> 1) & 1);
        vec3 cell = mix(floor(place - 0.5) + corner, floor(place), is_along);
        vec3 shares = mix(1 - abs(place - 0.5 - cell), vec3(square(square(normal[axis])) - 0.02), is_along);
        float weight = shares.x * shares.y * shares.z;
        vec4 light;
        if (weight <= 0 || !read_cell(cell_name(ivec3(cell), level, 2 * axis + uint(normal[axis] < 0)), light))
            continue;
        light.rgb *= min(MOST_RATIO * (largest(abs(own.rgb)) + own.a * largest(abs(light.rgb))) /
                             (largest(abs(light.rgb)) + 1e-30),
                         1);
        light.a = min(light.a, MOST_RATIO * own.a);
        sum += weight * light;
        total += weight;
    }
    return sum / total;
}

// A transparent surface has no rays of its own, and takes its light from the cache.
vec3 transparent_site(vec3 position, vec3 normal, vec3 to_eye, int level)
{
    return site_near(position, normal, to_eye * exp2(level), level);
}

#endif
