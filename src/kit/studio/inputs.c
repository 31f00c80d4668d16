#include "kit/studio/inputs.h"

#include "base/common.h"
#include "base/file.h"
#include "base/report.h"
#include "kit/studio/record.h"

#include <stdlib.h>
#include <string.h>

enum {
    GLB_JSON_SIZE_AT = 12,
    GLB_JSON_AT = 20,
};

static ochre_result add(const ochre_hooks *hooks, run_inputs *inputs, const char *path, const char *model)
{
    if (!path) return OCHRE_OK;
    return ARRAY_PUSH(hooks, &inputs->files, (input_file){file_identity(path), model}) ? OCHRE_OK : OCHRE_ERROR_MEMORY;
}

static ochre_result add_contents(const ochre_hooks *hooks, run_inputs *inputs, const ochre_contents *contents,
                                 const char *model)
{
    for (uint32_t i = 0; contents && i < contents->file_count; i++)
        TRY(add(hooks, inputs, contents->files[i], model));
    return OCHRE_OK;
}

/* Most catalogues are of GLB files that name no other, and need not be loaded twice. */
static bool is_closed_glb(const ochre_hooks *hooks, const char *path)
{
    static const char KEY[] = "\"uri\"";
    file_mapping file;
    if (file_map(hooks, path, &file) != OCHRE_OK) return false;
    const char *bytes = file.data;
    bool is_closed = file.size >= GLB_JSON_AT && memcmp(bytes, "glTF", 4) == 0;
    uint32_t size = 0;
    if (is_closed) memcpy(&size, bytes + GLB_JSON_SIZE_AT, sizeof size);
    size_t end = MIN(file.size, (size_t)GLB_JSON_AT + size);
    for (size_t at = GLB_JSON_AT; is_closed && at + strlen(KEY) <= end; at++)
        is_closed = memcmp(bytes + at, KEY, strlen(KEY)) != 0;
    file_unmap(file);
    return is_closed;
}

static void ignore_message(void *user, const ochre_message *message)
{
    (void)user, (void)message;
}

/* What is wrong with the model is said at its own turn. */
static ochre_result add_other_model(const plan *plan, run_inputs *inputs, const char *path)
{
    const ochre_asset_options *given = plan->request->desc.asset_options;
    ochre_asset_options options = given ? *given : (ochre_asset_options){0};
    options.hooks = *plan->hooks;
    options.hooks.log = ignore_message;
    options.progress = NULL;
    options.strict = options.automatic_lod = false;
    TRY(add(plan->hooks, inputs, path, path));
    if (options.pack || is_closed_glb(&options.hooks, path)) return OCHRE_OK;
    ochre_asset *asset;
    if (ochre_asset_load(path, &options, &asset) != OCHRE_OK) return OCHRE_OK;
    ochre_result result = add_contents(plan->hooks, inputs, ochre_asset_contents(asset), path);
    ochre_asset_free(asset);
    return result;
}

static int compare_inputs(const void *first, const void *second)
{
    return ORDER(((const input_file *)first)->identity, ((const input_file *)second)->identity);
}

static ochre_result gather(run_inputs *inputs, const plan *plan, const ochre_contents *contents)
{
    const char *last = plan->request->desc.panorama;
    TRY(add(plan->hooks, inputs, last, NULL));
    for (uint32_t i = 0; i < plan->list.count; i++) {
        const char *panorama = plan->list.views[i].look.panorama;
        if (compare_names(panorama, last) != 0) TRY(add(plan->hooks, inputs, panorama, NULL));
        last = panorama;
    }
    TRY(add_contents(plan->hooks, inputs, contents, plan->model->path));
    for (const listed_model *model = inputs->models; model < inputs->models + inputs->model_count; model++)
        if (model != plan->model) TRY(add_other_model(plan, inputs, model->path));
    if (inputs->files.count) qsort(inputs->files.items, inputs->files.count, sizeof(input_file), compare_inputs);
    inputs->is_gathered = true;
    return OCHRE_OK;
}

static ochre_result check_output(run_inputs *inputs, const plan *plan, const ochre_contents *contents, const char *path)
{
    if (!path || !output_exists(path)) return OCHRE_OK;
    if (!inputs->is_gathered) TRY(gather(inputs, plan, contents));
    if (inputs->files.count == 0) return OCHRE_OK;
    const input_file *input = bsearch(&(input_file){file_identity(path)}, inputs->files.items, inputs->files.count,
                                      sizeof *input, compare_inputs);
    if (!input) return OCHRE_OK;
    return FAIL(plan->hooks, OCHRE_ERROR_FILE,
                "%s: an output cannot replace this file, since %s%s; choose another name", path,
                input->model ? input->model : "it is the panorama", input->model ? " reads it" : "");
}

ochre_result inputs_protect(run_inputs *inputs, const plan *plan, const ochre_contents *contents)
{
    for (uint32_t i = plan->first; i < plan->end; i++) {
        const dataset_view *view = &plan->list.views[i];
        for (file_kind kind = 0; kind < FILE_KIND_COUNT; kind++)
            if (plan->wanted[i] & 1u << plan_output(plan, view, kind))
                TRY(check_output(inputs, plan, contents, view->files[kind]));
    }
    return check_output(inputs, plan, contents, plan->animation);
}
