#include "formats/load/loader.h"

#include "base/report.h"
#include "formats/load/source.h"

static void log_first_error(void *user, const ochre_message *message)
{
    loader *load = user;
    int none = OCHRE_OK;
    if (message->level != OCHRE_LOG_ERROR || atomic_compare_exchange_strong(&load->result, &none, message->result))
        report(&load->options->hooks, message->level, message->result, "%s", message->text);
}

static void *reallocate(void *user, void *memory, size_t size)
{
    const ochre_hooks *hooks = &((loader *)user)->options->hooks;
    return hooks->reallocate(hooks->user, memory, size);
}

void loader_begin(loader *load, const char *name, const ochre_asset_options *options)
{
    *load = (loader){
        .options = options,
        .name = name,
        .hooks = {log_first_error, options->hooks.reallocate ? reallocate : NULL, load, options->hooks.limit_scale,
                  options->hooks.jobs},
        .warnings.lock = OS_MUTEX_INITIALIZER,
    };
}

ochre_result loader_end(loader *load)
{
    source_close(load);
    table_free(&load->hooks, &load->known);
    table_free(&load->hooks, &load->warnings.seen);
    arena_free(&load->hooks, &load->scratch);
    return atomic_load(&load->result);
}
