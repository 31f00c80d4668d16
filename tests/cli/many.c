/* Many models in one run, and many frames of one. */
#include "base/common.h"
#include "base/file.h"
#include "base/memory.h"
#include "in_process.h"

#include <string.h>
#include <unistd.h>

enum {
    SIDE = 32,
    FRAME_BYTES = 4 * SIDE * SIDE,
};

#define PLAIN QUICK "--size 32 --tonemap none --samples 1 "
#define RENDER "ochre render " PLAIN

static int write_models(void **state)
{
    (void)state;
    command_write_square("a.gltf", 1, 0);
    command_write_square("b.gltf", 1000, 5);
    open_context(false);
    return command_run("mkdir -p shop/deep shop/.hidden empty && cp a.gltf square.bin shop && echo no >shop/bad.glb && "
                       "cp a.gltf shop/.hidden && cp square.bin shop/deep && cp b.gltf 'shop/deep/{frame} é.GLTF' && "
                       "ln -s .. shop/deep/up")
        .status;
}

static void a_bad_model_is_named_and_the_rest_go_on(void **state)
{
    (void)state;
    command_output output = command_run(RENDER "shop/ missing.glb b.gltf -o 'out/{name}.png'");
    assert_int_equal(output.status, 1);
    assert_non_null(strstr(output.text, "ochre: shop/bad.glb"));
    assert_non_null(strstr(output.text, "ochre: missing.glb"));
    assert_non_null(strstr(output.text, "3 of 5 models done"));
    assert_null(strstr(output.text, "done before"));
    assert_string_equal(command_run("find out -type f | LC_ALL=C sort").text,
                        "out/a.png\nout/b.png\nout/deep/{frame} é.png\n");
    check_drawn(PLAIN "b.gltf -o b.png", 1);
    command_check("cmp b.png out/b.png", "");
    command_check("! ochre info shop", "shop is a folder");
    command_check("! " RENDER "empty -o '{name}.png'", "empty: the folder holds no model");
    command_check("! " RENDER "shop -o one.png && ! ls one.png", "needs {name}");
}

static void models_never_share_a_file(void **state)
{
    (void)state;
    command_check("cp b.gltf a.glb", "");
    check_drawn(PLAIN "a.gltf a.glb --ids twins/{name}.png", 2);
    command_check("ls twins", "a.glb.png\na.gltf.png\n");
    check_fails(PLAIN "a.gltf shop/a.gltf --ids same/{name}.png", "a.gltf and shop/a.gltf are both named 'a'");
}

static void no_output_replaces_an_input(void **state)
{
    (void)state;
    command_check("mkdir tex && cp dim.png tex/crate.png && cp square.bin tex && cp a.gltf tex/box.gltf && cp dim.png "
                  "kept.png && "
                  "sed 's/\"scenes\"/\"images\":[{\"uri\":\"crate.png\"}],\"textures\":[{\"source\":0}],&/; "
                  "s/\"baseColorFactor\"/\"baseColorTexture\":{\"index\":0},&/' a.gltf >tex/crate.gltf",
                  "");
    check_fails(PLAIN "tex/crate.gltf -o tex/../tex/crate.png", "since tex/crate.gltf reads it");
    check_fails(PLAIN "tex --ids tex/{name}.png", "since tex/crate.gltf reads it");
    command_check("mv tex/crate.gltf tex/later.gltf && mv tex/box.gltf tex/crate.gltf", "");
    command_check("! " RENDER "tex --ids 'tex/{name}.png'", "since tex/later.gltf reads it");
    check_fails(PLAIN "a.gltf -o dim.png", "it is the panorama");
    command_check("cmp kept.png tex/crate.png && cmp kept.png dim.png", "");
    check_drawn(PLAIN "tex/later.gltf --ids tex/later.png", 1);
}

static void frames_of_a_longer_run_are_named_and_kept(void **state)
{
    (void)state;
    check_drawn(PLAIN "a.gltf --turntable 3 --ids turn/{frame}.png", 3);
    check_drawn(PLAIN "a.gltf --turntable 2 --ids turn/{frame}.png", 2);
    assert_non_null(strstr(host.last_message, "turn/0002.png and any later frames are left"));
    check_drawn(PLAIN "a.gltf --sphere 2 --outputs ids -o round", 2);
    check_drawn(PLAIN "a.gltf --sphere 1 --outputs ids -o round", 1);
    assert_non_null(strstr(host.last_message, "round/ids/0001.png and any later"));
    command_check("ls turn/0002.png round/ids/0001.png", "");
}

