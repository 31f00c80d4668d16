#include "resources/bins.h"

#include "resources/context.h"

static bool same_key(bin_key a, bin_key b)
{
    return a.target == b.target && a.features == b.features && a.shader_slot == b.shader_slot && a.round == b.round;
}

ochre_result bin_acquire(ochre_context *gfx, bin_key key, uint8_t *bin)
{
    bin_table *table = &gfx->resources.bins;
    table->count = MAX(table->count, NO_BIN + 1);
    uint32_t chosen = table->count;
    for (uint32_t i = table->count; --i > NO_BIN;) {
        bool is_idle = table->references[i] == 0 && table->busy_until[i] < gfx->resources.queued.number;
        bool matches = same_key(table->keys[i], key);
        if (is_idle || matches) chosen = i;
        if (matches) break;
    }
    if (chosen == MAX_BINS)
        return FAIL(&gfx->hooks, OCHRE_ERROR_LIMIT,
                    "materials cannot need more than %d raster pipelines (custom shaders and stencil rounds add them)",
                    MAX_BINS - 1);
    table->count = MAX(table->count, chosen + 1);
    table->keys[chosen] = key;
    table->references[chosen]++;
    *bin = (uint8_t)chosen;
    return OCHRE_OK;
}

void bin_release(ochre_context *gfx, uint8_t bin)
{
    if (bin == NO_BIN) return;
    gfx->resources.bins.references[bin]--;
    if (gfx->resources.queued.exist) gfx->resources.bins.busy_until[bin] = gfx->resources.queued.number;
}
