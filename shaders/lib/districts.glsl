// Which parts of the screen a sprite touches.
#ifndef DISTRICTS_GLSL
#define DISTRICTS_GLSL

const uvec2 NO_BOX = uvec2(~0u, 0); // it starts after every pixel
const uint UNLISTED = ~0u;          // the start of a list that found no room
const uint ENTRY_INDEX_SHIFT = 2 * DISTRICT_CELLS;

// The workgroup's camera, and where its part of each buffer starts.
#define PART (HAS(FEATURE_MANY_CAMERAS) ? gl_WorkGroupID.z : 0)
#define CAMERA (args.first_camera + PART)
#define FIRST_SPRITE (PART * args.group_count * PARTICLE_GROUP_SIZE)
#define FIRST_DISTRICT (PART * (args.district_count + 1))

uint first_start(uint district)
{
    return (PART * args.district_count + district) * args.group_count;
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

uvec2 district_place(uvec2 pixel)
{
    return pixel >> (args.cell_shift + DISTRICT_CELL_BITS);
}

uint district_number(uvec2 place)
{
    return place.y * args.district_columns + place.x;
}

#define FOR_EACH_DISTRICT(place, box)                                                                                  \
    for (uvec2 first = district_place(unpack_pixel(box.x)), last = district_place(unpack_pixel(box.y)), place = first; \
         place.y <= last.y && box != NO_BOX;                                                                           \
         place = place.x < last.x ? place + uvec2(1, 0) : uvec2(first.x, place.y + 1))

// A bit for each column, and then for each row, of a district's cells that the box touches.
uint cell_bits(uvec2 box, uvec2 place)
{
    ivec2 corner = ivec2(place * DISTRICT_CELLS);
    ivec2 first = max(ivec2(unpack_pixel(box.x) >> args.cell_shift) - corner, 0);
    ivec2 last = min(ivec2(unpack_pixel(box.y) >> args.cell_shift) - corner, int(DISTRICT_CELLS) - 1);
    uvec2 bits = (uvec2(2) << last) - (uvec2(1) << first);
    return bits.x | bits.y << DISTRICT_CELLS;
}

#endif
