#include "kit/studio/easel.h"

#include "base/common.h"

ochre_result easel_begin(easel *easel, const plan *plan, const ochre_asset *asset)
{
    if (easel->studio) {
        TRY(ochre_studio_set_asset(easel->studio, asset));
    } else {
        ochre_studio_desc desc = easel->request->studio;
        desc.asset = asset;
        desc.panorama = easel->panorama;
        desc.clip = desc.variant = NULL;
        TRY(ochre_studio_create(easel->gfx, &desc, &easel->studio));
        easel->shown_panorama = easel->request->desc.panorama;
    }
    easel->shown_variant = NULL;
    return ochre_studio_set_framed_times(easel->studio, plan->framed_times, plan->time_count);
}

void easel_end(easel *easel, ochre_result result)
{
    if (result != OCHRE_OK || easel->shown_panorama != easel->request->desc.panorama) easel_close(easel);
}

void easel_close(easel *easel)
{
    ochre_studio_destroy(easel->studio);
    easel->studio = NULL;
}

ochre_result easel_pose(easel *easel, const view_look *look)
{
    if (compare_names(look->variant, easel->shown_variant) != 0)
        TRY(ochre_studio_set_variant(easel->studio, look->variant));
    easel->shown_variant = look->variant;
    return ochre_studio_set_clip(easel->studio, look->clip);
}

static ochre_result show_panorama(easel *easel, const ochre_hooks *hooks, const char *path)
{
    if (path == easel->request->desc.panorama) return ochre_studio_set_panorama(easel->studio, easel->panorama);
    ochre_image image;
    TRY(ochre_image_load_exact(hooks, path, &image));
    ochre_result result = ochre_studio_set_panorama(easel->studio, &image);
    ochre_image_free(&image);
    return result;
}

ochre_result easel_dress(easel *easel, const plan *plan, const view_look *look)
{
    if (compare_names(look->panorama, easel->shown_panorama) != 0)
        TRY(show_panorama(easel, plan->hooks, look->panorama));
    easel->shown_panorama = look->panorama;
    TRY(ochre_studio_set_environment_rotation(easel->studio, look->rotation));
    TRY(ochre_studio_set_exposure(easel->studio, look->exposure));
    TRY(ochre_studio_set_background(easel->studio, look->background, look->color));
    return easel_pose(easel, look);
}
