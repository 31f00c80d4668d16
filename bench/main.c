/* ochre-bench: times the renderer through its public API. docs/benchmarks.md has the method. */
#include "measure.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    EXIT_USAGE = 2
};

static const scene_type *const scenes[] = {
    &instances_scene, &lights_scene,      &dense_scene,     &model_scene,    &submit_scene,   &shadows_scene,
    &glass_scene,     &crowd_scene,       &particles_scene, &fog_scene,      &post_scene,     &effects_scene,
    &probes_scene,    &terrain_scene,     &city_scene,      &lod_scene,      &views_scene,    &empty_scene,
    &distinct_scene,  &foliage_scene,     &cloth_scene,     &video_scene,    &readback_scene, &hud_scene,
    &minimap_scene,   &environment_scene, &mesh_scene,      &impostor_scene, &level_scene,    &game_scene,
    &copies_scene,    &rays_scene,        &trace_scene,     &live_scene,     &swarm_scene,    &worlds_scene,
    &upscale_scene,   &stream_scene,
};

/* What `all` runs. */
static const struct {
    const scene_type *type;
    uint32_t n;
    ochre_raster raster;
    const char *asset, *panorama; /* below --assets */
    uint32_t width, height;       /* zero: as --size has it */
} cases[] = {
    {&level_scene, 0, OCHRE_RASTER_AUTO, "levels/living-room.glb"},
    {&level_scene, 0, OCHRE_RASTER_AUTO, "levels/hall.glb"},
    {&level_scene, 0, OCHRE_RASTER_AUTO, "levels/sponza.glb"},
    {&level_scene, 0, OCHRE_RASTER_HYBRID, "levels/living-room.glb"},
    {&level_scene, 0, OCHRE_RASTER_HYBRID, "levels/hall.glb"},
    {&level_scene, 0, OCHRE_RASTER_HYBRID, "levels/sponza.glb"},
    {&level_scene, 0, OCHRE_RASTER_HARDWARE, "levels/sponza.glb"},
    {&game_scene, 0, OCHRE_RASTER_AUTO, "levels/sponza.glb"},
    {&game_scene, 0, OCHRE_RASTER_HYBRID, "levels/sponza.glb"},
    {&upscale_scene, 0, OCHRE_RASTER_AUTO, "levels/sponza.glb", .width = 3840, .height = 2160},
    {&stream_scene, 0, OCHRE_RASTER_AUTO, "levels/sponza.glb"},
    {&foliage_scene, 2000},
    {&foliage_scene, 2000, OCHRE_RASTER_HYBRID},
    {&copies_scene, 10000, OCHRE_RASTER_AUTO, "levels/living-room.glb"},
    {&rays_scene, 0, OCHRE_RASTER_AUTO, "levels/living-room.glb"},
    {&rays_scene, 0, OCHRE_RASTER_AUTO, "levels/hall.glb"},
    {&rays_scene, 0, OCHRE_RASTER_AUTO, "levels/sponza.glb"},
    {&trace_scene, 0, OCHRE_RASTER_AUTO, "levels/living-room.glb", "levels/morning.hdr"},
    {&trace_scene, 0, OCHRE_RASTER_AUTO, "levels/sponza.glb", "levels/noon.hdr"},
    {&live_scene, 0, OCHRE_RASTER_AUTO, "levels/living-room.glb", "levels/morning.hdr"},
    {&live_scene, 0, OCHRE_RASTER_AUTO, "levels/hall.glb", "levels/noon.hdr"},
    {&live_scene, 0, OCHRE_RASTER_AUTO, "levels/sponza.glb", "levels/noon.hdr"},
    {&swarm_scene, 10000},
    {&worlds_scene, 4096, OCHRE_RASTER_AUTO, "robots/g1.glb", .width = 64, .height = 64},
    {&worlds_scene, 1024, OCHRE_RASTER_AUTO, "robots/g1.glb", .width = 128, .height = 128},
    {&worlds_scene, 256, OCHRE_RASTER_AUTO, "robots/g1.glb", .width = 256, .height = 256},
    {&post_scene, 24},
    {&instances_scene, 10000},
    {&instances_scene, 100000},
    {&instances_scene, 1000000},
    {&lights_scene, 256},
    {&lights_scene, 1024},
    {&lights_scene, 4096},
    {&dense_scene, 1000},
    {&model_scene, 0, OCHRE_RASTER_AUTO, "gltf/GlamVelvetSofa/GlamVelvetSofa.glb"},
    {&submit_scene, 100000},
    {&shadows_scene, 64},
    {&glass_scene, 4},
    {&terrain_scene, 4097},
    {&crowd_scene, 1000},
    {&particles_scene, 1000000},
    {&city_scene, 200000},
    {&lod_scene, 100000},
    {&views_scene, 1024},
    {&effects_scene, 0},
    {&post_scene, 24, OCHRE_RASTER_HYBRID},
    {&probes_scene, 8},
    {&instances_scene, 100000, OCHRE_RASTER_HYBRID},
    {&dense_scene, 1000, OCHRE_RASTER_HARDWARE},
};

