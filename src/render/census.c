#include "render/census.h"

#include "base/hash.h"
#include "base/report.h"
#include "shading/shader.h"
#include "shared/rays.h"

/* Their trees take about 70 bytes for each. */
#define MAX_MOVED_TRIANGLES 32000000

typedef struct walk {
    resources *resources;
    census_notes *notes;
    ray_census *census;
    bool lacks_sizes; /* a moved draw had no tree yet */
    bool lacks_memory;
} walk;

static uint64_t hash_rows(const void *bytes, size_t size)
{
    return hash_mix(lanes_hash(bytes, (uint32_t)(size / sizeof(lanes))) + size);
}

#define HASH_ARRAY(array) hash_rows((array).items, (array).count * sizeof *(array).items)

static void add_slot(uint64_t slots[MAX_SHADERS / 64], uint32_t slot)
{
    slots[slot / 64] |= 1ull << slot % 64;
}

/* By its content, since a material that is set to what it was must not start the picture again. */
static uint64_t note_material(const walk *walk, uint32_t index)
{
    material_note *note = &walk->notes->materials.items[index];
    if (note->census == walk->notes->number) return note->hash;
    const material_record *material = records_get(&walk->resources->material_records, index);
    const size_t start = offsetof(material_record, camera_bins);
    *note = (material_note){walk->notes->number,
                            hash_rows((const char *)material + start, sizeof *material - start) + material->flags};

    ray_census *census = walk->census;
    bool has_holes = material->flags & MATERIAL_HOLES_FOR_RAYS;
    census->features |= has_holes ? RAYS_HOLED : 0;
    if (!material->shader_slot) return note->hash;
    add_slot(census->shaders, material->shader_slot);
    if (material->flags & MATERIAL_MOVES_VERTICES) add_slot(census->movers, material->shader_slot);
    if (!has_holes && material->transmission == 0) return note->hash;
    add_slot(census->holers, material->shader_slot);
    census->features |= FEATURE_CUSTOM;
    return note->hash;
}

/* As ray_draws.comp will find them. Returns a hash of the two records. */
static uint64_t count_draws(walk *walk, uint32_t mesh_index, uint32_t material_index, uint64_t count, bool is_merged)
{
    const mesh_record *mesh = records_get(&walk->resources->mesh_records, mesh_index);
    const material_record *material = records_get(&walk->resources->material_records, material_index);
    uint64_t hash = note_material(walk, material_index) + hash_mix(mesh->header.version);
    if (mesh->meshlet_count == 0 || mesh->flags & MESH_WIRE || material->flags & MATERIAL_OCCLUDER) return hash;

    ray_mesh *rays = walk->resources->ray_meshes.slots.items[mesh->ray_mesh].object;
    uint64_t *runs = walk->census->runs;
    bool glows = material->emissive.x > 0 || material->emissive.y > 0 || material->emissive.z > 0;
    if (glows && !(material->flags & MATERIAL_NO_EMITTER)) runs[RUN_EMITTERS] += count * rays->triangle_count;
    if (glows)
        walk->census->glow = ochre_vec3_add(
            walk->census->glow, ochre_vec3_scale(material->emissive, (float)count * mesh->radius * mesh->radius));
    walk->census->has_coarse_levels |= mesh->detail_count > 0;
    if (is_merged) return hash;
    if (!rays->tree.buffer && rays->listed_in != walk->notes->number) {
        rays->listed_in = walk->notes->number;
        walk->lacks_memory |= !ARRAY_PUSH(walk->resources->hooks, &walk->notes->unbuilt, rays);
    }
    if (!(mesh->flags & MESH_DEFORMED) && !(material->flags & MATERIAL_MOVES_VERTICES)) return hash;
    walk->lacks_sizes |= !rays->tree.buffer;
    runs[RUN_MOVED_DRAWS] += count;
    runs[RUN_MOVED_NODES] += count * rays->tree.node_count;
    runs[RUN_MOVED_TRIANGLES] += count * rays->tree.triangle_count;
    return hash;
}

/* UINT32_MAX after the last. */
static uint32_t successor_of(const record_table *table, uint32_t index)
{
    const record_header *header = records_get(table, index);
    return header->replaced_at == UINT32_MAX ? UINT32_MAX : header->successor;
}

