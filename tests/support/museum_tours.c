#include "base/common.h"
#include "base/hash.h"
#include "support/museum.h"
#include "support/stage.h"

enum {
    SIDE = 16,
    COMPRESSED_SIDE = 64, /* the least that is */
};

static const ochre_material PLAIN = {0};

static ochre_result hash_image(ochre_image *image, uint64_t *hash)
{
    *hash = hash_bytes(0, image->pixels, ochre_image_level_size(image->format, image->width, image->height));
    ochre_image_free(image);
    return OCHRE_OK;
}

/* What a tour adds to the museum's light and a cube. It may make calls that fail the frame. */
typedef void addition(museum *museum, const void *user);

/* A new target has no history. Two frames give it some. */
static ochre_result draw_twice(museum *museum, ochre_target target, addition *add, const void *user, uint64_t *hash)
{
    ochre_context *gfx = museum->gfx;
    ochre_texture color = ochre_get_attachment(gfx, target, OCHRE_ATTACHMENT_COLOR);
    for (int frame = 0; frame < 2; frame++) {
        ochre_target_begin(gfx, target);
        museum_light(museum);
        ochre_draw_mesh(gfx, museum->cube, PLAIN, placed_at(0, 0, -2, 3));
        if (add) add(museum, user);
        ochre_target_end(gfx);
        TRY(ochre_frame_end(gfx));
    }
    ochre_image picture;
    TRY(ochre_texture_read(gfx, color, NULL, &picture));
    return hash_image(&picture, hash);
}

static ochre_result draw_in(museum *museum, const ochre_window *window, addition *add, const void *user, uint64_t *hash)
{
    ochre_target target;
    TRY(ochre_resize(museum->gfx, 0, 0));
    TRY(ochre_target_create(museum->gfx, &(ochre_target_desc){"tour", SIDE, SIDE, .no_mips = true, .window = window},
                            &target));
    ochre_result result = draw_twice(museum, target, add, user, hash);
    ochre_target_destroy(museum->gfx, target);
    return result;
}

static ochre_result draw(museum *museum, addition *add, const void *user, uint64_t *hash)
{
    return draw_in(museum, NULL, add, user, hash);
}

static ochre_result take_window(museum *museum, uint64_t *hash)
{
    return draw_in(museum, museum->window, NULL, NULL, hash);
}

static void add_model(museum *museum, const void *model)
{
    ochre_draw_model(museum->gfx, *(const ochre_model *)model, placed_at(0, 0, 1, 2));
}

static ochre_result take_stream(museum *museum, uint64_t *hash)
{
    ochre_model model;
    TRY(ochre_model_stream(museum->gfx, museum->files->model, NULL, &(ochre_model_desc){.rays = true}, &model));
    ochre_result result = ochre_model_wait(museum->gfx, model);
    if (result == OCHRE_OK) result = draw(museum, add_model, &model, hash);
    ochre_model_destroy(museum->gfx, model);
    return result;
}

static void add_batch(museum *museum, const void *batch)
{
    const ochre_batch_item items[] = {{museum->cube, PLAIN, placed_at(1, 1, 0, 1)}};
    const ochre_light suns[] = {{.color = {1, 0, 0}, .direction = {0, 0, -1}}};
    ochre_draw_meshes(museum->gfx, items, COUNT_OF(items));
    ochre_add_lights(museum->gfx, suns, COUNT_OF(suns));
    ochre_draw_batch(museum->gfx, *(const ochre_batch *)batch);
}

