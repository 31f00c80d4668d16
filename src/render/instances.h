/* A scene's instances on the GPU: its immediate draws, its copies, and the segments that list those and its batches. */
#pragma once

#include "render/world.h"

/* The world's records must be there already. */
void instances_upload(world *world, gpu *gpu, copies_args *copies);

/* Writes the instances of the copies. */
void pass_copies(const world *world, gpu *gpu, const copies_args *copies);
