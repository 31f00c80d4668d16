/* Lines and text for seeing what a program does. They show through everything in the scene. */
#ifndef OCHRE_DEBUG_H
#define OCHRE_DEBUG_H

#include "camera.h"
#include "probe.h"

#ifdef __GNUC__
#define OCHRE_PRINTF(format_index) __attribute__((format(OCHRE_PRINTF_STYLE, format_index, (format_index) + 1)))
#else
#define OCHRE_PRINTF(format_index)
#endif

/* In view units, for the lines that follow. Each frame starts with 1.5. */
OCHRE_API void ochre_debug_line_width(ochre_context *gfx, float width);

OCHRE_API void ochre_debug_line(ochre_context *gfx, ochre_vec3 from, ochre_vec3 to, ochre_color color);

/* An empty box draws nothing. */
OCHRE_API void ochre_debug_box(ochre_context *gfx, ochre_box box, ochre_color color);

/* The cube from -0.5 to 0.5, under a matrix. */
OCHRE_API void ochre_debug_cube(ochre_context *gfx, ochre_mat4 world_from_cube, ochre_color color);

/* Three great circles. */
OCHRE_API void ochre_debug_sphere(ochre_context *gfx, ochre_vec3 center, float radius, ochre_color color);

/* What a camera sees. With no far limit, it ends at the camera's target. */
OCHRE_API void ochre_debug_frustum(ochre_context *gfx, const ochre_camera *camera, float aspect, ochre_color color);

/* The corners of that volume: bit 0 of the index is set for right, bit 1 for top, and bit 2 for far. */
OCHRE_API void ochre_camera_corners(const ochre_camera *camera, float aspect, ochre_vec3 corners[8]);

/* X in red, Y in green and Z in blue, each `size` long before the matrix. */
OCHRE_API void ochre_debug_axes(ochre_context *gfx, ochre_mat4 world_from_local, float size);

/* A small cube at each cell, whose faces have the light that the cell gives a white surface, and a red mark where a
 * wall parts two cells. Unlike the lines, these are draws in the scene. */
OCHRE_API void ochre_debug_light_grid(ochre_context *gfx, ochre_light_grid grid);

/* White with a shadow, in the built-in font, from its top left corner in view units. It is 2D, and follows the pen. */
OCHRE_API void ochre_debug_text(ochre_context *gfx, float x, float y, const char *text);

/* The same, formatted. The result is cut at 4095 bytes. */
OCHRE_API OCHRE_PRINTF(4) void ochre_debug_printf(ochre_context *gfx, float x, float y, const char *format, ...);

/* The same, centred where the frame's camera shows a point. Behind the camera it draws nothing. */
OCHRE_API void ochre_debug_text_3d(ochre_context *gfx, ochre_vec3 point, const char *text);

#endif
