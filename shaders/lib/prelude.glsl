// What every entry point starts with.
#ifndef PRELUDE_GLSL
#define PRELUDE_GLSL

#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_samplerless_texture_functions : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_EXT_shader_atomic_int64 : require

#include "shared/bindings.h"
#include "shared/scene.h"

layout(constant_id = 0) const uint FEATURES = 0;
#define HAS(feature) ((FEATURES & (feature)) != 0)
#define MODE (FEATURES >> FEATURE_MODE_SHIFT)

// Intel's GPUs have 128 registers a thread, and their compiler keeps much of a loop's body alive all round it. Kernels
// then give up some ways of hiding latency, with the same results.
layout(constant_id = 1) const bool FEW_REGISTERS = false;

#define for_unrolled [[unroll]] for
#define for_rolled [[dont_unroll]] for

// A kernel that gpu_dispatch_long runs defines DIVISIBLE, and is told where its part of the grid starts.
#ifdef DIVISIBLE
#define AFTER_ARGS layout(offset = FIRST_GROUP_OFFSET) uvec2 first_group;
#define GROUP_ID (gl_WorkGroupID + uvec3(first_group.x, 0, first_group.y))
#else
#define AFTER_ARGS
#define GROUP_ID gl_WorkGroupID
#endif

#define ARGS(type)                                                                                                     \
    layout(push_constant, scalar) uniform push_constants                                                               \
    {                                                                                                                  \
        type args;                                                                                                     \
        AFTER_ARGS                                                                                                     \
    }

layout(binding = BINDING_TEXTURES) uniform texture2DArray textures[];
layout(binding = BINDING_TEXTURES) uniform utexture2DArray word_textures[];
layout(binding = BINDING_TEXTURES) uniform textureCube cube_textures[];
layout(binding = BINDING_IMAGES) uniform writeonly image2DArray images[];
layout(binding = BINDING_IMAGES) uniform writeonly uimage2DArray word_images[];
layout(binding = BINDING_SAMPLERS) uniform sampler samplers[SAMPLER_COUNT];
layout(binding = BINDING_CONSTANTS, scalar) uniform constants_block
{
    frame_constants frame;
};

const float PI = 3.14159265358979;
const float HALF_MAX = 65504.0;

#define IS_NULL(pointer) (uint64_t(pointer) == 0)

// A pointer to one element of the array that `pointer` reaches.
#define ELEMENT(type, pointer, index) type##_pointer(uint64_t(type##_stride(uint64_t(pointer)) + (index)))
#define READ_ELEMENT(type, pointer, index) type##_reader(uint64_t(ELEMENT(type, pointer, index)))

// Shares jobs among a dispatch's workgroups. The test comes last because lavapipe, after a test at the top has failed,
// still makes the loads that are the same for all threads. It does so in a short branch too, so an address that only
// a condition makes valid must not be the same for all threads.
#define RUN_JOBS(count, function)                                                                                      \
    if (gl_WorkGroupID.x < (count)) {                                                                                  \
        uint job = gl_WorkGroupID.x;                                                                                   \
        do                                                                                                             \
            function(job);                                                                                             \
        while ((job += gl_NumWorkGroups.x) < (count));                                                                 \
    }

// The thread's pixel, and its layer, which the compiler can then see is the same for the whole workgroup.
#define THREAD_PIXEL ivec3(gl_GlobalInvocationID.xy, gl_WorkGroupID.z)

// The same for a kernel that shades: 32 threads in a row cover 8 by 4 pixels, which share more than 16 by 2 do.
#define SHADING_PIXEL ivec3(GROUP_ID.xy *gl_WorkGroupSize.xy + place_in_tile(gl_LocalInvocationIndex), GROUP_ID.z)

uvec2 place_in_tile(uint lane)
{
    return uvec2((lane & 7) | (lane >> 2 & 8), (lane >> 3 & 3) | (lane >> 4 & 12));
}

// The G-buffer has a layer for each camera: those of the first sample, then those of the second, and so on.
uint camera_in(uint layer)
{
    return !HAS(FEATURE_MANY_CAMERAS) ? 0 : HAS(FEATURE_MULTISAMPLED) ? layer % frame.camera_count : layer;
}

uint sample_in(uint layer)
{
    return !HAS(FEATURE_MULTISAMPLED) ? 0 : HAS(FEATURE_MANY_CAMERAS) ? layer / frame.camera_count : layer;
}

// A single camera lies in the constants, where it takes neither a load nor registers.
view camera_of(uint layer)
{
    if (HAS(FEATURE_MANY_CAMERAS)) return frame.cameras.at[camera_in(layer)];
    return frame.camera;
}

bool has_flag(uint flags, uint flag)
{
    return (flags & flag) != 0;
}

bool is_ignored(uint layer, uint ignored_layers)
{
    return has_flag(ignored_layers, 1u << layer % LAYER_COUNT);
}

uint byte_of(uint word, uint index)
{
    return bitfieldExtract(word, int(8 * index), 8);
}

uint take_lowest(inout uvec2 bits)
{
    uint lowest = bits.x != 0 ? findLSB(bits.x) : 32 + findLSB(bits.y);
    bits = bits.x != 0 ? uvec2(bits.x & bits.x - 1, bits.y) : uvec2(0, bits.y & bits.y - 1);
    return lowest;
}

float square(float value)
{
    return value * value;
}

float saturate(float value)
{
    return clamp(value, 0.0, 1.0);
}

float largest(vec3 value)
{
    return max(value.x, max(value.y, value.z));
}

// Right for vectors too short or too long to square.
vec3 normalize_or(vec3 vector, vec3 fallback)
{
    float size = abs(vector.x) + abs(vector.y) + abs(vector.z);
    return size > 1e-36 && size < 1e36 ? normalize(vector / size) : fallback;
}

// Columns: two tangents and the normal. Duff et al., "Building an Orthonormal Basis, Revisited", 2017.
mat3 basis_around(vec3 normal)
{
    float side = normal.z >= 0 ? 1 : -1;
    float a = -1 / (side + normal.z);
    float b = normal.x * normal.y * a;
    return mat3(1 + side * normal.x * normal.x * a, side * b, -side * normal.x, b, side + normal.y * normal.y * a,
                -normal.y, normal);
}

// What a half-float image can hold: NaN becomes black.
vec3 storable(vec3 light)
{
    return mix(clamp(light, 0.0, HALF_MAX), vec3(0), isnan(light));
}

// These take an index that is the same for all threads.
vec4 sample_level(uint index, uint sampler_index, vec3 place, float level)
{
    return textureLod(sampler2DArray(textures[index], samplers[sampler_index]), place, level);
}

vec3 sample_cube(uint index, vec3 direction, float level)
{
    return textureLod(samplerCube(cube_textures[index], samplers[SAMPLER_CLAMP]), direction, level).rgb;
}

#endif
