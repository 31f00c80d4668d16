/* Specimens of the image files and colour tables that we parse ourselves, and what must hold of any such file. */
#include "support/parsers.h"

#include "formats/cube.h"
#include "formats/image/convert.h"
#include "image/avif.h"
#include "image/basis.h"
#include "image/bitmaps.h"
#include "image/dds.h"

#include <math.h>
#include <png.h>

/* Allows 1 MiB of texels, which keeps each run short. */
static const float LIMIT_SCALE = 0x1p-10f;

static void append_noise(buffer *file, size_t size, uint32_t seed)
{
    for (size_t i = 0; i < size; i++)
        APPEND_BYTES(file, (uint8_t)random_below(&seed, 256));
}

/* The first byte keeps a fuzzer from wandering off into another format. */
static bool check_image(const uint8_t *bytes, size_t size, uint8_t first_byte)
{
    if (size == 0 || bytes[0] != first_byte) return false;
    test_host host = {0};
    ochre_hooks hooks = test_hooks(&host);
    hooks.limit_scale = LIMIT_SCALE;
    ochre_image image;
    ochre_result result =
        (size % 2 ? ochre_image_decode_exact : ochre_image_decode)(&hooks, bytes, size, "specimen", &image);
    assert_int_equal(image.pixels != NULL, result == OCHRE_OK);
    if (image.pixels) free(memcpy(malloc(image_size(&image)), image.pixels, image_size(&image)));
    ochre_image_free(&image);
    return assert_clean_outcome(&host, result);
}

static bool check_radiance(const uint8_t *bytes, size_t size)
{
    return check_image(bytes, size, '#');
}

static bool check_ktx2(const uint8_t *bytes, size_t size)
{
    return check_image(bytes, size, 0xab);
}

static bool radiance_specimen(uint32_t index, buffer *out)
{
    static const char *const HEADERS[] = {
        "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\nEXPOSURE=1\n\n-Y 2 +X 8\n",
        "#?RGBE\r\n\r\n-X 2 +Y 8\r\n",
    };
    if (index >= 3 * COUNT_OF(HEADERS)) return false;
    out->size = 0;
    append(out, HEADERS[index / 3], strlen(HEADERS[index / 3]));
    for (uint32_t row = 0; row < 2; row++) {
        if (index % 3 == 0) append_noise(out, 8 * 4, row);
        if (index % 3 == 1) APPEND_BYTES(out, 9, 8, 7, 128, 1, 1, 1, 7);
        if (index % 3 == 2) APPEND_BYTES(out, 2, 2, 0, 8, 3, 1, 2, 3, 133, 9, 136, 1, 136, 2, 135, 130, 1, 0);
    }
    return true;
}

static bool ktx2_specimen(uint32_t index, buffer *out)
{
    /* The sizes are those of 6x4, 3x2 and 1x1 texels. */
    static const struct {
        uint32_t vulkan_format;
        size_t sizes[3];
    } FORMATS[] = {{9, {24, 6, 1}},      {30, {72, 18, 3}}, {43, {96, 24, 4}},  {83, {96, 24, 4}},
                   {106, {288, 72, 12}}, {131, {16, 8, 8}}, {145, {32, 16, 16}}};
    static const uint32_t SCHEMES[] = {PLAIN, ZSTANDARD, ZLIB};
    static const uint8_t TEXELS[512] = {1, 2, 3};
    if (index >= COUNT_OF(SCHEMES) * COUNT_OF(FORMATS)) return false;
    uint32_t header[HEADER_WORDS] = {
        FORMATS[index / 3].vulkan_format, [WIDTH] = 6, [HEIGHT] = 4, [FACES] = 1, [LEVELS] = 3,
        [SCHEME] = SCHEMES[index % 3]};
    encode_ktx2(header, TEXELS, FORMATS[index / 3].sizes, out);
    if (index % 2) add_ktx2_layout(out, "g0r1", "lu");
    return true;
}

static bool basis_specimen(uint32_t index, buffer *out)
{
    uint8_t texels[ETC1S_TEXEL_BYTES];
    uint32_t mode = index - (uint32_t)COUNT_OF(ETC1S_RECIPES);
    if (index < COUNT_OF(ETC1S_RECIPES))
        encode_etc1s(&ETC1S_RECIPES[index], out, texels);
    else
        encode_uastc_noise(mode % UASTC_MODES, 2, mode % 8 ? PLAIN : ZSTANDARD, out);
    return index < COUNT_OF(ETC1S_RECIPES) + UASTC_MODES;
}

