// Which parts of the screen a sprite touches.
#ifndef MACROTILES_GLSL
#define MACROTILES_GLSL

const uvec2 NO_BOX = uvec2(~0u, 0); // it starts after every pixel
const uint UNLISTED = ~0u;          // the start of a list that found no room
const uint ENTRY_INDEX_SHIFT = 2 * MACROTILE_CELLS;

// The workgroup's camera, and where its part of each buffer starts.
#define PART (HAS(FEATURE_MANY_CAMERAS) ? gl_WorkGroupID.z : 0)
#define CAMERA (args.first_camera + PART)
#define FIRST_SPRITE (PART * args.group_count * PARTICLE_GROUP_SIZE)
#define FIRST_MACROTILE (PART * (args.macrotile_count + 1))

uint first_start(uint macrotile)
{
    return (PART * args.macrotile_count + macrotile) * args.group_count;
}

uvec2 pack_box(uvec2 first, uvec2 last)
{
    return uvec2(first.x | first.y << 16, last.x | last.y << 16);
}

uvec2 unpack_pixel(uint word)
{
    return uvec2(word & 0xffff, word >> 16);
}

bool box_touches(uvec2 box, uvec2 first, uvec2 last)
{
    return all(lessThanEqual(unpack_pixel(box.x), last)) && all(greaterThanEqual(unpack_pixel(box.y), first));
}

uvec2 macrotile_place(uvec2 pixel)
{
    return pixel >> (args.cell_shift + MACROTILE_CELL_BITS);
}

uint macrotile_number(uvec2 place)
{
    return place.y * args.macrotile_columns + place.x;
}

#define FOR_EACH_MACROTILE(place, box)                                                                                 \
    for (uvec2 first = macrotile_place(unpack_pixel(box.x)), last = macrotile_place(unpack_pixel(box.y)),              \
               place = first;                                                                                          \
         place.y <= last.y && box != NO_BOX;                                                                           \
         place = place.x < last.x ? place + uvec2(1, 0) : uvec2(first.x, place.y + 1))

// A bit for each column, and then for each row, of a macrotile's cells that the box touches.
uint cell_bits(uvec2 box, uvec2 place)
{
    ivec2 corner = ivec2(place * MACROTILE_CELLS);
    ivec2 first = max(ivec2(unpack_pixel(box.x) >> args.cell_shift) - corner, 0);
    ivec2 last = min(ivec2(unpack_pixel(box.y) >> args.cell_shift) - corner, int(MACROTILE_CELLS) - 1);
    uvec2 bits = (uvec2(2) << last) - (uvec2(1) << first);
    return bits.x | bits.y << MACROTILE_CELLS;
}

#endif
