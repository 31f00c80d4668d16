/* A light's profile is a texture, made from a photometric file. */
#include "base/file.h"
#include "formats/ies.h"
#include "resources/context.h"

#include <ochre/light.h>

ochre_result ochre_ies_decode(ochre_context *gfx, const void *bytes, size_t size, const char *name, ochre_ies *out)
{
    *out = (ochre_ies){0};
    if (!name) name = __func__;
    if (!bytes) return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: the bytes are null", name);
    photometry measured;
    TRY(ies_decode(&gfx->hooks, (byte_span){bytes, size}, name, &measured));
    const ochre_texture_desc desc = {.label = name, .linear = true, .no_mips = true};
    ochre_result result = ochre_texture_create(gfx, &measured.shares, &desc, &out->profile);
    ochre_image_free(&measured.shares);
    if (result == OCHRE_OK) *out = (ochre_ies){out->profile, measured.candela, measured.lumens};
    return result;
}

ochre_result ochre_ies_load(ochre_context *gfx, const char *path, ochre_ies *out)
{
    *out = (ochre_ies){0};
    file_bytes file;
    TRY(file_read(&gfx->hooks, path, &file));
    ochre_result result = ochre_ies_decode(gfx, file.data, file.size, path, out);
    memory_free(&gfx->hooks, file.data);
    return result;
}
