// The frame of every kernel that is a stage of a chain. One with arguments defines STAGE_ARGS as their type first.
#ifndef CHAIN_GLSL
#define CHAIN_GLSL

#include "post/steps.glsl"

layout(local_size_x = TILE_SIDE, local_size_y = TILE_SIDE) in;
layout(push_constant, scalar) uniform push_constants
{
#ifdef STAGE_ARGS
    STAGE_ARGS args;
#endif
    layout(offset = 4 * CHAIN_STAGE_WORDS) chain_args chain;
};

ivec2 chain_size()
{
    return frame_size();
}

bool is_in_chain(ivec3 pixel)
{
    return all(lessThan(pixel.xy, chain_size()));
}

vec4 source_at(ivec3 pixel)
{
    return texelFetch(textures[chain.source], pixel, 0);
}

#define STEP_FLOAT(index) uintBitsToFloat(chain.words[at + (index)])

vec4 run_steps(vec4 color, ivec3 pixel)
{
    color = storable_color(color);
    ivec2 shown = in_picture(pixel.xy);
    for (uint at = 0; at < chain.word_count;) {
        uint word = chain.words[at++];
        uint kind = byte_of(word, 0);
        uint operand = word >> STEP_OPERAND_SHIFT;
        if (kind == STEP_TONEMAP) {
            color = tonemap_over(color, operand, frame.background);
        } else if (kind == STEP_ADD) {
            vec2 place = (vec2(shown) + 0.5) * vec2(STEP_FLOAT(0), STEP_FLOAT(1));
            color.rgb += sample_level(operand, SAMPLER_CLAMP, vec3(place, pixel.z), 0).rgb;
            at += 2;
        } else if (kind == STEP_BACKGROUND) {
            color += (1 - color.a) * frame.background;
        } else if (kind == STEP_MASK) {
            color *= sign(texelFetch(textures[operand], pixel, 0).r);
        } else if (kind == STEP_SCALE) {
            color.rgb = min(color.rgb * texelFetch(textures[operand], ivec3(0, 0, pixel.z), 0).r, HALF_MAX);
        } else if (kind == STEP_GRADE) {
            color.rgb = min(grade(color, STEP_FLOAT(0), STEP_FLOAT(1)), HALF_MAX);
            at += 2;
        } else if (kind == STEP_LUT) {
            color.rgb = look_up(color, operand, STEP_FLOAT(0));
            at += 1;
        } else if (kind == STEP_VIGNETTE) {
            color.rgb *= vignette(shown, ivec2(frame.picture_size), STEP_FLOAT(0));
            at += 1;
        } else if (kind == STEP_GRAIN) {
            color.rgb = add_grain(color, ivec3(shown, pixel.z), STEP_FLOAT(0));
            at += 1;
        } else if (kind == STEP_CROSSHATCH) {
            color.rgb *= mix(1, crosshatch(color, shown, STEP_FLOAT(1)), STEP_FLOAT(0));
            at += 2;
        } else {
            vec4 fog = vec4(STEP_FLOAT(0), STEP_FLOAT(1), STEP_FLOAT(2), STEP_FLOAT(3));
            color.rgb = add_fog(color, pixel, operand, fog, STEP_FLOAT(4), STEP_FLOAT(5));
            at += 6;
        }
    }
    return color;
}

void store_result(vec4 color, ivec3 pixel)
{
    imageStore(images[chain.result], pixel,
               has_flag(chain.flags, CHAIN_ENCODE) ? encode(color, pixel.xy, has_flag(chain.flags, CHAIN_DITHER))
                                                   : min(color, HALF_MAX));
}

// Takes what the stage made of a pixel through the rest of the chain.
void finish_chain(vec4 color, ivec3 pixel)
{
    store_result(run_steps(color, pixel), pixel);
}

#endif
