// Fits a line to some channels of some texels of a block: its two ends, and an index along it for each texel.
#ifndef BC7_LINE_GLSL
#define BC7_LINE_GLSL

#include "resources/block.glsl"

const uint ALL_TEXELS = 0xffff;
const uint REFINEMENTS = 3;

// The cost of changing an alpha of 0 or 255, which would haze what is clear, or roughen a mirror that has a normal map.
// No error in colour comes near it.
const float ALPHA_PENALTY = 1e8;

vec4 texel_at(uint index)
{
    uint texel = block_texels[index];
    return vec4(uvec4(texel, texel >> 8, texel >> 16, texel >> 24) & 255);
}

bool is_member(uint members, uint texel)
{
    return has_flag(members, 1u << texel);
}

// Sums over some texels.
struct moments {
    float count;
    vec4 sum;
    mat4 products;
};

moments moments_of(uint members)
{
    moments result = moments(float(bitCount(members)), vec4(0), mat4(0));
    for_unrolled (uint i = 0; i < BLOCK_TEXELS; i++) {
        if (!is_member(members, i)) continue;
        result.sum += texel_at(i);
        result.products += outerProduct(texel_at(i), texel_at(i));
    }
    return result;
}

moments moments_without(moments whole, moments part)
{
    return moments(whole.count - part.count, whole.sum - part.sum, whole.products - part.products);
}

// The direction in which texels vary most, with the sums of their squared distances along it and from it.
struct spread {
    vec4 axis;
    float along, across;
};

// By power iteration, from the channel that varies most. `channels` is 1 for those that count, and 0 for the rest.
spread spread_of(moments texels, vec4 channels)
{
    mat4 scatter = matrixCompMult(texels.products - outerProduct(texels.sum, texels.sum) / texels.count,
                                  outerProduct(channels, channels));
    vec4 axis = scatter[0];
    float widest = scatter[0][0];
    float total = widest;
    for_unrolled (uint i = 1; i < 4; i++) {
        if (scatter[i][i] > widest) axis = scatter[i];
        widest = max(widest, scatter[i][i]);
        total += scatter[i][i];
    }
    if (widest < 0.25) return spread(vec4(0), 0, 0);
    axis = normalize(scatter * (scatter * (axis / widest) / widest));
    float along = dot(axis, scatter * axis);
    return spread(axis, along, max(total - along, 0));
}

struct line_format {
    vec4 channels;
    uint end_bits; // with the low bit
    uint low_bits; // none, one that the ends share, or one for each
    uint index_bits;
};

// The ends are as a decoder widens them to 8 bits, and an index takes 4 bits. Other channels and texels are zero.
struct line {
    uvec2 ends;
    uint64_t indices;
    float error;
};

vec4 widen(vec4 code, uint bits)
{
    return floor(code * (exp2(8 - float(bits)) + exp2(8 - 2 * float(bits))));
}

// With a low bit, the codes of all channels are even or all are odd.
vec4 round_end(vec4 end, line_format format, float low_bit)
{
    float greatest = float((1u << format.end_bits) - 1);
    float stride = format.low_bits > 0 ? 2 : 1;
    vec4 high_bits = round((end * greatest / 255 - low_bit) / stride);
    return widen(clamp(high_bits, 0, floor(greatest / stride)) * stride + low_bit, format.end_bits) * format.channels;
}

float alpha_penalty(float alpha, float decoded, line_format format)
{
    bool is_kept = format.channels.a > 0 && (alpha <= 0 || alpha >= 255);
    return is_kept && decoded != clamp(alpha, 0, 255) ? ALPHA_PENALTY : 0;
}

float end_error(vec4 end, vec4 rounded, line_format format)
{
    vec4 miss = (end - rounded) * format.channels;
    return dot(miss, miss) + alpha_penalty(round(end.a), rounded.a, format);
}

void round_ends(inout vec4 low, inout vec4 high, line_format format)
{
    mat2x4 even = mat2x4(round_end(low, format, 0), round_end(high, format, 0));
    mat2x4 odd = mat2x4(round_end(low, format, 1), round_end(high, format, 1));
    vec2 gain = vec2(end_error(low, even[0], format) - end_error(low, odd[0], format),
                     end_error(high, even[1], format) - end_error(high, odd[1], format));
    if (format.low_bits < 2) gain = vec2(gain.x + gain.y) * float(format.low_bits);
    low = gain.x > 0 ? odd[0] : even[0];
    high = gain.y > 0 ? odd[1] : even[1];
}

line choose_indices(uint members, vec4 low, vec4 high, line_format format, out shares sums)
{
    line result = line(uvec2(packUnorm4x8(low / 255), packUnorm4x8(high / 255)), 0, 0);
    float greatest = float((1u << format.index_bits) - 1);
    vec4 span = high - low;
    vec4 to_index = span * greatest / max(dot(span, span), 1);
    sums = NO_SHARES;
    for_unrolled (uint i = 0; i < BLOCK_TEXELS; i++) {
        if (!is_member(members, i)) continue;
        vec4 texel = texel_at(i) * format.channels;
        float index = clamp(round(dot(texel - low, to_index)), 0, greatest);
        float share = round(index * (64 / greatest)) / 64;
        vec4 decoded = floor(low + span * share + 0.5);
        result.indices |= uint64_t(uint(index)) << 4 * i;
        result.error += dot(decoded - texel, decoded - texel) + alpha_penalty(texel.a, decoded.a, format);
        add_share(sums, share, texel);
    }
    return result;
}

// Starts from the texels' extent along their axis, and then chooses indices and ends by turns.
line fit_line(uint members, line_format format)
{
    moments texels = moments_of(members);
    vec4 mean = texels.sum / texels.count;
    vec4 axis = spread_of(texels, format.channels).axis;
    vec2 extent = vec2(0);
    for_unrolled (uint i = 0; i < BLOCK_TEXELS; i++) {
        float place = is_member(members, i) ? dot(texel_at(i) - mean, axis) : 0;
        extent = vec2(min(extent.x, place), max(extent.y, place));
    }
    vec4 low = mean + extent.x * axis;
    vec4 high = mean + extent.y * axis;
    line best = line(uvec2(0), 0, NO_FIT);
    for_rolled (uint pass = 0; pass < REFINEMENTS; pass++) {
        round_ends(low, high, format);
        shares sums;
        line tried = choose_indices(members, low, high, format, sums);
        if (tried.error >= best.error) break;
        best = tried;
        solve_ends(sums, low, high);
    }
    return best;
}

#endif
