/* A primitive's vertices. */
#include "formats/gltf/shape.h"

#include "formats/gltf/json.h"
#include "geometry/streams.h"
#include "geometry/tangents.h"

#include <stdio.h>

void *shape_allocate(shape_job *job, uint64_t count, size_t size)
{
    return memory_resize(&job->reader->hooks, NULL, count, size);
}

void *shape_scratch(shape_job *job, uint64_t count, size_t size)
{
    return arena_allocate(&job->reader->hooks, &job->scratch, count * size);
}

/* For when the shape turns out larger than was planned. */
static bool afford(shape_job *job, double bytes)
{
    double more = bytes - job->bytes_counted;
    job->bytes_counted = MAX(job->bytes_counted, bytes);
    return more <= 0 || gltf_spend(job->reader, job->shape->json, more);
}

#if OCHRE_DRACO

static bool afford_draco(void *user, draco_counts counts)
{
    shape_job *job = user;
    return afford(job, shape_bytes(job->shape, counts.vertices, 3.0 * counts.faces, (double)counts.components / 4));
}

static bool open_draco(shape_job *job, const json_t *json)
{
    gltf_reader *reader = job->reader;
    uint32_t view = gltf_required_index(reader, json, "bufferView", "buffer view", reader->view_count);
    job->shape->mode = GLTF_TRIANGLES;
    job->draco_attributes = gltf_object(reader, json, "attributes");
    if (!gltf_ok(reader) || !gltf_spend(reader, json, (double)reader->views[view].bytes.size)) return false;
    if (!draco_decode(reader->views[view].bytes.data, reader->views[view].bytes.size, afford_draco, job, &job->draco))
        return GLTF_INVALID(reader, json, NULL, "the compressed data is damaged");
    job->stored_count = job->draco.vertex_count;
    return true;
}

/* Points the accessor at the decoded values, if Draco holds this attribute. */
static bool take_from_draco(shape_job *job, const char *name, gltf_accessor *accessor)
{
    gltf_reader *reader = job->reader;
    uint32_t id = gltf_uint(reader, job->draco_attributes, name, OCHRE_NONE);
    if (id == OCHRE_NONE) return true;
    draco_attribute attribute;
    if (!draco_describe(&job->draco, id, &attribute) || attribute.width != accessor->width)
        return GLTF_INVALID(reader, job->draco_attributes, name, "the compressed data has no attribute %u of its type",
                            id);

    size_t stride = (size_t)attribute.width * gltf_component_size(attribute.component);
    uint8_t *data = shape_scratch(job, job->stored_count, stride);
    if (!data) return false;
    draco_copy(&job->draco, id, data);
    accessor->data = data;
    accessor->stride = stride;
    accessor->count = job->stored_count;
    accessor->component = attribute.component;
    accessor->sparse_count = 0;
    return true;
}

#else

#define open_draco(job, json)                                                                                          \
    GLTF_FAIL((job)->reader, OCHRE_ERROR_UNSUPPORTED, json, NULL, "this build has no Draco decoder (see OCHRE_DRACO)")
#define take_from_draco(job, name, accessor) true
#define draco_free(mesh) (void)(mesh)

#endif

bool shape_attribute(shape_job *job, const json_t *owner, const char *name, uint32_t least, uint32_t most,
                     gltf_accessor *out)
{
    const gltf_accessor *accessor = gltf_accessor_of(job->reader, owner, name, least, most);
    if (!accessor) return false;
    *out = *accessor;
    out->picks = job->picks;
    if (owner == job->attributes && !take_from_draco(job, name, out)) return false;
    return out->count == job->stored_count ||
           GLTF_INVALID(job->reader, owner, name, "has %u elements, but there are %u vertices", out->count,
                        job->stored_count);
}

/* Null if it is absent. Only positions have to be finite: exporters do leave NaN in the normals of collapsed faces. */
static void *read_attribute(shape_job *job, const json_t *owner, const char *name, uint32_t least, uint32_t width,
                            bool is_position)
{
    gltf_accessor accessor;
    if (!shape_attribute(job, owner, name, least, width, &accessor)) return NULL;
    uint32_t count = job->geometry->vertex_count;
    float *values = shape_allocate(job, count, width * sizeof(float));
    if (!values) return NULL;
    for (size_t i = 0; accessor.width < width && i < count; i++)
        values[i * width + width - 1] = 1;
    if (!gltf_read_floats(&accessor, job->first_vertex, count, values, width) && is_position)
        (void)GLTF_INVALID(job->reader, owner, name, "holds a value that is not finite");
    return values;
}

