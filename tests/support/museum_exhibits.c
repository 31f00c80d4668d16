#include "base/common.h"
#include "base/os/files.h"
#include "support/museum.h"
#include "support/stage.h"

static const ochre_material PLAIN = {0};
static const ochre_color ORANGE = {1, 0.4f, 0.1f, 1};

/* In a grid of 4 by 3 that fills the picture. */
static ochre_mat4 spot(int column, int row)
{
    return placed_at(1.2f * ((float)column - 1.5f), 1.2f * (1 - (float)row), 0, 0.8f);
}

static ochre_result upload(museum *museum, ochre_geometry *geometry, ochre_mesh *mesh)
{
    ochre_result result = ochre_mesh_geometry(museum->gfx, *mesh) ? ochre_mesh_update(museum->gfx, *mesh, geometry)
                                                                  : ochre_mesh_create(museum->gfx, geometry, mesh);
    ochre_geometry_free(geometry);
    return result;
}

static ochre_result make_cube(museum *museum)
{
    ochre_geometry shape = {.hooks = *ochre_get_hooks(museum->gfx)};
    TRY(ochre_geometry_cube(&shape));
    return upload(museum, &shape, &museum->cube);
}

static void destroy_cube(museum *museum)
{
    ochre_mesh_destroy(museum->gfx, museum->cube);
}

static void draw_cube(museum *museum)
{
    ochre_add_light(
        museum->gfx,
        &(ochre_light){OCHRE_LIGHT_POINT, {2, 2, 2}, {-1, 2, 2}, .range = 6, .shadows = true, .shadow_size = 64});
    ochre_draw_mesh_with(museum->gfx, museum->cube, PLAIN, spot(0, 0), &(ochre_draw_options){&ORANGE, .id = 7});
    ochre_debug_cube(museum->gfx, spot(0, 0), ORANGE);
}

ochre_geometry museum_posed_triangle(void)
{
    static ochre_vec3 positions[] = {{-0.5f, -0.5f, 0}, {0.5f, -0.5f, 0}, {0, 0.5f, 0}};
    static ochre_vec3 offsets[] = {{0, 0, 0}, {0, 0, 0}, {0.5f, 0, 0}};
    static ochre_morph_target morph = {offsets};
    static uint16_t joints[] = {0, 0, 1};
    static float weights[] = {1, 1, 1};
    return (ochre_geometry){.vertex_count = 3,
                            .positions = positions,
                            .influence_count = 1,
                            .joints = joints,
                            .weights = weights,
                            .morphs = &morph,
                            .morph_count = 1};
}

static ochre_result make_meshes(museum *museum)
{
    ochre_geometry shape = museum_posed_triangle();
    TRY(upload(museum, &shape, &museum->posed));
    shape.hooks = *ochre_get_hooks(museum->gfx);
    TRY(ochre_geometry_cone(5, &shape));
    TRY(upload(museum, &shape, &museum->sphere));
    TRY(ochre_geometry_sphere(12, 16, &shape));
    shape.automatic_lod = true;
    TRY(upload(museum, &shape, &museum->sphere));
    ochre_hit hit;
    ochre_ray ray = {{0.1f, 0.1f, 2}, {0, 0, -1}};
    return ochre_mesh_intersect(museum->gfx, museum->sphere, ochre_mat4_identity(), ray, &hit) ? OCHRE_OK
                                                                                               : OCHRE_ERROR_MEMORY;
}

static void destroy_meshes(museum *museum)
{
    ochre_mesh_destroy(museum->gfx, museum->posed);
    ochre_mesh_destroy(museum->gfx, museum->sphere);
}

static void draw_meshes(museum *museum)
{
    const ochre_mat4 joints[] = {ochre_mat4_identity(), placed_at(0, 0.2f, 0, 1)};
    ochre_draw_options pose = {
        .joints = joints, .joint_count = 2, .morph_weights = &(float){1}, .morph_weight_count = 1};
    ochre_draw_mesh_with(museum->gfx, museum->posed, PLAIN, spot(1, 0), &pose);
    ochre_draw_mesh(museum->gfx, museum->sphere, PLAIN, spot(2, 0));
}

static ochre_result make_materials(museum *museum)
{
    ochre_context *gfx = museum->gfx;
    TRY(ochre_texture_load(gfx, museum->files->image, NULL, &museum->texture));
    TRY(ochre_texture_write(gfx, museum->texture, 20, 9, &(ochre_image){1, 1, .pixels = (uint8_t[]){0, 0, 0, 255}}));
    ochre_material_desc desc = ochre_material_default();
    desc.maps[OCHRE_MAP_BASE_COLOR].texture = museum->texture;
    desc.alpha_mode = OCHRE_ALPHA_CUTOUT;
    TRY(ochre_material_create(gfx, &desc, &museum->cutout));
    TRY(ochre_material_create(gfx, &desc, &museum->blended));
    desc.alpha_mode = OCHRE_ALPHA_BLEND;
    desc.base_color.a = 0.5f;
    TRY(ochre_material_update(gfx, museum->blended, &desc));
    return ochre_set_label(gfx, museum->blended.id, "blended");
}

