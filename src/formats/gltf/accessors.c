#include "formats/gltf/accessors.h"

#include "formats/gltf/json.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char *const TYPES[] = {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4", NULL};
static const char ACCESSOR_LEFT_OUT[] = "what uses this accessor is left out";
static const uint32_t TYPE_WIDTHS[] = {1, 2, 3, 4, 4, 9, 16};

uint32_t gltf_component_size(gltf_component component)
{
    if (component <= GLTF_UNSIGNED_BYTE) return 1;
    return component <= GLTF_UNSIGNED_SHORT ? 2 : 4;
}

static size_t element_size(const gltf_accessor *accessor)
{
    return (size_t)accessor->width * gltf_component_size(accessor->component);
}

/* A run of elements, and where they go. */
typedef struct conversion {
    const uint8_t *source;
    size_t stride;
    uint32_t count;
    void *out;
    uint32_t out_width;
} conversion;

/* A loop for each type of component, so that the compiler sees a plain conversion in it. */
#define CONVERT(from_type, to_type, expression)                                                                        \
    for (size_t element = 0; element < run.count; element++) {                                                         \
        for (size_t i = 0; i < accessor->width; i++) {                                                                 \
            from_type value;                                                                                           \
            memcpy(&value, run.source + element * run.stride + i * sizeof value, sizeof value);                        \
            ((to_type *)run.out)[element * run.out_width + i] = (expression);                                          \
        }                                                                                                              \
    }

/* The most negative value of a normalised signed type is -1 too. */
#define TO_FLOAT(greatest) (accessor->normalized ? MAX((float)value / (float)(greatest), -1.0f) : (float)value)

static void convert_floats(const gltf_accessor *accessor, conversion run)
{
    if (accessor->component == GLTF_FLOAT && run.stride == element_size(accessor) && run.out_width == accessor->width) {
        memcpy(run.out, run.source, run.count * run.stride);
        return;
    }
    switch (accessor->component) {
    case GLTF_BYTE: CONVERT(int8_t, float, TO_FLOAT(INT8_MAX)) break;
    case GLTF_UNSIGNED_BYTE: CONVERT(uint8_t, float, TO_FLOAT(UINT8_MAX)) break;
    case GLTF_SHORT: CONVERT(int16_t, float, TO_FLOAT(INT16_MAX)) break;
    case GLTF_UNSIGNED_SHORT: CONVERT(uint16_t, float, TO_FLOAT(UINT16_MAX)) break;
    case GLTF_INT: CONVERT(int32_t, float, TO_FLOAT(INT32_MAX)) break;
    case GLTF_UNSIGNED_INT: CONVERT(uint32_t, float, TO_FLOAT(UINT32_MAX)) break;
    case GLTF_FLOAT: CONVERT(float, float, value) break;
    }
}

static void convert_uints(const gltf_accessor *accessor, conversion run)
{
    if (accessor->component == GLTF_FLOAT) {
        CONVERT(float, uint32_t, value >= 0 && value < 0x1p32f && value == floorf(value) ? (uint32_t)value : UINT32_MAX)
        return;
    }
    switch (gltf_component_size(accessor->component)) {
    case 1: CONVERT(uint8_t, uint32_t, value) break;
    case 2: CONVERT(uint16_t, uint32_t, value) break;
    default: CONVERT(uint32_t, uint32_t, value) break;
    }
}

typedef void converter(const gltf_accessor *accessor, conversion run);

/* Both kinds of output have four bytes a component. */
static conversion one_element(conversion run, size_t position)
{
    run.out = (uint8_t *)run.out + position * run.out_width * sizeof(float);
    run.count = 1;
    return run;
}