static bool read_vertices(shape_job *job)
{
    ochre_geometry *geometry = job->geometry;
    geometry->positions = read_attribute(job, job->attributes, "POSITION", 3, 3, true);
    geometry->normals = read_attribute(job, job->attributes, "NORMAL", 3, 3, false);
    if (geometry->normals) geometry->tangents = read_attribute(job, job->attributes, "TANGENT", 4, 4, false);
    geometry->colors = read_attribute(job, job->attributes, "COLOR_0", 3, 4, false);
    for (int set = 0; set < OCHRE_UV_SETS; set++) {
        char name[32];
        snprintf(name, sizeof name, "TEXCOORD_%u", job->shape->uv_sources[set]);
        geometry->uvs[set] = read_attribute(job, job->attributes, name, 2, 2, false);
    }
    return gltf_ok(job->reader);
}

static bool read_morphs(shape_job *job)
{
    ochre_geometry *geometry = job->geometry;
    uint32_t count;
    const json_t *targets = gltf_array(job->reader, job->shape->json, "targets", &count);
    if (count) geometry->morphs = shape_allocate(job, count, sizeof(ochre_morph_target));
    for (uint32_t i = 0; i < count && gltf_ok(job->reader); i++) {
        const json_t *target = json_array_get(targets, i);
        geometry->morphs[geometry->morph_count++] = (ochre_morph_target){
            .positions = read_attribute(job, target, "POSITION", 3, 3, true),
            .normals = geometry->normals ? read_attribute(job, target, "NORMAL", 3, 3, false) : NULL,
            .tangents = geometry->tangents ? read_attribute(job, target, "TANGENT", 3, 3, false) : NULL,
        };
    }
    return gltf_ok(job->reader);
}

static bool afford_vertices(void *user, uint32_t vertex_count)
{
    shape_job *job = user;
    return afford(job, shape_bytes(job->shape, vertex_count, geometry_corner_count(job->geometry), 0));
}

static bool complete_tangents(shape_job *job)
{
    ochre_geometry *geometry = job->geometry;
    uint32_t set = job->shape->tangent_uv_set;
    bool possible =
        set != OCHRE_NONE && geometry->uvs[set] && geometry->normals && geometry->topology == OCHRE_TRIANGLES;
    return geometry->tangents || !possible || tangents_generate(geometry, set, afford_vertices, job) == OCHRE_OK;
}

static bool read_geometry(shape_job *job)
{
    const json_t *draco = gltf_object(job->reader, job->shape->json, GLTF_DRACO);
    bool decoded = (!draco || open_draco(job, draco)) && shape_read_indices(job) && read_vertices(job) &&
                   shape_read_skin(job) && read_morphs(job) && complete_tangents(job);
    draco_free(&job->draco);
    arena_free(&job->reader->hooks, &job->scratch);
    return decoded;
}

void gltf_decode_shape(gltf_reader *reader, uint32_t index)
{
    gltf_shape *shape = &reader->shapes.items[index];
    asset_mesh *mesh = &reader->asset->meshes[index];
    mesh->geometry = (ochre_geometry){.owned = true, .hooks = reader->hooks};
    shape_job job = {
        .reader = reader,
        .shape = shape,
        .geometry = &mesh->geometry,
        .attributes = gltf_object(reader, shape->json, "attributes"),
        .stored_count = shape->stored_count,
        .bytes_counted = shape_bytes(shape, shape->vertex_count, shape->corner_count, 0),
    };
    if (!read_geometry(&job)) return;
    mesh->geometry.automatic_lod = reader->options->automatic_lod;
    if (mesh_pack(&reader->hooks, &mesh->geometry, &mesh->packed) != OCHRE_OK) return;
    shape->bounds = mesh->packed.bounds;
    shape->vertex_count = mesh->geometry.vertex_count;
    shape->corner_count = geometry_corner_count(&mesh->geometry);
    shape_measure_cover(shape, &mesh->geometry);
}
