/* For a program that defines a Vulkan function in place of the loader's. Include it first. */
#pragma once

#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#include <dlfcn.h>

/* The real function. */
#define LOADER(name) (__extension__(PFN_##name) dlsym(RTLD_NEXT, #name))
