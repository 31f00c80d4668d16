/* Data sets: spheres of views, their outputs, and transforms.json, which the tests read as another program would. */
#include "base/common.h"
#include "base/file.h"
#include "base/memory.h"
#include "in_process.h"

#include <jansson.h>
#include <stdio.h>
#include <string.h>

enum {
    WIDTH = 48,
    HEIGHT = 40,
    PIXELS = WIDTH * HEIGHT,
    VIEWS = 8,
};

#define RENDER QUICK "brick.gltf --size 48x40 "
#define SPHERE RENDER "--sphere 8 "

/* The brick's half sides and its centre; and each node's face, as an axis and a sign. */
static const double HALF[3] = {20, 10, 5};
static const double CENTER[3] = {100, -30, 7};
static const int FACES[6][2] = {{2, 1}, {2, -1}, {0, 1}, {0, -1}, {1, 1}, {1, -1}};

static int write_models(void **state)
{
    (void)state;
    command_write_square("square.gltf", 1, 0);
    command_write_json(
        "brick.gltf",
        "{'asset':{'version':'2.0'},'scenes':[{'nodes':[6]}],'nodes':[{'mesh':0,'translation':[0,0,1]},"
        "{'mesh':0,'translation':[0,0,-1],'rotation':[0,1,0,0]},"
        "{'mesh':0,'translation':[1,0,0],'rotation':[0,0.7071068,0,0.7071068]},"
        "{'mesh':0,'translation':[-1,0,0],'rotation':[0,-0.7071068,0,0.7071068]},"
        "{'mesh':0,'translation':[0,1,0],'rotation':[-0.7071068,0,0,0.7071068]},"
        "{'mesh':0,'translation':[0,-1,0],'rotation':[0.7071068,0,0,0.7071068]},"
        "{'children':[0,1,2,3,4,5],'translation':[100,-30,7],'scale':[20,10,5]}],"
        "'meshes':[{'primitives':[{'mode':5,'attributes':{'POSITION':0},'material':0}]}],"
        "'materials':[{'pbrMetallicRoughness':{'baseColorFactor':[1,0.2158605,0,1],'metallicFactor':0,"
        "'roughnessFactor':0.6},'emissiveFactor':[0,0.5,0]}],"
        "'buffers':[{'uri':'square.bin','byteLength':48}],'bufferViews':[{'buffer':0,'byteLength':48}],"
        "'accessors':[{'bufferView':0,'componentType':5126,'count':4,'type':'VEC3','min':[-1,-1,0],'max':[1,1,0]}]}");
    open_context(true);
    return 0;
}

typedef struct view {
    double fx, fy, cx, cy, pose[3][4];
    float depth[PIXELS];
    uint32_t ids[PIXELS];
} view;

static view views[VIEWS];

/* A .npy ends with its values. */
static void read_array(const char *folder, const char *name, void *out, size_t size)
{
    char path[256];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    file_bytes file;
    assert_ok(file_read(NULL, test_scratch_path(path), &file));
    assert_uint_in_range(file.size, size + 16, size + 256);
    memcpy(out, file.data + file.size - size, size);
    memory_free(NULL, file.data);
}

static double number_in(const json_t *file, const json_t *frame, const char *key)
{
    const json_t *value = json_object_get(frame, key) ? json_object_get(frame, key) : json_object_get(file, key);
    assert_true(json_is_number(value));
    return json_number_value(value);
}

static void read_views(const char *folder, size_t count)
{
    char path[256];
    snprintf(path, sizeof path, "%s/transforms.json", folder);
    json_t *file = json_load_file(test_scratch_path(path), 0, NULL);
    assert_int_equal(json_array_size(json_object_get(file, "frames")), count);
    for (size_t i = 0; i < count; i++) {
        const json_t *frame = json_array_get(json_object_get(file, "frames"), i);
        view *view = &views[i];
        *view = (struct view){number_in(file, frame, "fl_x"), number_in(file, frame, "fl_y"),
                              number_in(file, frame, "cx"), number_in(file, frame, "cy")};
        for (size_t k = 0; k < 12; k++)
            view->pose[k / 4][k % 4] = json_number_value(
                json_array_get(json_array_get(json_object_get(frame, "transform_matrix"), k / 4), k % 4));
        read_array(folder, json_string_value(json_object_get(frame, "depth_file_path")), view->depth,
                   sizeof view->depth);
        read_array(folder, json_string_value(json_object_get(frame, "ids_file_path")), view->ids, sizeof view->ids);
    }
    json_decref(file);
}

