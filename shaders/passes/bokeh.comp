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
    uint taps = (args.focus.cell + 1) / 2;
    vec4 sum = vec4(0);
    vec4 depths = vec4(0);
    for (uint y = 0; y < taps; y++)
        for (uint x = 0; x < taps; x++) {
            vec2 place = (vec2(cell.xy) + (vec2(x, y) + 0.5) / float(taps)) * float(args.focus.cell);
            sum += sample_between(args.source, place, cell.z);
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

vec4 gather(int center, int side, out float spill)
{
    float own = confusions[center];
    float widest = max(max(abs(own), uintBitsToFloat(widest_near)), 1) + 0.499;
    vec4 near = vec4(0);
    vec4 rest = vec4(0);
    vec2 totals = vec2(0);
    for (int y = -int(widest); y <= int(widest); y++) {
        int span = int(sqrt(max(widest * widest - float(y * y), 0)));
        for (int x = -span; x <= span; x++) {
            int index = center + y * side + x;
            float other = confusions[index];
            float distance = sqrt(float(x * x + y * y));
            bool is_near = other < -SHARP;
            // Behind a foreground cell, its neighbours stand in for what it hides.
            float radius = is_near ? -other : own < -SHARP ? -own : max(min(own, other), SHARP);
            float weight = disc_share(radius, distance);
            // A sharp cell is only seen through the blurred pixels at its side, which must not get its colour.
            if (abs(own) <= SHARP && other > 1 + SHARP && distance < 1.5) weight = FILL_WEIGHT;
            vec2 weights = is_near ? vec2(weight, 0) : vec2(0, weight);
            vec4 color = unpack_halves(colors[index]);
            near += weights.x * color;
            rest += weights.y * color;
            totals += weights;
        }
    }
    spill = totals.y > 0 ? min(totals.x, 1) : 1;
    return mix(rest / max(totals.y, 1e-20), near / max(totals.x, 1e-20), spill);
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
    for (int i = int(gl_LocalInvocationIndex); i < side * side; i += int(TILE_THREADS))
        load_cell(camera_of(cell.z), ivec3(corner + ivec2(i % side, i / side), cell.z), i);
    barrier();
    for (int i = int(gl_LocalInvocationIndex); i < side * side; i += int(TILE_THREADS)) {
        if (colors[i] != colors[0]) is_varied = true;
        if (confusions[i] < -SHARP) atomicMax(widest_near, floatBitsToUint(-confusions[i]));
    }
    barrier();
    if (any(greaterThanEqual(uvec2(cell.xy), args.size))) return;

    int center = (cell.y - corner.y) * side + cell.x - corner.x;
    float spill = 0;
    vec4 color = is_varied ? gather(center, side, spill) : unpack_halves(colors[center]);
    imageStore(images[args.focus.blurred], cell, color);
    imageStore(images[args.focus.spill], cell, vec4(spill));
}
