#include "command.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char HELP[] =
    "Usage:\n"
    "  ochre view [FILE]            show a glTF file in a window; with no file, the showcase\n"
    "  ochre render [FILE] -o OUT   draw it to a .png or an .exr; needs no display\n"
    "  ochre info [FILE]            list the devices, or what a file holds\n"
    "  ochre shader FILE -o OUT     compile a custom shader ahead of time\n"
    "\n"
    "Picture:\n"
    "  --size WxH                   in pixels; default 1280x720, or the shape of the --camera\n"
    "  --env PANORAMA               light the scene with this in place of the studio\n"
    "  --background env|transparent|#RRGGBB\n"
    "  --tonemap neutral|aces|agx|none\n"
    "  --exposure FACTOR            multiplies the light; without it, a file's bright lights are dimmed\n"
    "  --light auto|direct|live|traced\n"
    "                               live has bounces and true reflections, and is the default inside a model;\n"
    "                               traced is by paths of light: slower, and exact\n"
    "  --samples N                  of each pixel: 1, 2, 4 (the default) or 8; when traced, paths (default 64)\n"
    "  --bounces N                  the most surfaces that traced light comes by; default 12, and more through glass\n"
    "  --denoise on|off             off leaves a traced picture noisy, and unbiased\n"
    "Camera (by default the model is framed):\n"
    "  --target X,Y,Z               the point to look at\n"
    "  --orbit THETA,PHI,RADIUS     degrees from +Z towards +X, degrees down from +Y, and distance\n"
    "  --fov DEGREES                vertical; default 35\n"
    "  --camera NAME|INDEX          one of the file's cameras\n"
    "Model:\n"
    "  --clip NAME|INDEX            an animation\n"
    "  --time SECONDS               the moment in it\n"
    "  --variant NAME|INDEX         a material variant\n"
    "  --root FOLDER                let the file refer to anything in this folder\n"
    "  --limit-scale FACTOR         multiply the limits on what a file may take\n"
    "  --strict                     refuse a file with any defect, in place of repairing it\n"
    "Data sets (render):\n"
    "  --depth F.exr                distance along the camera's axis; 0 where nothing is\n"
    "  --normals F.exr              in the model's space\n"
    "  --ids F.png                  1 + the node's index, as red + 256 green + 65536 blue; 0 where nothing is\n"
    "  --views FILE.json            many cameras and their outputs, in place of -o; those up to date are skipped:\n"
    "                               [{\"output\": \"0.png\", \"position\": [0,1,4], \"target\": [0,0,0]}, ...]\n"
    "  --shard I/N                  only the Ith of N slices of the views, with I from 1 to N\n"
    "  --overwrite                  replace outputs that Ochre did not draw, kept ones too\n"
    "  --keep-existing              accept those as done\n"
    "Device:\n"
    "  --device NAME|INDEX|UUID\n"
    "  --raster auto|compute|hybrid|hardware\n"
    "  --rays auto|compute|hardware\n"
    "  --validate                   fail on any message from the Vulkan validation layer\n"
    "\n"
    "In the viewer: drag to orbit, right-drag to pan, wheel to zoom, W A S D Q E to walk, F to frame again,\n"
    "Space to play or pause, Left and Right for the clips, V for the variants, C for the cameras, L for the light,\n"
    "G for the attachments, Tab for the settings, F3 for the stats, F11 for full screen, Esc to quit.\n"
    "Drop a file to open it.\n";

static int run_command(const options *options)
{
    switch (options->command) {
    case COMMAND_VIEW: return command_view(options);
    case COMMAND_RENDER: return command_render(options);
    case COMMAND_INFO: return command_info(options);
    case COMMAND_SHADER: return command_shader(options);
    case COMMAND_HELP: fputs(HELP, stdout); break;
    case COMMAND_VERSION: printf("ochre %s\n", ochre_version()); break;
    }
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    signal(SIGXFSZ, SIG_IGN); /* a limit on the size of files then fails the write, as a full disk does */
    options options;
    if (!options_read(argc, argv, &options)) return EXIT_USAGE;
    int status = run_command(&options);
    if (fflush(stdout) == 0 && !ferror(stdout)) return status;
    complain("cannot write to the standard output: %s", strerror(errno));
    return EXIT_FAILURE;
}
