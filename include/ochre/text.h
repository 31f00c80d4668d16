/* Fonts and text. Strings are UTF-8, and are never taken as a format. Invalid bytes, and characters that neither the
 * font nor its fallbacks have, draw a replacement. */
#ifndef OCHRE_TEXT_H
#define OCHRE_TEXT_H

#include "canvas.h"

#define OCHRE_MAX_TEXT_BYTES (1 << 20)
#define OCHRE_MAX_FALLBACKS 16

/* One font serves every size. Null is the built-in one, DejaVu Sans. */
typedef struct ochre_font {
    uint64_t id;
} ochre_font;

/* TrueType or OpenType; of a collection, the first face. The bytes are copied. `label` is for messages, and may be
 * null. */
OCHRE_API ochre_result ochre_font_create(ochre_context *gfx, const void *bytes, size_t size, const char *label,
                                         ochre_font *out);
OCHRE_API ochre_result ochre_font_load(ochre_context *gfx, const char *path, ochre_font *out);

/* Replaces the fonts that are tried, in order, for a character that `font` lacks. The built-in font comes after them.
 * Their own fallbacks are not tried, and one that is later destroyed is passed over. */
OCHRE_API ochre_result ochre_font_set_fallbacks(ochre_context *gfx, ochre_font font, const ochre_font *fallbacks,
                                                uint32_t count);

/* Text that is already queued still draws. */
OCHRE_API void ochre_font_destroy(ochre_context *gfx, ochre_font font);

typedef enum ochre_align {
    OCHRE_ALIGN_START, /* left, or right for a paragraph that begins in a right-to-left script */
    OCHRE_ALIGN_LEFT,
    OCHRE_ALIGN_CENTER,
    OCHRE_ALIGN_RIGHT,
} ochre_align;

/* Every field may be zero, and the pointer null. Lengths are in view units. */
typedef struct ochre_text_style {
    ochre_font font;
    float size;        /* of the em; zero: 16 */
    float wrap_width;  /* zero: lines end only at line breaks */
    ochre_align align; /* within the wrap width, or else the longest line */
    ochre_vec2 pivot;  /* the point of the block that lies at the position: (0, 0) is top left, (1, 1) bottom right */
    float letter_spacing;
    float line_spacing;        /* times the font's own; zero: 1 */
    float outline;             /* its width, at most an eighth of the size */
    ochre_color outline_color; /* zero: black. It fades with the text's alpha */
} ochre_text_style;

typedef struct ochre_text_extent {
    ochre_vec2 size; /* the longest line's advance, and the height of all lines; without the outline */
    float baseline;  /* of the first line, from the top */
    uint32_t line_count;
} ochre_text_extent;

OCHRE_API void ochre_draw_text(ochre_context *gfx, const char *text, ochre_vec2 position, ochre_color color,
                               const ochre_text_style *style);

/* Zeroed for an empty string, and after an error, which ochre_frame_end reports. */
OCHRE_API ochre_text_extent ochre_measure_text(ochre_context *gfx, const char *text, const ochre_text_style *style);

/* Where text stands in the world. */
typedef struct ochre_text_place {
    ochre_vec3 position;  /* of its centre; the style's pivot is not used */
    float scale;          /* world units for each view unit of the style; zero: 1/64 */
    ochre_vec3 right, up; /* directions; zero: the camera's. Set only `up` to keep it upright as it turns */
    bool on_top;          /* otherwise what is in front hides it */
    uint32_t id;          /* by which its motion is followed from frame to frame; zero: by its words */
} ochre_text_place;

/* Part of the scene, as blended billboards are: unlit, but fogged, exposed and seen through glass. It is sharp at any
 * distance, and takes no pen or clip. */
OCHRE_API void ochre_draw_text_3d(ochre_context *gfx, const char *text, const ochre_text_place *place,
                                  ochre_color color, const ochre_text_style *style);

#endif