static void destroy_materials(museum *museum)
{
    ochre_material_destroy(museum->gfx, museum->cutout);
    ochre_material_destroy(museum->gfx, museum->blended);
    ochre_texture_destroy(museum->gfx, museum->texture);
}

static void draw_materials(museum *museum)
{
    ochre_context *gfx = museum->gfx;
    ochre_draw_mesh_with(gfx, museum->cube, museum->cutout, spot(3, 0), &(ochre_draw_options){.dissolve = 0.1f});
    ochre_draw_mesh(gfx, museum->cube, museum->blended, spot(0, 1));
    ochre_draw_decal(gfx, museum->cutout, placed_at(0, -2, -1, 2), ORANGE);
    ochre_draw_sprite(gfx, &(ochre_sprite){museum->texture, {56, 42}, {8, 6}}, ORANGE);
    ochre_billboard billboard = ochre_billboard_default();
    billboard.texture = museum->texture;
    billboard.region = (ochre_vec4){0, 0, 0.5f, 1};
    billboard.position = ochre_v3(-3, 0, -1);
    ochre_draw_billboard(gfx, &billboard);
}

static ochre_result make_batch(museum *museum)
{
    ochre_batch_item items[] = {{museum->cube, PLAIN, spot(0, 0)}, {museum->cube, PLAIN, spot(0, 0)}};
    TRY(ochre_batch_create(museum->gfx, items, COUNT_OF(items), &museum->batch));
    items->world_from_mesh = spot(1, 1);
    TRY(ochre_batch_add(museum->gfx, museum->batch, items, NULL));
    TRY(ochre_batch_set_tint(museum->gfx, museum->batch, 2, (ochre_color){1, 0.5f, 0.5f, 1}));
    return ochre_batch_remove(museum->gfx, museum->batch, 1);
}

static void destroy_batch(museum *museum)
{
    ochre_batch_destroy(museum->gfx, museum->batch);
}

/* Edited between two draws, which makes the GPU copy it. */
static void draw_batch(museum *museum)
{
    for (int side = -1; side <= 1; side += 2) {
        ochre_batch_item item = {museum->cube, PLAIN, placed_at(2.6f * (float)side, 1.8f, 0, 0.3f)};
        ochre_batch_set(museum->gfx, museum->batch, 0, &item);
        ochre_draw_batch(museum->gfx, museum->batch);
    }
    ochre_draw_batch_with(museum->gfx, museum->batch, placed_at(0, 0, -2, 0.5f), &(ochre_batch_options){.id = 1});
}

static ochre_result make_model(museum *museum)
{
    TRY(ochre_model_load(museum->gfx, museum->files->model, &museum->model));
    TRY(ochre_player_create(ochre_model_contents(museum->gfx, museum->model), &museum->player));
    TRY(ochre_player_play(museum->player, 0, NULL));
    ochre_player_advance(museum->player, 0.25f);
    return OCHRE_OK;
}

static void destroy_model(museum *museum)
{
    ochre_player_destroy(museum->player);
    museum->player = NULL;
    ochre_model_destroy(museum->gfx, museum->model);
}

static void draw_model(museum *museum)
{
    ochre_draw_model_with(museum->gfx, museum->model, spot(2, 1), &(ochre_model_options){museum->player});
}

static ochre_result make_shader(museum *museum)
{
    TRY(ochre_shader_load(museum->gfx, museum->files->shader, &museum->shader));
    ochre_material_desc desc = ochre_material_default();
    desc.shader = museum->shader;
    TRY(ochre_material_create(museum->gfx, &desc, &museum->custom));
    return ochre_material_set_uniforms(museum->gfx, museum->custom, &(ochre_vec3){0, 1, 0}, sizeof(ochre_vec3));
}

static void destroy_shader(museum *museum)
{
    ochre_material_destroy(museum->gfx, museum->custom);
    ochre_shader_destroy(museum->gfx, museum->shader);
}

static void draw_shader(museum *museum)
{
    ochre_draw_mesh(museum->gfx, museum->cube, museum->custom, spot(3, 1));
}

static ochre_result make_effects(museum *museum)
{
    TRY(ochre_lut_load(museum->gfx, museum->files->table, &museum->table));
    return ochre_effect_shader_create(museum->gfx, MUSEUM_EFFECT, "swap", &museum->effect);
}