typedef bool job(const scene_type *type, const options *options);

/* A process of its own leaves no loaded driver, compiled pipeline or grown heap to flatter what comes next. */
static bool run_apart(job *work, const scene_type *type, const options *options)
{
    pid_t child = fork();
    if (child == 0) exit(work(type, options) ? EXIT_SUCCESS : EXIT_FAILURE);
    int status;
    if (child < 0 || waitpid(child, &status, 0) < 0) return complain("cannot run %s: %s", type->name, strerror(errno));
    if (WIFSIGNALED(status)) return complain("%s %u: %s", type->name, options->n, strsignal(WTERMSIG(status)));
    return WEXITSTATUS(status) == EXIT_SUCCESS;
}

static bool run_case(const scene_type *type, const options *options)
{
    if (type->loads_file && !run_apart(rehearse, type, options)) return false;
    return measure(type, options);
}

static int run_all(options options)
{
    if (options.has_n || options.picture || options.raster != OCHRE_RASTER_AUTO) {
        complain("`all` takes no N, -o or --raster");
        return EXIT_USAGE;
    }
    int status = EXIT_SUCCESS;
    const struct options given = options;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        options.n = cases[i].n;
        options.raster = cases[i].raster;
        char path[PATH_MAX];
        options.file = cases[i].type == &model_scene ? given.file : NULL;
        options.width = cases[i].width ? cases[i].width : given.width;
        options.height = cases[i].height ? cases[i].height : given.height;
        if (!options.file && cases[i].asset && options.assets) {
            snprintf(path, sizeof path, "%s/%s", options.assets, cases[i].asset);
            options.file = path;
        }
        char panorama[PATH_MAX];
        options.panorama = cases[i].panorama && options.assets ? panorama : NULL;
        if (options.panorama) snprintf(panorama, sizeof panorama, "%s/%s", options.assets, cases[i].panorama);
        if (cases[i].asset && !options.file)
            complain("%s: left out, as there is no --assets", cases[i].type->name);
        else if (!run_apart(run_case, cases[i].type, &options))
            status = EXIT_FAILURE;
    }
    return status;
}

static int run_one(options options)
{
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        const scene_type *type = scenes[i];
        if (strcmp(type->name, options.scene) != 0) continue;
        if (type->loads_file && !options.file) {
            complain("%s needs --file", type->name);
            return EXIT_USAGE;
        }
        if (!options.has_n) options.n = type->default_n;
        return run_case(type, &options) ? EXIT_SUCCESS : EXIT_FAILURE;
    }
    complain("there is no scene \"%s\": see `ochre-bench list`", options.scene);
    return EXIT_USAGE;
}

int main(int count, char **words)
{
    options options;
    if (!options_parse(count, words, &options)) return EXIT_USAGE;
    if (options.help || !options.scene) {
        fputs(usage, options.help ? stdout : stderr);
        return options.help ? EXIT_SUCCESS : EXIT_USAGE;
    }
    if (strcmp(options.scene, "all") == 0) return run_all(options);
    if (strcmp(options.scene, "list") != 0) return run_one(options);
    for (size_t i = 0; i < COUNT_OF(scenes); i++)
        printf("%-10s %7u  %s\n", scenes[i]->name, scenes[i]->default_n, scenes[i]->summary);
    return EXIT_SUCCESS;
}
