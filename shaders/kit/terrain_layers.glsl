// Samples a terrain's layers. Only those projections and copies are read that have a share in the pixel.

// A side's projection starts to show where the normal's part along it is this share of the largest part: at 35 degrees.
const float LEAST_PROJECTION = 0.7;

// The noise that hides tiling has cells of this many tiles, and is cut into bands that each shift the texture.
const float NOISE_TILES = 2;
const float BANDS = 8;
const float BAND_BLEND = 0.4; // the share of a band that mixes two shifts

const float LEAST_UPRIGHT = 0.1; // of a mapped normal, which keeps its slope finite

// A weighted sum. Slopes add where normals would not: Mikkelsen, "Surface Gradient-Based Bump Mapping Framework", 2020.
struct ground {
    vec3 color;
    float roughness;
    vec3 tilt;
};

vec2 random_pair(ivec2 cell)
{
    return unpackUnorm2x16(hash(uint(cell.x) + hash(uint(cell.y))));
}

float value_noise(vec2 place)
{
    ivec2 cell = ivec2(floor(place));
    vec2 ease = smoothstep(0.0, 1.0, fract(place));
    return mix(mix(random_pair(cell).x, random_pair(cell + ivec2(1, 0)).x, ease.x),
               mix(random_pair(cell + ivec2(0, 1)).x, random_pair(cell + 1).x, ease.x), ease.y);
}

// `uv` has the changes to the next pixels too, and `axes` are the image's right and down in the world.
void add_texel(uint index, float weight, mat3x2 uv, mat2x3 axes, inout ground sum)
{
    uint material = custom_material;
    terrain_layer layer = ochre_uniforms.terrain.layers[index];
    sum.color += weight * layer.color * ochre_sample(index, uv[0], uv[1], uv[2]).rgb;
    uint slot = TERRAIN_FIRST_NORMAL_MAP + index;
    if (layer.normal_scale != 0 && has_flag(MATERIAL.map_mask, 1u << slot)) {
        material_map map = MATERIAL.maps[slot];
        vec4 texel = sample_placed(map, uv[0], uv[1], uv[2]);
        vec3 bend = decode_normal(map.options, texel, layer.normal_scale, layer.roughness);
        sum.tilt += axes * vec2(bend.x, -bend.y) * (weight / max(bend.z, LEAST_UPRIGHT));
    }
    sum.roughness += weight * layer.roughness;
}

// Quilez, "Texture repetition", 2015: the third technique.
void add_projection(uint index, float weight, mat3 place, mat2x3 axes, inout ground sum)
{
    mat3x2 uv =
        mat3x2(place[0] * axes, place[1] * axes, place[2] * axes) * ochre_uniforms.terrain.layers[index].repeats;
    bool shifts = has_flag(ochre_uniforms.terrain.layers[index].flags, LAYER_HIDES_TILING);
    float band = shifts ? BANDS * value_noise(uv[0] / NOISE_TILES) : 0;
    float next = saturate((fract(band) - 0.5) / BAND_BLEND + 0.5);
    for_rolled (int i = next < 1 ? 0 : 1; i < (next > 0 ? 2 : 1); i++) {
        vec2 shift = shifts ? random_pair(ivec2(int(band) + i, index)) : vec2(0);
        add_texel(index, weight * (i == 0 ? 1 - next : next), mat3x2(uv[0] + shift, uv[1], uv[2]), axes, sum);
    }
}

// `place` is from the field's first sample, with its changes to the next pixels. On a side, an image stands upright.
void add_layer(uint index, float weight, mat3 place, vec3 normal, inout ground sum)
{
    vec3 shares = vec3(0, 1, 0);
    if (has_flag(ochre_uniforms.terrain.layers[index].flags, LAYER_TRIPLANAR)) {
        shares = max(abs(normal) / largest(abs(normal)) - LEAST_PROJECTION, 0.0);
        shares /= shares.x + shares.y + shares.z;
    }
    for_rolled (int axis = 0; axis < 3; axis++) {
        vec3 right = axis == 0 ? vec3(0, 0, -sign(normal.x)) : vec3(axis == 1 ? 1 : sign(normal.z), 0, 0);
        vec3 down = axis == 1 ? vec3(0, 0, 1) : vec3(0, -1, 0);
        if (shares.x > 0) add_projection(index, weight * shares.x, place, mat2x3(right, down), sum);
        shares = shares.yzx;
    }
}
