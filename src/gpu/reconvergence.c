/* A kernel that relies on maximal reconvergence says so in its SPIR-V, which a device without it must not be given. */
#include "gpu/internal.h"

#include <string.h>

/* From the SPIR-V specification and SPV_KHR_maximal_reconvergence. */
enum {
    HEADER_WORDS = 5,
    OP_EXTENSION = 10,
    OP_EXECUTION_MODE = 16,
    MODE_MAXIMALLY_RECONVERGES = 6023,
};

static bool asks_for_reconvergence(const uint32_t *words, size_t length)
{
    static const char name[] = "SPV_KHR_maximal_reconvergence";
    uint32_t operation = words[0] & UINT16_MAX;
    if (operation == OP_EXECUTION_MODE) return length == 3 && words[2] == MODE_MAXIMALLY_RECONVERGES;
    return operation == OP_EXTENSION && (length - 1) * sizeof *words >= sizeof name &&
           memcmp(words + 1, name, sizeof name) == 0;
}

size_t gpu_drop_reconvergence(const gpu_code *code, uint32_t *out)
{
    size_t count = code->size / sizeof *out;
    size_t kept = 0;
    for (size_t at = 0, length; at < count; at += length) {
        length = CLAMP(at ? code->words[at] >> 16 : HEADER_WORDS, 1, count - at);
        if (at && asks_for_reconvergence(code->words + at, length)) continue;
        memcpy(out + kept, code->words + at, length * sizeof *out);
        kept += length;
    }
    return kept * sizeof *out;
}
