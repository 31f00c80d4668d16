/* `check FILE` succeeds if the file is the picture of square.h. Pixels that touch the square's edge may be smoothed. */
#include "square.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_right(const uint8_t *pixel, int x, int y)
{
    static const uint8_t red[] = {255, 0, 0, 255};
    static const uint8_t blue[] = {0, 0, 255, 255};
    /* In half pixels, from the square's centre. */
    int across = abs(2 * x + 1 - (PICTURE_SIDE + PIXELS_PER_UNIT));
    int down = abs(2 * y + 1 - (PICTURE_SIDE - PIXELS_PER_UNIT));
    int outside = (across > down ? across : down) - PIXELS_PER_UNIT;
    return abs(outside) == 1 || memcmp(pixel, outside < 0 ? red : blue, sizeof red) == 0;
}

int main(int argc, char **argv)
{
    ochre_image picture;
    if (argc != 2 || ochre_image_load(NULL, argv[1], &picture) != OCHRE_OK) return 1;
    bool right = picture.width == PICTURE_SIDE && picture.height == PICTURE_SIDE && picture.format == OCHRE_RGBA8;
    for (int i = 0; right && i < PICTURE_SIDE * PICTURE_SIDE; i++)
        right = is_right((const uint8_t *)picture.pixels + 4 * i, i % PICTURE_SIDE, i / PICTURE_SIDE);
    ochre_image_free(&picture);
    printf("%s: %s\n", argv[1], right ? "right" : "not the square");
    return !right;
}
