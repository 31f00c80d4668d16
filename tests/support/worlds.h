/* What the tests of worlds share. */
#pragma once

#include "support/stage.h"

#include <stdlib.h>

#define COLOR_BIT (1u << OCHRE_ATTACHMENT_COLOR)
#define DEPTH_BIT (1u << OCHRE_ATTACHMENT_DEPTH)
#define ID_BIT (1u << OCHRE_ATTACHMENT_ID)
#define EVERY_ATTACHMENT ((1u << OCHRE_ATTACHMENT_COUNT) - 1)

#define EACH_WORLD (&(ochre_world_selection){.broadcast = true})
#define WORLD_SLOT(world, slot) (&(ochre_world_selection){&(uint32_t){world}, 1, slot, 1})

/* As the stage's own: from +Z, and spanning -1 to 1. */
static const ochre_world_camera FLAT_CAMERA = {{.position = {0, 0, 5}, .ortho_half_height = 1}, OCHRE_NONE};

/* With no tone mapping, and colour, depth and ids. */
static inline ochre_worlds_desc plain_worlds(uint32_t world_count, uint32_t object_count, uint32_t side)
{
    ochre_worlds_desc desc = ochre_worlds_desc_default();
    desc.world_count = world_count;
    desc.object_count = object_count;
    desc.width = desc.height = side;
    desc.attachments = COLOR_BIT | DEPTH_BIT | ID_BIT;
    desc.tonemap = OCHRE_TONEMAP_NONE;
    return desc;
}

/* Their first cameras are the flat one. */
static inline ochre_worlds make_worlds(stage *stage, ochre_worlds_desc desc)
{
    ochre_worlds worlds;
    assert_ok(ochre_worlds_create(stage->gfx, &desc, &worlds));
    const ochre_world_selection first = {.slot_count = 1, .broadcast = true};
    assert_ok(ochre_worlds_set_cameras(stage->gfx, worlds, &first, &FLAT_CAMERA));
    return worlds;
}

/* All the pictures of one kind. Free them. */
static inline void *read_worlds(stage *stage, ochre_worlds worlds, ochre_attachment which)
{
    ochre_worlds_layout layout;
    assert_ok(ochre_worlds_get_layout(stage->gfx, worlds, &layout));
    void *pixels = malloc(layout.pictures[which].size);
    assert_non_null(pixels);
    assert_ok(ochre_worlds_read(stage->gfx, worlds, NULL, which, pixels, layout.pictures[which].size));
    return pixels;
}

/* A word of the pictures, by its place among them all. */
static inline uint32_t world_word(stage *stage, ochre_worlds worlds, ochre_attachment which, size_t index)
{
    uint32_t *words = read_worlds(stage, worlds, which);
    uint32_t word = words[index];
    free(words);
    return word;
}

static inline ochre_color world_color(stage *stage, ochre_worlds worlds, size_t index)
{
    uint32_t word = world_word(stage, worlds, OCHRE_ATTACHMENT_COLOR, index);
    float channels[3];
    for (int i = 0; i < 3; i++)
        channels[i] = ochre_srgb_to_linear((float)(word >> 8 * i & 255) / 255);
    return (ochre_color){channels[0], channels[1], channels[2], (float)(word >> 24) / 255};
}

static inline ochre_world_object fixed_object(ochre_mesh mesh, ochre_material material, ochre_mat4 place, uint32_t id)
{
    return (ochre_world_object){mesh, material, place, OCHRE_NONE, id};
}
