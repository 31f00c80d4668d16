#include "kit/studio/plan.h"

#include "base/common.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "base/report.h"
#include "kit/studio/collisions.h"
#include "kit/studio/framing.h"
#include "kit/studio/record.h"
#include "kit/studio/views_entry.h"

/* The text is mapped, so that the shards on one machine share it. */
static ochre_result read_views_file(plan *plan)
{
    const ochre_dataset_desc *desc = plan->desc;
    if (desc->output || desc->depth || desc->normals || desc->ids)
        return FAIL(plan->hooks, OCHRE_ERROR_ARGUMENT, "%s: a views file names its own outputs", desc->views);
    file_mapping text;
    TRY(file_map(plan->hooks, desc->views, &text));
    ochre_result result = views_parse(plan->hooks, text.data, text.size, desc->views, desc->shot, &plan->list);
    file_unmap(text);
    return result;
}

static ochre_result take_single_view(plan *plan)
{
    const ochre_dataset_desc *desc = plan->desc;
    dataset_view view = {*desc->shot, {desc->output, desc->depth, desc->normals, desc->ids}};
    if (!desc->output && !desc->depth && !desc->normals && !desc->ids)
        return FAIL(plan->hooks, OCHRE_ERROR_ARGUMENT, "a data set needs an output or a views file");
    for (file_kind kind = 0; kind < FILE_KIND_COUNT; kind++) {
        const char *problem = view.files[kind] ? file_name_problem(kind, view.files[kind]) : NULL;
        if (problem)
            return FAIL(plan->hooks, OCHRE_ERROR_ARGUMENT, "%s must be %s, not '%s'", file_key(kind), problem,
                        view.files[kind]);
    }
    plan->list = (view_list){.views = memory_duplicate(plan->hooks, &view, 1, sizeof view), .count = 1};
    return plan->list.views ? OCHRE_OK : OCHRE_ERROR_MEMORY;
}

ochre_result plan_create(const ochre_hooks *hooks, const ochre_dataset_desc *desc, plan *out)
{
    *out = (plan){hooks, desc};
    if (desc->shard >= desc->shard_count)
        return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "there is no shard %u among %u, counted from 0", desc->shard,
                    desc->shard_count);
    TRY(desc->views ? read_views_file(out) : take_single_view(out));
    uint64_t count = out->list.count;
    out->first = (uint32_t)(count * desc->shard / desc->shard_count);
    out->end = (uint32_t)(count * (desc->shard + 1) / desc->shard_count);
    return check_collisions(hooks, &out->list, desc->views);
}

bool plan_lacks_files(const plan *plan)
{
    for (uint32_t i = plan->first; i < plan->end; i++) {
        for (file_kind kind = 0; kind < FILE_KIND_COUNT; kind++) {
            const char *path = plan->list.views[i].files[kind];
            if (path && !(plan->desc->views && output_exists(path))) return true;
        }
    }
    return false;
}

