#include "kit/studio/plan.h"

#include "base/common.h"
#include "base/file.h"
#include "base/report.h"
#include "kit/studio/collisions.h"
#include "kit/studio/framing.h"
#include "kit/studio/naming.h"
#include "kit/studio/record.h"
#include "kit/studio/survey.h"
#include "kit/studio/view_patterns.h"

#include <string.h>

static const float USUAL_DEPTH_SCALE = 1000; /* a transforms.json states it */

/* A file is mapped, so that the shards on one machine share it. */
static ochre_result read_views(plan *plan)
{
    const ochre_dataset_desc *desc = &plan->request->desc;
    file_mapping file = {desc->views_text, desc->views_size};
    if (!desc->views_text) TRY(file_map(plan->hooks, desc->views, &file));
    const dataset_view base = request_view(plan->request);
    views_text text = {file.data, file.size, desc->views, .has_no_files = plan->request->folder || desc->outputs};
    ochre_result result = views_parse(plan->hooks, text, &base, &plan->list);
    if (!desc->views_text) file_unmap(file);
    return result;
}

static ochre_result list_views(plan *plan, const ochre_contents *contents)
{
    const ochre_dataset_desc *desc = &plan->request->desc;
    view_list *list = &plan->list;
    TRY(desc->views ? read_views(plan) : patterns_make(plan->hooks, plan->request, contents, list));
    list->is_overridden |= list->depth_scale > 0 && ((desc->camera_normals && !list->has_camera_normals) ||
                                                     (desc->depth_scale > 0 && desc->depth_scale != list->depth_scale));
    list->is_normalized |= desc->normalize;
    list->has_camera_normals |= desc->camera_normals;
    if (desc->depth_scale > 0) list->depth_scale = desc->depth_scale;
    if (list->depth_scale == 0) list->depth_scale = USUAL_DEPTH_SCALE;

    uint64_t shard = plan->shards_views ? desc->shard : 0;
    uint64_t shard_count = plan->shards_views ? desc->shard_count : 1;
    plan->first = (uint32_t)(list->count * shard / shard_count);
    plan->end = (uint32_t)(list->count * (shard + 1) / shard_count);
    TRY(name_files(plan));
    if (shard > 0) plan->transforms = NULL;
    return check_collisions(plan->hooks, list, plan->request->folder ? NULL : desc->views);
}

ochre_result plan_begin(plan *plan)
{
    return patterns_need_contents(plan->request) ? OCHRE_OK : list_views(plan, NULL);
}

bool plan_lacks_files(const plan *plan)
{
    if (!plan->request->has_records) return true;
    for (uint32_t i = plan->first; i < plan->end; i++) {
        for (file_kind kind = 0; kind < FILE_KIND_COUNT; kind++) {
            const char *path = plan->list.views[i].files[kind];
            if (path && !output_exists(path)) return true;
        }
    }
    return false;
}

ochre_output plan_output(const plan *plan, const dataset_view *view, file_kind kind)
{
    bool is_turned = kind == FILE_NORMALS && plan->list.has_camera_normals;
    return is_turned ? OCHRE_OUTPUT_CAMERA_NORMALS : file_output(kind, view->files[kind]);
}

/* `option` is the command's own choice, for which no view is to blame. */
static ochre_result check_name(const plan *plan, const ochre_contents *contents, uint32_t view, named_items list,
                               const char *name, const char *option)
{
    uint32_t index;
    if (name == option) return subject_find(plan->hooks, contents, list, name, &index);
    if (find_named(list.items, list.stride, list.count, name) != OCHRE_NONE) return OCHRE_OK;
    return FAIL(plan->hooks, OCHRE_ERROR_ARGUMENT, "%s: views[%u].%s: %s has no %s '%s'; %s", plan->request->desc.views,
                view, list.noun, contents ? contents->file_name : "the scene", list.noun, name,
                list_choices(list).text);
}

static ochre_result check_names(const plan *plan, const ochre_contents *contents, uint32_t index)
{
    const request *request = plan->request;
    const dataset_view *view = &plan->list.views[index];
    TRY(check_name(plan, contents, index, NAMED_ITEMS(contents, camera), view->shot.camera, request->shot.camera));
    TRY(check_name(plan, contents, index, NAMED_ITEMS(contents, clip), view->look.clip, request->studio.clip));
    return check_name(plan, contents, index, NAMED_ITEMS(contents, variant), view->look.variant,
                      request->studio.variant);
}

/* A model with no clip looks the same at every time. */
static ochre_result gather_times(plan *plan, const ochre_contents *contents)
{
    plan->framed_times = NEW(plan->hooks, float, plan->list.count);
    if (!plan->framed_times) return OCHRE_ERROR_MEMORY;
    uint32_t count = 0;
    for (uint32_t i = 0; contents && contents->clip_count && i < plan->list.count; i++)
        if (shot_is_framed(&plan->list.views[i].shot))
            plan->framed_times[count++] = shot_time(&plan->list.views[i].shot);
    plan->time_count = times_make_distinct(plan->framed_times, count);
    return OCHRE_OK;
}

const char *plan_name_in_folder(const plan *plan, const char *path)
{
    size_t length = strlen(plan->folder);
    return strncmp(path, plan->folder, length) == 0 ? path + length : path;
}

bool plan_is_transparent(const plan *plan)
{
    for (const dataset_view *view = plan->list.views; view < plan->list.views + plan->list.count; view++)
        if (view->look.background != OCHRE_BACKGROUND_COLOR || view->look.color.a != 0) return false;
    return true;
}

/* A transforms.json must stay true of the files beside it. */
static ochre_result check_in_place(plan *plan)
{
    const ochre_dataset_desc *desc = &plan->request->desc;
    bool has_moved = plan->list.stated_space.unit > 0 && !space_matches(plan->space, plan->list.stated_space);
    if (!plan->is_in_place || !(has_moved || plan->list.is_overridden)) return OCHRE_OK;
    if (desc->unrecorded != OCHRE_UNRECORDED_OVERWRITE)
        return FAIL(plan->hooks, OCHRE_ERROR_FILE,
                    "%s: %s; give -o another folder, or --overwrite to replace this file and its pictures", desc->views,
                    has_moved ? "its \"normalization\" is that of another model"
                              : "it has another size, depth scale or normal space than the options give");
    if (plan->first == 0) plan->transforms = desc->views;
    return OCHRE_OK;
}

ochre_result plan_prepare(plan *plan, const ochre_contents *contents)
{
    if (patterns_need_contents(plan->request)) TRY(list_views(plan, contents));
    plan->space = plan->list.is_normalized ? space_normalized(contents) : MODEL_SPACE;
    TRY(check_in_place(plan));
    for (uint32_t i = 0; i < plan->list.count; i++) {
        TRY(check_names(plan, contents, i));
        ochre_shot *shot = &plan->list.views[i].shot;
        if (plan->list.is_normalized) space_place_shot(plan->space, shot);
        ochre_shot_size(shot, contents, &shot->width, &shot->height);
    }
    TRY(gather_times(plan, contents));
    if (plan->request->has_records) TRY(recipes_create(plan, contents, &plan->recipes));
    return survey_files(plan);
}

void plan_free(plan *plan)
{
    views_free(plan->hooks, &plan->list);
    recipes_free(plan->hooks, &plan->recipes);
    memory_free(plan->hooks, plan->framed_times);
    memory_free(plan->hooks, plan->wanted);
}
