OCHRE_UNIFORMS
{
    vec3 glow;
};

void ochre_edit_surface(ochre_point point, inout ochre_surface surface)
{
    surface.emissive = ochre_uniforms.glow * point.uv.x;
}