/* A draw of the batch may have any version of a record that was updated while draws were queued. */
static uint64_t count_row(walk *walk, const listed_batch *listed, census_row row)
{
    const resources *resources = walk->resources;
    uint64_t hash = 0;
    for (uint32_t mesh = row.mesh_record; mesh != UINT32_MAX; mesh = successor_of(&resources->mesh_records, mesh))
        for (uint32_t material = row.material_record; material != UINT32_MAX;
             material = successor_of(&resources->material_records, material))
            hash = hash_mix(hash +
                            count_draws(walk, mesh, material, (uint64_t)row.count * listed->times, listed->is_merged));
    return hash;
}

static void walk_queue(walk *walk, const scene_queue *queue)
{
    walk->notes->number++;
    *walk->census = (ray_census){0};
    uint64_t hash = 0;
    for (const instance *placed = queue->instances; placed < queue->instances + queue->instance_count; placed++)
        if (placed->mesh != NO_MESH)
            hash =
                hash_mix(hash + lanes_hash((const lanes *)placed->rows, 3) + placed->id +
                         ((uint64_t)placed->extra << 32) + count_draws(walk, placed->mesh, placed->material, 1, false));
    const batch_list *list = &queue->batches;
    for (const listed_batch *listed = list->batches.items; listed < list->batches.items + list->batches.count;
         listed++) {
        hash = hash_mix(hash + listed->revision + ((uint64_t)listed->times << 32));
        for (uint32_t i = 0; i < listed->census->row_count; i++)
            hash = hash_mix(hash + count_row(walk, listed, listed->census->rows[i]));
    }
    for (uint32_t i = 0; i < queue->decals.count; i++)
        hash = hash_mix(hash + note_material(walk, queue->decals.items[i].material) +
                        hash_bytes(0, &queue->decals.items[i], offsetof(decal, material)));
    hash = hash_mix(hash + HASH_ARRAY(queue->copies.jobs));
    hash = hash_mix(hash + HASH_ARRAY(queue->extras));
    walk->census->hash = hash_mix(hash + HASH_ARRAY(queue->billboards));
}

static gpu_address upload_trees(const resources *resources)
{
    const pool *meshes = &resources->ray_meshes;
    uint64_t size = meshes->slots.count * sizeof(gpu_address);
    gpu_address address = gpu_scratch_buffer(resources->gpu, "trees of meshes", size)->address;
    gpu_address *staged = size ? gpu_stage(resources->gpu, address, size) : NULL;
    for (uint32_t i = 0; staged && i < meshes->slots.count; i++) {
        const ray_mesh *mesh = meshes->slots.items[i].object;
        staged[i] = mesh && mesh->tree.buffer ? mesh->tree.buffer->address : 0;
    }
    return address;
}

ochre_result census_take(resources *resources, const scene_queue *queue, float time, census_notes *notes,
                         ray_census *out)
{
    if (!ARRAY_RESERVE(resources->hooks, &notes->materials, resources->material_records.states.count))
        return OCHRE_ERROR_MEMORY;
    while (notes->materials.count < resources->material_records.states.count)
        notes->materials.items[notes->materials.count++] = (material_note){0};
    notes->unbuilt.count = 0;
    walk walk = {resources, notes, out};
    walk_queue(&walk, queue);
    if (walk.lacks_memory) return OCHRE_ERROR_MEMORY;
    TRY(ray_meshes_build(resources, notes->unbuilt.items, notes->unbuilt.count));
    if (walk.lacks_sizes) walk_queue(&walk, queue);
    if (out->runs[RUN_MOVED_TRIANGLES] > MAX_MOVED_TRIANGLES)
        return FAIL(resources->hooks, OCHRE_ERROR_LIMIT,
                    "rays cannot see more than %d triangles that are posed, updated or moved by a shader",
                    MAX_MOVED_TRIANGLES);

    for (uint32_t slot = next_slot(out->shaders, 0); slot < MAX_SHADERS; slot = next_slot(out->shaders, slot))
        out->hash = hash_mix(out->hash + shader_fingerprint(resources, slot, time));
    out->trees = upload_trees(resources);
    return OCHRE_OK;
}

void census_notes_free(const ochre_hooks *hooks, census_notes *notes)
{
    memory_free(hooks, notes->materials.items);
    memory_free(hooks, notes->unbuilt.items);
}
