#include "kit/studio/request.h"

#include "base/common.h"
#include "base/file.h"
#include "base/report.h"
#include "base/sized.h"
#include "kit/studio/studio.h"
#include "kit/studio/views.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

static const float USUAL_FPS = 30;
static const float MOST_FPS = 1000; /* an animated file counts in milliseconds */

void ochre_dataset_desc_init(ochre_dataset_desc *desc, size_t size)
{
    const ochre_dataset_desc defaults = {.shard_count = 1};
    SIZED_WRITE(desc, size, defaults);
}

static ochre_result make_whole(const ochre_hooks *hooks, const ochre_dataset_desc *desc, request *out)
{
    const ochre_shot *shot = desc->shot;
    if (shot) TRY(shot_take(hooks, &shot, &out->shot));
    out->shot = shot ? *shot : ochre_shot_default();
    out->studio = ochre_studio_desc_default();
    if (desc->studio) TRY(studio_take_desc(hooks, desc->studio, &out->studio, &out->scene));
    out->desc = *desc;
    out->desc.shot = &out->shot;
    out->desc.studio = &out->studio;
    if (desc->views_text && !desc->views) out->desc.views = "the views";
    return OCHRE_OK;
}

static void choose_layout(request *request)
{
    const ochre_dataset_desc *desc = &request->desc;
    const char *files[FILE_KIND_COUNT] = {
        desc->output,  desc->depth, desc->normals, desc->ids, desc->albedo, desc->positions, desc->metallic_roughness,
        desc->emissive};
    memcpy(request->files, files, sizeof files);
    request->has_frames = desc->turntable || desc->fps != 0;
    request->fps = desc->fps != 0 ? desc->fps : USUAL_FPS;
    request->has_records = desc->views || desc->sphere || desc->outputs;
    if (request->has_records) {
        request->folder = desc->output;
        request->files[FILE_COLOR] = NULL;
    } else if (desc->frame) {
        request->destination = TO_CALLER;
    } else if (request->has_frames && file_has_extension(desc->output, ".webp") && !strstr(desc->output, FRAME_MARK)) {
        request->destination = TO_ANIMATION;
    }
}

static const char *input_problem(const request *request)
{
    const ochre_dataset_desc *desc = &request->desc;
    if (request->studio.asset || request->studio.panorama || (desc->asset_options && desc->asset_options->read))
        return "a data set reads its model and its panorama from files, to record them";
    if (desc->model && desc->model_count) return "a data set takes `model` or `models`, but not both";
    for (uint32_t i = 0; i < desc->model_count; i++)
        if (!desc->models || !desc->models[i]) return "a data set's `models` is null, or holds a null";
    if (!(desc->fps >= 0 && desc->fps <= MOST_FPS)) return "--fps must be above 0, and at most 1000";
    if (!(desc->radius >= 0 && isfinite(desc->radius))) return "--radius is negative or not finite";
    if (!(desc->depth_scale >= 0 && isfinite(desc->depth_scale))) return "--depth-scale is negative or not finite";
    if (desc->quality > 100) return "--quality is past 100";
    if (desc->sphere > MAX_VIEWS || desc->turntable > MAX_VIEWS)
        return "--sphere or --turntable is past the limit of " TEXT_OF(MAX_VIEWS) " views";
    return NULL;
}

static const char *camera_problem(const request *request)
{
    const ochre_dataset_desc *desc = &request->desc;
    const ochre_shot *shot = &request->shot;
    bool is_fixed = shot->camera || shot->has_pose;
    if (desc->views && (is_fixed || shot->has_orbit || shot->has_target || desc->sphere || request->has_frames))
        return "--views has the cameras, and cannot go with --camera, --orbit, --target, --sphere, --turntable or "
               "--fps";
    if (desc->sphere && (is_fixed || shot->has_orbit || request->has_frames))
        return "--sphere cannot go with --camera, --orbit, --turntable or --fps";
    if (desc->turntable && is_fixed) return "--turntable cannot go with --camera";
    return !desc->sphere && (desc->seed || desc->radius != 0) ? "--seed and --radius need --sphere" : NULL;
}

static const char *layout_problem(const request *request)
{
    const ochre_dataset_desc *desc = &request->desc;
    bool has_files = false;
    for (file_kind kind = 0; kind < FILE_KIND_COUNT; kind++)
        has_files |= request->files[kind] != NULL;
    if (desc->frame && desc->output) return "a data set takes `output` or `frame`, but not both";
    if (!request->has_records) {
        if (desc->unrecorded == OCHRE_UNRECORDED_KEEP) return "--keep-existing needs --views, --sphere or --outputs";
        return has_files || desc->frame ? NULL : "'ochre render' needs -o OUT or --views FILE.json";
    }
    if (has_files || desc->frame || (request->folder && !file_name_problem(FILE_COLOR, request->folder)))
        return "--views, --sphere and --outputs take -o FOLDER, and cannot go with single files such as -o OUT.png or "
               "--depth";
    bool needs_folder = desc->sphere || (desc->outputs && !desc->views) || request->folder;
    return needs_folder && !(request->folder && request->folder[0]) ? "a data set needs -o FOLDER" : NULL;
}

