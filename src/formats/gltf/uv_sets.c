/* Which TEXCOORD attribute fills each of a geometry's UV sets. One that has a set of its number keeps it. A higher one
 * takes a set that no material needs, so that variants agree, or failing that one that its own material does not. */
#include "formats/gltf/json.h"

#include <stdio.h>

gltf_uv_sources gltf_no_uv_sources(void)
{
    gltf_uv_sources sources;
    for (int set = 0; set < OCHRE_UV_SETS; set++)
        sources.of[set] = OCHRE_NONE;
    return sources;
}

/* The last set with this source, or OCHRE_NONE. */
static uint32_t find_set(const gltf_uv_sources *sources, uint32_t source)
{
    for (uint32_t set = OCHRE_UV_SETS; set-- > 0;)
        if (sources->of[set] == source) return set;
    return OCHRE_NONE;
}

static uint32_t choose_set(gltf_uv_sources *file, const gltf_uv_sources *own, uint32_t source)
{
    uint32_t set = find_set(own, source);
    if (set != OCHRE_NONE) return set;
    set = find_set(file, source);
    if (set == OCHRE_NONE) set = find_set(file, OCHRE_NONE);
    if (set == OCHRE_NONE || own->of[set] != OCHRE_NONE) return find_set(own, OCHRE_NONE);
    file->of[set] = source;
    return set;
}

static void place_high_sets(gltf_reader *reader, const json_t *json, uint32_t index, gltf_uv_sources *file)
{
    ochre_asset_material *material = &reader->builder->materials[index];
    for (int slot = 0; slot < OCHRE_MAP_COUNT; slot++) {
        ochre_map *map = &material->desc.maps[slot];
        if (map->uv_set < OCHRE_UV_SETS) continue;
        uint32_t set = choose_set(file, &reader->uv_sources[index], map->uv_set);
        if (set == OCHRE_NONE) {
            loader_defect(reader->load, "the maps on the rest are left out", json, NULL, "uses more than %d UV sets",
                          OCHRE_UV_SETS);
            material_clear_map(material, slot);
            continue;
        }
        reader->uv_sources[index].of[set] = map->uv_set;
        map->uv_set = set;
    }
}

bool gltf_assign_uv_sets(gltf_reader *reader, const json_t *materials)
{
    reader->uv_sources = SCRATCH(reader->load, materials, gltf_uv_sources, reader->material_count);
    if (!reader->uv_sources) return false;
    gltf_uv_sources file = gltf_no_uv_sources();
    for (uint32_t i = 0; i < reader->material_count; i++) {
        const ochre_asset_material *material = &reader->builder->materials[i];
        reader->uv_sources[i] = gltf_no_uv_sources();
        for (int slot = 0; slot < OCHRE_MAP_COUNT; slot++) {
            uint32_t set = material->desc.maps[slot].uv_set;
            if (material->images[slot] != OCHRE_NONE && set < OCHRE_UV_SETS)
                file.of[set] = reader->uv_sources[i].of[set] = set;
        }
    }
    for (uint32_t i = 0; i < reader->material_count; i++)
        place_high_sets(reader, json_array_get(materials, i), i, &file);
    return loader_ok(reader->load);
}

static void require_source(gltf_reader *reader, const json_t *primitive, uint32_t source)
{
    char name[32];
    snprintf(name, sizeof name, "TEXCOORD_%u", source);
    const json_t *attributes = gltf_member(reader, primitive, "attributes");
    if (!gltf_member(reader, attributes, name))
        loader_defect(reader->load, "those maps show one texel", attributes, name,
                      "is missing, but its material has maps that need it");
}

void gltf_add_uv_sets(gltf_reader *reader, uint32_t material, gltf_shape *shape)
{
    for (int set = 0; material < reader->material_count && set < OCHRE_UV_SETS; set++) {
        uint32_t source = reader->uv_sources[material].of[set];
        if (source != OCHRE_NONE) require_source(reader, shape->json, source);
        if (shape->uv_sources.of[set] == OCHRE_NONE) shape->uv_sources.of[set] = source;
        if (source != OCHRE_NONE && source != shape->uv_sources.of[set])
            loader_defect(reader->load, "some of their maps read another set", shape->json, NULL,
                          "its variants need more UV sets than the %d that it can have", OCHRE_UV_SETS);
    }
}
