#include "command.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* In two parts, since C limits the length of one. */
static const char HELP[] =
    "Usage:\n"
    "  ochre view [FILE]            show a model in a window; with no file, the showcase\n"
    "  ochre render [FILE] -o OUT   draw it to a .png, .jpg, .webp or .exr; needs no display\n"
    "  ochre render FILE|FOLDER... -o 'out/{name}.webp'\n"
    "  ochre info [FILE]            list the devices, or what a file holds; --json for programs\n"
    "  ochre shader FILE -o OUT     compile a custom shader ahead of time\n"
    "\n"
    "Picture:\n"
    "  --size WxH|SIDE              in pixels; default 1280x720, or the shape of the --camera\n"
    "  --env PANORAMA               light the scene with this in place of the studio\n"
    "  --env-rotation DEGREES       turn that, or the studio's light, about +Y\n"
    "  --background env|transparent|white|#RRGGBB\n"
    "  --ground none|shadow         a soft shadow under the model\n"
    "  --file-lights on|off\n"
    "  --quality N                  of a .jpg or .webp, up to 100; default 90\n"
    "  --tonemap neutral|aces|agx|none\n"
    "  --exposure FACTOR            multiplies the light; without it, a file's bright lights are dimmed\n"
    "  --light auto|direct|live|traced\n"
    "                               live has bounces and true reflections, and is the default inside a model;\n"
    "                               traced is by paths of light: slower, and exact\n"
    "  --samples N                  of each pixel: up to 256 (default 4); when traced, paths (default 64)\n"
    "  --bounces N                  the most surfaces that traced light comes by; default 12, and more through glass\n"
    "  --denoise on|off             off leaves a traced picture noisy, and unbiased\n"
    "Camera (by default the model is framed):\n"
    "  --target X,Y,Z               the point to look at\n"
    "  --orbit THETA,PHI[,RADIUS]   degrees from +Z towards +X, degrees down from +Y, and distance\n"
    "  --margin SHARE               of the picture, left free on each side; default 0.05\n"
    "  --fov DEGREES                vertical; default 35\n"
    "  --camera NAME|INDEX          one of the file's cameras\n"
    "Model:\n"
    "  --clip NAME|INDEX            an animation\n"
    "  --time SECONDS               the moment in it\n"
    "  --variant NAME|INDEX         a material variant\n"
    "  --scene NAME|INDEX\n"
    "  --compress-textures auto|on|off\n"
    "                               to a quarter; auto, for over 256 MiB, is the default of view, and off of render\n"
    "  --up y|z                     which axis is up in an OBJ, STL or PLY file\n"
    "  --root FOLDER                let the file refer to anything in this folder\n"
    "  --limit-scale FACTOR         multiply the limits on what a file may take\n"
    "  --strict                     refuse a file with any defect, in place of repairing it\n";

static const char HELP_ON_OUTPUTS[] =
    "Frames (render), to -o 'f/{frame}.png', an animated -o F.webp, or raw RGBA with -o -:\n"
    "  --turntable N                one turn round the model, in N frames\n"
    "  --fps N                      frames a second; alone, it plays the clip\n"
    "Other outputs (render), which are 0 where nothing is, and may each be a .npy:\n"
    "  --depth F.exr|F.png          distance along the camera's axis; a PNG has 16 bits\n"
    "  --depth-scale FACTOR         that PNG's steps in a unit; default 1000\n"
    "  --normals F.exr|F.png\n"
    "  --normal-space model|camera\n"
    "  --ids F.png                  1 + the node's index, as red + 256 green + 65536 blue\n"
    "  --albedo F.png   --metallic-roughness F.png   --positions F.exr   --emissive F.exr\n"
    "Data sets (render), where files that are up to date are skipped:\n"
    "  --sphere N                   N views from all round, with a transforms.json, in -o FOLDER\n"
    "  --seed N   --radius R        turn that pattern at random; stand at this distance\n"
    "  --outputs LIST               of each view, such as rgba,depth.png,normals,albedo,ids\n"
    "  --normalize                  as if the model were centred, with a longest side of 1\n"
    "  --views FILE.json|-          a transforms.json, or cameras and their outputs:\n"
    "                               [{\"output\": \"0.png\", \"position\": [0,1,4], \"target\": [0,0,0]}, ...]\n"
    "  --shard I/N                  only the Ith of N slices of the models, or of one model's views; I starts at 1\n"
    "  --overwrite                  replace outputs that Ochre did not draw, kept ones too\n"
    "  --keep-existing              accept those as done\n"
    "Device:\n"
    "  --device NAME|INDEX|UUID\n"
    "  --raster auto|compute|hybrid|hardware\n"
    "  --rays auto|compute|hardware\n"
    "  --validate                   fail on any message from the Vulkan validation layer\n"
    "\n"
    "In the viewer: drag to orbit, right-drag to pan, wheel to zoom, H for all the keys, Esc to quit.\n"
    "Drop a file to open it. It is reloaded when it changes.\n";

static int run_command(const options *options)
{
    switch (options->command) {
    case COMMAND_VIEW: return command_view(options);
    case COMMAND_RENDER: return command_render(options);
    case COMMAND_INFO: return command_info(options);
    case COMMAND_SHADER: return command_shader(options);
    case COMMAND_HELP: printf("%s%s", HELP, HELP_ON_OUTPUTS); break;
    case COMMAND_VERSION: printf("ochre %s\n", ochre_version()); break;
    }
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    system_start();
    options options;
    if (!options_read(argc, argv, &options)) return EXIT_USAGE;
    int status = run_command(&options);
    if (fflush(stdout) == 0 && !ferror(stdout)) return status;
    complain("cannot write to the standard output: %s", strerror(errno));
    return EXIT_FAILURE;
}
