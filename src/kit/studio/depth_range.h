/* Whether depths fit in the 16 bits of a PNG. */
#pragma once

#include "kit/studio/easel.h"

/* Sets the depth's bit in `risky` for each view whose PNG is wanted and might not hold it, and counts them. */
ochre_result depth_find_risks(easel *easel, const plan *plan, uint16_t *risky, uint32_t *count);

/* The image is in the model's units. */
ochre_result depth_check(const plan *plan, const dataset_view *view, const ochre_image *depth);
