#include "import/formats/twins.h"

#include <stdlib.h>

typedef struct scarce_heap {
    atomic_long until_failure, live;
} scarce_heap;

static void *reallocate(void *user, void *memory, size_t size)
{
    scarce_heap *heap = user;
    if (size == 0) {
        heap->live -= memory != NULL;
        free(memory);
        return NULL;
    }
    if (heap->until_failure-- == 0) return NULL;
    heap->live += memory == NULL;
    return realloc(memory, size);
}

static void ignore(void *user, const ochre_message *message)
{
    (void)user;
    (void)message;
}

void assert_survives_lack_of_memory(const char *name)
{
    for (long turn = 0;; turn++) {
        scarce_heap heap = {turn};
        ochre_asset *asset;
        ochre_result result = ochre_asset_load(test_scratch_path(name),
                                               &(ochre_asset_options){.hooks = {ignore, reallocate, &heap}}, &asset);
        ochre_asset_free(asset);
        assert_int_equal(heap.live, 0);
        if (heap.until_failure >= 0) {
            assert_ok(result);
            return;
        }
        if (result != OCHRE_OK) assert_int_equal(result, OCHRE_ERROR_MEMORY);
    }
}
