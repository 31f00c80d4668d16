/* A list of views, and the views file that docs/views.md describes. This needs no context, and touches no file. */
#pragma once

#include "formats/arena.h"
#include "kit/studio/distortion.h"
#include "kit/studio/outputs.h"
#include "kit/studio/space.h"

#define MAX_VIEWS 4000000
#define MAX_VIEW_BYTES 65536
#define MAX_VIEWS_FILE_GIB 4

/* For the functions that qsort takes. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* The studio's settings that may differ from view to view. Text may be null. */
typedef struct view_look {
    const char *panorama, *clip, *variant;
    float rotation, exposure;
    ochre_background background;
    ochre_color color;
} view_look;

typedef struct dataset_view {
    ochre_shot shot;
    view_look look;
    const char *files[FILE_KIND_COUNT]; /* null for those that it does not have */
    const distorted_lens *distortion;   /* or null; the shot is of its `drawn` pinhole */
} dataset_view;

typedef struct view_list {
    dataset_view *views;
    uint32_t count;
    char *names; /* what the views point into; the arena has further names, and their lenses */
    arena arena;

    bool is_transforms; /* it came from a transforms.json, whose names are relative to its own folder */
    bool is_normalized, has_camera_normals;
    float depth_scale;          /* zero: it does not say */
    dataset_space stated_space; /* its unit is zero if it does not say */
    bool is_overridden;         /* the caller's size, depth scale or normals' space has replaced the file's */
} view_list;

typedef struct views_text {
    const char *start;
    size_t size;
    const char *name;  /* for messages */
    bool has_no_files; /* a view need not name any */
} views_text;

/* `base` has the size, field of view, margin, time and look for views that give none. After a failure there is nothing
 * to free. */
ochre_result views_parse(const ochre_hooks *hooks, views_text text, const dataset_view *base, view_list *out);

void views_free(const ochre_hooks *hooks, view_list *list);

/* Either may be null, which comes first. */
int compare_names(const char *a, const char *b);

/* Views that are equal by this can be drawn together. */
int compare_looks(const view_look *a, const view_look *b);
