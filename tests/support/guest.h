/* A stage on a host's device, and the host's images that it copies into. */
#pragma once

#include "support/host.h"

enum {
    STAGE_PIXELS = STAGE_SIDE * STAGE_SIDE
};

typedef struct guest {
    host *host;
    stage *stage;
} guest;

typedef struct host_image {
    ochre_vulkan_image target;
    VkDeviceMemory memory;
} host_image;

/* For cmocka: a group's fixtures, whose state is a guest. */
int guest_setup(void **state);
int guest_teardown(void **state);

/* Linear 0.5 and 0.2 are the sRGB bytes 188 and 124. The square is off centre, so a flipped copy would differ. */
void guest_draw_square(stage *stage, float x);
void assert_is_picture(stage *stage, const void *bytes);

/* The target is the second of two layers. */
host_image host_image_create(const host *host, VkFormat format, uint32_t side);
void host_image_destroy(const host *host, const host_image *image);
void host_image_read(host *host, const ochre_vulkan_image *target);
void *guest_copy_and_read(guest *guest, ochre_texture texture, VkFormat format, uint32_t side);