static void unproject(const view *view, int pixel, double out[3])
{
    int row = pixel / WIDTH;
    double depth = view->depth[pixel];
    const double seen[3] = {(pixel % WIDTH + 0.5 - view->cx) / view->fx * depth,
                            (view->cy - row - 0.5) / view->fy * depth, -depth};
    for (int i = 0; i < 3; i++)
        out[i] =
            view->pose[i][0] * seen[0] + view->pose[i][1] * seen[1] + view->pose[i][2] * seen[2] + view->pose[i][3];
}

/* Whether the view sees that face all round the point. Across a plane, the inverse of depth is linear. */
static bool check_reprojection(const view *view, const double point[3], uint32_t id)
{
    double seen[3] = {0};
    for (int i = 0; i < 9; i++)
        seen[i / 3] += view->pose[i % 3][i / 3] * (point[i % 3] - view->pose[i % 3][3]);
    double x = view->cx - view->fx * seen[0] / seen[2] - 0.5;
    double y = view->cy + view->fy * seen[1] / seen[2] - 0.5;
    if (!(x >= 0 && x < WIDTH - 1 && y >= 0 && y < HEIGHT - 1)) return false;
    double inverse = 0;
    for (int corner = 0; corner < 4; corner++) {
        int column = (int)x + corner % 2;
        int row = (int)y + corner / 2;
        if (view->ids[row * WIDTH + column] != id) return false;
        inverse += (1 - fabs(x - column)) * (1 - fabs(y - row)) / view->depth[row * WIDTH + column];
    }
    assert_near(-seen[2] * inverse, 1, 0.001);
    return true;
}

/* Each pixel's point must lie on its face of the brick, and be at the right depth in every other view that sees it. */
static void check_views_agree(size_t count, bool is_normalized)
{
    double unit = is_normalized ? 2 * HALF[0] : 1;
    int matches = 0;
    for (const view *view = views; view < views + count; view++) {
        for (int pixel = 0; pixel < PIXELS; pixel++) {
            uint32_t id = view->ids[pixel];
            assert_true((id == 0) == (view->depth[pixel] == 0));
            if (id == 0) continue;
            double point[3];
            unproject(view, pixel, point);
            int axis = FACES[id - 1][0];
            assert_near(point[axis], (is_normalized ? 0 : CENTER[axis]) + FACES[id - 1][1] * HALF[axis] / unit,
                        0.001 * view->depth[pixel]);
            for (const struct view *other = views; other < views + count; other++)
                matches += other != view && check_reprojection(other, point, id);
        }
    }
    assert_true(matches > 100 * (int)count);
}

static double eye_distance(const view *view)
{
    return hypot(hypot(view->pose[0][3], view->pose[1][3]), view->pose[2][3]);
}

static void depth_agrees_between_the_views_of_a_sphere(void **state)
{
    (void)state;
    check_drawn(SPHERE "--outputs depth.npy,ids.npy -o plain", VIEWS);
    read_views("plain", VIEWS);
    check_views_agree(VIEWS, false);

    check_drawn(SPHERE "--outputs depth.npy,ids.npy --normalize --seed 3 --margin 0.1 -o unit/{name}", VIEWS);
    read_views("unit/brick", VIEWS);
    check_views_agree(VIEWS, true);
    double fitting = hypot(hypot(20, 10), 5) / 40 / sin(atan(0.8 * tanf(ochre_radians(17.5f))));
    double sum[3] = {0};
    for (int i = 0; i < VIEWS; i++) {
        assert_near(eye_distance(&views[i]), 1.01 * fitting, 0.01 * fitting);
        for (int axis = 0; axis < 3; axis++)
            sum[axis] += views[i].pose[axis][2];
    }
    assert_near(hypot(hypot(sum[0], sum[1]), sum[2]) / VIEWS, 0, 0.06);
}

