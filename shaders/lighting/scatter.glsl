// The BRDF for paths: `evaluate` gives what reflect_light does and what glass adds, `sample` chooses a direction in
// about that proportion, and `density` says how likely it is to choose one.
#ifndef SCATTER_GLSL
#define SCATTER_GLSL

#include "lighting/brdf.glsl"
#include "lighting/transmission.glsl"
#include "rays/sampler.glsl"

const uint LOBE_DIFFUSE = 0; // with sheen
const uint LOBE_BACK = 1;
const uint LOBE_SPECULAR = 2;
const uint LOBE_COAT = 3;
const uint LOBE_GLASS = 4;
const uint LOBE_COUNT = 5;

struct scatterer {
    ochre_surface surface;
    bsdf_terms terms;
    glass pane;
    bool is_clear; // only `sample` then knows of its glass
    mat3 axes;
    vec3 local_eye;
    float chances[LOBE_COUNT];
    vec3 matte_albedo;
    vec3 gloss_albedo;
};

// `ior` is above 1. `favours_faint` samples a faint lobe more than its share, as suits one that shows a picture.
scatterer prepare_scatterer(ochre_surface surface, vec3 to_eye, uint glass_kind, float ior, bool is_clear,
                            bool favours_faint)
{
    surface.normal = facing_eye(surface.normal, to_eye);
    surface.clearcoat_normal = facing_eye(surface.clearcoat_normal, to_eye);
    scatterer made;
    made.surface = surface;
    made.terms = prepare_bsdf(surface, to_eye);
    made.is_clear = is_clear;
    made.axes = has_lobes(surface) && surface.anisotropy > 0 ? grain_frame(surface) : basis_around(surface.normal);
    made.local_eye = to_eye * made.axes;
    // A thin wall scatters less as its index nears that of the air.
    float alpha = square(surface.roughness) * (glass_kind == GLASS_THIN ? saturate(2 * ior - 2) : 1);
    made.pane = glass(glass_kind, glass_kind == GLASS_LEFT ? 1 / ior : ior, max(alpha, is_clear ? 1e-6 : 1e-3),
                      largest(surface.reflectance) * surface.specular, surface.specular);
    if (!HAS(FEATURE_TRANSMISSION)) made.terms.refracted = vec3(0);

    bsdf_terms terms = made.terms;
    vec3 albedos[LOBE_COUNT] = vec3[](terms.diffuse + terms.sheen * terms.sheen_albedo, terms.back_diffuse,
                                      terms.specular, vec3(terms.coat_albedo), terms.refracted);
    if (HAS(FEATURE_TRANSMISSION) && glass_kind == GLASS_LEFT) {
        albedos = vec3[](vec3(0), vec3(0), vec3(0), vec3(0), vec3(1));
        made.terms.refracted = vec3(1);
    }
    float total = 1e-20;
    made.matte_albedo = albedos[LOBE_DIFFUSE] + albedos[LOBE_BACK];
    made.gloss_albedo = albedos[LOBE_SPECULAR] + albedos[LOBE_COAT] + albedos[LOBE_GLASS];
    for_unrolled (uint lobe = 0; lobe < LOBE_COUNT; lobe++) {
        float albedo = max(dot(albedos[lobe], vec3(1)), 0);
        made.chances[lobe] = favours_faint ? sqrt(albedo) : albedo;
        total += made.chances[lobe];
    }
    for_unrolled (uint lobe = 0; lobe < LOBE_COUNT; lobe++)
        made.chances[lobe] /= total;
    return made;
}

// Whether light from behind can show.
bool is_two_sided(scatterer one)
{
    return one.chances[LOBE_BACK] > 0 || (one.chances[LOBE_GLASS] > 0 && !one.is_clear);
}

float rough_glass_density(scatterer one, vec3 to_light)
{
    if (!HAS(FEATURE_TRANSMISSION) || one.chances[LOBE_GLASS] == 0 || one.is_clear) return 0;
    return glass_density(one.pane, one.local_eye, to_light * one.axes);
}

float coat_alpha(scatterer one)
{
    return square(max(one.surface.clearcoat_roughness, MIN_ROUGHNESS));
}

// With the cosine.
vec3 evaluate_scatter(scatterer one, vec3 to_light)
{
    vec3 value = one.terms.refracted * rough_glass_density(one, to_light);
    if (HAS(FEATURE_TRANSMISSION) && one.pane.kind == GLASS_LEFT) return value;
    return value + reflect_light(one.surface, one.terms, to_light);
}

