#include "command.h"

#include <stdlib.h>

int command_shader(const options *options)
{
    const ochre_dataset_desc *files = &options->dataset;
    return ochre_shader_compile(&options->gfx.hooks, files->model, files->output) == OCHRE_OK ? EXIT_SUCCESS
                                                                                              : EXIT_FAILURE;
}