static ochre_result check_cameras(const plan *plan, const ochre_contents *contents)
{
    for (uint32_t i = 0; plan->desc->views && i < plan->list.count; i++) {
        const char *camera = plan->list.views[i].shot.camera;
        if (camera && ochre_find_camera(contents, camera) == OCHRE_NONE)
            return FAIL(plan->hooks, OCHRE_ERROR_ARGUMENT, "%s: views[%u].camera: %s has no camera '%s'; %s",
                        plan->desc->views, i, contents ? contents->file_name : "the scene", camera,
                        list_choices(NAMED_ITEMS(contents, camera)).text);
    }
    return OCHRE_OK;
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

typedef struct survey {
    plan *plan;
    uint8_t (*obstacles)[FILE_KIND_COUNT]; /* for every view, the output_state of each file that stands in the way */
    atomic_int result;
} survey;

static ochre_result survey_file(survey *survey, uint32_t index, file_kind kind)
{
    plan *plan = survey->plan;
    const dataset_view *view = &plan->list.views[index];
    ochre_output output = file_output(kind, view->files[kind]);
    uint64_t recipe = recipe_of(&plan->recipes, &view->shot, output);
    output_state state = OUTPUT_DUE;
    if (plan->desc->views) TRY(record_check(plan->hooks, view->files[kind], recipe, &state));
    bool overwrites = plan->desc->unrecorded == OCHRE_UNRECORDED_OVERWRITE;
    if (state == OUTPUT_DONE || (state == OUTPUT_KEPT && !overwrites)) return OCHRE_OK;
    if (state == OUTPUT_DUE || overwrites)
        plan->wanted[index] |= (uint8_t)(1u << output);
    else if (plan->desc->unrecorded == OCHRE_UNRECORDED_KEEP)
        return record_keep(plan->hooks, view->files[kind], recipe);
    else
        survey->obstacles[index][kind] = (uint8_t)state;
    return OCHRE_OK;
}

static void survey_view(void *user, uint32_t place)
{
    survey *survey = user;
    uint32_t index = survey->plan->first + place;
    for (file_kind kind = 0; kind < FILE_KIND_COUNT && survey->result == OCHRE_OK; kind++) {
        ochre_result result = survey->plan->list.views[index].files[kind] ? survey_file(survey, index, kind) : OCHRE_OK;
        if (result != OCHRE_OK) survey->result = result;
    }
}

static ochre_result refuse_obstacles(const survey *survey)
{
    const plan *plan = survey->plan;
    const char *first = NULL;
    const char *cause = NULL;
    uint32_t count = 0;
    for (uint32_t i = plan->first; i < plan->end; i++) {
        for (file_kind kind = 0; kind < FILE_KIND_COUNT; kind++) {
            if (survey->obstacles[i][kind] == OUTPUT_DONE || count++) continue;
            first = plan->list.views[i].files[kind];
            cause = survey->obstacles[i][kind] == OUTPUT_KEPT_STALE
                        ? "this file was kept, but the model, the view or the options have changed since"
                        : "no record says that Ochre drew this file as it is";
        }
    }
    if (count == 0) return OCHRE_OK;
    return FAIL(plan->hooks, OCHRE_ERROR_FILE,
                "%s: %s (%u in the way in all); --overwrite replaces such files, and --keep-existing accepts them as "
                "done",
                first, cause, count);
}

static ochre_result find_wanted(plan *plan)
{
    plan->wanted = NEW(plan->hooks, uint8_t, plan->list.count);
    survey survey = {plan, plan->wanted ? memory_allocate(plan->hooks, plan->list.count, FILE_KIND_COUNT) : NULL};
    if (!survey.obstacles) return OCHRE_ERROR_MEMORY;
    parallel_for(plan->hooks, plan->end - plan->first, survey_view, &survey);
    ochre_result result = survey.result == OCHRE_OK ? refuse_obstacles(&survey) : (ochre_result)survey.result;
    memory_free(plan->hooks, survey.obstacles);
    return result;
}

ochre_result plan_prepare(plan *plan, const ochre_contents *contents)
{
    TRY(check_cameras(plan, contents));
    for (uint32_t i = plan->first; i < plan->end; i++) {
        ochre_shot *shot = &plan->list.views[i].shot;
        ochre_shot_size(shot, contents, &shot->width, &shot->height);
    }
    TRY(gather_times(plan, contents));
    if (plan->desc->views)
        TRY(recipe_base_create(plan->hooks, plan->desc, contents, plan->framed_times, plan->time_count,
                               &plan->recipes));
    TRY(find_wanted(plan));
    for (uint32_t i = plan->first; i < plan->end; i++)
        plan->wanted_count += plan->wanted[i] != 0;
    return OCHRE_OK;
}

void plan_free(plan *plan)
{
    views_free(plan->hooks, &plan->list);
    memory_free(plan->hooks, plan->framed_times);
    memory_free(plan->hooks, plan->wanted);
}
