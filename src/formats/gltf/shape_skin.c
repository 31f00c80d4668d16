/* A primitive's joints and weights. */
#include "formats/gltf/json.h"
#include "formats/gltf/shape.h"
#include "geometry/streams.h"

#include <stdio.h>

enum {
    SET_WIDTH = 4,
    NAME_BYTES = 32,
};

static uint32_t count_sets(shape_job *job)
{
    for (uint32_t set = 0;; set++) {
        char name[NAME_BYTES];
        snprintf(name, sizeof name, "JOINTS_%u", set);
        if (!gltf_member(job->reader, job->attributes, name)) return set;
    }
}

/* Clears `is_whole` if it reports that weights are lost. */
static bool read_set(shape_job *job, uint32_t set, uint32_t *joints, float *weights, bool *is_whole)
{
    char joints_name[NAME_BYTES];
    char weights_name[NAME_BYTES];
    snprintf(joints_name, sizeof joints_name, "JOINTS_%u", set);
    snprintf(weights_name, sizeof weights_name, "WEIGHTS_%u", set);
    gltf_accessor joint_accessor;
    gltf_accessor weight_accessor;
    if (!gltf_require(job->reader, job->attributes, weights_name, "those joints are left out") ||
        !shape_attribute(job, job->attributes, joints_name, 1, SET_WIDTH, &joint_accessor) ||
        !shape_attribute(job, job->attributes, weights_name, 1, SET_WIDTH, &weight_accessor)) {
        *is_whole = false;
        return false;
    }
    gltf_check_whole(job->reader, job->attributes, joints_name, &joint_accessor);
    bool is_narrow = MIN(joint_accessor.width, weight_accessor.width) < SET_WIDTH;
    if (is_narrow)
        loader_defect(job->reader->load, "the rest weigh nothing", job->attributes, joints_name,
                      "it or its weights have fewer than 4 components");
    weight_accessor.width = MIN(joint_accessor.width, weight_accessor.width);

    uint32_t count = job->geometry->vertex_count;
    memset(weights, 0, (size_t)count * SET_WIDTH * sizeof *weights);
    gltf_read_uints(&joint_accessor, job->first_vertex, count, joints, SET_WIDTH);
    gltf_read_floats(&weight_accessor, job->first_vertex, count, weights, SET_WIDTH);
    bool is_finite = make_finite(weights, (size_t)count * SET_WIDTH);
    *is_whole &= is_finite && !is_narrow;
    if (!is_finite)
        loader_defect(job->reader->load, "it is read as zero", job->attributes, weights_name,
                      "holds a value that is not finite");
    return true;
}

/* Exporters round their weights, so a sum that is near 1 passes. */
static void check_sums(shape_job *job)
{
    const float tolerance = 0.05f;
    const ochre_geometry *geometry = job->geometry;
    for (size_t vertex = 0; vertex < geometry->vertex_count; vertex++) {
        float sum = 0;
        for (uint32_t i = 0; i < geometry->influence_count; i++)
            sum += geometry->weights[vertex * geometry->influence_count + i];
        if (fabsf(sum - 1) <= tolerance) continue;
        loader_defect(job->reader->load, sum > 0 ? "they are scaled to 1" : "it follows the first joint",
                      job->attributes, "WEIGHTS_0", "the weights of a vertex sum to %g", sum);
        return;
    }
}

void shape_read_skin(shape_job *job)
{
    gltf_reader *reader = job->reader;
    ochre_geometry *geometry = job->geometry;
    uint32_t set_count = count_sets(job);
    if (set_count == 0) return;

    geometry->influence_count = SET_WIDTH * MIN(set_count, OCHRE_MAX_INFLUENCES / SET_WIDTH);
    size_t total = (size_t)geometry->vertex_count * geometry->influence_count;
    size_t in_set = (size_t)geometry->vertex_count * SET_WIDTH;
    geometry->joints = NEW(&reader->load->hooks, uint16_t, total);
    geometry->weights = NEW(&reader->load->hooks, float, total);
    uint32_t *joints = shape_scratch(job, in_set, sizeof *joints);
    float *weights = shape_scratch(job, in_set, sizeof *weights);
    if (!loader_ok(reader->load)) return;

    bool has_any = false;
    bool is_whole = set_count * SET_WIDTH == geometry->influence_count;
    uint32_t highest = 0;
    for (uint32_t set = 0; set < set_count; set++) {
        if (!read_set(job, set, joints, weights, &is_whole)) continue;
        has_any = true;
        for (size_t i = 0; i < in_set; i++) {
            if (weights[i] <= 0) continue;
            highest = MAX(highest, joints[i]);
            if (joints[i] <= UINT16_MAX)
                geometry_add_influence(geometry, i / SET_WIDTH, (uint16_t)joints[i], weights[i]);
        }
    }
    if (highest > UINT16_MAX)
        loader_defect(reader->load, "those weights are left out", job->attributes, NULL, "joint %u is past 65535",
                      highest);
    else if (is_whole)
        check_sums(job);
    if (has_any) return;
    stream_drop(geometry, STREAM_JOINTS);
    stream_drop(geometry, STREAM_WEIGHTS);
    geometry->influence_count = 0;
}
