// Boxes and ellipsoids of fog, for a kernel with a workgroup for each column of froxels.
#ifndef FOG_VOLUMES_GLSL
#define FOG_VOLUMES_GLSL

shared uint column_volumes[MAX_FOG_VOLUMES / 32];

// Marks those whose spheres touch the cone, or the cylinder, round a column.
void find_column_volumes(view seen, vec2 middle)
{
    uint lane = gl_LocalInvocationIndex;
    if (lane < MAX_FOG_VOLUMES / 32) column_volumes[lane] = 0;
    barrier();
    ray sight = ray_through(seen, middle);
    float half_width = 0.5 * float(FOG.column_side) * length(seen.step_x + seen.step_y) / seen.pixel_size;
    for (uint i = lane; i < args.volume_count; i += FOG_SLICES) {
        fog_volume volume = args.volumes.at[i];
        vec3 center = volume.center - seen.origin - sight.origin;
        float farthest = dot(center, seen.forward) + volume.radius;
        float gap = length(cross(center, normalize(sight.direction))) - volume.radius;
        if (farthest > 0 && gap < half_width * pixel_size_at(seen, farthest))
            atomicOr(column_volumes[i / 32], 1u << i % 32);
    }
    barrier();
}

// Where a line enters and leaves the shape, in its own space. It misses if the second is not the greater.
vec2 span_inside(bool is_round, vec3 origin, vec3 direction)
{
    if (is_round) {
        float middle = -dot(origin, direction) / dot(direction, direction);
        vec3 nearest = origin + middle * direction;
        return middle + vec2(-1, 1) * sqrt(max(1 - dot(nearest, nearest), 0) / dot(direction, direction));
    }
    vec3 inverse = 1 / mix(direction, vec3(1e-20), lessThan(abs(direction), vec3(1e-20)));
    return vec2(largest(-origin * inverse - abs(inverse)), -largest(origin * inverse - abs(inverse)));
}

// The optical depth between two points, the first of which is from the volume's centre. A soft edge is sampled once,
// at a share `along` of the part that is inside.
float depth_in_volume(fog_volume volume, vec3 from, vec3 travel, float along)
{
    mat3 shape_from_world = mat3(volume.axes[0], volume.axes[1], volume.axes[2]);
    vec3 origin = shape_from_world * from;
    vec3 direction = shape_from_world * travel;
    vec2 span = clamp(span_inside(volume.is_round != 0, origin, direction), 0.0, 1.0);
    if (!(span.y > span.x)) return 0;
    vec3 point = abs(origin + mix(span.x, span.y, along) * direction);
    vec3 insides = 1 - (volume.is_round != 0 ? vec3(length(point)) : point);
    vec3 shares = smoothstep(0.0, 1.0, max(insides, 1e-6) * volume.hardness);
    return volume.density * (span.y - span.x) * length(travel) *
           (volume.is_round != 0 ? shares.x : shares.x * shares.y * shares.z);
}

// The optical depth times the colour, and the depth itself. `from` is from the view's origin.
vec4 depth_in_volumes(view seen, vec3 from, vec3 travel, float along)
{
    vec4 total = vec4(0);
    for (uint word = 0; 32 * word < args.volume_count; word++) {
        for (uint bits = column_volumes[word]; bits != 0; bits &= bits - 1) {
            fog_volume volume = args.volumes.at[min(32 * word + findLSB(bits), args.volume_count - 1)];
            total +=
                vec4(volume.color, 1) * depth_in_volume(volume, from - (volume.center - seen.origin), travel, along);
        }
    }
    return total;
}

#endif
