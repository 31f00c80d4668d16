/* What rays need of a batch. */
#pragma once

#include "base/doubles.h"
#include "resources/ray_mesh.h"

typedef struct census_row {
    uint32_t mesh_record, material_record;
    uint32_t count;
} census_row;

/* What a batch held when it was drawn. It outlives any edit for as long as queued draws do. */
typedef struct batch_census {
    struct batch_census *next_retired;
    uint32_t listed_at; /* a hint: its place in the last queue's list */
    uint32_t row_count, capacity;
    census_row rows[];
} batch_census;

/* One tree over all of a batch's triangles, which rays search far faster than a tree of trees. */
typedef struct merged_batch {
    ray_tree_buffers tree;
    ochre_vec3 center; /* the tree's origin */
    uint64_t shape;    /* a hash of what it was built from */
    uint64_t revision; /* the batch's, when that was last looked at */
    bool is_restless;  /* it has changed since, and is not merged again */
} merged_batch;

struct batch;
struct resources;

/* For a batch that is summed up. */
ochre_result batch_take_census(struct resources *resources, struct batch *batch);
void batch_retire_census(struct resources *resources, struct batch *batch);

/* Frees the retired ones. Nothing may be queued. */
void batch_censuses_settle(struct resources *resources);

/* Gives a prepared batch its merged tree, or takes that away, as suits it now. */
ochre_result batch_merge(struct resources *resources, struct batch *batch);

/* For a caller that builds the tree itself, before the batch's first draw: whether it is to have one, and the part for
 * each of its entries. Those are the caller's to free, and null if memory ran out. */
bool batch_plan_merge(const struct resources *resources, struct batch *batch);
tree_part *batch_list_tree_parts(struct resources *resources, struct batch *batch);
