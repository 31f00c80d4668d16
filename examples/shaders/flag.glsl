// A plane that waves from its left edge. In its own space it lies flat, and waves along Y.
float lift(vec2 uv)
{
    float time = ochre_time();
    return uv.x * (0.1 * sin(11 * uv.x + 3 * uv.y - 5 * time) + 0.025 * sin(21 * uv.x - 6 * uv.y - 8 * time));
}

void ochre_move_vertex(inout ochre_vertex vertex)
{
    const float nudge = 0.002;
    float here = lift(vertex.uv);
    vertex.position.y += here;
    vertex.normal =
        normalize(vec3(here - lift(vertex.uv + vec2(nudge, 0)), nudge, here - lift(vertex.uv + vec2(0, nudge))));
}

void ochre_edit_surface(ochre_point point, inout ochre_surface surface)
{
    float from_band = abs(point.uv.y - 0.5 + 0.09 * sin(14 * point.uv.x));
    float pixel = length(point.uv_dx) + length(point.uv_dy);
    surface.base_color = mix(vec3(0.9, 0.85, 0.7), surface.base_color, smoothstep(0.1, 0.1 + pixel, from_band));
}
