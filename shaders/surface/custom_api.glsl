// What a custom shader can call, and then its own code.
#ifndef CUSTOM_API_GLSL
#define CUSTOM_API_GLSL

#include "surface/maps.glsl"

// Whoever calls one of the shader's functions sets this first.
uint custom_material;
view custom_view; // for a vertex program

// The block has C's layout.
#define OCHRE_UNIFORMS layout(buffer_reference, scalar, buffer_reference_align = 16) readonly buffer ochre_uniform_block
#define ochre_uniforms ochre_uniform_block(custom_uniforms())

// A kernel that defines SEES_THE_PAST can turn the shader's inputs back.
#ifdef SEES_THE_PAST
float custom_time;
bool custom_takes_past_uniforms;
#else
#define custom_time frame.time
const bool custom_takes_past_uniforms = false;
#endif

// The uniforms end the record, and their past comes just before them.
uint64_t custom_uniforms()
{
    uint words = SHADER_UNIFORM_WORDS + (custom_takes_past_uniforms ? PAST_UNIFORM_WORDS : 0);
    return uint64_t(ELEMENT(material_record, frame.materials, custom_material + 1)) - 4 * words;
}

float ochre_time()
{
    return custom_time;
}

vec4 ochre_sample(uint texture_number, vec2 uv, vec2 uv_dx, vec2 uv_dy)
{
    uint material = custom_material;
    uint slot = MAP_SHADER + min(texture_number, SHADER_TEXTURES - 1);
    return has_flag(MATERIAL.map_mask, 1u << slot) ? sample_placed(MATERIAL.maps[slot], uv, uv_dx, uv_dy) : vec4(1);
}

vec4 ochre_sample(uint texture_number, vec2 uv)
{
    return ochre_sample(texture_number, uv, vec2(0), vec2(0));
}

vec4 ochre_sample(uint texture_number, ochre_point point)
{
    uint material = custom_material;
    uint slot = MAP_SHADER + min(texture_number, SHADER_TEXTURES - 1);
    return has_flag(MATERIAL.map_mask, 1u << slot) ? sample_at(MATERIAL.maps[slot], point) : vec4(1);
}

#if defined(KIT_TERRAIN)
#include "kit/terrain.glsl"
#elif defined(KIT_IMPOSTOR)
#include "kit/impostor.glsl"
#else
#include "user.glsl"
#endif

#ifdef OCHRE_HAS_UNIFORMS
// GLSL has no static assertion, but a call with no matching function makes the compiler print this name.
void OCHRE_UNIFORMS_must_fit_in_256_bytes(out uint fits[1])
{
}

void check_uniforms()
{
    uint fits[uint64_t(ochre_uniform_block(uint64_t(0)) + 1) <= 4 * SHADER_UNIFORM_WORDS ? 1 : 2];
    OCHRE_UNIFORMS_must_fit_in_256_bytes(fits);
}
#endif

#endif
