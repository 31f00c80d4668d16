/* A primitive's vertices. */
#include "formats/gltf/shape.h"

#include "formats/gltf/json.h"

#include <stdio.h>

void *shape_allocate(shape_job *job, uint64_t count, size_t size)
{
    return memory_resize(&job->reader->load->hooks, NULL, count, size);
}

void *shape_scratch(shape_job *job, uint64_t count, size_t size)
{
    return arena_allocate(&job->reader->load->hooks, &job->scratch, count * size);
}

#if OCHRE_DRACO

static bool afford_draco(void *user, draco_counts counts)
{
    shape_job *job = user;
    return builder_afford_shape(job->reader->builder, job->index, counts.vertices, 3.0 * counts.faces,
                                (double)counts.components / 4);
}

static bool open_draco(shape_job *job, const json_t *json)
{
    gltf_reader *reader = job->reader;
    uint32_t view =
        gltf_required_index(reader, json, "bufferView", "buffer view", reader->view_count, PRIMITIVE_LEFT_OUT);
    reader->builder->shapes.items[job->index].topology = OCHRE_TRIANGLES;
    job->draco_attributes = gltf_object(reader, json, "attributes");
    if (view == OCHRE_NONE || reader->views[view].broken ||
        !loader_spend(reader->load, json, (double)reader->views[view].bytes.size))
        return false;
    if (!draco_decode(reader->views[view].bytes.data, reader->views[view].bytes.size, afford_draco, job, &job->draco))
        return LOAD_DEFECT(reader->load, PRIMITIVE_LEFT_OUT, json, NULL, "the compressed data is damaged");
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
        return LOAD_DEFECT(reader->load, IT_IS_LEFT_OUT, job->draco_attributes, name,
                           "the compressed data has no attribute %u of its type", id);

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
    LOAD_FAIL((job)->reader->load, OCHRE_ERROR_UNSUPPORTED, json, NULL,                                                \
              "this build has no Draco decoder (see OCHRE_DRACO)")
#define take_from_draco(job, name, accessor) true
#define draco_free(mesh) (void)(mesh)

#endif

bool shape_attribute(shape_job *job, const json_t *owner, const char *name, uint32_t least, uint32_t most,
                     gltf_accessor *out)
{
    const gltf_accessor *accessor = gltf_accessor_of(job->reader, owner, name, least, IT_IS_LEFT_OUT);
    if (!accessor) return false;
    *out = *accessor;
    out->picks = job->picks;
    if (owner == job->attributes && !take_from_draco(job, name, out)) return false;
    gltf_narrow(job->reader, owner, name, most, out);
    bool covers = out->count >= job->span;
    if (out->count != job->stored_count)
        loader_defect(job->reader->load, covers ? "the first are used" : IT_IS_LEFT_OUT, owner, name,
                      "has %u elements, but there are %u vertices", out->count, job->stored_count);
    return covers;
}

/* A last component that the accessor lacks is `filler`. */
static float *read_values(shape_job *job, const gltf_accessor *accessor, uint32_t width, float filler)
{
    uint32_t count = job->geometry->vertex_count;
    float *values = shape_allocate(job, count, width * sizeof(float));
    if (!values) return NULL;
    for (size_t i = 0; accessor->width < width && i < count; i++)
        values[i * width + width - 1] = filler;
    gltf_read_floats(accessor, job->first_vertex, count, values, width);
    return values;
}

static void *made_finite(shape_job *job, const json_t *owner, const char *name, float *values, uint32_t width)
{
    if (values && !make_finite(values, (size_t)job->geometry->vertex_count * width))
        loader_defect(job->reader->load, "it is read as zero", owner, name, "holds a value that is not finite");
    return values;
}

/* Null if it is absent or left out. */
static void *read_attribute(shape_job *job, const json_t *owner, const char *name, uint32_t width)
{
    gltf_accessor accessor;
    if (!shape_attribute(job, owner, name, width, width, &accessor)) return NULL;
    return made_finite(job, owner, name, read_values(job, &accessor, width, 0), width);
}

static void *read_positions(shape_job *job)
{
    gltf_accessor accessor;
    if (!shape_attribute(job, job->attributes, "POSITION", 2, 3, &accessor)) return NULL;
    if (accessor.width == 2)
        loader_defect(job->reader->load, "Z is zero", job->attributes, "POSITION", "has 2 components, where 3 belong");
    return read_values(job, &accessor, 3, 0);
}

/* With an alpha of `filler` if they have none. */
static void *read_colors(shape_job *job, const json_t *owner, float filler)
{
    gltf_accessor accessor;
    if (!shape_attribute(job, owner, "COLOR_0", 3, 4, &accessor)) return NULL;
    if (accessor.component != GLTF_FLOAT && !accessor.normalized)
        loader_defect(job->reader->load, "they are read as normalized", owner, "COLOR_0",
                      "holds whole numbers that are not normalized");
    accessor.normalized = true;
    return made_finite(job, owner, "COLOR_0", read_values(job, &accessor, 4, filler), 4);
}

static void *read_uvs(shape_job *job, const json_t *owner, int set)
{
    if (job->shape->uv_sources.of[set] == OCHRE_NONE) return NULL;
    char name[32];
    snprintf(name, sizeof name, "TEXCOORD_%u", job->shape->uv_sources.of[set]);
    return read_attribute(job, owner, name, 2);
}

static bool read_vertices(shape_job *job)
{
    ochre_geometry *geometry = job->geometry;
    geometry->positions = read_positions(job);
    geometry->normals = read_attribute(job, job->attributes, "NORMAL", 3);
    if (geometry->normals) geometry->tangents = read_attribute(job, job->attributes, "TANGENT", 4);
    geometry->colors = read_colors(job, job->attributes, 1);
    for (int set = 0; set < OCHRE_UV_SETS; set++)
        geometry->uvs[set] = read_uvs(job, job->attributes, set);
    return geometry->positions != NULL;
}

static void read_morphs(shape_job *job)
{
    ochre_geometry *geometry = job->geometry;
    uint32_t count;
    const json_t *targets = gltf_array(job->reader, job->shape->json, "targets", &count);
    if (count) geometry->morphs = shape_allocate(job, count, sizeof(ochre_morph_target));
    for (uint32_t i = 0; i < count && loader_ok(job->reader->load); i++) {
        const json_t *target = json_array_get(targets, i);
        ochre_morph_target *morph = &geometry->morphs[geometry->morph_count++];
        *morph = (ochre_morph_target){
            .positions = read_attribute(job, target, "POSITION", 3),
            .normals = geometry->normals ? read_attribute(job, target, "NORMAL", 3) : NULL,
            .tangents = geometry->tangents ? read_attribute(job, target, "TANGENT", 3) : NULL,
            .colors = geometry->colors ? read_colors(job, target, 0) : NULL,
        };
        for (int set = 0; set < OCHRE_UV_SETS; set++)
            if (geometry->uvs[set]) morph->uvs[set] = read_uvs(job, target, set);
    }
}

bool gltf_decode_shape(void *reader, uint32_t index, ochre_geometry *out)
{
    const gltf_shape *shape = &((gltf_reader *)reader)->shapes.items[index];
    shape_job job = {
        .reader = reader,
        .shape = shape,
        .index = index,
        .geometry = out,
        .attributes = gltf_object(reader, shape->json, "attributes"),
        .stored_count = shape->stored_count,
    };
    const json_t *draco = gltf_object(reader, shape->json, GLTF_DRACO);
    bool decoded = (!draco || open_draco(&job, draco)) && shape_read_indices(&job) && read_vertices(&job);
    if (decoded) {
        shape_read_skin(&job);
        read_morphs(&job);
    }
    draco_free(&job.draco);
    arena_free(&job.reader->load->hooks, &job.scratch);
    return decoded;
}
