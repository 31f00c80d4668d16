#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for sched_getaffinity */
#include "base/cores.h"

#include "base/common.h"

#include <limits.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The first number of a file, or the second. Zero for a missing file, and after the word "max". */
static double read_number(const char *folder, const char *name, bool second)
{
    char text[2 * PATH_MAX];
    snprintf(text, sizeof text, "%s/%s", folder, name);
    FILE *file = fopen(text, "re");
    if (!file) return 0;
    char *at = fgets(text, sizeof text, file);
    fclose(file);
    double first = at ? strtod(at, &at) : 0;
    return at && second ? strtod(at, NULL) : first;
}

static double group_cores(const char *folder, bool is_unified)
{
    double quota = read_number(folder, is_unified ? "cpu.max" : "cpu.cfs_quota_us", false);
    double period = quota > 0 ? read_number(folder, is_unified ? "cpu.max" : "cpu.cfs_period_us", is_unified) : 0;
    return period > 0 ? ceil(quota / period) : UINT32_MAX;
}

/* A line is "id:controllers:path". Version 2 lists no controllers, and version 1 has a folder for each list. */
static double line_cores(char *line, const char *mount)
{
    char *controllers = strchr(line, ':');
    char *path = controllers ? strchr(++controllers, ':') : NULL;
    double cores = UINT32_MAX;
    if (!path) return cores;
    *path++ = '\0';
    path[strcspn(path, "\n")] = '\0';
    if (*controllers && !strstr(controllers, "cpu")) return cores;
    for (char *end = path + strlen(path); end; end = strrchr(path, '/')) {
        *end = '\0';
        char folder[PATH_MAX];
        if (snprintf(folder, sizeof folder, "%s/%s%s", mount, controllers, path) < PATH_MAX)
            cores = fmin(cores, group_cores(folder, !*controllers));
    }
    return cores;
}

uint32_t cgroup_cores(const char *membership, const char *mount)
{
    double cores = UINT32_MAX;
    FILE *file = fopen(membership, "re");
    for (char line[PATH_MAX]; file && fgets(line, sizeof line, file);)
        cores = fmin(cores, line_cores(line, mount));
    if (file) fclose(file);
    return (uint32_t)cores;
}

static long allowed_cores(void)
{
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
    return sysconf(_SC_NPROCESSORS_ONLN);
}

uint32_t usable_cores(void)
{
    long cores = allowed_cores();
    uint32_t quota = cgroup_cores("/proc/self/cgroup", "/sys/fs/cgroup");
    return MIN((uint32_t)MAX(cores, 1), quota);
}
