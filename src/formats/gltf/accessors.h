/* Reading accessors, whose ranges were all checked when the file was opened. For any thread. */
#pragma once

#include "formats/gltf/reader.h"

uint32_t gltf_component_size(gltf_component component);

/* The accessor that a member names, which must have at least `least` components. Null if it is absent or wrong, which
 * has this outcome. */
gltf_accessor *gltf_accessor_of(gltf_reader *reader, const json_t *owner, const char *key, uint32_t least,
                                const char *outcome);

/* Makes a copy of an accessor give no more than its first `most` components. Having more is a defect. */
void gltf_narrow(gltf_reader *reader, const json_t *owner, const char *key, uint32_t most, gltf_accessor *copy);

/* Reads `count` elements from `first` on, to places `out_width` floats apart. They need not be finite. */
void gltf_read_floats(const gltf_accessor *accessor, uint32_t first, uint32_t count, float *out, uint32_t out_width);

/* Reads whole numbers. Floats are a defect that gltf_check_whole reports; one that is no whole number becomes the
 * greatest. */
void gltf_read_uints(const gltf_accessor *accessor, uint32_t first, uint32_t count, uint32_t *out, uint32_t out_width);
void gltf_check_whole(gltf_reader *reader, const json_t *owner, const char *key, const gltf_accessor *accessor);

/* Every element, tightly packed in an arena, for the loading thread. Null, with this outcome, if one is not finite. */
float *gltf_all_floats(gltf_reader *reader, arena *arena, const gltf_accessor *accessor, const char *outcome);
