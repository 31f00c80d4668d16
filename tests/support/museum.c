#include "support/museum.h"

#include "base/common.h"
#include "base/hash.h"
#include "support/clips.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern const unsigned char built_in_font[];
extern const size_t built_in_font_size;

static void write_file(char path[MUSEUM_PATH_BYTES], const char *name, const void *bytes, size_t size)
{
    snprintf(path, MUSEUM_PATH_BYTES, "%s", test_scratch_path(name));
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

static void write_model(museum_files *files)
{
    void *state;
    assert_int_equal(test_gltf_begin(&state), 0);
    test_gltf *file = state;
    ADD_FLOATS(file, "VEC3", -0.5f, -0.5f, 0, 0.5f, -0.5f, 0, 0, 0.5f, 0);
    ADD_FLOATS(file, "VEC2", 0, 0, 1, 0, 0, 1);
    ADD_FLOATS(file, "SCALAR", 0, 1);
    ADD_FLOATS(file, "VEC3", 1, 1, 1, 2, 2, 2);
    test_gltf_texel(file, 40, 200, 255, 255);
    size_t size;
    uint8_t *glb = test_gltf_glb(
        file,
        ONE_PRIMITIVE(",'TEXCOORD_0':1", ",'material':0") ",'images':[{'bufferView':4,'mimeType':'image/png'}],"
                                                          "'textures':[{'source':0}],'materials':[{'"
                                                          "pbrMetallicRoughness':{'baseColorTexture':{'index':0}}}],"
                                                          "'animations':[" SIMPLE_CLIP(2, 3, LINEAR, scale) "]",
        &size);
    write_file(files->model, "model.glb", glb, size);
    free(glb);
    assert_int_equal(test_gltf_end(&state), 0);
}

static void write_image(museum_files *files)
{
    uint8_t texels[32][64][4];
    for (int y = 0; y < 32; y++)
        for (int x = 0; x < 64; x++)
            memcpy(texels[y][x], (uint8_t[]){(uint8_t)(4 * x), (uint8_t)(8 * y), 128, x < 16 && y < 8 ? 0 : 255}, 4);
    snprintf(files->image, sizeof files->image, "%s", test_scratch_path("image.png"));
    assert_ok(ochre_image_save(NULL, &(ochre_image){64, 32, .pixels = texels}, files->image));
}

const museum_files *museum_get_files(void)
{
    static const char table[] = "LUT_3D_SIZE 2\n0 0 0.1\n1 0 0\n0 1 0\n1 1 0\n0 0 1\n1 0 1\n0 1 1\n1 1 1\n";
    static museum_files files;
    if (files.model[0]) return &files;
    write_model(&files);
    write_image(&files);
    write_file(files.shader, "shader.glsl", MUSEUM_SHADER, strlen(MUSEUM_SHADER));
    write_file(files.font, "font.ttf", built_in_font, built_in_font_size);
    write_file(files.table, "table.cube", table, strlen(table));
    write_file(files.lamp, "lamp.ies", MUSEUM_LAMP, strlen(MUSEUM_LAMP));
    return &files;
}

ochre_result museum_open(museum *museum, const museum_files *files, ochre_desc desc)
{
    *museum = (struct museum){.files = files, .window = desc.window};
    desc.width = MUSEUM_WIDTH;
    desc.height = MUSEUM_HEIGHT;
    TRY(ochre_create(&desc, &museum->gfx));
    for (uint32_t i = 0; i < exhibit_count; i++)
        TRY(exhibits[i].make(museum));
    return OCHRE_OK;
}

void museum_close(museum *museum)
{
    ochre_player_destroy(museum->player);
    ochre_destroy(museum->gfx);
}

void museum_light(museum *museum)
{
    ochre_context *gfx = museum->gfx;
    ochre_view view = ochre_view_plain();
    ochre_set_view(gfx, &view);
    ochre_set_camera(gfx, &(ochre_camera){.position = {0, 1, 4}});
    ochre_set_ambient(gfx, ochre_v3(0.3f, 0.3f, 0.3f));
    ochre_set_environment(gfx, (ochre_environment){0}, 1, 0);
    ochre_set_sky(gfx, NULL);
    ochre_set_fog(gfx, NULL);
    ochre_set_volumetric_fog(gfx, NULL);
    ochre_set_time(gfx, 0);
    ochre_set_view_size(gfx, ochre_v2(0, 0));
    ochre_set_canvas_effects(gfx, false);
    ochre_add_light(gfx, &(ochre_light){.color = {2, 2, 2}, .direction = {-1, -2, -2}});
}

void museum_queue(museum *museum)
{
    museum_light(museum);
    for (uint32_t i = 0; i < exhibit_count; i++)
        if (exhibits[i].draw) exhibits[i].draw(museum);
}

ochre_result museum_picture(museum *museum, uint64_t *hash)
{
    TRY(ochre_resize(museum->gfx, MUSEUM_WIDTH, MUSEUM_HEIGHT));
    museum_queue(museum);
    TRY(ochre_frame_end(museum->gfx));
    ochre_image picture;
    TRY(ochre_read_image(museum->gfx, OCHRE_RGBA8, &picture));
    *hash = hash_bytes(0, picture.pixels, ochre_image_level_size(OCHRE_RGBA8, picture.width, picture.height));
    ochre_image_free(&picture);
    return OCHRE_OK;
}

uint32_t number_from_environment(const char *name, uint32_t otherwise)
{
    const char *text = getenv(name);
    return text ? (uint32_t)strtoul(text, NULL, 10) : otherwise;
}
