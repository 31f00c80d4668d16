/* Reading accessors, whose ranges were all checked when the file was opened. For any thread. */
#pragma once

#include "formats/gltf/reader.h"

uint32_t gltf_component_size(gltf_component component);

/* The accessor that a member names, which must have from `least` to `most` components. Null if absent or wrong. */
gltf_accessor *gltf_accessor_of(gltf_reader *reader, const json_t *owner, const char *key, uint32_t least,
                                uint32_t most);

/* Reads `count` elements from `first` on, to places `out_width` floats apart. Returns whether all are finite; any that
 * is not becomes zero. */
bool gltf_read_floats(const gltf_accessor *accessor, uint32_t first, uint32_t count, float *out, uint32_t out_width);

/* The same, tightly packed, from an accessor that gltf_check_whole has passed. */
void gltf_read_uints(const gltf_accessor *accessor, uint32_t first, uint32_t count, uint32_t *out);
bool gltf_check_whole(gltf_reader *reader, const json_t *owner, const char *key, const gltf_accessor *accessor);

/* Every element, tightly packed in an arena, for the loading thread. A value that is not finite fails the load. */
float *gltf_all_floats(gltf_reader *reader, arena *arena, const gltf_accessor *accessor);
