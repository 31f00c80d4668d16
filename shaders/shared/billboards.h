/* Instances that are turned to the camera once it is known. */
#ifndef SHARED_BILLBOARDS_H
#define SHARED_BILLBOARDS_H

#include "scene.h"

CONSTANT(BILLBOARD_GROUP_SIZE, 256);

STRUCT(billboard)
{
    vec2 size;
    vec2 offset;
    uint instance; /* among the immediate ones; its translation is the billboard's position */
    uint is_upright;
};
DECLARE_POINTER(billboard, 8);

STRUCT(billboards_args)
{
    READER(billboard) billboards;
    POINTER(instance) instances;
    uint count;
};

#endif
