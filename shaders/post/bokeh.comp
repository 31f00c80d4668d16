#version 460
// Spreads each cell of a coarse grid over its disc of blur. A cell gathers from all whose discs reach it, and keeps
// the foreground apart, since only that may spill over what is sharper.
#include "lib/prelude.glsl"

#include "post/focus.glsl"

layout(local_size_x = TILE_SIDE, local_size_y = TILE_SIDE) in;
ARGS(bokeh_args);

const int MAX_SIDE = int(TILE_SIDE + 2 * BOKEH_MAX_RADIUS);
const float SHARP = 0.5; // the radius of a disc that stays in its cell
const float FILL_WEIGHT = 30;
const int BATCH = 3; // cells that a thread asks for at once, so that their waits overlap

shared uvec2 colors[MAX_SIDE * MAX_SIDE];
shared float confusions[MAX_SIDE * MAX_SIDE];
shared uint widest_near; // a float's bits
shared bool is_varied;

// Loads the cells `first`, and a workgroup's worth later, and so on. A cell is as sharp as the nearest thing in it.
void load_cells(ivec2 corner, int side, int first)
{
    int layer = int(gl_WorkGroupID.z);
    uint taps = (args.cell + 1) / 2;
    int indices[BATCH];
    vec4 sums[BATCH];
    float nearest[BATCH];
    for_unrolled (int i = 0; i < BATCH; i++) {
        indices[i] = min(first + i * int(TILE_THREADS), side * side - 1);
        sums[i] = vec4(0);
        nearest[i] = 0;
    }
    for_rolled (uint y = 0; y < taps; y++)
        for_rolled (uint x = 0; x < taps; x++)
            for_unrolled (int i = 0; i < BATCH; i++) {
                int row = int((float(indices[i]) + 0.5) / float(side)); // cheaper than dividing integers
                vec2 cell = vec2(corner + ivec2(indices[i] - row * side, row));
                vec2 place = (cell + (vec2(x, y) + 0.5) / float(taps)) * float(args.cell);
                sums[i] += sample_frame(args.source, place, layer);
                vec4 depths = gather_around(args.focus.depth, place, layer);
                nearest[i] = max(largest(depths.xyz), max(depths.w, nearest[i]));
            }
    for_unrolled (int i = 0; i < BATCH; i++) {
        colors[indices[i]] = pack_halves(storable_color(sums[i] / float(taps * taps)));
        confusions[indices[i]] = confusion_at(args.focus, camera_of(layer), nearest[i]);
    }
}

// The share of a disc's light that falls on a cell.
float disc_share(float radius, float distance)
{
    return saturate(radius - distance + 0.5) / max(PI * (radius * radius + 1.0 / 12), 1);
}

struct gathered {
    vec4 near;
    vec4 rest;
    vec2 totals;
};

void add_cell(inout gathered sums, float own, int index, float distance, bool has_near)
{
    float other = confusions[index];
    bool is_near = has_near && other < -SHARP;
    // Behind a foreground cell, its neighbours stand in for what it hides.
    float radius = is_near ? -other : has_near && own < -SHARP ? -own : max(min(own, other), SHARP);
    float weight = disc_share(radius, distance);
    // A sharp cell is only seen through the blurred pixels at its side, which must not get its colour.
    if (abs(own) <= SHARP && distance < 1.5 && other > 1 + SHARP) weight = FILL_WEIGHT;
    vec2 weights = is_near ? vec2(weight, 0) : vec2(0, weight);
    vec4 color = unpack_halves(colors[index]);
    if (has_near) sums.near += weights.x * color;
    sums.rest += weights.y * color;
    sums.totals += weights;
}

// `has_near` is a constant, so that a tile with no foreground runs a shorter loop.
vec4 gather(int center, int side, bool has_near, out float spill)
{
    float own = confusions[center];
    float widest = max(max(abs(own), uintBitsToFloat(widest_near)), 1) + 0.499;
    gathered sums = gathered(vec4(0), vec4(0), vec2(0));
    add_cell(sums, own, center, 0, has_near);
    // A quarter of the disc, turned four times: those cells share a distance, and their waits overlap.
    for (int y = 0; y < widest; y++)
        for (int x = 1; x * x + y * y <= widest * widest; x++) {
            float distance = sqrt(float(x * x + y * y));
            ivec4 offsets = ivec4(y, x, -y, -x) * side + ivec4(x, -y, -x, y);
            for_unrolled (int turn = 0; turn < 4; turn++)
                add_cell(sums, own, center + offsets[turn], distance, has_near);
        }
    spill = sums.totals.y > 0 ? min(sums.totals.x, 1) : 1;
    return mix(sums.rest / max(sums.totals.y, 1e-20), sums.near / max(sums.totals.x, 1e-20), spill);
}

void main()
{
    ivec3 cell = THREAD_PIXEL;
    int margin = int(max(args.focus.radius, 1) + 0.499);
    int side = int(TILE_SIDE) + 2 * margin;
    ivec2 corner = ivec2(gl_WorkGroupID.xy * TILE_SIDE) - margin;
    if (gl_LocalInvocationIndex == 0) {
        widest_near = 0;
        is_varied = false;
    }
    for (int i = int(gl_LocalInvocationIndex); i < side * side; i += BATCH * int(TILE_THREADS))
        load_cells(corner, side, i);
    barrier();
    float nearest = 0;
    for (int i = int(gl_LocalInvocationIndex); i < side * side; i += int(TILE_THREADS)) {
        if (colors[i] != colors[0]) is_varied = true;
        nearest = min(nearest, confusions[i]);
    }
    nearest = subgroupMin(nearest);
    if (subgroupElect() && nearest < -SHARP) atomicMax(widest_near, floatBitsToUint(-nearest));
    barrier();
    if (any(greaterThanEqual(uvec2(cell.xy), args.size))) return;

    int center = (cell.y - corner.y) * side + cell.x - corner.x;
    float spill = 0;
    vec4 color = unpack_halves(colors[center]);
    if (is_varied) color = widest_near != 0 ? gather(center, side, true, spill) : gather(center, side, false, spill);
    imageStore(images[args.focus.blurred], cell, color);
    imageStore(images[args.focus.spill], cell, vec4(spill));
}
