// The types that materials are written in, custom shaders among them.
#ifndef MATERIAL_TYPES_GLSL
#define MATERIAL_TYPES_GLSL

struct ochre_vertex {
    vec3 position; // mesh space
    vec3 normal;
    vec2 uv;

    // To read only.
    vec4 color;
    mat4 world_from_mesh;
    uint id;
};

// Everything that lighting knows of a point: a material fills it in. Directions are in world space, of length 1.
struct ochre_surface {
    vec3 base_color;
    float alpha;
    vec3 normal;
    float metallic;
    float roughness;
    float occlusion;
    vec3 emissive;
    bool unlit;

    bool layered;     // whether the fields from here to `thickness` count
    vec3 reflectance; // of the dielectric, face on
    float specular;
    float clearcoat;
    float clearcoat_roughness;
    vec3 clearcoat_normal;
    vec3 sheen_color;
    float sheen_roughness;
    float iridescence;
    float iridescence_ior;
    float iridescence_thickness;
    float anisotropy;
    vec3 anisotropy_direction;
    float diffuse_transmission;
    vec3 diffuse_transmission_color;
    float transmission;
    float thickness; // world units

    vec3 face_normal;   // the triangle's own, on the side that is seen
    float bulge;        // how far above the triangle the curved surface that its normals suggest lies
    bool shades_itself; // from the first sun that casts shadows, by a part of it that no shadow map holds
    uint layer;
};

// Where a surface is being looked at.
struct ochre_point {
    vec3 position;    // world space
    vec3 position_dx; // to the next pixel, in the triangle's plane
    vec3 position_dy;
    vec3 mesh_position; // mesh space
    vec3 to_eye;
    vec3 normal; // before any map, on the side that is seen
    vec3 tangent;
    vec3 bitangent;
    vec2 uv;
    vec2 uv_dx; // to the next pixel
    vec2 uv_dy;
    vec2 uv1;
    vec2 uv1_dx;
    vec2 uv1_dy;
    vec4 color;
    vec2 pixel;
    bool front_facing;
    uint id;

    vec3 face_normal;
    float curvature;        // one over the radius
    vec3 relative_position; // from the view's origin

    // The engine's own.
    vec3 inner_position; // under multisampling, the relative position or the nearest that is in the triangle
    uint mesh;
    uvec3 corner_indices;
    mat3x2 barycentrics; // the second and the third, and their changes to the next pixel in X and in Y
};

#endif
