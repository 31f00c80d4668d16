/* Draws the model that is named, or a torus, and saves first.png. It needs no display. The log explains any failure. */
#include <ochre/ochre.h>

int main(int argc, char **argv)
{
    ochre_context *gfx;
    if (ochre_create(&(ochre_desc){.width = 1280, .height = 720}, &gfx) != OCHRE_OK) return 1;
    ochre_model model = {0};
    ochre_mesh mesh = {0};
    ochre_geometry torus = {0};
    if (argc > 1 && ochre_model_load(gfx, argv[1], &model) == OCHRE_OK)
        ochre_draw_model(gfx, model, ochre_mat4_identity());
    if (argc < 2 && !ochre_geometry_torus(0.2f, 32, 64, &torus) && !ochre_mesh_create(gfx, &torus, &mesh))
        ochre_draw_mesh(gfx, mesh, (ochre_material){0}, ochre_mat4_identity());

    ochre_box box = model.id ? ochre_model_bounds(gfx, model, NULL) : ochre_mesh_bounds(gfx, mesh);
    ochre_camera camera = ochre_camera_orbit(ochre_box_center(box), 0.5f, 0.5f, ochre_vec3_length(ochre_box_size(box)));
    if (!ochre_box_is_empty(box)) ochre_set_camera(gfx, &camera);
    ochre_add_light(gfx, &(ochre_light){.color = {3, 2.8f, 2.5f}, .direction = {1, -1, -0.6f}, .shadows = true});
    bool saved = (model.id || mesh.id) && !ochre_frame_end(gfx) && !ochre_save_image(gfx, "first.png");
    ochre_geometry_free(&torus);
    ochre_destroy(gfx);
    return !saved;
}