static bool check_dds(const uint8_t *bytes, size_t size)
{
    return check_image(bytes, size, 'D');
}

static bool dds_specimen(uint32_t index, buffer *out)
{
    static const dds_recipe RECIPES[] = {
        {"DXT1"},
        {"BC5S"},
        {"q"},
        {.dxgi_format = 98},
        {.dxgi_format = 6},
        {.dxgi_format = 85},
        {.flags = DDS_RGB | DDS_ALPHA, .bits = 32, .masks = {0xff0000, 0xff00, 0xff, 0xff000000}},
        {.flags = DDS_LUMINANCE, .bits = 8, .masks = {0xff}},
    };
    begin_dds(&RECIPES[index % COUNT_OF(RECIPES)], 5, 2, 3, out);
    append_noise(out, 13 * 12, index);
    return index < COUNT_OF(RECIPES);
}

static bool check_bmp(const uint8_t *bytes, size_t size)
{
    return check_image(bytes, size, 'B');
}

static bool bmp_specimen(uint32_t index, buffer *out)
{
    encode_bmp(&BMP_RECIPES[index % COUNT_OF(BMP_RECIPES)], out);
    return index < COUNT_OF(BMP_RECIPES);
}

static bool check_tga(const uint8_t *bytes, size_t size)
{
    return check_image(bytes, size, 1);
}

static bool tga_specimen(uint32_t index, buffer *out)
{
    encode_tga(&TGA_RECIPES[index % COUNT_OF(TGA_RECIPES)], out);
    return index < COUNT_OF(TGA_RECIPES);
}

static bool cube_specimen(uint32_t index, buffer *out)
{
#define CORNERS "0 0 0\n1 0 0\n0 1 0\n1 1 0\n0 0 1\n1 0 1\n0 1 1\n1 1 1"
    static const char *const TEXTS[] = {
        "LUT_3D_SIZE 2\n" CORNERS,
        "\xef\xbb\xbf# A note\r\nTITLE \"A\"\r\nDOMAIN_MIN -1 0 0\r\nDOMAIN_MAX 2.0 1e1 .5\rLUT_3D_SIZE\t2\n" CORNERS,
        "LUT_1D_SIZE 2\nLUT_1D_INPUT_RANGE 0 2\nLUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE 0 1\n+1. 0 -0\n0 5E-1 1\n" CORNERS,
    };
    if (index >= COUNT_OF(TEXTS)) return false;
    out->size = 0;
    append(out, TEXTS[index], strlen(TEXTS[index]));
    return true;
}

static bool check_cube(const uint8_t *bytes, size_t size)
{
    test_host host = {0};
    ochre_hooks hooks = test_hooks(&host);
    char *text = memcpy(malloc(MAX(size, 1)), bytes, size);
    ochre_image strip;
    ochre_result result = cube_decode(&hooks, text, size, "specimen", &strip);
    bool is_finite = true;
    for (size_t i = 0; i < (size_t)strip.width * strip.height * 4; i++)
        is_finite &= isfinite(((const float *)strip.pixels)[i]);
    assert_true(is_finite);
    ochre_image_free(&strip);
    free(text);
    return assert_clean_outcome(&host, result);
}

static void append_big_endian(buffer *file, size_t word)
{
    APPEND_BYTES(file, (uint8_t)(word >> 24), (uint8_t)(word >> 16), (uint8_t)(word >> 8), (uint8_t)word);
}

static void append_chunk(buffer *file, const char *type, const uint8_t *bytes, size_t size)
{
    append_big_endian(file, size);
    append(file, type, 4);
    append(file, bytes, size);
    append_big_endian(file, crc32(0, file->bytes + file->size - size - 4, (uInt)size + 4));
}

