// Reads the poses that things ride on.
#ifndef POSES_GLSL
#define POSES_GLSL

// By its bits, since a compiler may take it that no float is NaN. Past this size, products would overflow.
bool is_sane(vec3 value)
{
    return all(lessThan(floatBitsToUint(value) & 0x7fffffffu, uvec3(floatBitsToUint(1e12))));
}

bool is_sane(mat4x3 pose)
{
    return is_sane(pose[0]) && is_sane(pose[1]) && is_sane(pose[2]) && is_sane(pose[3]);
}

// Zeroes, which hide a thing, for a quaternion of no length.
mat3 rotation_of(vec3 axis, float real)
{
    float size = dot(axis, axis) + real * real;
    mat3 crossing = mat3(0, axis.z, -axis.y, -axis.z, 0, axis.x, axis.y, -axis.x, 0);
    return (mat3(real * real - dot(axis, axis)) + 2 * outerProduct(axis, axis) + 2 * real * crossing) /
           (size == 0 ? 1 : size);
}

mat4x3 stored_pose(float_reader floats, uint format)
{
    mat4x3 pose;
    if (format >= POSE_POSITION_XYZW) {
        vec4 turn = vec4(floats.at[3], floats.at[4], floats.at[5], floats.at[6]);
        if (format == POSE_POSITION_WXYZ) turn = turn.yzwx;
        pose = mat4x3(rotation_of(turn.xyz, turn.w));
        pose[3] = vec3(floats.at[0], floats.at[1], floats.at[2]);
        return pose;
    }
    uvec2 strides = format == POSE_COLUMNS ? uvec2(4, 1) : uvec2(1, 4);
    for_unrolled (uint column = 0; column < 4; column++)
        for_unrolled (uint row = 0; row < 3; row++)
            pose[column][row] = floats.at[column * strides.x + row * strides.y];
    return pose;
}

// Zeroes if it is not finite.
mat4x3 pose_of(uint world, uint number)
{
    uint64_t index = uint64_t(world * TABLES.pose_count + (number == NO_POSE ? 0 : number)) * TABLES.floats_a_pose;
    mat4x3 pose = stored_pose(float_reader(uint64_t(TABLES.poses) + 4 * index), TABLES.pose_format);
    return number == NO_POSE ? mat4x3(1) : is_sane(pose) ? pose : mat4x3(0);
}

// A camera takes no scale from its pose. Zeroes if that has collapsed.
mat3 turn_of(mat4x3 pose)
{
    mat3 turn;
    for_unrolled (int i = 0; i < 3; i++)
        turn[i] = normalize_or(pose[i], vec3(0));
    return abs(determinant(turn)) > 1e-3 ? turn : mat3(0);
}

#endif
