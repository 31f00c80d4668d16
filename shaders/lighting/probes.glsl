// Reads reflection probes and light grids. Both give their light, and in alpha the share left for the environment.
#ifndef PROBES_GLSL
#define PROBES_GLSL

// A surface with its back to a probe's volume leaves the margin this many times sooner, as the far side of a wall must.
const float BACK_FADE_RATE = 16;

float probe_weight(probe_record probe, vec3 offset, vec3 face_normal)
{
    offset += probe.lift * face_normal;
    vec3 outside = offset - clamp(offset, -probe.extent, probe.extent);
    float distance = length(outside);
    if (distance <= probe.radius) return 1;
    float rate = mix(1, BACK_FADE_RATE, saturate(dot(face_normal, outside) / distance));
    return smoothstep(0.0, 1.0, 1 - (distance - probe.radius) * rate * probe.inverse_margin);
}

// Lagarde and Zanuttini, "Local Image-based Lighting with Parallax-corrected Cubemaps", 2012. A wide lobe has no one
// point on the wall, and keeps its direction.
vec3 project_onto_box(probe_record probe, vec3 offset, vec3 direction, float roughness)
{
    offset = clamp(offset, -probe.extent, probe.extent);
    vec3 ahead = probe.extent - mix(offset, -offset, lessThan(direction, vec3(0)));
    vec3 reaches = (ahead + 1e-3 * probe.lift) / max(abs(direction), 1e-12);
    vec3 to_wall = offset - direction * largest(-reaches) - probe.eye;
    return mix(to_wall, direction * length(to_wall), square(roughness));
}

vec4 probe_radiance(vec3 position, vec3 face_normal, vec3 direction, float roughness)
{
    vec3 place = (position - frame.local.slab_origin) * frame.local.slabs_a_unit;
    uvec3 slabs = uvec3(clamp(place, 0.0, PROBE_SLABS - 1.0)) + uvec3(0, 1, 2) * PROBE_SLABS;
    float blur = pow(max(roughness, 1e-6), 1 / 1.5);
    vec4 total = vec4(0, 0, 0, 1);
    for (uint word = 0; word < frame.local.probe_words && total.a > 0; word++, slabs += 3 * PROBE_SLABS) {
        uint_reader masks = frame.local.slab_masks;
        for (uint bits = masks.at[slabs.x] & masks.at[slabs.y] & masks.at[slabs.z]; bits != 0 && total.a > 0;
             bits &= bits - 1) {
            probe_record probe = frame.local.probes.at[32 * word + findLSB(bits)];
            vec3 offset = position - probe.center;
            float share = total.a * probe_weight(probe, offset, face_normal);
            if (share == 0) continue;
            vec3 seen = probe.projects != 0 ? project_onto_box(probe, offset, direction, roughness) : direction;
            vec3 light = textureLod(nonuniformEXT(
                                        samplerCube(cube_textures[nonuniformEXT(probe.cube)], samplers[SAMPLER_CLAMP])),
                                    seen, blur * probe.last_level)
                             .rgb;
            total += share * vec4(probe.intensity * light, -1);
        }
    }
    return total;
}

// The polynomials of the harmonics, without their constant factors.
void harmonic_shapes(vec3 direction, out vec4 low, out vec4 high, out float last)
{
    low = vec4(1, direction.yzx);
    high = direction.xyzx * direction.yzzz * vec4(1, 1, 3, 1) - vec4(0, 0, 1, 0);
    last = square(direction.x) - square(direction.y);
}

// The sampler blends within a layer, and this blends two layers.
vec4 grid_run(grid_record grid, vec3 cell, uint run)
{
    vec2 size = grid.last_cell.xz + 1;
    vec2 place = ((cell.xz + 0.5) / size + vec2(run, 0)) / vec2(GRID_RUNS, 1);
    return mix(sample_level(grid.texels, SAMPLER_CLAMP, vec3(place, floor(cell.y)), 0),
               sample_level(grid.texels, SAMPLER_CLAMP, vec3(place, ceil(cell.y)), 0), fract(cell.y));
}

// In cells: how far a surface counts as standing off itself.
const float WALL_LIFT = 0.04;

// For each axis, a blend of the four edges along it: how much of a wall they cross, and where.
void find_walls(grid_record grid, vec3 low, vec3 cell, out vec3 shares, out vec3 places)
{
    vec2 x = grid_run(grid, vec3(low.x, cell.yz), GRID_WALL_RUN).xy;
    vec2 y = grid_run(grid, vec3(cell.x, low.y, cell.z), GRID_WALL_RUN).zw;
    vec2 z = grid_run(grid, vec3(cell.xy, low.z), GRID_WALL_RUN + 1).xy;
    shares = vec3(x.x, y.x, z.x);
    places = low + vec3(x.y, y.y, z.y) / max(shares, 1e-3);
}

// Moves a point to the cells on its own side of the walls round it, so that the sampler's blend does not cross them.
// The first round heeds any trace of a wall, and so finds the cell that a room's corner belongs to. The second looks
// from there, and widens its step past the end of a wall, where a sharp one would show as a line on the floor.
vec3 beside_walls(grid_record grid, vec3 cell, vec3 normal)
{
    vec3 low = floor(cell);
    vec3 moved = cell;
    for_rolled (uint turn = 0; turn < 2; turn++) {
        vec3 shares;
        vec3 places;
        find_walls(grid, low, moved, shares, places);
        vec3 width = max(turn == 0 ? vec3(0) : 1.5 * (1 - shares), WALL_WIDTH);
        vec3 side = low + clamp(0.5 + (cell + WALL_LIFT * normal - places) / width, 0.0, 1.0);
        moved = mix(cell, side, min(shares * (turn == 0 ? 32 : 2), 1.0));
    }
    return min(moved, grid.last_cell);
}

float channel_light(grid_record grid, vec3 cell, uint channel, vec4 low, vec4 high)
{
    return dot(low, grid_run(grid, cell, 2 * channel)) + dot(high, grid_run(grid, cell, 2 * channel + 1));
}

// Over pi. Ramamoorthi and Hanrahan, "An Efficient Representation for Irradiance Environment Maps", 2001.
vec4 grid_irradiance(vec3 position, vec3 normal)
{
    vec4 total = vec4(0, 0, 0, 1);
    for (uint i = 0; i < frame.local.grid_count; i++) {
        grid_record grid = frame.local.grids[i];
        vec3 place = (position - grid.origin) * grid.inverse_spacing;
        vec3 cell = clamp(place, vec3(0), grid.last_cell);
        float share = total.a * saturate(1 - 2 * largest(abs(place - cell) - grid.reach * grid.inverse_spacing));
        if (share == 0) continue;
        cell = beside_walls(grid, cell, normal);
        vec4 low;
        vec4 high;
        float last;
        harmonic_shapes(normal, low, high, last);
        vec3 light = last * grid_run(grid, cell, GRID_SHARED_RUN).rgb;
        if (FEW_REGISTERS) {
            for_rolled (uint channel = 0; channel < 3; channel++)
                light = vec3(light.gb, light.r + channel_light(grid, cell, channel, low, high));
        } else {
            for_unrolled (uint channel = 0; channel < 3; channel++)
                light[channel] += channel_light(grid, cell, channel, low, high);
        }
        total += share * vec4(grid.intensity * max(light, 0.0), -1);
    }
    return total;
}

#endif
