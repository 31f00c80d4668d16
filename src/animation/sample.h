/* The values of a clip's channels at one time. Outside its keys, a channel holds the nearest one. */
#pragma once

#include "formats/contents.h"

/* One value for each channel, in the order of `keys->slots`. */
void clip_sample(const clip_keys *keys, float seconds, lanes *out);

/* The channel that drives a slot, or OCHRE_NONE. */
uint32_t clip_find_channel(const clip_keys *keys, uint32_t slot);

lanes clip_sample_channel(const clip_keys *keys, uint32_t channel, float seconds);
