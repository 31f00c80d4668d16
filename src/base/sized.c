#include "base/sized.h"

#include "base/common.h"

#include <ochre/ochre.h>

#include <string.h>

/* A new field goes at the end, and its default must do what the library did without it. There may be no unnamed padding
 * after the last field: the next one could land there, and the size would not tell the two versions apart. A struct
 * that lies inside another, or that the library shows by pointer, keeps its size: new fields come out of `reserved`. */
#define ENDS_WITH(type, last)                                                                                          \
    _Static_assert(offsetof(type, struct_size) == 0 &&                                                                 \
                       offsetof(type, last) + sizeof(((type *)0)->last) == sizeof(type),                               \
                   #type " must start with struct_size, and end with " #last " and no padding")

ENDS_WITH(ochre_atmosphere, reserved);
ENDS_WITH(ochre_billboard, padding);
ENDS_WITH(ochre_dataset_desc, padding);
ENDS_WITH(ochre_emitter_desc, reserved);
ENDS_WITH(ochre_impostor_desc, padding);
ENDS_WITH(ochre_jobs, user);
ENDS_WITH(ochre_material_desc, reserved);
ENDS_WITH(ochre_shot, margin);
ENDS_WITH(ochre_sky, night);
ENDS_WITH(ochre_studio_desc, compress_textures);
ENDS_WITH(ochre_studio_scene, draw);
ENDS_WITH(ochre_terrain_desc, details);
ENDS_WITH(ochre_view, end_padding);
ENDS_WITH(ochre_volumetric_fog, reach);
ENDS_WITH(ochre_worlds_desc, lod_error);

void sized_write(void *out, size_t size, const void *whole, size_t whole_size)
{
    uint32_t struct_size = (uint32_t)size;
    if (size < sizeof struct_size) return;
    memcpy(out, whole, MIN(size, whole_size));
    if (size > whole_size) memset((char *)out + whole_size, 0, size - whole_size);
    memcpy(out, &struct_size, sizeof struct_size);
}

void sized_overlay(void *whole, const void *shorter)
{
    const uint32_t *given = shorter;
    memcpy((uint32_t *)whole + 1, given + 1, *given - sizeof *given);
}

const char *sized_reserved_problem(const uint32_t *words, size_t size)
{
    /* They are all zero if the first is and each equals the next. */
    if (words[0] == 0 && memcmp(words, words + 1, size - sizeof *words) == 0) return NULL;
    return "`reserved` is not zero: the struct sets a field of a newer Ochre";
}
