// Writes a pixel's attachments, other than its colour, into the worlds' buffer.
#ifndef WORLD_PICTURES_GLSL
#define WORLD_PICTURES_GLSL

#include "lib/packing.glsl"

// The pixel's place in [worlds][cameras][height][width].
uint64_t texel;

bool is_wanted(uint attachment)
{
    return has_flag(args.attachments, 1u << attachment);
}

void store_word(uint attachment, uint word)
{
    if (is_wanted(attachment)) uint_pointer(uint64_t(TABLES.pictures[attachment]) + 4 * texel).at[0] = word;
}

void store_floats(uint attachment, vec4 value)
{
    if (is_wanted(attachment)) vec4_pointer(uint64_t(TABLES.pictures[attachment]) + 16 * texel).at[0] = value;
}

void store_place(uint id, float depth, float unit_depth, vec4 position)
{
    store_word(ATTACHMENT_ID, id);
    store_word(ATTACHMENT_DEPTH, floatBitsToUint(depth));
    store_word(ATTACHMENT_UNIT_DEPTH, floatBitsToUint(unit_depth));
    store_floats(ATTACHMENT_POSITION, position);
}

// `factors` are occlusion, roughness and metallic. `coverage` is 1, or 0 with all the rest where nothing is there.
void store_look(vec3 normal, vec3 albedo, vec3 factors, vec3 emissive, float coverage)
{
    store_floats(ATTACHMENT_NORMAL, vec4(normal, coverage));
    store_word(ATTACHMENT_ALBEDO, pack_bytes(vec4(srgb_from_linear(albedo), coverage)));
    store_word(ATTACHMENT_METALLIC_ROUGHNESS, pack_bytes(vec4(factors, coverage)));
    if (is_wanted(ATTACHMENT_EMISSIVE))
        uvec2_pointer(uint64_t(TABLES.pictures[ATTACHMENT_EMISSIVE]) + 8 * texel).at[0] =
            pack_halves(vec4(storable(emissive), coverage));
}

void store_nothing()
{
    store_place(0, 0, 1, vec4(0));
    if (HAS(WORLDS_SURFACES)) store_look(vec3(0), vec3(0), vec3(0), vec3(0), 0);
    if (HAS(WORLDS_MOTION)) store_floats(ATTACHMENT_MOTION, vec4(0));
}

#endif
