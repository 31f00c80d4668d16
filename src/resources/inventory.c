/* The list of live resources, and their labels. */
#include "resources/context.h"
#include "resources/environment.h"
#include "resources/texture.h"

#include <ochre/draw.h>

enum {
    CORE_KIND_COUNT = 9,
    KIND_COUNT = CORE_KIND_COUNT + KIT_KIND_COUNT,
};

void resource_add_image(const ochre_context *gfx, const gpu_image *image, ochre_resource *out)
{
    if (!image) return;
    out->width = image->desc.size.width;
    out->height = image->desc.size.height;
    out->gpu_bytes += gpu_image_bytes(gfx->gpu, image);
}

static void measure_texture(const ochre_context *gfx, const void *object, ochre_resource *out)
{
    const texture *texture = object;
    resource_add_image(gfx, texture->hole_map, out);
    resource_add_image(gfx, texture->image, out);
}

static void measure_mesh(const ochre_context *gfx, const void *object, ochre_resource *out)
{
    (void)gfx;
    const mesh *mesh = object;
    out->count = mesh->triangle_count;
    out->gpu_bytes = sizeof(mesh_record) + (mesh->buffer ? mesh->buffer->size : 0) +
                     (mesh->meshlet_buffer ? mesh->meshlet_buffer->size : 0);
}

static void measure_material(const ochre_context *gfx, const void *object, ochre_resource *out)
{
    (void)object;
    out->gpu_bytes = gfx->material_records.stride;
}

static void measure_environment(const ochre_context *gfx, const void *object, ochre_resource *out)
{
    const environment *environment = object;
    resource_add_image(gfx, environment->reflections, out);
    resource_add_image(gfx, environment->irradiance, out);
    resource_add_image(gfx, environment->panorama.image, out);
}

static void measure_batch(const ochre_context *gfx, const void *object, ochre_resource *out)
{
    (void)object;
    out->count = ochre_batch_count(gfx, (ochre_batch){out->id});
    out->gpu_bytes = out->count * sizeof(instance);
}

static void measure_probe(const ochre_context *gfx, const void *object, ochre_resource *out)
{
    resource_add_image(gfx, ((const probe *)object)->cube, out);
}

static void measure_light_grid(const ochre_context *gfx, const void *object, ochre_resource *out)
{
    const light_grid *grid = object;
    out->count = grid->cell_count;
    out->gpu_bytes = grid->texels ? gpu_image_bytes(gfx->gpu, grid->texels) : 0;
}

typedef struct shelf {
    const pool *pool;
    resource_kind kind;
} shelf;

static shelf shelf_at(const ochre_context *gfx, int index)
{
    const shelf core[] = {
        {&gfx->textures, {"texture", measure_texture}},
        {&gfx->meshes, {"mesh", measure_mesh}},
        {&gfx->materials, {"material", measure_material}},
        {&gfx->environments, {"environment", measure_environment}},
        {&gfx->batches, {"batch", measure_batch}},
        {&gfx->shaders.handles, {"shader"}},
        {&gfx->effect_shaders, {"effect shader"}},
        {&gfx->probes, {"probe", measure_probe}},
        {&gfx->light_grids, {"light grid", measure_light_grid}},
    };
    _Static_assert(COUNT_OF(core) == CORE_KIND_COUNT, "count the rows again");
    if (index < CORE_KIND_COUNT) return core[index];
    return (shelf){&gfx->kit[index - CORE_KIND_COUNT], gfx->kit_kinds[index - CORE_KIND_COUNT]};
}

void kit_describe(ochre_context *gfx, kit_kind kind, const char *name, resource_measure *measure)
{
    gfx->kit_kinds[kind] = (resource_kind){name, measure};
}

static ochre_resource describe(const ochre_context *gfx, shelf shelf, uint32_t index)
{
    const pool_slot *slot = &shelf.pool->slots.items[index];
    ochre_resource resource = {
        .kind = shelf.kind.name ? shelf.kind.name : "other",
        .id = pool_id_at(shelf.pool, index),
        .label = slot->label ? slot->label : "",
    };
    if (shelf.kind.measure) shelf.kind.measure(gfx, slot->object, &resource);
    return resource;
}

uint32_t ochre_list_resources(const ochre_context *gfx, ochre_resource *resources, uint32_t capacity)
{
    uint32_t count = 0;
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        shelf shelf = shelf_at(gfx, kind);
        for (uint32_t i = 0; i < shelf.pool->slots.count; i++) {
            const pool_slot *slot = &shelf.pool->slots.items[i];
            if (!slot->object || slot->is_hidden) continue;
            if (count < capacity) resources[count] = describe(gfx, shelf, i);
            count++;
        }
    }
    return count;
}

/* Each pool's generations start from a number of its own, so a handle matches in one alone. */
ochre_result ochre_set_label(ochre_context *gfx, uint64_t id, const char *label)
{
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        const pool *pool = shelf_at(gfx, kind).pool;
        if (pool_get(pool, id)) return pool_label(pool, id, label);
    }
    return fail_stale(gfx, __func__, "resource");
}
