/* Lights, which last for one frame, and the light that comes from all around, which lasts until it is set again. */
#ifndef OCHRE_LIGHT_H
#define OCHRE_LIGHT_H

#include "image.h"
#include "math.h"

#define OCHRE_MAX_DIRECTIONAL_LIGHTS 32 /* each after these joins the one that is nearest in direction */
#define OCHRE_MAX_LIGHTS 65536          /* of the other types */
#define OCHRE_MAX_SHADOWED_LIGHTS 1024
#define OCHRE_MAX_CASCADES 8
#define OCHRE_MAX_COOKIE_ANGLE 1.5f

typedef enum ochre_light_type {
    OCHRE_LIGHT_DIRECTIONAL,
    OCHRE_LIGHT_POINT,
    OCHRE_LIGHT_SPOT,
    OCHRE_LIGHT_RECTANGLE, /* these two shine from one face, like a window or a panel */
    OCHRE_LIGHT_DISC,
} ochre_light_type;

/* The units are those of KHR_lights_punctual: a white surface that faces a directional light of pi comes out as 1. */
typedef struct ochre_light {
    ochre_light_type type;
    ochre_vec3 color;     /* times intensity: lux for a directional light, candela along its axis for the others */
    ochre_vec3 position;  /* of its middle; all but directional */
    ochre_vec3 direction; /* the way that the light travels; all but a point with no profile */
    float range;          /* where an inverse-square light has faded to nothing; zero: never */
    float inner_angle;    /* from a spot's axis: full inside it */
    float outer_angle;    /* nothing outside it; up to pi / 2; zero: pi / 4 */

    bool shadows;
    float shadow_lightness; /* the share of the light that a shadow lets through; zero is fully dark */
    uint32_t shadow_size;   /* texels a side; zero: 2048 for a cascade, and by size on screen for the others */
    float shadow_distance;  /* directional: how far from the camera shadows reach; zero: by the scene and camera */
    uint32_t cascade_count; /* directional: at most this many; zero: 4 */

    /* Of the source, which softens its live and traced shadows: a length, or for a directional light an angle up to
     * pi / 4. The sun of a sky is at least as large as it is drawn. A disc must have one. */
    float radius;

    ochre_vec2 size; /* a rectangle's width and height */
    ochre_vec3 up;   /* along that height, or a pattern's top; zero or along `direction`: +Y, or else -Z */

    /* Two patterns, which multiply the colour. A spot projects its cookie as a slide, whose sides touch the cone;
     * `outer_angle` is then at most OCHRE_MAX_COOKIE_ANGLE. */
    ochre_texture cookie;
    /* For a spot or a point: see ochre_ies. With one, a point's zero direction is -Y, and a spot with no angles and no
     * cookie lights all that is in front of it. */
    ochre_texture profile;

    uint32_t ignored_layers; /* a bit for each layer whose draws it leaves unlit, though they still cast its shadows */
    uint32_t padding;
} ochre_light;

/* A light with a bad value is reported and skipped. */
OCHRE_API void ochre_add_light(ochre_context *gfx, const ochre_light *light);
OCHRE_API void ochre_add_lights(ochre_context *gfx, const ochre_light *lights, uint32_t count);

/* How a real lamp spreads its light, as its maker measured it. */
typedef struct ochre_ies {
    /* The share of the peak that leaves in each direction. Its columns run from along the light's direction to opposite
     * it. Its rows run once round, from `up` and anticlockwise as seen from behind the light. It is a texture like any
     * other: end it with ochre_texture_destroy. */
    ochre_texture profile;
    float candela; /* at the peak: the `color` that makes the light as bright as the real one */
    float lumens;  /* all that it then gives */
} ochre_ies;

/* These read the format IES LM-63, with photometry of type C. `name` is for messages, and may be null. */
OCHRE_API ochre_result ochre_ies_load(ochre_context *gfx, const char *path, ochre_ies *out);
OCHRE_API ochre_result ochre_ies_decode(ochre_context *gfx, const void *bytes, size_t size, const char *name,
                                        ochre_ies *out);

/* The same radiance from every direction, used while there is no environment. It starts at 0.3. */
OCHRE_API void ochre_set_ambient(ochre_context *gfx, ochre_vec3 radiance);

typedef struct ochre_environment_desc {
    uint32_t size; /* texels a side of the cube that mirrors reflect, a power of two up to 2048; zero: by the image */
    bool keep_sun; /* leaves a sun in the panorama, where it casts no shadow, and makes no directional light of it */
} ochre_environment_desc;

/* Prefilters an equirectangular panorama on the GPU. Its middle is +X and its top row +Y; 8-bit texels are sRGB.
 * `desc` may be null. */
OCHRE_API ochre_result ochre_environment_create(ochre_context *gfx, const ochre_image *panorama,
                                                const ochre_environment_desc *desc, ochre_environment *out);
OCHRE_API ochre_result ochre_environment_load(ochre_context *gfx, const char *path, const ochre_environment_desc *desc,
                                              ochre_environment *out);
OCHRE_API void ochre_environment_destroy(ochre_context *gfx, ochre_environment environment);

/* Lights the scene with a panorama in place of the ambient light; null goes back to that. The rotation is about +Y. */
OCHRE_API void ochre_set_environment(ochre_context *gfx, ochre_environment environment, float intensity,
                                     float rotation);

#endif
