/* How much a file may ask for. docs/reliability.md lists these, and the hooks scale them. */
#pragma once

#include "base/common.h"

#define MEBIBYTE 0x1p20
#define GIBIBYTE 0x1p30

/* What any file may have, and how much more for each byte of it. */
typedef struct limit {
    double floor, per_byte;
} limit;

#define LIMIT_FILE_BYTES ((limit){8 * GIBIBYTE})
#define LIMIT_DECODED_BYTES ((limit){GIBIBYTE, 256})

/* What a model takes before the sizes of its meshes and images are known, and so the most that a refusal costs. */
#define LIMIT_OUTLINE_BYTES ((limit){96 * MEBIBYTE, 64})

/* What drawing a model asks of the GPU. Overdraw is its surface area over the square of its diagonal. */
#define LIMIT_TRIANGLES ((limit){1e9, 1024})
#define LIMIT_OVERDRAW ((limit){16384})

/* Ends the message of a refusal. */
#define LIMIT_ADVICE "; raise limit_scale (--limit-scale) to allow it"

static inline double limit_for(const ochre_hooks *hooks, limit limit, uint64_t file_size)
{
    double scale = hooks && hooks->limit_scale > 0 ? hooks->limit_scale : 1;
    return scale * (limit.floor + limit.per_byte * (double)file_size);
}