static void shards_share_out_the_models(void **state)
{
    (void)state;
    check_drawn(PLAIN "a.gltf missing.glb b.gltf --shard 3/3 --sphere 2 --outputs ids -o set/{name}", 2);
    command_check("echo set/*/* set/*/*/*", "set/b/ids set/b/transforms.json set/b/ids/0000.png set/b/ids/0001.png\n");
}

static color_patch patch_in_frame(const file_bytes *frames, size_t index)
{
    return color_patch_find(&(ochre_image){SIDE, SIDE, OCHRE_RGBA8, .pixels = frames->data + index * FRAME_BYTES},
                            SQUARE_COLOR);
}

static file_bytes read_frames(const char *name, size_t count)
{
    file_bytes frames;
    assert_ok(file_read(NULL, test_scratch_path(name), &frames));
    assert_int_equal(frames.size, count * FRAME_BYTES);
    return frames;
}

/* The square rises a pixel a frame. */
static void fps_plays_the_clip(void **state)
{
    (void)state;
    command_check(RENDER "a.gltf --camera flat --fps 4 -o - >raw", "4 drawn");
    file_bytes frames = read_frames("raw", 4);
    for (size_t i = 0; i < 4; i++)
        assert_int_equal(patch_in_frame(&frames, i).top, 12 - i);

    check_drawn(PLAIN "a.gltf --camera flat --fps 4 -o f/{frame}.png", 4);
    ochre_image last;
    assert_ok(ochre_image_load(NULL, test_scratch_path("f/0003.png"), &last));
    assert_memory_equal(last.pixels, frames.data + (size_t)3 * FRAME_BYTES, FRAME_BYTES);
    ochre_image_free(&last);
    memory_free(NULL, frames.data);
    command_check("! " RENDER "a.gltf --camera flat --fps 4 -o - >/dev/full", "cannot write to the standard output");
    check_fails(PLAIN "b.gltf --fps 4 --clip fall -o none.webp", "no clip 'fall'");
    check_fails(PLAIN "--fps 4 -o none.webp", "has no clip");
}

/* The square has one side, which is seen from within 90 degrees of +Z. Its nearer edge just fits at some angle. */
static void a_turntable_goes_round_once_and_keeps_the_model_in_view(void **state)
{
    (void)state;
    command_check(RENDER "a.gltf --turntable 6 --orbit 0,90 --margin 0.125 -o - >raw", "6 drawn");
    file_bytes frames = read_frames("raw", 6);
    for (size_t i = 0; i < 6; i++) {
        color_patch patch = patch_in_frame(&frames, i);
        assert_int_equal(patch.count > 0, i < 2 || i == 5);
        assert_true(patch.left >= 4 && patch.top >= 4 && patch.right <= 28 && patch.bottom <= 28);
    }
    assert_int_equal(patch_in_frame(&frames, 1).left, SIDE - patch_in_frame(&frames, 5).right);
    assert_true(patch_in_frame(&frames, 1).top <= 5);
    memory_free(NULL, frames.data);
}

static void frames_make_an_animated_webp(void **state)
{
    (void)state;
    check_drawn(PLAIN "a.gltf --camera flat --fps 4 -o film/a.webp --ids film/{frame}.png", 4);
    command_check("ls film", "0003.png");
    file_bytes file;
    assert_ok(file_read(NULL, test_scratch_path("film/a.webp"), &file));
    int count = 0;
    for (const uint8_t *chunk = file.data + 12; chunk < file.data + file.size;) {
        if (memcmp(chunk, "ANMF", 4) == 0) count++;
        if (memcmp(chunk, "ANMF", 4) == 0) assert_int_equal(chunk[20] | chunk[21] << 8, 250); /* milliseconds */
        chunk += 8 + ((chunk[4] | chunk[5] << 8) + 1) / 2 * 2;
    }
    assert_int_equal(count, 4);
    memory_free(NULL, file.data);
}

