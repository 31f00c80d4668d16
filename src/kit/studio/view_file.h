/* Turns an output that has been drawn into its file. */
#pragma once

#include "kit/studio/plan.h"

/* Changes the image's pixels, where positions are measured from the space's centre. Any thread may call it. */
ochre_result view_file_save(const plan *plan, const dataset_view *view, file_kind kind, ochre_image *image);
