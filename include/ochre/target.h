/* Render textures, arrays of cameras, and the images that any camera can leave behind. */
#ifndef OCHRE_TARGET_H
#define OCHRE_TARGET_H

#include "camera.h"
#include "context.h"

#define OCHRE_MAX_TARGETS 4096

/* Something to draw into besides the frame. Where a call allows it, null means the frame itself. */
typedef struct ochre_target {
    uint64_t id;
} ochre_target;

typedef enum ochre_target_format {
    OCHRE_TARGET_SRGB, /* 8 bits, as the frame is shown */
    OCHRE_TARGET_HDR,  /* linear half floats, which are neither tone-mapped nor clipped: for mirrors and portals */
    OCHRE_TARGET_MASK, /* the red of that, from 0 to 1 in 8 bits; it samples as grey */
} ochre_target_format;

typedef struct ochre_target_desc {
    const char *label;
    uint32_t width, height;
    uint32_t camera_count; /* each has a layer of its own in every attachment; zero: 1 */
    ochre_target_format format;
    uint32_t samples; /* MSAA of 1, 2, 4 or 8, unless its view asks for more; zero: 1 */
    bool nearest;     /* its colour keeps square texels, wherever it is shown */
    bool repeat;      /* its colour tiles as a map or a sprite; otherwise the edges are stretched */
    bool no_mips;     /* an array never has any */
    bool one_by_one;  /* each camera is drawn alone: slower, but no byte of its picture depends on the others */
    /* A further window, which shows each picture of this target; see ochre/vulkan.h. Null: none. */
    const ochre_window *window;
} ochre_target_desc;

/* A target starts transparent, with the default camera, view and ambient light, as a new context does. */
OCHRE_API ochre_result ochre_target_create(ochre_context *gfx, const ochre_target_desc *desc, ochre_target *out);

/* Its attachments keep their handles, and are cleared. A window's may have a side of zero, and is then not drawn. */
OCHRE_API ochre_result ochre_target_resize(ochre_context *gfx, ochre_target target, uint32_t width, uint32_t height);

/* Its attachments go with it. What is queued for it, or shows it, is still drawn. Its window is free at once. */
OCHRE_API void ochre_target_destroy(ochre_context *gfx, ochre_target target);

/* Between these two, draws, lights, 2D and every setting but the time belong to the target, which keeps its settings
 * from frame to frame. Pairs may nest. ochre_frame_end draws the targets that were begun, each after those that it
 * shows, and then the frame. One that shows itself sees its last picture, and one that is not begun keeps it. */
OCHRE_API void ochre_target_begin(ochre_context *gfx, ochre_target target);
OCHRE_API void ochre_target_end(ochre_context *gfx);

/* Gives the begun target's first `count` layers a camera each, and they are drawn together. The other layers keep
 * their pictures. ochre_set_camera is the same with a count of 1. */
OCHRE_API void ochre_set_cameras(ochre_context *gfx, const ochre_camera *cameras, uint32_t count);

/* All but the colour describe one surface at each pixel, with no filtering or effects, and are zero where there is
 * none. It is the nearest that is opaque, is glass, or has an alpha of a half or more. Alpha says which pixels have
 * one, in those of four channels. */
typedef enum ochre_attachment {
    OCHRE_ATTACHMENT_COLOR,              /* the finished picture, in the target's format, with straight alpha */
    OCHRE_ATTACHMENT_POSITION,           /* OCHRE_RGBA32F, in the world */
    OCHRE_ATTACHMENT_NORMAL,             /* OCHRE_RGBA32F, in the world, with normal maps, and 1 long */
    OCHRE_ATTACHMENT_ALBEDO,             /* OCHRE_RGBA8, sRGB */
    OCHRE_ATTACHMENT_METALLIC_ROUGHNESS, /* OCHRE_RGBA8: occlusion, roughness and metallic, in glTF's order */
    OCHRE_ATTACHMENT_EMISSIVE,           /* OCHRE_RGBA16F, before exposure */
    OCHRE_ATTACHMENT_DEPTH,              /* OCHRE_R32F: world units along the camera's axis */
    OCHRE_ATTACHMENT_UNIT_DEPTH,         /* OCHRE_R32F, as a depth buffer: 0 at z_near, 1 at z_far and where empty */
    OCHRE_ATTACHMENT_ID,                 /* OCHRE_R32U: the draw's id; it samples as the colour of its low 3 bytes */
    OCHRE_ATTACHMENT_MOTION,             /* OCHRE_RGBA32F: pixels moved right and down since it was last drawn */
    OCHRE_ATTACHMENT_COUNT,
} ochre_attachment;

/* A texture that is written whenever the target is drawn, from the frame being queued on. Until it is asked for it
 * costs nothing, and destroying the texture ends that cost. Only the colour of a target with no window is there from
 * the start. Materials and sprites show an array's first layer. On failure it returns null, and ochre_frame_end
 * reports. */
OCHRE_API ochre_texture ochre_get_attachment(ochre_context *gfx, ochre_target target, ochre_attachment which);

#endif
