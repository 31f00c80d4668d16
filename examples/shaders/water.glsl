// Ripples on glass: a sum of waves bends the normal, and the material does the rest.
OCHRE_UNIFORMS
{
    float steepness;
};

void ochre_edit_surface(ochre_point point, inout ochre_surface surface)
{
    vec2 slope = vec2(0);
    float lost_variance = 0;
    float frequency = 2.5;
    for (int i = 0; i < 10; i++) {
        vec2 direction = vec2(cos(2.4 * i), sin(2.4 * i));
        // Deep water's waves travel as the root of their length. Earlier waves warp the later ones.
        float phase = frequency * dot(direction, point.position.xz + 0.05 * slope) - sqrt(frequency) * ochre_time();
        // A wave that turns by much within a pixel would sparkle. It fades, and roughens the water instead.
        float turn = frequency * length(direction * mat2(point.position_dx.xz, point.position_dy.xz));
        float kept = 1 - smoothstep(0.5, 2, turn);
        slope += kept * direction * cos(phase);
        lost_variance += (1 - kept * kept) / 2;
        frequency *= 1.27;
    }
    // Seen from low down, the backs of steep ripples would be hidden: calm them.
    float steepness = ochre_uniforms.steepness * smoothstep(0, 0.15, point.to_eye.y);
    surface.normal = normalize(vec3(-steepness * slope.x, 1, -steepness * slope.y));
    // The variance of a surface's slope is the fourth power of its roughness.
    surface.roughness = pow(pow(surface.roughness, 4) + steepness * steepness * lost_variance, 0.25);
}