static void calibrated_cameras_agree_too_and_are_read_back(void **state)
{
    (void)state;
    command_write_json("v.json", "[{'orbit':[20,70],'intrinsics':[[70,0,20.25],[0,55,23],[0,0,1]]},{'orbit':[50,60,2]},"
                                 "{'position':[-0.5,1,1.5],'target':[0.1,0,0],'up':[1,1,0],'fov':40}]");
    command_check("ochre render " RENDER "--views - --normalize --outputs depth.npy,ids.npy -o own <v.json",
                  "stdin: 3 drawn");
    read_views("own", 3);
    check_views_agree(3, true);
    assert_near(views[0].cx, 20.75, 1e-4);
    assert_near(eye_distance(&views[1]), 2, 1e-5);

    static view first[3];
    memcpy(first, views, sizeof first);
    check_drawn("brick.gltf --views own/transforms.json -o again", 3);
    read_views("again", 3);
    for (int i = 0; i < 3; i++)
        for (int pixel = 0; pixel < PIXELS; pixel++)
            assert_near(views[i].depth[pixel], first[i].depth[pixel], 1e-4);
}

static void check_square(const char *name, uint32_t color, int left, int top, int side)
{
    ochre_image picture;
    assert_ok(ochre_image_load(NULL, test_scratch_path(name), &picture));
    color_patch patch = color_patch_find(&picture, color);
    if (patch.left != left || patch.top != top || patch.count != side * side)
        fail_msg("%s has %d pixels from %d,%d", name, patch.count, patch.left, patch.top);
    ochre_image_free(&picture);
}

/* As NeRF's own files are: no size, no extensions, and keys of its own. A unit at the square is 4 pixels. */
static void a_nerf_file_is_drawn_beside_itself(void **state)
{
    (void)state;
    command_check("mkdir nerf", "");
    command_write_json("nerf/transforms_train.json",
                       "\xef\xbb\xbf{'camera_angle_x':1.5707963,'aabb_scale':4,'k1':0,'frames':[\r\n"
                       "{'file_path':'./train/r_0','rotation':0.01,"
                       "'transform_matrix':[[1,0,0,0],[0,1,0,0],[0,0,1,4],[0,0,0,1]]},\r\n"
                       "{'file_path':'train\\\\r_1','transform_matrix':[[1,0,0,1],[0,1,0,2],[0,0,1,4],[0,0,0,1]]}]}");
    check_drawn("square.gltf --views nerf/transforms_train.json --size 32 --tonemap none", 2);
    check_square("nerf/train/r_0.png", SQUARE_COLOR, 12, 12, 8);
    check_square("nerf/train/r_1.png", SQUARE_COLOR, 8, 20, 8);
}

static void check_pixel(const char *name, int x, int y, const uint8_t expected[4], int tolerance)
{
    ochre_image picture;
    assert_ok(ochre_image_load(NULL, test_scratch_path(name), &picture));
    const uint8_t *pixel = (const uint8_t *)picture.pixels + 4 * ((size_t)y * picture.width + (size_t)x);
    for (int i = 0; i < 4; i++)
        if (abs(pixel[i] - expected[i]) > tolerance)
            fail_msg("%s has %d %d %d %d", name, pixel[0], pixel[1], pixel[2], pixel[3]);
    ochre_image_free(&picture);
}

/* Each pixel's point goes forward through OpenCV's model. The square's right edge is at 0.5 for a pinhole, which this
 * lens takes to 0.5 * 1.1 + 0.75 * -0.02 = 0.535, or column 43.4. */
