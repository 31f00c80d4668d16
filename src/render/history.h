/* What a group of cameras keeps from one frame for the next. A frame writes what the committed state does not name. */
#pragma once

#include "gpu/gpu.h"
#include "shared/language.h"

typedef struct temporal_images {
    gpu_image *resolved, *notes, *traces;
} temporal_images;

typedef struct temporal_state {
    uint32_t slot; /* of the images that hold the frame */
    uint32_t age;  /* the frames blended in them; zero: nothing is remembered */
    bool has_traces;
} temporal_state;

typedef struct path_count {
    uint64_t key; /* of what they show */
    uint32_t samples;
} path_count;

/* The paths of the frames before, for as long as nothing changes. */
typedef struct path_history {
    gpu_buffer *sums;
    path_count committed;
} path_history;

/* Enough of the scene's lights to tell how much they have changed. */
typedef struct light_summary {
    ochre_dvec3 eye; /* from where the lamps are weighed */
    float reach;     /* nearer ones count as if they were this far */
    struct light_sums {
        vec3 color, place, aim;
    } suns, lamps, glow, environment;
    uint64_t panorama;
    float instances; /* a scene that is half new has other light too */
} light_summary;

typedef struct live_state {
    uint32_t rounds;    /* so far; zero: nothing is remembered */
    uint64_t key;       /* of all that rays can find */
    uint32_t calm;      /* the frames for which that has stayed as it is */
    uint32_t stillness; /* the frames since the camera or a light last changed */
    float unrest;       /* the share of the light that has changed of late */
    float exposure;
    uint32_t kinds; /* a bit for each kind of light that has shadows in the history */
    light_summary lights;
} live_state;

enum {
    LIVE_IMAGES = 4, /* see live_images */
};

/* Rounds take turns at the two of each. The cells are updated in place, which a dropped recording does no harm. */
typedef struct live_memory {
    gpu_image *images[2][LIVE_IMAGES];
    gpu_buffer *shadows, *cells;
} live_memory;

typedef struct live_history {
    live_memory memory;
    live_state committed;
} live_history;

typedef struct exposure_state {
    bool is_known;
    uint32_t slot;
    float time;
} exposure_state;

typedef struct exposure_history {
    gpu_buffer *stops;
    exposure_state committed;
} exposure_history;

/* Valid when zeroed. */
typedef struct temporal_history {
    temporal_images images[2];
    temporal_state committed;
    path_history paths;
    live_history live;
    exposure_history exposure;
} temporal_history;

/* The next picture is rendered at another size, and keeps only what has the size that is shown. */
void temporal_history_rescale(temporal_history *history);

/* The next picture then owes nothing to the last. */
void temporal_history_forget(temporal_history *history);

void temporal_history_free(gpu *gpu, temporal_history *history);
void temporal_images_free(gpu *gpu, temporal_images *images);
void path_history_free(gpu *gpu, path_history *history);
void live_history_free(gpu *gpu, live_history *history);
void exposure_history_free(gpu *gpu, exposure_history *history);
