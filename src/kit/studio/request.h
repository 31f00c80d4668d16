/* A caller's description of a data set, made whole and checked. Messages name its fields as the command's options. */
#pragma once

#include "kit/studio/outputs.h"

#define NAME_MARK "{name}"
#define FRAME_MARK "{frame}"
#define NEEDS_NAME_MARK "needs " NAME_MARK " in it, to give each model its own files"

/* Where the colour goes. */
typedef enum destination {
    TO_FILES,
    TO_ANIMATION,
    TO_CALLER,
} destination;

/* It points into itself, and so must not move. */
typedef struct request {
    ochre_dataset_desc desc; /* with the shot and the studio below */
    ochre_shot shot;
    ochre_studio_desc studio;
    ochre_studio_scene scene;

    const char *files[FILE_KIND_COUNT];      /* of a single view or of frames */
    const char *folder;                      /* of a data set that Ochre lays out, or null */
    const char *extensions[FILE_KIND_COUNT]; /* of the outputs in that */
    destination destination;
    float fps;
    bool has_frames;
    bool has_records; /* files that are up to date are left alone */
} request;

/* With null hooks, it reports to those of the description's `context`. */
ochre_result request_take(const ochre_hooks *hooks, const ochre_dataset_desc *desc, request *out);
