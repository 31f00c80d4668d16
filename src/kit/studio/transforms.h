/* transforms.json, the cameras of a NeRF data set: in the spelling that Instant NGP and Nerfstudio share. */
#pragma once

#include "kit/studio/views_entry.h"

#define TRANSFORMS_NAME "transforms.json"

/* Reading. The header is an object with those keys of the file for which the first is true. */
bool transforms_reads_key(const char *key);
bool transforms_read_header(entry_reader *reader, const json_t *header, view_list *list);
bool transforms_read_frame(entry_reader *reader, const json_t *header, const json_t *frame, dataset_view *view);

/* Writing. The cameras are those of all the plan's views, in the world of a studio with that origin. */
struct plan;
ochre_result transforms_save(const struct plan *plan, const ochre_camera *cameras, ochre_dvec3 origin);