static void a_lens_distorts_every_output_and_is_written_again(void **state)
{
    (void)state;
#define BENT(terms)                                                                                                    \
    "{'camera_model':'OpenCV','w':48,'h':40,'fl_x':40,'fl_y':30,'cx':22,'cy':20.5," terms                              \
    ",'frames':[{'transform_matrix':[[1,0,0,0],[0,1,0,0],[0,0,1,2]]}]}"
#define BENT_RUN QUICK "square.gltf --tonemap none --outputs rgba,positions.npy "
    command_write_json("bent.json", BENT("'k1':0.4,'p1':0.03,'p2':-0.02"));
    check_drawn(BENT_RUN "--views bent.json --background transparent -o bent", 1);
    static float points[HEIGHT][WIDTH][4];
    read_array("bent", "positions/0000.npy", points, sizeof points);
    int count = 0;
    for (int pixel = 0; pixel < PIXELS; pixel++) {
        int row = pixel / WIDTH;
        const float *point = points[row][pixel % WIDTH];
        if (point[3] == 0) continue;
        double x = point[0] / 2;
        double y = -point[1] / 2;
        double r2 = x * x + y * y;
        assert_near(22 + 40 * (x * (1 + 0.4 * r2) + 2 * 0.03 * x * y - 0.02 * (r2 + 2 * x * x)), pixel % WIDTH + 0.5,
                    0.45);
        assert_near(20.5 + 30 * (y * (1 + 0.4 * r2) + 0.03 * (r2 + 2 * y * y) - 2 * 0.02 * x * y), row + 0.5, 0.45);
        count++;
    }
    assert_true(count > 44 * 33);
    check_pixel("bent/rgba/0000.png", 41, 20, (uint8_t[]){255, 128, 0, 255}, 0);
    check_pixel("bent/rgba/0000.png", 45, 20, (uint8_t[]){0, 0, 0, 0}, 0);
    check_pixel("bent/rgba/0000.png", 43, 20, (uint8_t[]){255, 128, 0, 102}, 50);

    check_drawn(BENT_RUN "--views bent/bent.json -o twice", 1);
    command_check("cmp bent/rgba/0000.png twice/rgba/0000.png && cat twice/bent.json", "\"OPENCV\"");
    command_write_json("bent.json", BENT("'distortion_params':[0.4,0,0,0,0.03,-0.02]"));
    check_drawn(BENT_RUN "--views bent.json --background transparent -o bent", 0);
    command_write_json("bent.json", BENT("'k1':-1"));
    check_fails(BENT_RUN "--views bent.json -o folded", "frames[0] has a lens distortion that folds back");
}

/* From +X, the middle pixel sees the face that is 20 from the centre, which is 0.5 once normalised. The depth is then
 * 1.5, and 0x8080 steps in the PNG. */
static void every_output_holds_its_value(void **state)
{
    (void)state;
    check_drawn("brick.gltf --size 9 --normalize --orbit 90,90,2 --fov 60 --normals n.png --albedo a.png "
                "--metallic-roughness m.png --positions p.npy --emissive e.npy --depth d.png --depth-scale 21930.667",
                1);
    check_pixel("n.png", 4, 4, (uint8_t[]){255, 128, 128, 255}, 1);
    check_pixel("n.png", 0, 0, (uint8_t[]){0, 0, 0, 0}, 0);
    check_pixel("a.png", 4, 4, (uint8_t[]){255, 128, 0, 255}, 0);
    check_pixel("m.png", 4, 4, (uint8_t[]){255, 153, 0, 255}, 1);
    ochre_image depth;
    assert_ok(ochre_image_load_exact(NULL, test_scratch_path("d.png"), &depth));
    assert_near(((uint16_t *)depth.pixels)[4 * (4 * 9 + 4)], 0x8080, 1);
    ochre_image_free(&depth);
    command_check("od -An -tu1 -j24 -N2 d.png", "16   0"); /* its bits, and grey */
    uint16_t halves[9][9][4];
    read_array(".", "e.npy", halves, sizeof halves);
    assert_memory_equal(halves[4][4], ((uint16_t[]){0, 0x3800, 0}), 3 * sizeof(uint16_t)); /* a green of 0.5 */
    float points[9][9][4];
    read_array(".", "p.npy", points, sizeof points);
    for (int i = 0; i < 4; i++)
        assert_near(points[4][4][i], ((double[]){0.5, 0, 0, 1})[i], 1e-3);

    check_drawn("brick.gltf --size 9 --orbit 90,60 --target 120,-30,7 --normals c.png --normal-space camera", 1);
    check_pixel("c.png", 4, 4, (uint8_t[]){128, 64, 238, 255}, 1);
    check_fails("brick.gltf --size 9 --depth far.png --depth-scale 10000", "does not fit in a PNG's 16 bits");
}

