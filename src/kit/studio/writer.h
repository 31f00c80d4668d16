/* Draws a plan's views, while the jobs encode and save those before. */
#pragma once

#include "kit/studio/easel.h"

/* Keeps the counts up to date. `stopped` is set if the caller asked to stop early. */
ochre_result write_views(easel *easel, const plan *plan, ochre_dataset_counts *counts, bool *stopped);