/* Rows of noise under random filters, in a few chunks. */
static void make_png(uint32_t seed, buffer *out)
{
    uint8_t width = (uint8_t)(1 + random_below(&seed, 9));
    uint8_t height = (uint8_t)(1 + random_below(&seed, 9));
    bool has_alpha = random_below(&seed, 2);
    out->size = 0;
    for (uint32_t y = 0; y < height; y++) {
        APPEND_BYTES(out, (uint8_t)random_below(&seed, PNG_FILTER_VALUE_LAST));
        append_noise(out, (size_t)width * (3 + has_alpha), seed);
    }
    uint8_t data[512];
    uLongf size = sizeof data;
    assert_int_equal(compress(data, &size, out->bytes, out->size), Z_OK);

    const uint8_t header[] = {0, 0, 0, width, 0, 0, 0, height, 8, has_alpha ? 6 : 2, 0, 0, 0};
    out->size = 0;
    append(out, "\x89PNG\r\n\x1a\n", 8);
    append_chunk(out, "IHDR", header, sizeof header);
    for (size_t at = 0, length; at < size; at += length) {
        length = random_below(&seed, size - at + 1);
        append_chunk(out, "IDAT", data + at, length);
    }
    append_chunk(out, "IEND", data, 0);
}

static bool png_specimen(uint32_t index, buffer *out)
{
    make_png(index * 2654435761u, out);
    return index < 16;
}

/* Checksums would stop nearly every change, so they are put right after it. */
static void mutate_png(buffer *file, uint32_t *seed, byte_mutator mutate_bytes)
{
    if (random_below(seed, 4) == 0) {
        make_png(*seed, file);
        return;
    }
    size_t size = mutate_bytes(file->bytes, file->size, sizeof file->bytes);
    for (file->size = 8; file->size + 12 <= size;) {
        const uint8_t *chunk = file->bytes + file->size;
        size_t length = png_get_uint_32(chunk);
        if (length > size - file->size - 12) break;
        file->size += 8 + length;
        append_big_endian(file, crc32(0, chunk + 4, (uInt)length + 4));
    }
    file->size = size;
}

/* Where both our quick path and libpng read a file, they must agree. Unasked, libpng would apply a gamma. */
static bool check_png(const uint8_t *bytes, size_t size)
{
    if (!check_image(bytes, size, 0x89)) return false;
    png_image reference = {.version = PNG_IMAGE_VERSION};
    bool is_plain = size > 41 && bytes[24] == 8 && memcmp(bytes + 37, "IDAT", 4) == 0;
    if (!is_plain || !png_image_begin_read_from_memory(&reference, bytes, size)) return true;
    reference.format = PNG_FORMAT_RGBA;
    void *expected = malloc(PNG_IMAGE_SIZE(reference));
    ochre_image image;
    assert_ok(ochre_image_decode(NULL, bytes, size, "specimen", &image));
    if (png_image_finish_read(&reference, NULL, expected, 0, NULL))
        assert_memory_equal(image.pixels, expected, image_size(&image));
    ochre_image_free(&image);
    free(expected);
    return true;
}

/* Each is turned, mirrored and cropped in another way. */
static bool avif_specimen(uint32_t index, buffer *out)
{
#if OCHRE_AVIF
    static buffer made[4];
    if (index >= COUNT_OF(made)) return false;
    if (made[index].size == 0) {
        avifImage *picture = new_avif(8 + 2 * (index % 3), AVIF_PIXEL_FORMAT_YUV444 + index, true);
        picture->transformFlags = AVIF_TRANSFORM_IROT | AVIF_TRANSFORM_IMIR | (index % 2 ? AVIF_TRANSFORM_CLAP : 0);
        picture->irot.angle = (uint8_t)index;
        picture->imir.axis = (uint8_t)(index / 2);
        picture->clap = (avifCleanApertureBox){2, 1, 4, 1, 0, 1, 0, 1};
        encode_avif(picture, &made[index]);
    }
    out->size = 0;
    append(out, made[index].bytes, made[index].size);
    return true;
#else
    (void)index, (void)out;
    return false;
#endif
}

static bool check_avif(const uint8_t *bytes, size_t size)
{
    return check_image(bytes, size, 0);
}

const parser AVIF_PARSER = {"avif", avif_specimen, check_avif};
const parser RADIANCE_PARSER = {"radiance", radiance_specimen, check_radiance};
const parser KTX2_PARSER = {"ktx2", ktx2_specimen, check_ktx2};
const parser BASIS_PARSER = {"basis", basis_specimen, check_ktx2};
const parser DDS_PARSER = {"dds", dds_specimen, check_dds};
const parser BMP_PARSER = {"bmp", bmp_specimen, check_bmp};
const parser TGA_PARSER = {"tga", tga_specimen, check_tga};
const parser CUBE_PARSER = {"cube", cube_specimen, check_cube};
const parser PNG_PARSER = {"png", png_specimen, check_png, mutate_png};