static ochre_result edit_and_draw(museum *museum, ochre_batch batch, uint64_t *hash)
{
    ochre_context *gfx = museum->gfx;
    const ochre_batch_item items[] = {{museum->cube, PLAIN, placed_at(-1, 0, 0, 1)},
                                      {museum->cube, PLAIN, placed_at(0, -1, 0, 1)}};
    uint32_t model;
    TRY(ochre_batch_add_items(gfx, batch, items, COUNT_OF(items), NULL));
    TRY(ochre_batch_set_items(gfx, batch, NULL, items + 1, 1));
    TRY(ochre_batch_set_tints(gfx, batch, NULL, &(ochre_color){0, 1, 0, 1}, 1));
    TRY(ochre_batch_add_model(gfx, batch, museum->model, ochre_mat4_identity(), NULL, &model));
    TRY(ochre_batch_set_model(gfx, batch, model, museum->model, placed_at(0, 0, 1, 1), NULL));
    TRY(ochre_batch_remove_items(gfx, batch, &(uint32_t){1}, 1));
    TRY(ochre_batch_set_origin(gfx, batch, &(ochre_dvec3){0, 0.5, 0}));
    return draw(museum, add_batch, &batch, hash);
}

static ochre_result take_arrays(museum *museum, uint64_t *hash)
{
    ochre_batch batch;
    TRY(ochre_batch_create(museum->gfx, NULL, 0, &batch));
    ochre_result result = edit_and_draw(museum, batch, hash);
    ochre_batch_destroy(museum->gfx, batch);
    return result;
}

static void add_sprite(museum *museum, const void *texture)
{
    ochre_sprite sprite = {*(const ochre_texture *)texture, {0, 0}, {SIDE, SIDE}};
    ochre_draw_sprite(museum->gfx, &sprite, (ochre_color){1, 1, 1, 1});
}

static ochre_result take_compression(museum *museum, uint64_t *hash)
{
    uint8_t texels[COMPRESSED_SIDE * COMPRESSED_SIDE * 4];
    for (size_t i = 0; i < sizeof texels; i++)
        texels[i] = (uint8_t)(i * 7);
    ochre_texture texture;
    TRY(ochre_texture_create(museum->gfx, &(ochre_image){COMPRESSED_SIDE, COMPRESSED_SIDE, .pixels = texels},
                             &(ochre_texture_desc){.compress = true}, &texture));
    ochre_result result = draw(museum, add_sprite, &texture, hash);
    ochre_texture_destroy(museum->gfx, texture);
    return result;
}

static ochre_result fill_and_read_worlds(museum *museum, ochre_worlds worlds, uint64_t *hash)
{
    ochre_context *gfx = museum->gfx;
    const ochre_world_selection second = {&(uint32_t){1}, 1};
    const ochre_world_environment around = ochre_world_environment_default();
    const ochre_mat4 pose = placed_at(0, 0, -2, 1);
    uint32_t id;
    TRY(ochre_worlds_set_objects(gfx, worlds, &second, &(ochre_world_object){museum->cube, .id = 7}));
    TRY(ochre_worlds_set_materials(gfx, worlds, &second, &PLAIN));
    TRY(ochre_worlds_set_tints(gfx, worlds, &second, &(ochre_color){1, 0, 0, 1}));
    TRY(ochre_worlds_set_visible(gfx, worlds, &second, &(bool){true}));
    TRY(ochre_worlds_set_poses(gfx, worlds, &second, pose.m));
    TRY(ochre_worlds_set_cameras(gfx, worlds, &second, &(ochre_world_camera){.pose = OCHRE_NONE}));
    TRY(ochre_worlds_set_lights(gfx, worlds, &second, &(ochre_world_light){.pose = OCHRE_NONE}));
    TRY(ochre_worlds_set_environments(gfx, worlds, &second, &around));
    TRY(ochre_worlds_cut(gfx, worlds, &second));
    TRY(ochre_worlds_draw(gfx, worlds, &second));
    TRY(ochre_worlds_read(gfx, worlds, &second, OCHRE_ATTACHMENT_ID, &id, sizeof id));
    *hash = id;
    return id == 7 ? OCHRE_OK : OCHRE_ERROR_VALIDATION;
}

static ochre_result take_worlds(museum *museum, uint64_t *hash)
{
    ochre_worlds_desc desc = ochre_worlds_desc_default();
    desc.world_count = 2;
    desc.width = desc.height = desc.pose_count = 1;
    desc.attachments = 1 << OCHRE_ATTACHMENT_ID;
    ochre_worlds worlds;
    ochre_export_info info;
    TRY(ochre_worlds_create_shared(museum->gfx, &desc, &worlds, &info));
    close_descriptors(&info);
    ochre_worlds_destroy(museum->gfx, worlds);
    TRY(ochre_worlds_create(museum->gfx, &desc, &worlds));
    ochre_result result = fill_and_read_worlds(museum, worlds, hash);
    ochre_worlds_destroy(museum->gfx, worlds);
    return result;
}

