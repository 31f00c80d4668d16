#include "plan.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static ochre_result file_failure(const char *path, const char *action, const char *cause)
{
    complain("%s: cannot %s: %s", path, action, cause);
    return OCHRE_ERROR_FILE;
}

/* The text is mapped, so that the shards on one machine share it. */
static ochre_result parse_file(plan *plan, int file)
{
    const char *path = plan->options->views;
    struct stat status;
    if (fstat(file, &status) != 0 || !S_ISREG(status.st_mode))
        return file_failure(path, "read", "not an ordinary file");
    size_t size = (size_t)status.st_size;
    char *text = mmap(NULL, size + 1, PROT_READ, MAP_PRIVATE, file, 0); /* one more, since an empty map is refused */
    if (text == MAP_FAILED) return file_failure(path, "read", strerror(errno));
    bool parsed = views_parse(text, size, path, &plan->options->shot, &plan->views);
    munmap(text, size + 1);
    if (!parsed) complain("%s", plan->views.problem);
    return parsed ? OCHRE_OK : OCHRE_ERROR_FORMAT;
}

static ochre_result out_of_memory(void)
{
    complain("out of memory");
    return OCHRE_ERROR_MEMORY;
}

static ochre_result read_views(plan *plan)
{
    if (!plan->options->views) {
        plan->views = (view_list){.shots = malloc(sizeof(shot)), .count = 1};
        if (!plan->views.shots) return out_of_memory();
        plan->views.shots[0] = plan->options->shot;
        return OCHRE_OK;
    }
    int file = open(plan->options->views, O_RDONLY | O_NONBLOCK);
    if (file < 0) return file_failure(plan->options->views, "read", strerror(errno));
    ochre_result result = parse_file(plan, file);
    close(file);
    return result;
}

/* A machine that lost power may have kept a file's name and not its bytes. */
static bool is_finished(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0;
}

ochre_result plan_create(const options *options, plan *out)
{
    *out = (plan){options};
    OCHRE_TRY(read_views(out));
    uint64_t count = out->views.count;
    out->first = options->shard ? (uint32_t)(count * (options->shard - 1) / options->shard_count) : 0;
    out->end = (uint32_t)(options->shard ? count * options->shard / options->shard_count : count);
    out->wanted = calloc(count + 1, sizeof *out->wanted);
    if (!out->wanted) return out_of_memory();
    for (uint32_t i = out->first; i < out->end; i++) {
        for (output_kind kind = 0; kind < OUTPUT_COUNT; kind++) {
            const char *path = out->views.shots[i].outputs[kind];
            if (path && !(options->views && is_finished(path))) out->wanted[i] |= (uint8_t)(1u << kind);
        }
        out->wanted_count += out->wanted[i] != 0;
    }
    return OCHRE_OK;
}

static ochre_result check_camera(const plan *plan, uint32_t index, const ochre_contents *contents)
{
    const char *camera = plan->views.shots[index].camera;
    if (!camera || (contents && ochre_find_camera(contents, camera) != OCHRE_NONE)) return OCHRE_OK;
    complain("%s: views[%u].camera: %s has no camera '%s'; 'ochre info' lists those that it has", plan->options->views,
             index, contents ? contents->file_name : "the showcase", camera);
    return OCHRE_ERROR_ARGUMENT;
}

/* Leaves out those that the previous path has too. Other shards may be making the same ones. */
static ochre_result make_folders(const char *path, const char *previous)
{
    for (const char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        size_t length = (size_t)(slash - path);
        if (previous && strncmp(path, previous, length + 1) == 0) continue;
        char folder[MAX_NAME_BYTES + 1];
        memcpy(folder, path, length);
        folder[length] = '\0';
        if (mkdir(folder, 0777) != 0 && errno != EEXIST)
            return file_failure(folder, "make the folder", strerror(errno));
    }
    return OCHRE_OK;
}

ochre_result plan_prepare(plan *plan, const ochre_contents *contents)
{
    for (uint32_t i = plan->first; i < plan->end; i++)
        shot_settle_size(&plan->views.shots[i], contents);
    for (uint32_t i = 0; plan->options->views && i < plan->views.count; i++)
        OCHRE_TRY(check_camera(plan, i, contents));
    const char *previous[OUTPUT_COUNT] = {0};
    for (uint32_t i = plan->first; i < plan->end; i++) {
        for (output_kind kind = 0; kind < OUTPUT_COUNT; kind++) {
            if (!(plan->wanted[i] & 1u << kind)) continue;
            OCHRE_TRY(make_folders(plan->views.shots[i].outputs[kind], previous[kind]));
            previous[kind] = plan->views.shots[i].outputs[kind];
        }
    }
    return OCHRE_OK;
}

void plan_free(plan *plan)
{
    views_free(&plan->views);
    free(plan->wanted);
}
