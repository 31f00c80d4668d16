// Ripples on glass: a sum of waves bends the normal, and the material does the rest.
OCHRE_UNIFORMS
{
    float steepness;
};

void ochre_edit_surface(ochre_point point, inout ochre_surface surface)
{
    vec2 slope = vec2(0);
    float frequency = 2.5;
    for (int i = 0; i < 10; i++) {
        vec2 direction = vec2(cos(2.4 * i), sin(2.4 * i));
        // Deep water's waves travel as the root of their length. Earlier waves warp the later ones.
        float phase = frequency * dot(direction, point.position.xz + 0.05 * slope) - sqrt(frequency) * ochre_time();
        slope += direction * cos(phase);
        frequency *= 1.27;
    }
    // Far off, ripples are smaller than a pixel, and their backs are hidden: calm them, or they would sparkle.
    slope *= ochre_uniforms.steepness * smoothstep(0, 0.15, point.to_eye.y);
    surface.normal = normalize(vec3(-slope.x, 1, -slope.y));
}
