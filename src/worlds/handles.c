/* The GPU's tables hold handles. Each draw tells it what they stand for now, so objects follow updates of their meshes
 * and materials, and never reach one that has gone. */
#include "worlds/world_set.h"

#include "resources/environment.h"
#include "resources/rigid_trees.h"

bool handle_list_add(const ochre_hooks *hooks, handle_list *list, uint64_t handle)
{
    while (list->count <= (uint32_t)handle)
        if (!ARRAY_PUSH(hooks, list, 0)) return false;
    list->items[(uint32_t)handle] = handle;
    return true;
}

const char *world_mesh_problem(const ochre_context *gfx, ochre_mesh handle)
{
    const mesh *mesh = pool_get(&gfx->resources.meshes, handle.id);
    if (!mesh) return "its mesh was destroyed, or is of another context";
    return tree_part_triangles(&mesh->geometry) ? NULL : "its mesh has no triangles, and worlds draw nothing else";
}

const char *world_material_problem(const ochre_context *gfx, ochre_material handle)
{
    const material *material = material_or_default(gfx, handle);
    if (!material) return "its material was destroyed, or is of another context";
    const ochre_material_desc *desc = &material->desc;
    if (material->shader_slot) return "its material has a custom shader, which worlds do not run";
    if (desc->fur_shells || desc->outline_width > 0 || desc->xray_color.a > 0)
        return "its material has fur, an outline or an x-ray colour, which worlds do not draw";
    if (desc->stencil_test != OCHRE_STENCIL_ALWAYS || desc->no_depth_test || desc->no_depth_write)
        return "its material has a stencil test, no_depth_test or no_depth_write, which worlds cannot follow";
    return NULL;
}

/* Of one that is still there, and so has been updated since it was admitted. */
static const char *update_problem(const ochre_context *gfx, const world_set *set)
{
    const char *problem = NULL;
    for (uint32_t i = 0; i < set->meshes.count && !problem; i++)
        if (pool_get(&gfx->resources.meshes, set->meshes.items[i]))
            problem = world_mesh_problem(gfx, (ochre_mesh){set->meshes.items[i]});
    for (uint32_t i = 0; i < set->materials.count && !problem; i++)
        if (pool_get(&gfx->resources.materials, set->materials.items[i]))
            problem = world_material_problem(gfx, (ochre_material){set->materials.items[i]});
    return problem;
}

void handles_check_updates(const ochre_context *gfx, world_set *set)
{
    const char *problem = update_problem(gfx, set);
    if (problem && !set->has_warned)
        WARN(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "after an update, an object may be left out of its world: %s", problem);
    set->has_warned = problem != NULL;
}

/* Null unless it can be shown. */
static mesh *mesh_at(const ochre_context *gfx, const world_set *set, uint32_t index)
{
    ochre_mesh handle = {set->meshes.items[index]};
    return world_mesh_problem(gfx, handle) ? NULL : pool_get(&gfx->resources.meshes, handle.id);
}

ochre_result handles_build_trees(ochre_context *gfx, const world_set *set)
{
    bool simplified = set->desc.lod_error > 0;
    ARRAY(mesh *) missing = {0};
    bool is_listed = true;
    for (uint32_t i = 0; i < set->meshes.count && is_listed; i++) {
        mesh *mesh = mesh_at(gfx, set, i);
        if (mesh && !rigid_trees_serve(mesh->rigid, simplified)) is_listed = ARRAY_PUSH(&gfx->hooks, &missing, mesh);
    }
    ochre_result result =
        is_listed ? rigid_trees_build(&gfx->resources, missing.items, missing.count, simplified) : OCHRE_ERROR_MEMORY;
    memory_free(&gfx->hooks, missing.items);
    return result;
}

static void *stage_table(gpu *gpu, const char *name, uint64_t size, gpu_address *address)
{
    *address = gpu_scratch_buffer(gpu, name, size)->address;
    return gpu_stage(gpu, *address, size);
}

static world_mesh describe_mesh(const resources *resources, const mesh *mesh, uint64_t handle)
{
    world_mesh entry = {handle, records_latest(&resources->mesh_records, mesh->record), mesh->rigid->level_count,
                        .simplifies_maps = mesh->geometry.automatic_lod};
    for (uint32_t i = 0; i < entry.level_count; i++) {
        entry.trees[i] = mesh->rigid->levels[i].buffer->address;
        entry.errors[i] = mesh->rigid->errors[i];
    }
    return entry;
}

static uint32_t upload_meshes(const ochre_context *gfx, const world_set *set, world_tables *tables)
{
    uint32_t features = 0;
    world_mesh *staged = stage_table(gfx->gpu, "meshes of worlds", set->meshes.count * sizeof *staged, &tables->meshes);
    for (uint32_t i = 0; staged && i < set->meshes.count; i++) {
        const mesh *mesh = mesh_at(gfx, set, i);
        staged[i] = mesh ? describe_mesh(&gfx->resources, mesh, set->meshes.items[i]) : (world_mesh){NO_HANDLE};
        if (mesh) features |= mesh->features;
    }
    return features;
}

static uint32_t upload_materials(const ochre_context *gfx, const world_set *set, world_tables *tables)
{
    const record_table *records = &gfx->resources.material_records;
    uint32_t features = 0;
    world_material *staged =
        stage_table(gfx->gpu, "materials of worlds", set->materials.count * sizeof *staged, &tables->materials);
    for (uint32_t i = 0; staged && i < set->materials.count; i++) {
        ochre_material handle = {set->materials.items[i]};
        staged[i] = (world_material){NO_HANDLE};
        if ((uint32_t)handle.id != i || world_material_problem(gfx, handle)) continue;
        const material *material = material_or_default(gfx, handle);
        uint32_t latest = records_latest(records, material->record);
        const material_record *record = records_get(records, latest);
        staged[i] = (world_material){handle.id, latest};
        features |= material->features | (record->flags & MATERIAL_HOLES_FOR_RAYS ? RAYS_HOLED : 0);
    }
    return features;
}

static void upload_panoramas(const ochre_context *gfx, const world_set *set, world_tables *tables)
{
    world_panorama *staged =
        stage_table(gfx->gpu, "panoramas of worlds", set->panoramas.count * sizeof *staged, &tables->panoramas);
    for (uint32_t i = 0; staged && i < set->panoramas.count; i++) {
        ochre_environment handle = {set->panoramas.items[i]};
        ambient_light ambient = describe_environment(&gfx->resources, handle, 1, 0);
        ochre_light sun = environment_sun(&gfx->resources, handle, 1, 0);
        staged[i] = (world_panorama){ambient, ambient.panorama ? handle.id : NO_HANDLE, sun.color, sun.direction};
    }
}

uint32_t handles_upload(const ochre_context *gfx, const world_set *set, world_tables *tables)
{
    upload_panoramas(gfx, set, tables);
    uint32_t features = upload_meshes(gfx, set, tables);
    return features | upload_materials(gfx, set, tables);
}