static void destroy_effects(museum *museum)
{
    ochre_texture_destroy(museum->gfx, museum->table);
    ochre_effect_shader_destroy(museum->gfx, museum->effect);
}

static void draw_effects(museum *museum)
{
    ochre_view view = ochre_get_view(museum->gfx);
    view.lut.table = museum->table;
    view.effects[view.effect_count++] = (ochre_effect){OCHRE_EFFECT_CUSTOM, {.custom = {museum->effect}}};
    ochre_set_view(museum->gfx, &view);
}

static ochre_result make_environment(museum *museum)
{
    return ochre_environment_load(museum->gfx, museum->files->image, NULL, &museum->environment);
}

static void destroy_environment(museum *museum)
{
    ochre_environment_destroy(museum->gfx, museum->environment);
}

static void draw_environment(museum *museum)
{
    ochre_set_environment(museum->gfx, museum->environment, 0.5f, 0);
}

static ochre_result make_font(museum *museum)
{
    return ochre_font_load(museum->gfx, museum->files->font, &museum->font);
}

static void destroy_font(museum *museum)
{
    ochre_font_destroy(museum->gfx, museum->font);
}

static void draw_font(museum *museum)
{
    ochre_draw_text(museum->gfx, "Oc", ochre_v2(0, 36), ORANGE, &(ochre_text_style){museum->font, 10});
    ochre_draw_text_3d(museum->gfx, "h", &(ochre_text_place){{2.7f, 0, 0}, 0.1f}, ORANGE, NULL);
}

static ochre_result make_emitter(museum *museum)
{
    ochre_emitter_desc desc = ochre_emitter_default();
    desc.position = ochre_v3(-1.8f, -1.2f, 0.5f);
    desc.spread = 1;
    TRY(ochre_emitter_create(museum->gfx, &desc, &museum->emitter));
    ochre_emitter_burst(museum->gfx, museum->emitter, 20);
    ochre_emitter_advance(museum->gfx, museum->emitter, 0.4f);
    return OCHRE_OK;
}

static void destroy_emitter(museum *museum)
{
    ochre_emitter_destroy(museum->gfx, museum->emitter);
}

static void draw_emitter(museum *museum)
{
    ochre_draw_emitter(museum->gfx, museum->emitter, NULL);
    ochre_draw_particles(museum->gfx, &(ochre_particle){{0, 2, 0}, 0, {1, 1}, ORANGE}, 1, NULL);
}

static ochre_result make_terrain(museum *museum)
{
    ochre_terrain_desc desc = ochre_terrain_default();
    desc.columns = desc.rows = 5;
    desc.center = ochre_v3(0, -2, -1);
    desc.splat = &(ochre_image){1, 1, .pixels = (uint8_t[]){255, 0, 0, 0}};
    TRY(ochre_terrain_create(museum->gfx, &desc, &museum->terrain));
    ochre_terrain_heights(museum->gfx, museum->terrain)[6] = 0.5f;
    return ochre_terrain_update(museum->gfx, museum->terrain, 1, 1, 1, 1);
}

static void destroy_terrain(museum *museum)
{
    ochre_terrain_destroy(museum->gfx, museum->terrain);
}

static void draw_terrain(museum *museum)
{
    ochre_draw_terrain(museum->gfx, museum->terrain);
}

static ochre_result make_forest(museum *museum)
{
    ochre_impostor_desc desc = ochre_impostor_default();
    desc.parts = &(ochre_batch_item){museum->cube, PLAIN, ochre_mat4_identity()};
    desc.part_count = desc.rings = 1;
    desc.resolution = 8;
    desc.distance = 1;
    TRY(ochre_impostor_bake(museum->gfx, &desc, &museum->impostor));
    const ochre_mat4 trees[] = {spot(1, 2)};
    return ochre_forest_create(museum->gfx, museum->impostor, trees, COUNT_OF(trees), &museum->forest);
}

static void destroy_forest(museum *museum)
{
    ochre_forest_destroy(museum->gfx, museum->forest);
    ochre_impostor_destroy(museum->gfx, museum->impostor);
}

static void draw_forest(museum *museum)
{
    ochre_draw_forest(museum->gfx, museum->forest);
}

void museum_surroundings(ochre_context *gfx, void *user)
{
    museum *museum = user;
    museum_light(museum);
    ochre_draw_mesh(gfx, museum->cube, PLAIN, placed_at(0, 0, -4, 4));
}