// The share of `value`, which is that of this direction, that is diffuse or sheen.
vec3 matte_share(scatterer one, vec3 to_light, vec3 value)
{
    if (one.matte_albedo == vec3(0)) return vec3(0);
    one.terms.face_on = one.terms.grazing = vec3(0);
    one.surface.clearcoat = 0;
    return reflect_light(one.surface, one.terms, to_light) / max(value, 1e-20);
}

float scatter_density(scatterer one, vec3 to_light)
{
    float cosine = dot(one.surface.normal, to_light);
    vec3 halfway = halfway_between(to_light, one.terms.to_eye);
    float density = (cosine > 0 ? one.chances[LOBE_DIFFUSE] : one.chances[LOBE_BACK]) * abs(cosine) / PI;
    if (cosine > 0 && one.chances[LOBE_SPECULAR] > 0) {
        vec2 alpha = grain_alphas(one.surface, one.terms.alpha);
        // As the lobe itself rounds it, which near a mirror's peak is far from exact.
        float facets = has_lobes(one.surface) && one.surface.anisotropy != 0
                           ? anisotropic_distribution(halfway * one.axes, alpha)
                           : ggx_distribution(dot(one.surface.normal, halfway), alpha.y);
        density +=
            one.chances[LOBE_SPECULAR] * facets / (2 * (one.local_eye.z + length(one.local_eye * vec3(alpha, 1))));
    }
    if (one.chances[LOBE_COAT] > 0 && dot(one.surface.clearcoat_normal, to_light) > 0) {
        float n_dot_v = one.terms.coat_n_dot_v;
        float facets = ggx_distribution(dot(one.surface.clearcoat_normal, halfway), coat_alpha(one));
        density +=
            one.chances[LOBE_COAT] * facets / (2 * (n_dot_v + sqrt(mix(square(coat_alpha(one)), 1, square(n_dot_v)))));
    }
    return density + one.chances[LOBE_GLASS] * rough_glass_density(one, to_light);
}

struct scatter_sample {
    vec3 to_light;
    vec3 weight;   // the value over the density; zero if the path ends here
    float density; // zero for clear glass
    vec3 matte_share;
    float roughness;
    uint lobe;
    bool goes_through;
};

scatter_sample sample_scatter(scatterer one, vec2 random, float choice)
{
    uint lobe = LOBE_DIFFUSE;
    float passed = 0;
    float inner_choice = 0;
    for_unrolled (uint each = 0; each < LOBE_COUNT; each++) {
        if (one.chances[each] > 0 && choice >= passed) {
            lobe = each;
            inner_choice = (choice - passed) / one.chances[each];
        }
        passed += one.chances[each];
    }
    scatter_sample result = scatter_sample(vec3(0), vec3(0), 0, vec3(0), 1, lobe, lobe == LOBE_BACK);
    vec3 sharp = vec3(0);
    if (lobe == LOBE_SPECULAR || lobe == LOBE_COAT) {
        bool is_coat = HAS(FEATURE_CLEARCOAT) && lobe == LOBE_COAT;
        mat3 axes = is_coat ? basis_around(one.surface.clearcoat_normal) : one.axes;
        result.roughness = is_coat ? one.surface.clearcoat_roughness : one.surface.roughness;
        vec2 alpha = is_coat ? vec2(coat_alpha(one)) : grain_alphas(one.surface, one.terms.alpha);
        vec3 facet = visible_facet(random, one.terms.to_eye * axes, alpha);
        result.to_light = reflect(-one.terms.to_eye, axes * facet);
        if (dot(result.to_light, axes[2]) <= 0) return result;
        // Lobes are no narrower than MIN_ROUGHNESS, but a mirror's picture is sharp.
        facet.xy *= saturate(1 - (square(MIN_ROUGHNESS) - square(result.roughness)) / alpha.x);
        if (result.roughness < MIN_ROUGHNESS) sharp = reflect(-one.terms.to_eye, axes * normalize(facet));
    } else if (HAS(FEATURE_TRANSMISSION) && lobe == LOBE_GLASS) {
        vec3 local = sample_glass(one.pane, one.local_eye, random, min(inner_choice, 1 - exp2(-24.0)));
        result.to_light = one.axes * local;
        result.goes_through = local.z < 0;
        result.roughness = one.surface.roughness;
        result.weight = one.terms.refracted / one.chances[LOBE_GLASS];
        if (one.is_clear) return result;
    } else {
        result.to_light = one.axes * direction_from(sqrt(1 - random.x) * (lobe == LOBE_BACK ? -1 : 1), random.y);
    }
    result.density = scatter_density(one, result.to_light);
    vec3 value = evaluate_scatter(one, result.to_light);
    result.weight = result.density > 0 ? value / result.density : vec3(0);
    result.matte_share = matte_share(one, result.to_light, value);
    if (sharp != vec3(0)) result.to_light = sharp;
    return result;
}

#endif
