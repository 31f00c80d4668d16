/* filament-bench: times Filament on ochre-bench's scenes. docs/benchmarks.md has the method. */
#include "measure.h"
#include "peer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WARM_UP_MS 500.0
#define THROUGHPUT_MS 1500.0

enum {
    EXIT_USAGE = 2,
    BLOCK_SIDE = 45, /* of the squares of objects that are merged: about 256 for each material */
};

static const char peer_usage[] =
    "usage: filament-bench post | instances N | dense N  [--size WxH] [--frames N] [--no-shadows] [-o PICTURE]\n";

typedef struct field {
    field_kind kind;
    grid grid;
    uint32_t count;
    ochre_geometry ball, cube;
} field;

static bool choose_field(const options *options, field *out)
{
    if (!options->scene) return false;
    if (strcmp(options->scene, "post") == 0) {
        *out = (field){FIELD_CUBES, CUBES_GRID, CUBES_GRID.columns * CUBES_GRID.rows};
        return true;
    }
    bool dense = strcmp(options->scene, "dense") == 0;
    *out = (field){dense ? FIELD_DENSE : FIELD_MIXED, grid_square(options->n), options->n};
    return options->has_n && (dense || strcmp(options->scene, "instances") == 0);
}

static void add_singly(peer *renderer, const field *field)
{
    uint32_t ball = peer_add_mesh(renderer, &field->ball);
    uint32_t cube = peer_add_mesh(renderer, &field->cube);
    for (uint32_t i = 0; i < field->count; i++) {
        field_object object = field_object_at(field->grid, field->kind, i);
        peer_add_object(renderer, object.is_cube ? cube : ball, object.material, object.world_from_mesh);
    }
}

/* One mesh for each material, from a square of the grid. */
static ochre_result add_block(peer *renderer, const field *field, uint32_t first_row, uint32_t first_column)
{
    ochre_geometry merged[PALETTE_SIZE] = {0};
    ochre_result result = OCHRE_OK;
    for (uint32_t place = 0; place < BLOCK_SIDE * BLOCK_SIDE && result == OCHRE_OK; place++) {
        uint32_t column = first_column + place % BLOCK_SIDE;
        uint32_t index = (first_row + place / BLOCK_SIDE) * field->grid.columns + column;
        if (column >= field->grid.columns || index >= field->count) continue;
        field_object object = field_object_at(field->grid, field->kind, index);
        const ochre_geometry *shape = object.is_cube ? &field->cube : &field->ball;
        result = ochre_geometry_append(&merged[object.material], shape, object.world_from_mesh);
    }
    for (uint32_t material = 0; material < PALETTE_SIZE; material++) {
        if (merged[material].vertex_count)
            peer_add_object(renderer, peer_add_mesh(renderer, &merged[material]), material, ochre_mat4_identity());
        ochre_geometry_free(&merged[material]);
    }
    return result;
}

/* Filament makes a draw call for each object, so one who wanted speed from it would merge small ones that stand still.
 */
static ochre_result add_merged(peer *renderer, const field *field)
{
    for (uint32_t row = 0; row < field->grid.rows; row += BLOCK_SIDE)
        for (uint32_t column = 0; column < field->grid.columns; column += BLOCK_SIDE)
            OCHRE_TRY(add_block(renderer, field, row, column));
    return OCHRE_OK;
}

static ochre_result add_field(peer *renderer, field *field, ochre_mat4 world_from_floor)
{
    for (uint32_t i = 0; i < PALETTE_SIZE; i++) {
        ochre_material_desc desc = scene_palette(i);
        peer_add_material(renderer, &desc);
    }
    ochre_material_desc desc = scene_floor_material();
    ochre_geometry plane = {0};
    OCHRE_TRY(ochre_geometry_plane(1, &plane));
    peer_add_object(renderer, peer_add_mesh(renderer, &plane), peer_add_material(renderer, &desc), world_from_floor);
    ochre_geometry_free(&plane);

    OCHRE_TRY(field_make_ball(field->kind, &field->ball));
    OCHRE_TRY(ochre_geometry_cube(&field->cube));
    if (field->kind == FIELD_MIXED) return add_merged(renderer, field);
    add_singly(renderer, field);
    return OCHRE_OK;
}

/* Draws frames in flight for about that long, and returns the milliseconds that each took. */
static double time_frames(peer *renderer, const scene *scene, double duration_ms)
{
    uint32_t wanted = scene->options->frames;
    uint32_t frames = 0;
    double start = now_ms();
    do {
        ochre_camera camera = scene_camera(scene, frames++);
        peer_draw(renderer, &camera, NULL);
    } while (wanted ? frames < wanted : now_ms() < start + duration_ms);
    peer_wait(renderer);
    return (now_ms() - start) / frames;
}

static ochre_result save_picture(peer *renderer, const scene *scene, const peer_desc *desc)
{
    ochre_image picture = {.width = desc->width, .height = desc->height, .format = OCHRE_RGBA8};
    picture.pixels = scene_allocate(1, ochre_image_level_size(picture.format, picture.width, picture.height));
    if (!picture.pixels) return OCHRE_ERROR_MEMORY;
    ochre_camera camera = scene_camera(scene, 0);
    peer_draw(renderer, &camera, picture.pixels);
    ochre_result result = ochre_image_save(NULL, &picture, scene->options->picture);
    free(picture.pixels);
    return result;
}

static bool run(const options *options, field *field)
{
    scene scene = {.options = options};
    ochre_mat4 world_from_floor = scene_fit_floor(&scene, field->grid);
    peer_desc desc = {
        .width = options->width ? options->width : DEFAULT_WIDTH,
        .height = options->height ? options->height : DEFAULT_HEIGHT,
        .sun = scene_sun(&scene),
        .sky = DAY_SKY,
        .ambient = DAY_AMBIENT,
        .z_far = scene.z_far,
        .effects = field->kind == FIELD_CUBES,
    };
    peer *renderer = peer_create(&desc);
    if (!renderer) return complain("no EGL device has OpenGL 4.1");
    if (add_field(renderer, field, world_from_floor) != OCHRE_OK) return false;

    time_frames(renderer, &scene, 0); /* compiles the shaders */
    time_frames(renderer, &scene, WARM_UP_MS);
    double ms_per_frame = time_frames(renderer, &scene, THROUGHPUT_MS);
    printf("{\"renderer\":\"filament\",\"scene\":\"%s\",\"n\":%u,\"size\":\"%ux%u\",\"device\":\"%s\",\"shadows\":%s,"
           "\"ms_per_frame\":%.4f}\n",
           options->scene, field->count, desc.width, desc.height, peer_device(renderer),
           desc.sun.shadows ? "true" : "false", ms_per_frame);
    return !options->picture || save_picture(renderer, &scene, &desc) == OCHRE_OK;
}

int main(int count, char **words)
{
    options options;
    field field;
    bool understood = options_parse(count, words, &options) && choose_field(&options, &field);
    if (!understood || options.raster != OCHRE_RASTER_AUTO || options.device || options.file || options.validate ||
        options.defaults || options.samples) {
        fputs(peer_usage, stderr);
        return EXIT_USAGE;
    }
    bool done = run(&options, &field);
    /* Filament's threads are still running, so the libraries' destructors must not. */
    fflush(stdout);
    _Exit(done ? EXIT_SUCCESS : EXIT_FAILURE);
}