static ochre_result make_bakes(museum *museum)
{
    ochre_context *gfx = museum->gfx;
    TRY(ochre_probe_create(gfx, &(ochre_probe_desc){{0.6f, 1.2f, 0}, .radius = 1, .samples = 1}, &museum->probe));
    TRY(ochre_bake_probes(gfx, &museum->probe, 1, museum_surroundings, museum));
    ochre_light_grid_desc desc = {{-1, 0, 0}, {1, 1, 1}, {2, 1, 1}, .resolution = 4};
    TRY(ochre_light_grid_create(gfx, &desc, &museum->grid));
    return ochre_bake_light_grid(gfx, museum->grid, museum_surroundings, museum);
}

static void destroy_bakes(museum *museum)
{
    ochre_probe_destroy(museum->gfx, museum->probe);
    ochre_light_grid_destroy(museum->gfx, museum->grid);
}

static void draw_bakes(museum *museum)
{
    ochre_add_probe(museum->gfx, museum->probe, 1);
    ochre_add_light_grid(museum->gfx, museum->grid, 1);
}

static ochre_result make_target(museum *museum)
{
    ochre_context *gfx = museum->gfx;
    TRY(ochre_target_create(gfx, &(ochre_target_desc){"screen", 8, 8}, &museum->target));
    ochre_material_desc desc = unlit_desc((ochre_color){1, 1, 1, 1});
    desc.maps[OCHRE_MAP_BASE_COLOR].texture = ochre_get_attachment(gfx, museum->target, OCHRE_ATTACHMENT_COLOR);
    ochre_get_attachment(gfx, museum->target, OCHRE_ATTACHMENT_ID);
    TRY(ochre_target_resize(gfx, museum->target, 16, 16));
    return ochre_material_create(gfx, &desc, &museum->screen);
}

static void destroy_target(museum *museum)
{
    ochre_material_destroy(museum->gfx, museum->screen);
    ochre_target_destroy(museum->gfx, museum->target);
}

static void draw_target(museum *museum)
{
    ochre_draw_mesh(museum->gfx, museum->cube, museum->screen, spot(2, 2));
    ochre_target_begin(museum->gfx, museum->target);
    museum_light(museum);
    ochre_draw_mesh_with(museum->gfx, museum->cube, PLAIN, placed_at(0, 0, 0, 2), &(ochre_draw_options){&ORANGE, 3});
    ochre_target_end(museum->gfx);
}

void close_descriptors(const ochre_export_info *info)
{
    const int descriptors[] = {info->memory_fd, info->ready_fd, info->done_fd};
    for (size_t i = 0; i < COUNT_OF(descriptors); i++)
        if (descriptors[i] >= 0) os_close_handle(descriptors[i]);
}

static ochre_result copy_out(museum *museum, ochre_texture texture)
{
    ochre_context *gfx = museum->gfx;
    ochre_export_info info;
    TRY(ochre_export_create(gfx, &(ochre_export_desc){{texture}}, &museum->export, &info));
    close_descriptors(&info);
    TRY(ochre_export_send(gfx, museum->export, &(uint64_t){0}));
    ochre_image image;
    TRY(ochre_texture_read(gfx, texture, NULL, &image));
    ochre_image_free(&image);
    return ochre_texture_request(gfx, texture, NULL, &museum->ticket);
}

static ochre_result make_copies(museum *museum)
{
    ochre_texture texture;
    TRY(ochre_texture_create(museum->gfx, &(ochre_image){2, 2, .pixels = (uint8_t[16]){0}}, NULL, &texture));
    ochre_result result = copy_out(museum, texture);
    ochre_texture_destroy(museum->gfx, texture);
    return result;
}

static void destroy_copies(museum *museum)
{
    ochre_export_destroy(museum->gfx, museum->export);
    ochre_ticket_destroy(museum->gfx, museum->ticket);
}

const exhibit exhibits[] = {
    {"cube", make_cube, destroy_cube, draw_cube},
    {"meshes", make_meshes, destroy_meshes, draw_meshes},
    {"materials", make_materials, destroy_materials, draw_materials},
    {"batch", make_batch, destroy_batch, draw_batch},
    {"model", make_model, destroy_model, draw_model},
    {"shader", make_shader, destroy_shader, draw_shader, .is_slow = true},
    {"effects", make_effects, destroy_effects, draw_effects, .is_slow = true},
    {"environment", make_environment, destroy_environment, draw_environment, .is_slow = true},
    {"font", make_font, destroy_font, draw_font},
    {"emitter", make_emitter, destroy_emitter, draw_emitter},
    {"terrain", make_terrain, destroy_terrain, draw_terrain},
    {"forest", make_forest, destroy_forest, draw_forest, .is_slow = true},
    {"bakes", make_bakes, destroy_bakes, draw_bakes, .is_slow = true},
    {"target", make_target, destroy_target, draw_target},
    {"copies", make_copies, destroy_copies, .is_slow = true},
};
const uint32_t exhibit_count = COUNT_OF(exhibits);
