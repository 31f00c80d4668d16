/* A light's profile is a texture, made from a photometric file. */
#include "base/file.h"
#include "formats/ies.h"
#include "resources/context.h"
#include "resources/texture.h"

#include <ochre/light.h>

/* Ends the profile if it fails. */
static ochre_result attach_tilts(ochre_context *gfx, const tilt_factors *tilts, ochre_texture profile)
{
    texture *texture = pool_get(&gfx->resources.textures, profile.id);
    texture->tilts = memory_duplicate(&gfx->hooks, tilts, 1, sizeof *tilts);
    if (texture->tilts) return OCHRE_OK;
    ochre_texture_destroy(gfx, profile);
    return OCHRE_ERROR_MEMORY;
}

ochre_result ochre_ies_decode(ochre_context *gfx, const void *bytes, size_t size, const char *name, ochre_ies *out)
{
    *out = (ochre_ies){0};
    if (!name) name = __func__;
    if (!bytes) return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: the bytes are null", name);
    photometry measured;
    TRY(ies_decode(&gfx->hooks, (byte_span){bytes, size}, name, &measured));
    const ochre_texture_desc desc = {.label = name, .linear = true, .no_mips = true};
    ochre_texture profile;
    ochre_result result = ochre_texture_create(gfx, &measured.shares, &desc, &profile);
    ochre_image_free(&measured.shares);
    if (result == OCHRE_OK && measured.has_tilts) result = attach_tilts(gfx, &measured.tilts, profile);
    if (result == OCHRE_OK) *out = (ochre_ies){profile, measured.candela, measured.lumens};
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
