/* The JSON of animations, for the files of support/gltf.h. */
#pragma once

#include "support/gltf.h"

#define SAMPLER(input, output, interpolation)                                                                          \
    "{'input':" #input ",'output':" #output ",'interpolation':'" #interpolation "'}"
#define CHANNEL(sampler, node, path) "{'sampler':" #sampler ",'target':{'node':" #node ",'path':'" #path "'}}"
#define POINTER(sampler, pointer)                                                                                      \
    "{'sampler':" #sampler ",'target':{'path':'pointer','extensions':{'KHR_animation_pointer':{'pointer':'" pointer    \
    "'}}}}"
#define CLIP(samplers, channels) "{'samplers':[" samplers "],'channels':[" channels "]}"

/* A clip that drives one property of node 0. */
#define SIMPLE_CLIP(input, output, interpolation, path) CLIP(SAMPLER(input, output, interpolation), CHANNEL(0, 0, path))

/* The four numbers of a rotation about Y or Z. */
#define ABOUT_Y(degrees) 0, sinf(ochre_radians(degrees) / 2), 0, cosf(ochre_radians(degrees) / 2)
#define ABOUT_Z(degrees) 0, 0, sinf(ochre_radians(degrees) / 2), cosf(ochre_radians(degrees) / 2)

static inline ochre_vec3 position_of(const test_gltf *file, uint32_t node)
{
    return ochre_mat4_column(ochre_player_node_matrix(file->player, node), 3);
}

/* Asserts where a node's X axis has turned to about Z. */
#define assert_turned(file, node, degrees)                                                                             \
    assert_xyz(ochre_mat4_column(ochre_player_node_matrix((file)->player, node), 0), cosf(ochre_radians(degrees)),     \
               sinf(ochre_radians(degrees)), 0)