static void shards_and_reruns_complete_a_sphere(void **state)
{
    (void)state;
#define SMALL QUICK "brick.gltf --size 16 --sphere 4 --outputs rgba,depth.png --normalize --radius 2 "
    check_drawn(SMALL "-o whole", 4);
    command_check("ls whole whole/rgba", "rgba\ntransforms.json\n\nwhole/rgba:\n0000.png\n0001.png");
    check_drawn(SMALL "-o parts --shard 2/2", 2);
    check_drawn(SMALL "-o parts --shard 1/2", 2);
    command_check("ochre render " SMALL "-o parts --device abacus && diff -r parts whole && rm parts/transforms.json",
                  "4 done before");
    check_drawn(SMALL "-o parts", 0);
    command_check("diff -r parts whole", "");
    check_drawn(SMALL "-o parts --seed 1", 4);
    command_check("! cmp parts/transforms.json whole/transforms.json && echo mine >parts/transforms.json", "");
    check_fails(SMALL "-o parts", "parts/transforms.json: no record");
}

static void a_data_set_that_is_read_is_not_replaced_unasked(void **state)
{
    (void)state;
#define SOURCE QUICK "--views source/transforms.json "
    check_drawn(QUICK "brick.gltf --size 8 --sphere 2 --outputs ids -o source", 2);
    command_check("cp -r source before", "");
    check_fails(SOURCE "square.gltf", "source/ids/0000.png: the data set that is read");
    check_fails(SOURCE "square.gltf -o source", "the data set that is read");
    check_fails(SOURCE "brick.gltf --size 4 --outputs depth", "another size");
    command_check("diff -r source before", "");
    check_drawn(SOURCE "brick.gltf --outputs depth.npy", 2);
    command_check("ls source/depth/0001.npy && cmp source/transforms.json before/transforms.json", "");

    check_drawn(QUICK "brick.gltf --size 8 --sphere 2 --outputs ids --normalize -o source", 2);
    check_drawn(SOURCE "brick.gltf --outputs depth.npy --overwrite", 2);
    check_fails(SOURCE "square.gltf --outputs normals", "\"normalization\" is that of another model");
    check_drawn(SOURCE "square.gltf --overwrite", 2);
    command_check("cat source/transforms.json", "\"size\": 2.0");
}

static void splits_share_a_folder(void **state)
{
    (void)state;
#define SPLIT(name)                                                                                                    \
    "{'fl_x':8,'w':8,'h':8,'frames':[{'file_path':'" name "/r_0','transform_matrix':[[1,0,0,0],[0,1,0,0],[0,0,1,4]]}]" \
    "}"
    command_write_json("transforms_train.json", SPLIT("train"));
    command_write_json("transforms_test.json", SPLIT("test"));
    check_drawn(QUICK "square.gltf --views transforms_train.json --outputs ids -o both", 1);
    check_drawn(QUICK "square.gltf --views transforms_test.json --outputs ids -o both", 1);
    command_check(
        "echo both/*.json both/ids/*/*",
        "both/transforms_test.json both/transforms_train.json both/ids/test/r_0.png both/ids/train/r_0.png\n");
}

/* At 64 pixels a unit at the square is 8 of them, and the centre is at 24,32. */
static void a_data_set_is_redrawn_at_another_size_over_its_background(void **state)
{
    (void)state;
    command_write_json("v.json", "{'fl_x':16,'w':32,'h':32,'cx':12,'frames':[{'file_path':'a',"
                                 "'transform_matrix':[[1,0,0,0],[0,1,0,0],[0,0,1,4]]}]}");
#define FLAT QUICK "square.gltf --tonemap none --samples 1 "
    check_drawn(FLAT "--views v.json --background transparent -o small", 1);
    check_drawn(FLAT "--views small/v.json --size 64 -o large", 1);
    check_square("large/a.png", SQUARE_COLOR, 16, 24, 16);
    check_pixel("large/a.png", 63, 63, (uint8_t[]){0, 0, 0, 0}, 0);
    check_drawn(FLAT "--views small/v.json --background white -o white", 1);
    check_pixel("white/a.png", 0, 0, (uint8_t[]){255, 255, 255, 255}, 0);
}

