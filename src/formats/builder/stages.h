/* The stages of builder_finish, in their order, and what they ask of each other. */
#pragma once

#include "formats/builder/builder.h"

bool builder_close_clips(asset_builder *builder);
bool builder_plan_images(asset_builder *builder);
bool builder_plan_parts(asset_builder *builder);
bool builder_plan_shapes(asset_builder *builder);
bool builder_check_draws(asset_builder *builder);
bool builder_decode(asset_builder *builder);
void builder_settle_materials(asset_builder *builder);
bool builder_place_parts(asset_builder *builder);
bool builder_measure(asset_builder *builder);
bool builder_place_optics(asset_builder *builder);
bool builder_check_overdraw(asset_builder *builder);
void builder_free_clips(asset_builder *builder);

/* For any thread. */
void builder_decode_shape(asset_builder *builder, uint32_t index);
void builder_decode_image(asset_builder *builder, uint32_t index);
void builder_mix_image(asset_builder *builder, uint32_t index);

/* Whether it decodes sources that are in blocks. A compressed bump map is taken for a normal map. */
bool builder_mix_unpacks(image_mix mix);

/* Measures the faces and edges, for builder_check_overdraw. */
void shape_measure_cover(builder_shape *shape, const ochre_geometry *geometry);

/* Whether a node or a translation key lies so far out that floats are coarse there, whatever the model's size. */
bool builder_has_far_places(const asset_builder *builder);

/* From here on, the model's places are composed in double precision. */
bool builder_make_precise(asset_builder *builder);