static uint32_t first_override_from(const gltf_accessor *accessor, uint32_t element)
{
    uint32_t low = 0;
    for (uint32_t high = accessor->sparse_count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (accessor->overrides[middle].element < element)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void read_run(const gltf_accessor *accessor, uint32_t first, conversion run, converter *convert)
{
    static const uint8_t ZEROS[sizeof(ochre_mat4)];
    run.source = accessor->data ? accessor->data + first * accessor->stride : ZEROS;
    run.stride = accessor->data ? accessor->stride : 0;
    convert(accessor, run);

    for (uint32_t i = first_override_from(accessor, first); i < accessor->sparse_count; i++) {
        gltf_override override = accessor->overrides[i];
        if (override.element - first >= run.count) break;
        run.source = accessor->sparse_values + override.value * accessor->element_bytes;
        convert(accessor, one_element(run, override.element - first));
    }
}

static void read_elements(const gltf_accessor *accessor, uint32_t first, conversion run, converter *convert)
{
    if (!accessor->picks) read_run(accessor, first, run, convert);
    for (uint32_t i = 0; accessor->picks && i < run.count; i++)
        read_run(accessor, first + accessor->picks[i], one_element(run, i), convert);
}

void gltf_read_floats(const gltf_accessor *accessor, uint32_t first, uint32_t count, float *out, uint32_t out_width)
{
    conversion run = {.count = count, .out_width = out_width};
    run.out = out;
    read_elements(accessor, first, run, convert_floats);
}

void gltf_read_uints(const gltf_accessor *accessor, uint32_t first, uint32_t count, uint32_t *out, uint32_t out_width)
{
    conversion run = {.count = count, .out_width = out_width};
    run.out = out;
    read_elements(accessor, first, run, convert_uints);
}

void gltf_check_whole(gltf_reader *reader, const json_t *owner, const char *key, const gltf_accessor *accessor)
{
    if (accessor->component == GLTF_FLOAT)
        loader_defect(reader->load, "they are converted", owner, key, "must hold whole numbers, not floats");
}

float *gltf_all_floats(gltf_reader *reader, arena *arena, const gltf_accessor *accessor, const char *outcome)
{
    float *values =
        loader_allocate(reader->load, arena, accessor->json, accessor->count, accessor->width * sizeof(float));
    if (!values) return NULL;
    gltf_read_floats(accessor, 0, accessor->count, values, accessor->width);
    if (make_finite(values, (size_t)accessor->count * accessor->width)) return values;
    loader_defect(reader->load, outcome, accessor->json, NULL, "holds a value that is not finite");
    return NULL;
}

gltf_accessor *gltf_accessor_of(gltf_reader *reader, const json_t *owner, const char *key, uint32_t least,
                                const char *outcome)
{
    if (!gltf_names_item(reader, owner, key)) return NULL;
    uint32_t index = gltf_required_index(reader, owner, key, "accessor", reader->accessor_count, outcome);
    if (index == OCHRE_NONE || reader->accessors[index].broken) return NULL;
    gltf_accessor *accessor = &reader->accessors[index];
    if (accessor->width >= least) return accessor;
    loader_defect(reader->load, outcome, owner, key, "accessor %u has %u components, where %u belong", index,
                  accessor->width, least);
    return NULL;
}

void gltf_narrow(gltf_reader *reader, const json_t *owner, const char *key, uint32_t most, gltf_accessor *copy)
{
    if (copy->width <= most) return;
    loader_defect(reader->load, "the first are used", owner, key, "has %u components, where %u belong", copy->width,
                  most);
    copy->width = most;
}

static bool read_component(gltf_reader *reader, const json_t *json, gltf_accessor *accessor)
{
    if (!gltf_require(reader, json, "componentType", ACCESSOR_LEFT_OUT)) return false;
    uint32_t component = gltf_uint(reader, json, "componentType", 0);
    bool is_known = component >= GLTF_BYTE && component <= GLTF_FLOAT;
    if (!is_known || component == GLTF_INT)
        loader_defect(reader->load, is_known ? "it is read as a signed word" : ACCESSOR_LEFT_OUT, json, "componentType",
                      "%u is not a type of component", component);
    accessor->component = is_known ? component : GLTF_FLOAT;
    accessor->element_bytes = element_size(accessor);
    return is_known;
}

/* Points the accessor at the view and offset that `json` names, and cuts its count to what the view holds. */
static bool locate(gltf_reader *reader, const json_t *json, gltf_accessor *accessor)
{
    uint32_t index =
        gltf_required_index(reader, json, "bufferView", "buffer view", reader->view_count, ACCESSOR_LEFT_OUT);
    uint64_t offset = gltf_size(reader, json, "byteOffset");
    if (index == OCHRE_NONE || reader->views[index].broken) return false;

    const gltf_view *view = &reader->views[index];
    size_t size = element_size(accessor);
    accessor->stride = view->stride ? view->stride : size;
    if (accessor->stride < size)
        return LOAD_DEFECT(reader->load, ACCESSOR_LEFT_OUT, json, NULL,
                           "its elements of %zu bytes overlap: buffer view %u has a stride of %u", size, index,
                           view->stride);
    uint64_t end = offset + (accessor->count ? (uint64_t)(accessor->count - 1) * accessor->stride + size : 0);
    if (end > view->bytes.size) {
        bool has_any = offset + size <= view->bytes.size;
        loader_defect(reader->load, has_any ? "it ends with the view" : ACCESSOR_LEFT_OUT, json, NULL,
                      "ends at byte %" PRIu64 ", past the %zu of buffer view %u", end, view->bytes.size, index);
        if (!has_any) return false;
        accessor->count = (uint32_t)((view->bytes.size - offset - size) / accessor->stride + 1);
    }
    accessor->data = accessor->count ? view->bytes.data + offset : NULL;
    return true;
}

static int compare_overrides(const void *left, const void *right)
{
    const gltf_override *a = left;
    const gltf_override *b = right;
    if (a->element != b->element) return a->element < b->element ? -1 : 1;
    return (a->value > b->value) - (a->value < b->value);
}

/* The specification wants them rising already. Of two for one element, the later counts. Returns how many are left. */
static uint32_t sort_overrides(gltf_override *overrides, uint32_t count)
{
    uint32_t rising = 1;
    while (rising < count && overrides[rising - 1].element < overrides[rising].element)
        rising++;
    if (rising >= count) return count;
    qsort(overrides, count, sizeof *overrides, compare_overrides);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++)
        if (i + 1 == count || overrides[i].element != overrides[i + 1].element) overrides[kept++] = overrides[i];
    return kept;
}

static bool read_sparse(gltf_reader *reader, const json_t *json, gltf_accessor *accessor)
{
    uint32_t count = gltf_uint(reader, json, "count", 0);
    if (count == 0) {
        loader_defect(reader->load, IT_IS_IGNORED, json, NULL, "has no values");
        return true;
    }
    if (!gltf_require(reader, json, "indices", ACCESSOR_LEFT_OUT) ||
        !gltf_require(reader, json, "values", ACCESSOR_LEFT_OUT))
        return false;
    const json_t *indices_json = gltf_object(reader, json, "indices");
    const json_t *values_json = gltf_object(reader, json, "values");
    gltf_accessor indices = {.count = count, .width = 1};
    gltf_accessor values = {.count = count, .width = accessor->width, .component = accessor->component};
    if (!indices_json || !values_json || !read_component(reader, indices_json, &indices) ||
        !locate(reader, indices_json, &indices) || !locate(reader, values_json, &values))
        return false;
    gltf_check_whole(reader, indices_json, NULL, &indices);
    count = MIN(indices.count, values.count);

    gltf_override *overrides = SCRATCH(reader->load, json, gltf_override, count);
    if (!overrides) return false;
    read_run(&indices, 0, (conversion){.count = count, .out = overrides, .out_width = 2}, convert_uints);
    for (uint32_t i = 0; i < count; i++)
        overrides[i].value = i;
    accessor->sparse_count = sort_overrides(overrides, count);
    accessor->overrides = overrides;
    accessor->sparse_values = values.data;
    uint32_t last = overrides[accessor->sparse_count - 1].element;
    if (last >= accessor->count)
        loader_defect(reader->load, IT_IS_IGNORED, indices_json, NULL, "index %u is past the accessor's %u elements",
                      last, accessor->count);
    return true;
}

static bool read_accessor(gltf_reader *reader, const json_t *json, gltf_accessor *accessor)
{
    if (!gltf_require(reader, json, "count", ACCESSOR_LEFT_OUT) ||
        !gltf_require(reader, json, "type", ACCESSOR_LEFT_OUT))
        return false;
    uint32_t count = gltf_uint(reader, json, "count", OCHRE_NONE);
    uint32_t type = gltf_choice(reader, json, "type", TYPES, OCHRE_NONE);
    if (count == OCHRE_NONE || type == OCHRE_NONE) return false;
    *accessor = (gltf_accessor){.json = json,
                                .count = count,
                                .width = TYPE_WIDTHS[type],
                                .normalized = gltf_bool(reader, json, "normalized", false)};
    if (!read_component(reader, json, accessor)) return false;
    if (gltf_names_item(reader, json, "bufferView") && !locate(reader, json, accessor)) return false;
    const json_t *sparse = gltf_object(reader, json, "sparse");
    return !sparse || read_sparse(reader, sparse, accessor);
}

bool gltf_read_accessors(gltf_reader *reader)
{
    const json_t *array = gltf_objects(reader, reader->root, "accessors", &reader->accessor_count);
    reader->accessors = SCRATCH(reader->load, array, gltf_accessor, reader->accessor_count);
    for (uint32_t i = 0; loader_ok(reader->load) && i < reader->accessor_count; i++)
        reader->accessors[i].broken = !read_accessor(reader, json_array_get(array, i), &reader->accessors[i]);
    return loader_ok(reader->load);
}
