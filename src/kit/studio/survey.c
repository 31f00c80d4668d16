#include "kit/studio/survey.h"

#include "base/common.h"
#include "base/parallel.h"
#include "base/report.h"
#include "kit/studio/record.h"

typedef struct survey {
    plan *plan;
    uint8_t (*states)[FILE_KIND_COUNT]; /* for each of the shard's views, the output_state of each file */
    atomic_int result;
} survey;

/* The state is then done, due, or one that stands in the way. */
static ochre_result survey_file(const plan *plan, const char *path, uint64_t recipe, output_state *out)
{
    ochre_unrecorded choice = plan->request->desc.unrecorded;
    TRY(record_check(plan->hooks, path, recipe, out));
    if (*out == OUTPUT_STALE && !plan->is_in_place) *out = OUTPUT_DUE;
    if (*out == OUTPUT_DONE || *out == OUTPUT_DUE) return OCHRE_OK;
    if (choice == OCHRE_UNRECORDED_OVERWRITE) {
        *out = OUTPUT_DUE;
    } else if (*out == OUTPUT_KEPT) {
        *out = OUTPUT_DONE;
    } else if (choice == OCHRE_UNRECORDED_KEEP) {
        *out = OUTPUT_DONE;
        return record_keep(plan->hooks, path, recipe);
    }
    return OCHRE_OK;
}

static void survey_view(void *user, uint32_t place)
{
    survey *survey = user;
    plan *plan = survey->plan;
    const dataset_view *view = &plan->list.views[plan->first + place];
    uint32_t wanted = plan->request->destination == TO_FILES ? 0 : 1u << OCHRE_OUTPUT_COLOR;
    for (file_kind kind = 0; kind < FILE_KIND_COUNT && survey->result == OCHRE_OK; kind++) {
        if (!view->files[kind]) continue;
        output_state state = OUTPUT_DUE;
        ochre_result result = plan->request->has_records
                                  ? survey_file(plan, view->files[kind], recipe_of(plan, view, kind), &state)
                                  : OCHRE_OK;
        if (result != OCHRE_OK) survey->result = result;
        if (state == OUTPUT_DUE) wanted |= 1u << plan_output(plan, view, kind);
        survey->states[place][kind] = (uint8_t)state;
    }
    plan->wanted[plan->first + place] = (uint16_t)wanted;
}

typedef struct obstacles {
    const char *first;
    output_state state;
    uint32_t count;
} obstacles;

static void note_state(obstacles *obstacles, const char *path, output_state state)
{
    if (state == OUTPUT_DONE || state == OUTPUT_DUE || obstacles->count++) return;
    obstacles->first = path;
    obstacles->state = state;
}

static const char *objection(output_state state)
{
    if (state == OUTPUT_KEPT_STALE)
        return "this file was kept, but the model, the view or the options have changed since";
    if (state == OUTPUT_UNRECORDED) return "no record says that Ochre drew this file as it is";
    return "the data set that is read has this file from another model or other options, and -o can name a new folder";
}

static ochre_result conclude(const survey *survey)
{
    plan *plan = survey->plan;
    obstacles obstacles = {0};
    for (uint32_t i = plan->first; i < plan->end; i++) {
        plan->wanted_count += plan->wanted[i] != 0;
        for (file_kind kind = 0; kind < FILE_KIND_COUNT; kind++)
            note_state(&obstacles, plan->list.views[i].files[kind], survey->states[i - plan->first][kind]);
    }
    output_state state = OUTPUT_DONE;
    if (plan->transforms) TRY(survey_file(plan, plan->transforms, recipe_of_transforms(plan), &state));
    plan->wants_transforms = state == OUTPUT_DUE;
    note_state(&obstacles, plan->transforms, state);
    if (obstacles.count == 0) return OCHRE_OK;
    return FAIL(plan->hooks, OCHRE_ERROR_FILE,
                "%s: %s (%u in the way in all); --overwrite replaces such files, and --keep-existing accepts them as "
                "done",
                obstacles.first, objection(obstacles.state), obstacles.count);
}

ochre_result survey_files(plan *plan)
{
    uint32_t count = plan->end - plan->first;
    plan->wanted = NEW(plan->hooks, uint16_t, plan->list.count);
    survey survey = {plan, plan->wanted ? memory_allocate(plan->hooks, count, FILE_KIND_COUNT) : NULL};
    if (!survey.states) return OCHRE_ERROR_MEMORY;
    parallel_for(plan->hooks, count, survey_view, &survey);
    ochre_result result = survey.result == OCHRE_OK ? conclude(&survey) : (ochre_result)survey.result;
    memory_free(plan->hooks, survey.states);
    return result;
}