/* From 64 before the brick's face, its far corners are past the 65.535 that a PNG holds, but are hidden. */
static void a_depth_that_does_not_fit_is_found_before_any_file_is_written(void **state)
{
    (void)state;
    command_write_json("v.json", "[{'orbit':[0,90,69]},{'orbit':[0,90,71],'size':[9,9]}]");
#define DEEP QUICK "brick.gltf --size 8 --views v.json --outputs ids,depth.png -o deep "
    check_fails(
        DEEP,
        "a depth of 66 does not fit in a PNG's 16 bits at a scale of 1000; give a smaller --depth-scale, --normalize");
    command_check("! ls deep", "");
    check_drawn(DEEP "--shard 1/2", 1);
}

/* Each view must be the picture that the same options give alone. */
static void each_view_has_its_own_look(void **state)
{
    (void)state;
    ochre_color texels[8] = {{4, 0, 0, 1}, {0, 1, 0, 1}, {0, 0, 2, 1}, {1, 1, 1, 1}};
    assert_ok(
        ochre_image_save(NULL, &(ochre_image){4, 2, OCHRE_RGBA32F, .pixels = texels}, test_scratch_path("e.exr")));
    command_write_json("v.json",
                       "[{'output':'l/0.png','env':'e.exr','env_rotation':90},{'output':'l/1.png','env':'e.exr'},"
                       "{'output':'l/2.png','exposure':0.5,'background':'white'},{'output':'l/3.png'}]");
#define LOOK "brick.gltf --size 16 --samples 1 "
    check_drawn(LOOK "--views v.json", 4);
    check_drawn(LOOK "-o 0.png --env e.exr --env-rotation 90", 1);
    check_drawn(LOOK "-o 2.png --exposure 0.5 --background #ffffff", 1);
    check_drawn(LOOK "-o 3.png", 1);
    command_check("cmp 0.png l/0.png && cmp 2.png l/2.png && cmp 3.png l/3.png && ! cmp l/0.png l/1.png", "");
    command_check("cp l/3.png e.exr", "");
    check_drawn(LOOK "--views v.json", 2);

    command_write_json("v.json", "{'defaults':{'camera':0,'time':1},'views':[{'output':'k/0.png','clip':'sink'},"
                                 "{'output':'k/1.png','variant':'green'},{'output':'k/2.png','clip':0}]}");
    check_drawn("square.gltf --size 32 --tonemap none --views v.json", 3);
    check_square("k/0.png", SQUARE_COLOR, 12, 16, 8);
    check_square("k/1.png", SQUARE_VARIANT_COLOR, 12, 8, 8);
    check_square("k/2.png", SQUARE_COLOR, 12, 8, 8);
}

static void the_files_lights_can_be_left_out(void **state)
{
    (void)state;
    command_check("sed 's/\"scenes\":\\[{\"nodes\":\\[6/\"extensions\":{\"KHR_lights_punctual\":{\"lights\":[{\"type\":"
                  "\"directional\"}]}},&/; s/\"children\"/\"extensions\":{\"KHR_lights_punctual\":{\"light\":0}},&/' "
                  "brick.gltf >lit.gltf",
                  "");
    check_drawn("lit.gltf brick.gltf --size 16 -o on/{name}.png", 2);
    check_drawn("lit.gltf --size 16 -o off.png --file-lights off", 1);
    command_check("cmp off.png on/brick.png && ! cmp off.png on/lit.png", "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(depth_agrees_between_the_views_of_a_sphere),
        cmocka_unit_test(calibrated_cameras_agree_too_and_are_read_back),
        cmocka_unit_test(a_nerf_file_is_drawn_beside_itself),
        cmocka_unit_test(a_lens_distorts_every_output_and_is_written_again),
        cmocka_unit_test(every_output_holds_its_value),
        cmocka_unit_test(shards_and_reruns_complete_a_sphere),
        cmocka_unit_test(a_data_set_that_is_read_is_not_replaced_unasked),
        cmocka_unit_test(splits_share_a_folder),
        cmocka_unit_test(a_data_set_is_redrawn_at_another_size_over_its_background),
        cmocka_unit_test(a_depth_that_does_not_fit_is_found_before_any_file_is_written),
        cmocka_unit_test(each_view_has_its_own_look),
        cmocka_unit_test(the_files_lights_can_be_left_out),
    };
    return cmocka_run_group_tests(tests, write_models, close_context);
}
