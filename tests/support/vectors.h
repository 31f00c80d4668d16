/* Assertions on vectors and matrices. */
#pragma once

#include "support/test.h"

#define assert_vec3_near(value, expected, tolerance) check_vec3(value, expected, tolerance, #value, __FILE__, __LINE__)
#define assert_vec3(value, x, y, z) assert_vec3_near(value, ochre_v3(x, y, z), 1e-5)
#define assert_mat4_near(value, expected, tolerance) check_mat4(value, expected, tolerance, #value, __FILE__, __LINE__)

static inline void check_vec3(ochre_vec3 value, ochre_vec3 expected, double tolerance, const char *what,
                              const char *file, int line)
{
    check_near(value.x, expected.x, tolerance, what, file, line);
    check_near(value.y, expected.y, tolerance, what, file, line);
    check_near(value.z, expected.z, tolerance, what, file, line);
}

static inline void check_mat4(ochre_mat4 value, ochre_mat4 expected, double tolerance, const char *what,
                              const char *file, int line)
{
    for (int i = 0; i < 16; i++)
        check_near(value.m[i], expected.m[i], tolerance, what, file, line);
}

/* Each component from -1 to 1. */
static inline ochre_vec3 test_random_vec3(uint32_t *state)
{
    float x = 2 * test_random(state) - 1;
    float y = 2 * test_random(state) - 1;
    return ochre_v3(x, y, 2 * test_random(state) - 1);
}
