/* Lets the headers in this folder compile as both C and GLSL. Their structs use the scalar layout, which is C's. */
#ifndef SHARED_LANGUAGE_H
#define SHARED_LANGUAGE_H

#ifdef GL_core_profile

#define STRUCT(name) struct name
#define POINTER(type) type##_pointer
#define READER(type) type##_reader
#define CONSTANT(name, value) const uint name = value
#define TABLE const

/* Both reach their elements as `.at[index]`. READER promises that nothing writes them meanwhile, and with the
 * alignment that lets the driver merge, move and drop loads. The stride type is for arithmetic, which needs a block of
 * known size. */
#define REFERENCE(alignment) layout(buffer_reference, scalar, buffer_reference_align = alignment)
#define DECLARE_POINTER(type, alignment)                                                                               \
    REFERENCE(alignment) buffer type##_stride                                                                          \
    {                                                                                                                  \
        type one;                                                                                                      \
    };                                                                                                                 \
    REFERENCE(alignment) restrict readonly buffer type##_reader                                                        \
    {                                                                                                                  \
        type at[];                                                                                                     \
    };                                                                                                                 \
    REFERENCE(alignment) buffer type##_pointer                                                                         \
    {                                                                                                                  \
        type at[];                                                                                                     \
    }

DECLARE_POINTER(uint, 4);
DECLARE_POINTER(float, 4);
DECLARE_POINTER(uint64_t, 8);
DECLARE_POINTER(uvec2, 8);
DECLARE_POINTER(uvec4, 16);
DECLARE_POINTER(vec2, 8);
DECLARE_POINTER(vec3, 4);
DECLARE_POINTER(vec4, 16);

#else

#include <ochre/math.h>

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define STRUCT(name)                                                                                                   \
    typedef struct name name;                                                                                          \
    struct name
#define POINTER(type) uint64_t
#define READER(type) uint64_t
#define TABLE static const
#define CONSTANT(name, value)                                                                                          \
    enum {                                                                                                             \
        name = value                                                                                                   \
    }
#define DECLARE_POINTER(type, alignment) _Static_assert(sizeof(type) % alignment == 0, #type " needs padding")
/* NOLINTEND(bugprone-macro-parentheses) */

typedef uint32_t uint;
typedef ochre_vec2 vec2;
typedef ochre_vec3 vec3;
typedef ochre_vec4 vec4;

typedef struct uvec2 {
    uint x, y;
} uvec2;

typedef struct uvec4 {
    uint x, y, z, w;
} uvec4;

#endif
#endif
