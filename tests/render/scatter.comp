#version 460
// A workgroup for each bin of directions counts its share of the samples, and sums the density over the bin.
#include "lib/prelude.glsl"

#include "lighting/scatter.glsl"
#include "scatter.h"

layout(local_size_x = BIN_POINTS, local_size_y = BIN_POINTS) in;
ARGS(scatter_args);

scatterer describe()
{
    ochre_surface surface = plain_surface(vec3(0, 0, 1));
    surface.layered = true;
    surface.base_color = vec3(0.9, 0.5, 0.2);
    surface.metallic = args.metallic;
    surface.roughness = args.roughness;
    surface.anisotropy = args.anisotropy;
    surface.anisotropy_direction = vec3(0.6, 0.8, 0);
    surface.clearcoat = args.clearcoat;
    surface.clearcoat_roughness = 0.5;
    surface.clearcoat_normal = vec3(0, 0.28, 0.96);
    surface.sheen_color = vec3(args.sheen);
    surface.sheen_roughness = 0.5;
    surface.diffuse_transmission = args.diffuse_transmission;
    surface.transmission = args.transmission;
    return prepare_scatterer(surface, direction_from(args.cosine, 0.1), args.glass_kind, 1.5, false, true);
}

void main()
{
    scatterer one = describe();
    uint bin = gl_WorkGroupID.x;
    vec2 inside = (vec2(gl_LocalInvocationID.xy) + 0.5) / BIN_POINTS;
    vec2 place = (vec2(bin % BINS_A_SIDE, bin / BINS_A_SIDE) + inside) / BINS_A_SIDE;
    uint thread = bin * BIN_POINTS * BIN_POINTS + gl_LocalInvocationIndex;
    // Rows are of equal angle, since lobes round a pole would otherwise fall between the points.
    float area = 2 * PI * PI * sin(PI * place.y) / square(BINS_A_SIDE * BIN_POINTS);
    args.chances.at[thread] = area * scatter_density(one, direction_from(cos(PI * place.y), place.x));

    vec3 random = vec3(uvec3(hash(3 * thread), hash(3 * thread + 1), hash(3 * thread + 2)) >> 8) * exp2(-24.0);
    scatter_sample chosen = sample_scatter(one, random.xy, random.z);
    vec3 to_light = normalize(chosen.to_light);
    place = vec2(fract(atan(to_light.y, to_light.x) / (2 * PI)), acos(clamp(to_light.z, -1.0, 1.0)) / PI);
    uvec2 cell = min(uvec2(place * BINS_A_SIDE), BINS_A_SIDE - 1);
    if (chosen.density > 0) atomicAdd(args.counts.at[cell.y * BINS_A_SIDE + cell.x], 1);
}
