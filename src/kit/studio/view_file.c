#include "kit/studio/view_file.h"

#include "base/common.h"
#include "base/file.h"
#include "kit/studio/record.h"

static uint8_t byte_of_component(float component)
{
    return (uint8_t)(ochre_clamp(component, -1, 1) * 127.5f + 128);
}

static void pack_normals(ochre_image *image)
{
    uint8_t *bytes = image->pixels;
    for (size_t i = 0; i < (size_t)image->width * image->height; i++) {
        ochre_vec4 normal;
        memcpy(&normal, bytes + i * sizeof normal, sizeof normal);
        const uint8_t packed[4] = {byte_of_component(normal.x), byte_of_component(normal.y),
                                   byte_of_component(normal.z), UINT8_MAX};
        memcpy(bytes + i * sizeof packed, normal.w != 0 ? packed : (const uint8_t[4]){0}, sizeof packed);
    }
    image->format = OCHRE_RGBA8;
}

ochre_result view_file_save(const plan *plan, const dataset_view *view, file_kind kind, ochre_image *image)
{
    const char *path = view->files[kind];
    if (kind == FILE_DEPTH || kind == FILE_POSITIONS) space_scale_image(plan->space, image);
    if (kind == FILE_NORMALS && file_has_extension(path, ".png")) pack_normals(image);
    const ochre_save_options options = {
        .quality = plan->request->desc.quality,
        .is_data = kind != FILE_COLOR && kind != FILE_ALBEDO,
        .scale = plan->list.depth_scale,
    };
    if (!plan->request->has_records) {
        TRY(file_make_folders(plan->hooks, path));
        return ochre_image_save_with(plan->hooks, image, path, &options);
    }
    TRY(record_begin(plan->hooks, path));
    return record_end(plan->hooks, path, recipe_of(plan, view, kind),
                      ochre_image_save_with(plan->hooks, image, path, &options));
}
