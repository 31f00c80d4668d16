/* A primitive's joints and weights. */
#include "formats/gltf/json.h"
#include "formats/gltf/shape.h"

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

static bool read_set(shape_job *job, uint32_t set, uint32_t *joints, float *weights)
{
    char joints_name[NAME_BYTES];
    char weights_name[NAME_BYTES];
    snprintf(joints_name, sizeof joints_name, "JOINTS_%u", set);
    snprintf(weights_name, sizeof weights_name, "WEIGHTS_%u", set);
    gltf_accessor joint_accessor;
    gltf_accessor weight_accessor;
    if (!gltf_require(job->reader, job->attributes, weights_name) ||
        !shape_attribute(job, job->attributes, joints_name, SET_WIDTH, SET_WIDTH, &joint_accessor) ||
        !shape_attribute(job, job->attributes, weights_name, SET_WIDTH, SET_WIDTH, &weight_accessor) ||
        !gltf_check_whole(job->reader, job->attributes, joints_name, &joint_accessor))
        return false;
    gltf_read_uints(&joint_accessor, job->first_vertex, job->geometry->vertex_count, joints);
    gltf_read_floats(&weight_accessor, job->first_vertex, job->geometry->vertex_count, weights, SET_WIDTH);
    return true;
}

/* Keeps a vertex's influences in falling order of weight, so that past the limit the lightest is the one to go. */
static void add_influence(ochre_geometry *geometry, size_t vertex, uint16_t joint, float weight)
{
    uint16_t *joints = geometry->joints + vertex * geometry->influence_count;
    float *weights = geometry->weights + vertex * geometry->influence_count;
    uint32_t place = geometry->influence_count - 1;
    if (weight <= weights[place]) return;
    for (; place > 0 && weights[place - 1] < weight; place--) {
        joints[place] = joints[place - 1];
        weights[place] = weights[place - 1];
    }
    joints[place] = joint;
    weights[place] = weight;
}

/* A vertex with no weight at all follows the first joint, and does not fall to the origin. */
static void normalize_weights(ochre_geometry *geometry)
{
    for (size_t vertex = 0; vertex < geometry->vertex_count; vertex++) {
        float *weights = geometry->weights + vertex * geometry->influence_count;
        if (weights[0] == 0) weights[0] = 1;
        double sum = 0;
        for (uint32_t i = 0; i < geometry->influence_count; i++)
            sum += weights[i];
        for (uint32_t i = 0; i < geometry->influence_count; i++)
            weights[i] = (float)(weights[i] / sum);
    }
}

bool shape_read_skin(shape_job *job)
{
    gltf_reader *reader = job->reader;
    ochre_geometry *geometry = job->geometry;
    uint32_t set_count = count_sets(job);
    if (set_count == 0) return true;

    geometry->influence_count = SET_WIDTH * MIN(set_count, OCHRE_MAX_INFLUENCES / SET_WIDTH);
    size_t total = (size_t)geometry->vertex_count * geometry->influence_count;
    size_t in_set = (size_t)geometry->vertex_count * SET_WIDTH;
    geometry->joints = NEW(&reader->hooks, uint16_t, total);
    geometry->weights = NEW(&reader->hooks, float, total);
    uint32_t *joints = shape_scratch(job, in_set, sizeof *joints);
    float *weights = shape_scratch(job, in_set, sizeof *weights);
    if (!gltf_ok(reader)) return false;

    uint32_t highest = 0;
    for (uint32_t set = 0; set < set_count; set++) {
        if (!read_set(job, set, joints, weights)) return false;
        for (size_t i = 0; i < in_set; i++) {
            if (weights[i] <= 0) continue;
            highest = MAX(highest, joints[i]);
            add_influence(geometry, i / SET_WIDTH, (uint16_t)joints[i], weights[i]);
        }
    }
    if (highest > UINT16_MAX) return GLTF_INVALID(reader, job->attributes, NULL, "joint %u is past 65535", highest);
    job->shape->joints_needed = highest + 1;
    normalize_weights(geometry);
    return true;
}
