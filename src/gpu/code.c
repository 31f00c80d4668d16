/* Reads and edits the execution modes of SPIR-V. */
#include "gpu/internal.h"

#include <string.h>

/* From the SPIR-V specification and SPV_KHR_maximal_reconvergence. */
enum {
    HEADER_WORDS = 5,
    OP_EXTENSION = 10,
    OP_EXECUTION_MODE = 16,
    MODE_LOCAL_SIZE = 17,
    MODE_MAXIMALLY_RECONVERGES = 6023,
};

/* In words. The header counts as one instruction. */
static size_t length_at(const gpu_code *code, size_t at)
{
    return CLAMP(at ? code->words[at] >> 16 : HEADER_WORDS, 1, code->size / sizeof *code->words - at);
}

uint32_t gpu_workgroup_threads(const gpu_code *code)
{
    for (size_t at = HEADER_WORDS; at < code->size / sizeof *code->words; at += length_at(code, at)) {
        const uint32_t *words = code->words + at;
        if ((words[0] & UINT16_MAX) == OP_EXECUTION_MODE && length_at(code, at) == 6 && words[2] == MODE_LOCAL_SIZE)
            return words[3] * words[4] * words[5];
    }
    return 0;
}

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
        length = length_at(code, at);
        if (at && asks_for_reconvergence(code->words + at, length)) continue;
        memcpy(out + kept, code->words + at, length * sizeof *out);
        kept += length;
    }
    return kept * sizeof *out;
}
