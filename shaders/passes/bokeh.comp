#version 460
// Spreads each cell of a coarse grid over its disc of blur. A cell gathers from all whose discs reach it, and keeps
// the foreground apart, since only that may spill over what is sharper.
#include "lib/prelude.glsl"

#include "lib/focus.glsl"

layout(local_size_x = TILE_SIDE, local_size_y = TILE_SIDE) in;
ARGS(bokeh_args);

const int MAX_SIDE = int(TILE_SIDE + 2 * BOKEH_MAX_RADIUS);
const float SHARP = 0.5; // the radius of a disc that stays in its cell
const float FILL_WEIGHT = 30;

shared uvec2 colors[MAX_SIDE * MAX_SIDE];
shared float confusions[MAX_SIDE * MAX_SIDE];
shared uint widest_near; // a float's bits
shared bool is_varied;

// A cell is as sharp as the nearest thing in it.
void load_cell(view seen, ivec3 cell, int index)
{
    uint taps = (args.cell + 1) / 2;
    vec4 sum = vec4(0);
    vec4 depths = vec4(0);
    for_rolled (uint y = 0; y < taps; y++)
        for_rolled (uint x = 0; x < taps; x++) {
            vec2 place = (vec2(cell.xy) + (vec2(x, y) + 0.5) / float(taps)) * float(args.cell);
            sum += sample_frame(args.source, place, cell.z);
            depths = max(depths, gather_around(args.focus.depth, place, cell.z));
        }
    colors[index] = pack_halves(storable_color(sum / float(taps * taps)));
    confusions[index] = confusion_at(args.focus, seen, max(largest(depths.xyz), depths.w));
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

void add_cell(inout gathered sums, float own, int index, float distance)
{
    float other = confusions[index];
    bool is_near = other < -SHARP;
    // Behind a foreground cell, its neighbours stand in for what it hides.
    float radius = is_near ? -other : own < -SHARP ? -own : max(min(own, other), SHARP);
    float weight = disc_share(radius, distance);
    // A sharp cell is only seen through the blurred pixels at its side, which must not get its colour.
    if (abs(own) <= SHARP && distance < 1.5 && other > 1 + SHARP) weight = FILL_WEIGHT;
    vec2 weights = is_near ? vec2(weight, 0) : vec2(0, weight);
    vec4 color = unpack_halves(colors[index]);
    sums.near += weights.x * color;
    sums.rest += weights.y * color;
    sums.totals += weights;
}

vec4 gather(int center, int side, out float spill)
{
    float own = confusions[center];
    float widest = max(max(abs(own), uintBitsToFloat(widest_near)), 1) + 0.499;
    gathered sums = gathered(vec4(0), vec4(0), vec2(0));
    add_cell(sums, own, center, 0);
    // A quarter of the disc, turned four times: those cells share a distance, and their waits overlap.
    for (int y = 0; y < widest; y++)
        for (int x = 1; x * x + y * y <= widest * widest; x++) {
            float distance = sqrt(float(x * x + y * y));
            ivec4 offsets = ivec4(y, x, -y, -x) * side + ivec4(x, -y, -x, y);
            for_unrolled (int turn = 0; turn < 4; turn++)
                add_cell(sums, own, center + offsets[turn], distance);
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
    for (int i = int(gl_LocalInvocationIndex); i < side * side; i += int(TILE_THREADS)) {
        int row = int((float(i) + 0.5) / float(side)); // dividing integers takes ten times as long
        load_cell(camera_of(cell.z), ivec3(corner + ivec2(i - row * side, row), cell.z), i);
    }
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
    vec4 color = is_varied ? gather(center, side, spill) : unpack_halves(colors[center]);
    imageStore(images[args.focus.blurred], cell, color);
    imageStore(images[args.focus.spill], cell, vec4(spill));
}
