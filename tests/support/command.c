#include "support/command.h"

#include "base/common.h"
#include "base/file.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

command_output command_run(const char *format, ...)
{
    char wanted[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(wanted, sizeof wanted, format, arguments);
    va_end(arguments);

    const char *programs = getenv("OCHRE_TEST_PROGRAMS");
    char line[8192];
    snprintf(line, sizeof line,
             "cd '%s' && unset DISPLAY WAYLAND_DISPLAY && export SDL_VIDEO_DRIVER=offscreen PATH='%s':\"$PATH\" && "
             "(%s) 2>&1",
             test_scratch_path(""), programs ? programs : TEST_PROGRAMS, wanted);
    FILE *pipe = popen(line, "r");
    assert_non_null(pipe);
    command_output output = {0};
    output.text[fread(output.text, 1, sizeof output.text - 1, pipe)] = '\0';
    int status = pclose(pipe);
    output.status = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    return output;
}

void command_check(const char *line, const char *words)
{
    command_output output = command_run("%s", line);
    if (output.status != 0 || !strstr(output.text, words))
        fail_msg("'%s' gave %d and: %s", line, output.status, output.text);
}

void command_write_json(const char *name, const char *format, ...)
{
    char json[8192];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(json, sizeof json, format, arguments);
    va_end(arguments);
    for (char *quote = json; (quote = strchr(quote, '\'')) != NULL;)
        *quote = '"';
    assert_ok(file_write(NULL, test_scratch_path(name), json, strlen(json)));
}

void command_write_square(const char *name, double scale, double x)
{
    static const float numbers[] = {
        -1, -1, 0, 1, -1, 0, -1, 1, 0, 1, 1, 0, /* a strip */
        0,  1,                                  /* seconds */
        0,  0,  0, 0, 1,  0,                    /* rise */
        0,  0,  0, 0, -1, 0,                    /* sink */
    };
    assert_ok(file_write(NULL, test_scratch_path("square.bin"), numbers, sizeof numbers));

    command_write_json(
        name,
        "{'asset':{'version':'2.0'},'extensionsUsed':['KHR_materials_unlit','KHR_materials_variants'],"
        "'extensions':{'KHR_materials_variants':{'variants':[{'name':'green'}]}},'scenes':[{'nodes':[0]}],"
        "'nodes':[{'translation':[%g,0,0],'scale':[%g,%g,%g],'children':[1,2]},{'mesh':0},"
        "{'camera':0,'translation':[0,0,5]}],"
        "'cameras':[{'name':'flat','type':'orthographic','orthographic':{'xmag':4,'ymag':4,'znear':1,'zfar':9}}],"
        "'meshes':[{'primitives':[{'mode':5,'attributes':{'POSITION':0},'material':0,"
        "'extensions':{'KHR_materials_variants':{'mappings':[{'material':1,'variants':[0]}]}}}]}],"
        "'materials':[{'name':'rouge \\u00e9\\u001b','pbrMetallicRoughness':{'baseColorFactor':[1,0.2158605,0,1]},"
        "'extensions':{'KHR_materials_unlit':{}}},"
        "{'pbrMetallicRoughness':{'baseColorFactor':[0,1,0,1]},'extensions':{'KHR_materials_unlit':{}}}],"
        "'animations':[{'name':'rise','samplers':[{'input':1,'output':2}],"
        "'channels':[{'sampler':0,'target':{'node':1,'path':'translation'}}]},"
        "{'name':'sink','samplers':[{'input':1,'output':3}],"
        "'channels':[{'sampler':0,'target':{'node':1,'path':'translation'}}]}],"
        "'buffers':[{'uri':'square.bin','byteLength':104}],'bufferViews':[{'buffer':0,'byteLength':104}],"
        "'accessors':[{'bufferView':0,'componentType':5126,'count':4,'type':'VEC3','min':[-1,-1,0],'max':[1,1,0]},"
        "{'bufferView':0,'byteOffset':48,'componentType':5126,'count':2,'type':'SCALAR','min':[0],'max':[1]},"
        "{'bufferView':0,'byteOffset':56,'componentType':5126,'count':2,'type':'VEC3'},"
        "{'bufferView':0,'byteOffset':80,'componentType':5126,'count':2,'type':'VEC3'}]}",
        x, scale, scale, scale);
}

color_patch color_patch_find(const ochre_image *picture, uint32_t color)
{
    const uint8_t wanted[4] = {(uint8_t)(color >> 16), (uint8_t)(color >> 8), (uint8_t)color, UINT8_MAX};
    const uint8_t *pixel = picture->pixels;
    color_patch patch = {.left = INT_MAX, .top = INT_MAX};
    for (int y = 0; y < (int)picture->height; y++)
        for (int x = 0; x < (int)picture->width; x++, pixel += sizeof wanted)
            if (memcmp(pixel, wanted, sizeof wanted) == 0)
                patch = (color_patch){patch.count + 1, MIN(patch.left, x), MIN(patch.top, y), MAX(patch.right, x + 1),
                                      y + 1};
    return patch;
}
