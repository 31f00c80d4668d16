/* How many cores this process may use, which in a container or a cluster's job is fewer than the machine has. */
#pragma once

#include <stdint.h>

/* By its affinity and its control group's quota. At least 1. */
uint32_t usable_cores(void);

/* Not on Windows. The least quota of a process's control groups and their ancestors, rounded up, or UINT32_MAX if there
 * is none. `membership` is a file such as /proc/self/cgroup, and `mount` a folder such as /sys/fs/cgroup. */
uint32_t cgroup_cores(const char *membership, const char *mount);
