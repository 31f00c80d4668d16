#include "render/raster_choices.h"

#include "base/common.h"

/* Searching for the tiles that lighting reads pays when it seems to spare this many fragments for each pixel. The
 * estimate runs high, since those tiles are the busiest. */
#define SEARCH_FRAGMENTS_A_PIXEL 16

/* While it spares less, it rests for some frames between tries. */
#define RESTING_FRAMES 60

#define MIN_OVERDRAW 3

void raster_choices_learn(raster_choices *choices, uint64_t frame_number, const frame_counters *report)
{
    for (size_t i = 0; i < COUNT_OF(choices->queued_pixels); i++)
        choices->queued_pixels[i] = (uint64_t)report->queued_areas[i] * AREA_UNIT_PIXELS;
    if (!report->searched_pixels) return;
    uint64_t spared = choices->queued_pixels[1] * report->spared_area / MAX(report->wanted_area, 1);
    if (spared < SEARCH_FRAGMENTS_A_PIXEL * (uint64_t)report->searched_pixels)
        choices->whole_maps_until = frame_number + RESTING_FRAMES;
}

bool raster_choices_test_depth(const raster_choices *choices, bool casters, uint64_t texels)
{
    return choices->queued_pixels[casters] >= MIN_OVERDRAW * texels;
}
