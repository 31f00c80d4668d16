/* The formats of model files, and the choice of a reader. */
#pragma once

#include "formats/builder/builder.h"
#include "formats/load/source.h"

model_rank model_rank_of(const char *path);

bool model_read(asset_builder *builder, byte_span file);