static ochre_result check_file(const ochre_hooks *hooks, const request *request, file_kind kind)
{
    const char *name = request->files[kind];
    const char *problem = file_name_problem(kind, name);
    if (problem && name[0] && !file_base_name(name)[0])
        return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "the %s must be %s, not a folder; try '%s%s%s'", file_key(kind),
                    problem, name, request->has_frames ? NAME_MARK "/" FRAME_MARK : NAME_MARK,
                    file_usual_extension(kind));
    if (problem) return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "the %s must be %s, not '%s'", file_key(kind), problem, name);
    bool is_animation = kind == FILE_COLOR && request->destination == TO_ANIMATION;
    if (request->has_frames && !is_animation && !strstr(name, FRAME_MARK))
        return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "'%s' needs " FRAME_MARK " in it, to give each frame a file%s", name,
                    kind == FILE_COLOR ? "; a .webp can hold them all" : "");
    for (file_kind other = 0; other < kind; other++)
        if (request->files[other] && strcmp(request->files[other], name) == 0)
            return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "the outputs must be different files, but two are '%s'", name);
    return OCHRE_OK;
}

/* A word in braces is taken for a mistake, unless it is in the name of a folder that exists. */
static ochre_result check_marks(const ochre_hooks *hooks, const char *name)
{
    for (const char *at = name; (at = strchr(at, '{')); at++) {
        size_t length = 1;
        while (isalpha((unsigned char)at[length]))
            length++;
        if (length == 1 || (at[length] != '}' && at[length] != ':')) continue;
        if (strncmp(at, NAME_MARK, length + 1) == 0 || strncmp(at, FRAME_MARK, length + 1) == 0) continue;
        char folder[OS_PATH_MAX];
        snprintf(folder, sizeof folder, "%.*s/", (int)(at + strcspn(at, OS_SEPARATORS) - name), name);
        if (os_examine(folder).kind == OS_MISSING)
            return FAIL(hooks, OCHRE_ERROR_ARGUMENT,
                        "'%s' has %.*s}, but the placeholders are " NAME_MARK " and " FRAME_MARK, name,
                        (int)strcspn(at, "}"), at);
    }
    return OCHRE_OK;
}

static ochre_result check_names(const ochre_hooks *hooks, const request *request)
{
    for (file_kind kind = 0; kind <= FILE_KIND_COUNT; kind++) {
        const char *name = kind < FILE_KIND_COUNT ? request->files[kind] : request->folder;
        if (name) TRY(check_marks(hooks, name));
        if (name && kind < FILE_KIND_COUNT) TRY(check_file(hooks, request, kind));
        if (name && request->desc.model_count > 1 && !strstr(name, NAME_MARK))
            return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "'%s' " NEEDS_NAME_MARK, name);
    }
    return OCHRE_OK;
}

ochre_result request_take(const ochre_hooks *hooks, const ochre_dataset_desc *desc, request *out)
{
    *out = (request){0};
    ochre_dataset_desc whole;
    const char *problem = SIZED_COMPLETE(&desc, &whole, ochre_dataset_desc_default());
    if (problem) return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "a data set cannot be made: %s", problem);
    if (!hooks && desc->context) hooks = &desc->context->hooks;
    TRY(make_whole(hooks, desc, out));
    desc = &out->desc;
    choose_layout(out);
    problem = input_problem(out);
    if (!problem) problem = camera_problem(out);
    if (!problem) problem = layout_problem(out);
    if (problem) return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "%s", problem);
    if (desc->shard >= desc->shard_count)
        return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "there is no shard %u among %u, counted from 0", desc->shard,
                    desc->shard_count);
    if (desc->shard_count > 1 && !out->has_records && !desc->model && !desc->model_count)
        return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "--shard needs --views, --sphere or models to share out");
    TRY(outputs_parse(hooks, desc->outputs ? desc->outputs : file_word(FILE_COLOR), out->extensions));
    return check_names(hooks, out);
}

ochre_result ochre_dataset_check(const ochre_hooks *hooks, const ochre_dataset_desc *desc)
{
    request request;
    return request_take(hooks, desc, &request);
}
