/* Reads attachments in tests. */
#pragma once

#include "support/stage.h"

#include <string.h>

static const ochre_target THE_FRAME = {0};

static inline ochre_image read_attachment(stage *stage, ochre_target target, ochre_attachment which)
{
    ochre_image image;
    assert_ok(ochre_texture_read(stage->gfx, ochre_get_attachment(stage->gfx, target, which), NULL, &image));
    return image;
}

/* Copies one texel of the first layer to `out`, which must be as large as it is. */
static inline void read_texel(stage *stage, ochre_target target, ochre_attachment which, uint32_t x, uint32_t y,
                              void *out, size_t size)
{
    ochre_image image;
    ochre_texture texture = ochre_get_attachment(stage->gfx, target, which);
    assert_ok(ochre_texture_read(stage->gfx, texture, &(ochre_region){x, y, 1, 1, 0, 1}, &image));
    assert_int_equal(ochre_image_level_size(image.format, 1, 1), size);
    memcpy(out, image.pixels, size);
    ochre_image_free(&image);
}

/* Begins a target with the stage's own camera, view and darkness. */
static inline void begin_plain(stage *stage, ochre_target target, ochre_color background)
{
    ochre_view view = ochre_view_plain();
    view.tonemap = OCHRE_TONEMAP_NONE;
    view.background = background;
    ochre_target_begin(stage->gfx, target);
    ochre_set_view(stage->gfx, &view);
    ochre_set_camera(stage->gfx, &(ochre_camera){.position = {0, 0, 5}, .ortho_half_height = 1});
    ochre_set_ambient(stage->gfx, ochre_v3(0, 0, 0));
}

static inline ochre_target make_target(stage *stage, ochre_target_desc desc)
{
    ochre_target target;
    if (desc.width == 0) desc.width = desc.height = STAGE_SIDE;
    assert_ok(ochre_target_create(stage->gfx, &desc, &target));
    return target;
}
