#include "command.h"

#include <stdlib.h>

int command_shader(const options *options)
{
    return ochre_shader_compile(&options->gfx.hooks, options->file, options->shot.outputs[OUTPUT_COLOR]) == OCHRE_OK
               ? EXIT_SUCCESS
               : EXIT_FAILURE;
}
