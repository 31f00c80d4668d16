/* A user's C program on the library alone. `headless --shot FILE` saves the picture of square.h. */
#include "square.h"

/* The library has names like these inside. They must neither collide with ours nor be bound to them. */
const int file_read = 0, gpu_dispatch = 0, vmaCreateAllocator = 0;

int main(int argc, char **argv)
{
    ochre_context *gfx;
    if (argc != 3 || ochre_create(&(ochre_desc){.width = PICTURE_SIDE, .height = PICTURE_SIDE}, &gfx) != OCHRE_OK)
        return 1;
    ochre_model square;
    ochre_result result = ochre_model_load(gfx, "square.gltf", &square);
    if (result == OCHRE_OK) {
        draw_square(gfx, square);
        result = ochre_frame_end(gfx);
    }
    if (result == OCHRE_OK) result = ochre_save_image(gfx, argv[2]);
    ochre_destroy(gfx);
    return result != OCHRE_OK;
}
