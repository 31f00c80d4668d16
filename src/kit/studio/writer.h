/* Draws a plan's views, while the jobs encode and save those before. */
#pragma once

#include "kit/studio/plan.h"

/* Keeps the counts up to date. */
ochre_result write_views(ochre_context *gfx, ochre_studio *studio, const plan *plan, ochre_dataset_counts *counts);
