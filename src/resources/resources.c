/* The life of the core's resources. */
#include "base/common.h"
#include "resources/batch.h"
#include "resources/context.h"
#include "resources/environment.h"
#include "resources/mesh.h"
#include "resources/probe.h"
#include "resources/rigid_trees.h"

#include <ochre/draw.h>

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
                     (mesh->meshlet_buffer ? mesh->meshlet_buffer->size : 0) +
                     (mesh->rays ? ray_tree_bytes(&mesh->rays->tree) : 0) + rigid_trees_bytes(mesh->rigid);
}

static void measure_material(const ochre_context *gfx, const void *object, ochre_resource *out)
{
    (void)object;
    out->gpu_bytes = gfx->resources.material_records.stride;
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
    (void)gfx;
    const batch *batch = object;
    out->count = batch->count;
    out->gpu_bytes = batch->instance_count * sizeof(instance) + batch->tints.count * sizeof(draw_extra) +
                     ray_tree_bytes(&batch->merged.tree);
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

#define POOL(member) offsetof(resources, member)

static const struct {
    size_t pool;
    resource_kind kind;
} kinds[] = {
    {POOL(textures), {"texture", .measure = measure_texture}},
    {POOL(meshes), {"mesh", .measure = measure_mesh}},
    {POOL(materials), {"material", .measure = measure_material}},
    {POOL(environments), {"environment", .measure = measure_environment}},
    {POOL(batches), {"batch", .measure = measure_batch}},
    {POOL(shaders.handles), {"shader"}},
    {POOL(effect_shaders), {"effect shader"}},
    {POOL(probes), {"probe", .measure = measure_probe}},
    {POOL(light_grids), {"light grid", .measure = measure_light_grid}},
};

ochre_result resources_create(ochre_context *gfx)
{
    resources *all = &gfx->resources;
    *all = (resources){&gfx->hooks, gfx->gpu, .queued.number = 1};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        registry_adopt(gfx, &kinds[i].kind, (pool *)((char *)all + kinds[i].pool));
    pool_init(&all->ray_meshes, &gfx->hooks);
    records_init(&all->mesh_records, &gfx->hooks, sizeof(mesh_record));
    records_init(&all->material_records, &gfx->hooks, sizeof(material_record));

    ochre_material_desc desc = ochre_material_default();
    ochre_material handle;
    TRY(ochre_material_create(gfx, &desc, &handle));
    all->default_material = pool_get(&all->materials, handle.id);
    pool_hide(&all->materials, handle.id);
    return OCHRE_OK;
}

void resources_destroy(ochre_context *gfx)
{
    resources *all = &gfx->resources;
    DESTROY_ALL(gfx, &all->probes, probe);
    DESTROY_ALL(gfx, &all->light_grids, light_grid);
    DESTROY_ALL(gfx, &all->batches, batch);
    DESTROY_ALL(gfx, &all->meshes, mesh);
    DESTROY_ALL(gfx, &all->materials, material);
    DESTROY_ALL(gfx, &all->environments, environment);
    DESTROY_ALL(gfx, &all->textures, texture);
    ray_meshes_settle(all);
    batch_censuses_settle(all);
    pool_free(&all->ray_meshes);
    gpu_image_release(gfx->gpu, all->reflectance_table);
    records_free(&all->mesh_records, gfx->gpu);
    records_free(&all->material_records, gfx->gpu);
}

void resources_forget_draws(resources *resources)
{
    resources->queued = (queued_draws){.number = resources->queued.number + 1};
}

void resources_settle(ochre_context *gfx)
{
    resources *all = &gfx->resources;
    records_end_frame(&all->mesh_records);
    records_end_frame(&all->material_records);
    ray_meshes_settle(all);
    batch_censuses_settle(all);
    if (all->materials_are_stale) materials_refresh(gfx);
    all->materials_are_stale = false;
}
