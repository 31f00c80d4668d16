/* The sRGB curve of IEC 61966-2-1. */
#include <ochre/math.h>

float ochre_srgb_to_linear(float encoded)
{
    return (float)(encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4));
}

float ochre_linear_to_srgb(float linear)
{
    return (float)(linear <= 0.0031308 ? linear * 12.92 : 1.055 * pow(linear, 1 / 2.4) - 0.055);
}

static float linear_from_byte(uint8_t byte)
{
    return ochre_srgb_to_linear((float)byte / UINT8_MAX);
}

ochre_color ochre_rgb(uint8_t red, uint8_t green, uint8_t blue)
{
    return (ochre_color){linear_from_byte(red), linear_from_byte(green), linear_from_byte(blue), 1};
}
