/* A background as the command and views files spell it. */
#include <ochre/dataset.h>

#include "base/common.h"

#include "base/os/strings.h"

#include <stdlib.h>
#include <string.h>

/* The basic colour keywords of CSS Color Level 3, with both spellings of grey. */
static const struct {
    const char *name;
    uint32_t rgb;
} COLORS[] = {
    {"black", 0x000000},  {"silver", 0xc0c0c0}, {"gray", 0x808080},   {"grey", 0x808080},    {"white", 0xffffff},
    {"maroon", 0x800000}, {"red", 0xff0000},    {"purple", 0x800080}, {"fuchsia", 0xff00ff}, {"green", 0x008000},
    {"lime", 0x00ff00},   {"olive", 0x808000},  {"yellow", 0xffff00}, {"navy", 0x000080},    {"blue", 0x0000ff},
    {"teal", 0x008080},   {"aqua", 0x00ffff},
};

static bool read_color(const char *text, uint32_t *rgb)
{
    for (size_t i = 0; i < COUNT_OF(COLORS); i++) {
        *rgb = COLORS[i].rgb;
        if (strcasecmp(text, COLORS[i].name) == 0) return true;
    }
    size_t digits = text[0] == '#' ? strspn(text + 1, "0123456789abcdefABCDEF") : 0;
    if ((digits != 3 && digits != 6) || text[1 + digits]) return false;
    *rgb = (uint32_t)strtoul(text + 1, NULL, 16);
    if (digits == 3) *rgb = ((*rgb & 0xf00) << 8 | (*rgb & 0xf0) << 4 | (*rgb & 0xf)) * 0x11;
    return true;
}

bool ochre_background_parse(const char *text, ochre_background *background, ochre_color *color)
{
    if (!text) return false;
    bool is_environment = strcasecmp(text, "env") == 0;
    bool is_clear = is_environment || strcasecmp(text, "transparent") == 0;
    uint32_t rgb = 0;
    if (!is_clear && !read_color(text, &rgb)) return false;
    *background = is_environment ? OCHRE_BACKGROUND_ENVIRONMENT : OCHRE_BACKGROUND_COLOR;
    *color = is_clear ? (ochre_color){0} : ochre_rgb((uint8_t)(rgb >> 16), (uint8_t)(rgb >> 8), (uint8_t)rgb);
    return true;
}
