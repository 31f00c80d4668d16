/* Instances that are turned to the camera once it is known. */
#ifndef SHARED_BILLBOARDS_H
#define SHARED_BILLBOARDS_H

#include "scene.h"

CONSTANT(BILLBOARD_GROUP_SIZE, 256);

STRUCT(billboard)
{
    vec3 position;
    uint instance; /* among the immediate ones */
    vec2 size;
    vec2 offset;
    vec3 right, up; /* unit directions; zero: it turns to the camera */
    float lift;     /* pixels: how far it stands off its plane, so that it wins against what lies there */
    uint padding;
};
DECLARE_POINTER(billboard, 16);

/* With several cameras, each billboard has a copy for each, after the immediate instances. */
STRUCT(billboards_args)
{
    READER(billboard) billboards;
    POINTER(instance) instances;
    uint count;
    uint first_copy;
};

#endif
