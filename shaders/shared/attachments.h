/* The arguments of the kernels that write an output's attachments. */
#ifndef SHARED_ATTACHMENTS_H
#define SHARED_ATTACHMENTS_H

#include "raster.h"
#include "shading.h"

/* In the order of ochre_attachment. */
CONSTANT(ATTACHMENT_COLOR, 0);
CONSTANT(ATTACHMENT_POSITION, 1);
CONSTANT(ATTACHMENT_NORMAL, 2);
CONSTANT(ATTACHMENT_ALBEDO, 3);
CONSTANT(ATTACHMENT_METALLIC_ROUGHNESS, 4);
CONSTANT(ATTACHMENT_EMISSIVE, 5);
CONSTANT(ATTACHMENT_DEPTH, 6);
CONSTANT(ATTACHMENT_UNIT_DEPTH, 7);
CONSTANT(ATTACHMENT_ID, 8);
CONSTANT(ATTACHMENT_MOTION, 9);
CONSTANT(ATTACHMENT_COUNT, 10);

STRUCT(attachments_args)
{
    READER(uvec2) visibility;
    READER(fragment_list) lists; /* of sorted transparent fragments */
    READER(uvec2) fragments;
    POINTER(uvec2) surfaces; /* gets each pixel's triangle and depth, for the guides; may be null */
    POINTER(uint) nearest;   /* for each pixel, the place of the fragment that it shows so far; null without shaders */
    gbuffer_indices gbuffer;
    uint images[ATTACHMENT_COUNT]; /* zero: not wanted. The colour's place holds the image of false colours */
    uint first_layer;
    uint shown;   /* the attachment that those stand for */
    float focus;  /* the length by which they measure */
    uint channel; /* these three follow ochre_inspection */
    float least_depth;
    float depth_span;
    uint shader_slot;
};

/* What is done to a picture on its way into a colour attachment. */
CONSTANT(PUBLISH_COPY, 0);
CONSTANT(PUBLISH_STRAIGHTEN, 1);
CONSTANT(PUBLISH_CLEAR, 2);

STRUCT(publish_args)
{
    uint mode;
    uint source;
    uint result;
    uint first_layer;
    uvec2 size;
    uvec2 from, to; /* the corners in the two images */
};

#endif
