/* The passes, in the order in which a frame runs them. Each does nothing when the frame has no use for it. */
#pragma once

#include "passes/frame.h"

/* Turns billboards, and the glyphs of text in the world, to each camera. */
void pass_billboards(frame *frame);

/* Morphs and skins. */
void pass_deform(frame *frame);

/* Filters a sky that has changed into the cubes that light the scene. */
void pass_sky(frame *frame);

/* Marks the lights that reach each tile and each slice of depth. */
void pass_clusters(frame *frame);

/* Lists the meshlets that each camera and each changed shadow map can see, and clears what they are drawn into. */
void pass_cull(frame *frame);

/* Draws the stencil's rounds, then the visibility buffer and the shadow maps. */
void pass_raster(frame *frame);

/* Occlusion culling: builds the depth pyramid, and lists and draws what it does not hide after all. */
void pass_pyramid(frame *frame);
void pass_cull_late(frame *frame);
void pass_raster_late(frame *frame);

/* Draws overlays again, so that the later of two surfaces in one plane shows all over. */
void pass_ties(frame *frame);

/* Evaluates materials once for each visible pixel. */
gbuffer pass_surface(frame *frame);

/* Paints over the G-buffer. */
void pass_decals(frame *frame, const gbuffer *gbuffer);

/* Unpacks the G-buffer into the attachments that are wanted. */
void pass_attachments(frame *frame, const gbuffer *gbuffer);

/* Ambient occlusion, at half the resolution; null when it is off. */
gpu_image *pass_occlusion(frame *frame, const gbuffer *gbuffer);

/* Lights the G-buffer in place. Given a picture, it also tone-maps and encodes into that. */
void pass_light(frame *frame, const gbuffer *gbuffer, gpu_image *picture);
void pass_light_volumes(frame *frame, const gbuffer *gbuffer);

/* Replaces the G-buffer's light with one in which smooth surfaces reflect the screen. */
void pass_reflections(frame *frame, gbuffer *gbuffer);

/* Runs the functions that custom shaders have for after lighting. */
void pass_finish(frame *frame, const gbuffer *gbuffer);

/* Under MSAA, replaces the G-buffer's light, which has a layer for each sample, with one layer. */
void pass_resolve(frame *frame, gbuffer *gbuffer);

/* Sorts and composites what is transparent. Returns the image that holds the result. */
gpu_image *pass_layers(frame *frame, const gbuffer *gbuffer);

/* Puts the layers that count as surfaces into the attachments. */
void pass_layer_attachments(frame *frame);

/* Blends particles over the image, in order. */
void pass_particles(frame *frame, const gbuffer *gbuffer, gpu_image *light);

/* Draws x-ray and outlines over the image. */
void pass_marks(frame *frame, gpu_image *light);

/* Draws debug lines and 2D, in place, on an encoded picture or on light of the frame's size. */
void pass_canvas(frame *frame, const canvas_list *list, gpu_image *target);