static ochre_result take_rays(museum *museum, uint64_t *hash)
{
    ochre_context *gfx = museum->gfx;
    ochre_ray_hit hit = {0};
    TRY(ochre_resize(gfx, 0, 0));
    ochre_draw_mesh(gfx, museum->cube, PLAIN, ochre_mat4_identity());
    ochre_result cast = ochre_cast_rays(gfx, &(ochre_ray){{0.1f, 0.2f, 2}, {0, 0, -1}}, NULL, 1, &hit);
    ochre_result ended = ochre_frame_end(gfx);
    *hash = hash_bytes(0, &hit, sizeof hit);
    return cast != OCHRE_OK ? cast : ended;
}

static ochre_result take_stored_probe(museum *museum, uint64_t *hash)
{
    ochre_image faces;
    TRY(ochre_probe_read(museum->gfx, museum->probe, &faces));
    ochre_probe copy;
    ochre_result result = ochre_probe_create(museum->gfx, &(ochre_probe_desc){.radius = 1}, &copy);
    if (result == OCHRE_OK) {
        result = ochre_probe_write(museum->gfx, copy, &faces);
        ochre_probe_destroy(museum->gfx, copy);
    }
    hash_image(&faces, hash);
    return result;
}

static void add_lamps(museum *museum, const void *profile)
{
    const ochre_light lamps[] = {
        {OCHRE_LIGHT_SPOT,
         {9, 9, 9},
         {0, 0, 2},
         {0, 0, -1},
         .outer_angle = 1,
         .cookie = museum->texture,
         .profile = *(const ochre_texture *)profile},
        {OCHRE_LIGHT_RECTANGLE, {2, 0, 0}, {1, 0, 1}, {0, 0, -1}, .size = {1, 1}},
    };
    ochre_add_lights(museum->gfx, lamps, COUNT_OF(lamps));
}

static ochre_result read_lamp(museum *museum, uint64_t *hash, bool draws)
{
    ochre_ies lamp;
    TRY(ochre_ies_load(museum->gfx, museum->files->lamp, &lamp));
    *hash = hash_bytes(0, &lamp.lumens, sizeof lamp.lumens);
    ochre_result result = draws ? draw(museum, add_lamps, &lamp.profile, hash) : OCHRE_OK;
    ochre_texture_destroy(museum->gfx, lamp.profile);
    return result;
}

static ochre_result take_lamp_file(museum *museum, uint64_t *hash)
{
    return read_lamp(museum, hash, false);
}

static ochre_result take_lamps(museum *museum, uint64_t *hash)
{
    return read_lamp(museum, hash, true);
}

static void add_fog(museum *museum, const void *user)
{
    (void)user;
    ochre_volumetric_fog fog = ochre_volumetric_fog_default();
    ochre_set_volumetric_fog(museum->gfx, &fog);
    ochre_add_fog_volume(museum->gfx, &(ochre_fog_volume){OCHRE_FOG_BOX, ochre_mat4_identity(), 1, {1, 1, 1}});
}

static ochre_result take_fog(museum *museum, uint64_t *hash)
{
    return draw(museum, add_fog, NULL, hash);
}

static void add_layers(museum *museum, const void *user)
{
    (void)user;
    ochre_context *gfx = museum->gfx;
    ochre_add_light(gfx, &(ochre_light){.color = {0, 1, 0},
                                        .direction = {0, 0, -1},
                                        .shadows = true,
                                        .shadow_size = 64,
                                        .ignored_layers = OCHRE_LAYER_BIT(1)});
    ochre_draw_decal_with(gfx, museum->cutout, placed_at(0, 0, 0, 4), &(ochre_decal_options){NULL, OCHRE_LAYER_BIT(1)});
    for (ochre_presence presence = 0; presence <= OCHRE_PRESENCE_FIRST_PERSON; presence++) {
        ochre_set_draw_mode(gfx, &(ochre_draw_mode){1, presence});
        ochre_draw_mesh(gfx, museum->cube, PLAIN, placed_at((float)presence - 1, 0, 0, 0.8f));
    }
}

