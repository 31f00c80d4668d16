/* Which call a message is about. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* A call of the API, and where in its array it has got to. Zeroed, it adds nothing to a message. */
typedef struct call_site {
    const char *function;
    bool has_position;
    uint32_t position;
} call_site;

#define THIS_CALL ((call_site){__func__})
#define THIS_CALL_AT(position) ((call_site){__func__, true, position})

typedef struct call_prefix {
    char text[80];
} call_prefix;

/* Such as "ochre_draw_meshes: position 2: ". */
call_prefix prefix_of(call_site site);
