#include "resources/context.h"

#include "base/doubles.h"

#include <ochre/ochre.h>

#include <stdarg.h>
#include <stdio.h>

/* A mistake in a loop over many draws must not flood the log. */
#define MAX_MESSAGES_A_FRAME 16

bool frame_check(ochre_context *gfx, ochre_result result)
{
    return resources_check(&gfx->resources, result);
}

call_prefix prefix_of(call_site site)
{
    call_prefix prefix = {""};
    if (site.has_position)
        snprintf(prefix.text, sizeof prefix.text, "%s: position %u: ", site.function, site.position);
    else if (site.function)
        snprintf(prefix.text, sizeof prefix.text, "%s: ", site.function);
    return prefix;
}

void frame_report(ochre_context *gfx, ochre_result result, const char *format, ...)
{
    frame_check(gfx, result);
    if (++gfx->resources.errors.count > MAX_MESSAGES_A_FRAME) return;
    char text[REPORT_MAX_LENGTH];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    report(&gfx->hooks, OCHRE_LOG_ERROR, result, "%s%s", text,
           gfx->resources.errors.count == MAX_MESSAGES_A_FRAME ? " (no more are logged in this frame)" : "");
}

ochre_result take_origin(const ochre_context *gfx, const char *function, const char *kind, const ochre_dvec3 *origin,
                         ochre_dvec3 *place)
{
    if (!place) return fail_stale(gfx, function, kind);
    if (origin && !dvec3_is_finite(*origin))
        return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: the origin is not finite", function);
    *place = origin ? *origin : (ochre_dvec3){0};
    return OCHRE_OK;
}

ochre_result fail_stale(const ochre_context *gfx, const char *function, const char *kind)
{
    return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: the %s is null, destroyed or another context's", function,
                kind);
}

const ochre_hooks *ochre_get_hooks(const ochre_context *gfx)
{
    return &gfx->hooks;
}

ochre_result ochre_last_error(const ochre_context *gfx, char *text, size_t capacity)
{
    return ochre_error_slot_read(gfx->hooks.error_slot, text, capacity);
}

const ochre_device_info *ochre_get_device(const ochre_context *gfx)
{
    return &gpu_get_traits(gfx->gpu)->info;
}