static ochre_result take_layers(museum *museum, uint64_t *hash)
{
    return draw(museum, add_layers, NULL, hash);
}

static void set_view(museum *museum, const void *view)
{
    ochre_set_view(museum->gfx, view);
}

static ochre_result take_live_light(museum *museum, uint64_t *hash)
{
    ochre_view view = ochre_view_plain();
    view.light = OCHRE_LIGHT_MODE_LIVE;
    return draw(museum, set_view, &view, hash);
}

static ochre_result take_traced_light(museum *museum, uint64_t *hash)
{
    ochre_view view = ochre_view_plain();
    view.light = OCHRE_LIGHT_MODE_TRACED;
    return draw(museum, set_view, &view, hash);
}

static ochre_result take_upscaling(museum *museum, uint64_t *hash)
{
    ochre_view view = ochre_view_plain();
    view.antialiasing = OCHRE_ANTIALIASING_TEMPORAL;
    view.render_scale = 0.5f;
    view.sharpen = 0.5f;
    return draw(museum, set_view, &view, hash);
}

static ochre_result take_ray_shader(museum *museum, uint64_t *hash)
{
    ochre_view view = ochre_view_plain();
    view.light = OCHRE_LIGHT_MODE_TRACED;
    TRY(ochre_ray_shader_create(museum->gfx, MUSEUM_RAYS, "rays", &view.tracing.shader));
    ochre_result result = draw(museum, set_view, &view, hash);
    ochre_effect_shader_destroy(museum->gfx, view.tracing.shader);
    return result;
}

static ochre_result shoot(museum *museum, const ochre_asset *asset, uint64_t *hash)
{
    ochre_studio_desc desc = ochre_studio_desc_default();
    desc.asset = asset;
    desc.light = OCHRE_STUDIO_LIGHT_DIRECT;
    desc.ground = OCHRE_GROUND_SHADOW;
    desc.panorama = &(ochre_image){2, 1, .pixels = (uint8_t[]){255, 255, 255, 255, 90, 90, 90, 255}};
    ochre_studio *studio;
    TRY(ochre_studio_create(museum->gfx, &desc, &studio));
    ochre_shot shot = ochre_shot_default();
    shot.width = shot.height = SIDE;
    ochre_image picture;
    ochre_result result = ochre_studio_render(studio, &shot, OCHRE_OUTPUT_COLOR, &picture);
    ochre_studio_destroy(studio);
    return result == OCHRE_OK ? hash_image(&picture, hash) : result;
}

static ochre_result take_studio(museum *museum, uint64_t *hash)
{
    ochre_asset *asset;
    TRY(ochre_asset_load(museum->files->model, &(ochre_asset_options){.hooks = *ochre_get_hooks(museum->gfx)}, &asset));
    ochre_result result = shoot(museum, asset, hash);
    ochre_asset_free(asset);
    return result;
}

const tour tours[] = {
    {"a further window", take_window},
    {"streaming", take_stream},
    {"arrays of items", take_arrays},
    {"compression", take_compression},
    {"worlds", take_worlds},
    {"rays", take_rays},
    {"a stored probe", take_stored_probe},
    {"an IES file", take_lamp_file},
    {"patterns and area lights", take_lamps, .is_costly = true},
    {"fog", take_fog, .is_costly = true},
    {"layers", take_layers, .is_costly = true},
    {"live light", take_live_light, .is_costly = true},
    {"traced light", take_traced_light, .is_costly = true},
    {"upscaling", take_upscaling, .is_costly = true},
    {"a ray shader", take_ray_shader, .is_costly = true},
    {"the studio", take_studio, .is_costly = true},
};
const uint32_t tour_count = COUNT_OF(tours);
