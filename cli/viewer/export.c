/* What leaves the viewer: a screenshot, and the camera as options for `ochre render`. */
#include "viewer/viewer.h"

#include <stdio.h>
#include <string.h>

enum {
    MOST_STEM_BYTES = 200 /* leaves room for the number within the longest name that a file may have */
};

/* The frame that is queued becomes one of its own, which has no panels. */
void export_screenshot(viewer *viewer)
{
    ochre_context *gfx = viewer->app->gfx;
    const char *name = files_model_name(viewer);
    if (!name) name = "showcase";
    const char *dot = strrchr(name, '.');
    size_t length = dot && dot > name ? (size_t)(dot - name) : strlen(name);
    if (length > MOST_STEM_BYTES) length = MOST_STEM_BYTES;
    char path[MOST_STEM_BYTES + 32];
    unsigned number = 1;
    do
        snprintf(path, sizeof path, "%.*s-%u.png", (int)length, name, number++);
    while (name_is_taken(path));
    if (ochre_frame_end(gfx) != OCHRE_OK || ochre_save_image(gfx, path) != OCHRE_OK) {
        notice_show_error(viewer, path);
        return;
    }
    complain("saved %s", path);
    notice_show(viewer, "Saved %s", path);
}

/* To a millionth of the distance, however large the coordinates are. */
static void print_target(ochre_dvec3 target, float distance)
{
    const double coordinates[] = {target.x, target.y, target.z};
    double step = pow(10, floor(log10((double)distance)) - 6);
    for (size_t i = 0; i < COUNT_OF(coordinates); i++)
        printf("%s%.15g", i ? "," : " --target ", round(coordinates[i] / step) * step + 0.0);
}

static double tidy_degrees(float radians)
{
    return round((double)ochre_degrees(radians) * 1e4) / 1e4 + 0.0;
}

/* Items go by index, which needs no quoting. */
void export_camera(viewer *viewer)
{
    uint32_t width;
    uint32_t height;
    ochre_get_size(viewer->app->gfx, &width, &height);
    printf("--size %ux%u", width, height);
    float fov_y = viewer->shot.lens.fov_y;
    if (viewer->file_camera != OCHRE_NONE) {
        printf(" --camera %u", viewer->file_camera);
    } else {
        ochre_orbit orbit = camera_as_orbit(viewer);
        print_target(ochre_dvec3_add(ochre_studio_origin(viewer->studio), ochre_dvec3_from_vec3(orbit.target)),
                     orbit.distance);
        printf(" --orbit %.7g,%.7g,%.7g", tidy_degrees(orbit.yaw), tidy_degrees(OCHRE_PI / 2 - orbit.pitch),
               orbit.distance);
        fov_y = ochre_camera_resolve(&viewer->camera).fov_y;
    }
    if (fov_y != 0) printf(" --fov %.7g", tidy_degrees(fov_y));
    ochre_playback playback = clips_playback(viewer);
    if (playback.clip != OCHRE_NONE) printf(" --clip %u --time %.6g", playback.clip, playback.time);
    if (viewer->variant != OCHRE_NONE) printf(" --variant %u", viewer->variant);
    if (viewer->environment_rotation != 0) printf(" --env-rotation %.7g", tidy_degrees(viewer->environment_rotation));
    putchar('\n');
    fflush(stdout);
    notice_show(viewer, "Printed the camera in the terminal");
}
