// Burns holes through a cutout material, and through its shadow.
OCHRE_UNIFORMS
{
    vec3 ember_color;
    float burnt; // 0 to 1
};

float hash(vec3 cell)
{
    return fract(sin(dot(cell, vec3(12.9, 78.2, 37.7))) * 437.5);
}

float noise(vec3 place)
{
    vec3 ease = smoothstep(0.0, 1.0, fract(place));
    float sum = 0;
    for (int i = 0; i < 8; i++) {
        vec3 corner = vec3(i & 1, i >> 1 & 1, i >> 2);
        vec3 weights = mix(1 - ease, ease, corner);
        sum += weights.x * weights.y * weights.z * hash(floor(place) + corner);
    }
    return sum;
}

void ochre_edit_surface(ochre_point point, inout ochre_surface surface)
{
    float left = mix(noise(5 * point.mesh_position), noise(19 * point.mesh_position), 0.25) - ochre_uniforms.burnt;
    surface.alpha = step(0.0, left);
    surface.base_color *= smoothstep(0.02, 0.09, left);
    surface.emissive = ochre_uniforms.ember_color * (1 - smoothstep(0.0, 0.035, left));
}