static void a_product_shot_takes_short_spellings(void **state)
{
    (void)state;
    check_drawn(PLAIN "a.gltf --background white --orbit 0,90 --margin 0.25 --quality 100 -o shot.webp", 1);
    ochre_image picture;
    assert_ok(ochre_image_load(NULL, test_scratch_path("shot.webp"), &picture));
    assert_int_equal(color_patch_find(&picture, SQUARE_COLOR).count, 16 * 16);
    assert_int_equal(color_patch_find(&picture, 0xffffff).count, SIDE * SIDE - 16 * 16);
    ochre_image_free(&picture);
    ochre_background background;
    ochre_color color;
    assert_true(ochre_background_parse("#f8A", &background, &color));
    const ochre_color expected = ochre_rgb(0xff, 0x88, 0xaa);
    assert_memory_equal(&color, &expected, sizeof color);
    check_drawn(PLAIN "a.gltf -o shot.JPG", 1);
    command_check("od -An -tx1 -N2 shot.JPG", "ff d8");
}

static void the_scene_can_be_chosen(void **state)
{
    (void)state;
    command_check("sed 's/\"scenes\":\\[/&{\"name\":\"bare\"},/' a.gltf >two.gltf && ochre info two.gltf --scene 1",
                  "triangles   2");
    command_check("ochre info two.gltf --scene bare", "triangles   0");
}

static void another_up_axis_makes_another_picture(void **state)
{
    (void)state;
    command_check("printf 'v 0 0 0\\nv 1 0 0\\nv 0 0 1\\nf 1 2 3\\n' >wall.obj", "");
    if (!ochre_asset_reads_extension("wall.obj")) skip();
    command_write_json("up.json", "[{'output':'wall.png'}]");
    check_drawn(PLAIN "wall.obj --views up.json", 1);
    check_drawn(PLAIN "wall.obj --views up.json --up y", 0);
    check_drawn(PLAIN "wall.obj --views up.json --up z", 1);
}

typedef struct watcher {
    ochre_result results[3];
    int finished;
} watcher;

static void note_model(void *user, const ochre_dataset_model *model)
{
    watcher *watcher = user;
    watcher->results[model->index] = model->result;
    watcher->finished++;
}

static bool stop_at_once(void *user, const ochre_dataset_counts *counts)
{
    (void)user, (void)counts;
    return false;
}

static void a_program_hears_of_each_model_and_can_stop(void **state)
{
    (void)state;
    watcher watcher = {0};
    const char *models[] = {test_scratch_path("shop/bad.glb"), test_scratch_path("a.gltf"),
                            test_scratch_path("b.gltf")};
    ochre_shot shot = ochre_shot_default();
    shot.width = shot.height = 8;
    ochre_dataset_desc desc = ochre_dataset_desc_default();
    desc.models = models;
    desc.model_count = COUNT_OF(models);
    desc.shot = &shot;
    desc.sphere = 2;
    desc.outputs = "ids";
    desc.output = test_scratch_path("api/{name}");
    desc.finished = note_model;
    desc.progress = stop_at_once;
    desc.user = &watcher;
    ochre_dataset_counts counts;
    assert_int_not_equal(ochre_dataset_render(gfx, &desc, &counts), OCHRE_OK);
    assert_logged(&host, "bad.glb");
    assert_true(watcher.finished == 2 && counts.drawn == 0 && counts.left == 2);
    assert_int_not_equal(access(test_scratch_path("api/a/transforms.json"), F_OK), 0);

    desc.progress = NULL;
    ochre_result result = ochre_dataset_render(gfx, &desc, &counts);
    assert_true(result == watcher.results[0] && watcher.results[1] == OCHRE_OK && watcher.results[2] == OCHRE_OK);
    assert_int_equal(counts.drawn, 4);
    assert_logged(&host, "bad.glb");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_model_is_named_and_the_rest_go_on),
        cmocka_unit_test(models_never_share_a_file),
        cmocka_unit_test(no_output_replaces_an_input),
        cmocka_unit_test(frames_of_a_longer_run_are_named_and_kept),
        cmocka_unit_test(shards_share_out_the_models),
        cmocka_unit_test(fps_plays_the_clip),
        cmocka_unit_test(a_turntable_goes_round_once_and_keeps_the_model_in_view),
        cmocka_unit_test(frames_make_an_animated_webp),
        cmocka_unit_test(a_product_shot_takes_short_spellings),
        cmocka_unit_test(the_scene_can_be_chosen),
        cmocka_unit_test(another_up_axis_makes_another_picture),
        cmocka_unit_test(a_program_hears_of_each_model_and_can_stop),
    };
    return cmocka_run_group_tests(tests, write_models, close_context);
}
