/* Wrong usage, bad files and `ochre info`. */
#include "base/common.h"
#include "support/command.h"

#include <jansson.h>
#include <string.h>

static void check_refused(const char *arguments, int status, const char *words)
{
    command_output output = command_run("ochre %s", arguments);
    const char *newline = strchr(output.text, '\n');
    if (output.status != status || !strstr(output.text, words) || !newline || newline[1])
        fail_msg("'ochre %s' gave %d and: %s", arguments, output.status, output.text);
}

static void wrong_usage_gives_2_and_one_line(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "view, render, info or shader"},
        {"shader a.glsl", "needs a file and -o"},
        {"paint", "'paint'"},
        {"render", "needs -o"},
        {"render -o", "--output takes"},
        {"render -o a.bmp", ".png, .jpg, .webp or .exr"},
        {"view a b", "only one file"},
        {"render a b -o a.png", "needs {name}"},
        {"render . -o a.png", "needs {name}"},
        {"render a -o '{Name}.png'", "has {Name}, but the placeholders are {name} and {frame}"},
        {"render a --sphere 2 -o 'out/{model}'", "has {model}"},
        {"render a b -o out/", "try 'out/{name}.png'"},
        {"render -o a.png --sixe 1x1", "'--sixe'"},
        {"render -o a.png -q", "'-q'"},
        {"render -o a.png --size 0x4", "'0x4'"},
        {"render -o a.png --size 4x16385", "16384"},
        {"render -o a.png --size 4x", "WxH"},
        {"render -o a.png --target 1,2", "X,Y,Z"},
        {"render -o a.png --target 1,2,nan", "X,Y,Z"},
        {"render -o a.png --orbit 0,90,-1", "radius"},
        {"render -o a.png --fov 180", "--fov"},
        {"render -o a.png --exposure 0", "--exposure"},
        {"render -o a.png --light baked", "--light"},
        {"render -o a.png --samples 257", "--light traced"},
        {"render -o a.png --denoise off", "--light traced"},
        {"render -o a.png --light traced --bounces 0", "--bounces"},
        {"render -o a.png --tonemap filmic", "agx"},
        {"render -o a.png --background '#12345'", "#RRGGBB"},
        {"render -o a.png --background", "#RRGGBB"},
        {"render -o a.png --validate=1", "no value"},
        {"render -o a.png --clip 0", "need a file"},
        {"render a -o a.png --camera 0 --orbit 0,0,1", "cannot go with"},
        {"render --depth a.jpg", "depth must be a file name that ends in .exr, .png or .npy"},
        {"render --ids a.exr", "ids must be"},
        {"render -o a.png --ids a.png", "different files"},
        {"render -o a.png --keep-existing", "needs --views"},
        {"render --views v.json --overwrite --keep-existing", "cannot go with"},
        {"render -o a.png --shard 1/2", "needs --views"},
        {"render --views v.json --shard 0/2", "from 1 to N"},
        {"render --views v.json --shard 3/2", "from 1 to N"},
        {"render --views v.json -o a.png", "cannot go with"},
        {"render -o a.png --orbit 30", "THETA,PHI"},
        {"render -o a.png --margin 0.5", "--margin"},
        {"render -o a.png --ground grass", "none or shadow"},
        {"render -o a.jpg --quality 101", "--quality"},
        {"render -o a.png --turntable 4", "needs {frame}"},
        {"render -o a.webp --turntable 4 --depth d.exr", "'d.exr' needs {frame}"},
        {"render -o a.webp --turntable 4000001", "limit of 4000000 views"},
        {"render -o a.webp --fps 1001", "at most 1000"},
        {"render a -o a.webp --turntable 4 --camera 0", "cannot go with"},
        {"render --sphere 4", "needs -o FOLDER"},
        {"render --sphere 4 -o a.png", "take -o FOLDER"},
        {"render --sphere 4 -o -", "take -o FOLDER"},
        {"render --sphere 4 -o d --orbit 0,90", "cannot go with"},
        {"render --sphere 4 -o d --outputs rgba,flow", "not 'flow'"},
        {"render --sphere 4 -o d --outputs depth.jpg", ".exr, .png or .npy"},
        {"render --sphere 4 -o d --outputs depth,depth.png", "twice"},
        {"render -o a.png --seed 1", "need --sphere"},
        {"render -o a.png --json", "does not take --json"},
        {"view -o a.png", "does not take --output"},
        {"info --size 4x4", "does not take --size"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        check_refused(cases[i][0], 2, cases[i][1]);
}

static void bad_input_gives_1_and_leaves_the_output_alone(void **state)
{
    (void)state;
    command_write_square("square.gltf", 1, 0);
    assert_int_equal(command_run("mkdir out && printf old > out/a.png && head -c 200 square.gltf > cut.gltf").status,
                     0);
    static const char *const cases[][2] = {
        {"render missing.glb -o out/a.png", "missing.glb"},
        {"render cut.gltf -o out/a.png", "cut.gltf"},
        {"render square.gltf -o out/a.png --clip walk", "no clip 'walk'"},
        {"render square.gltf -o out/a.png --camera 1", "no camera '1'"},
        {"render square.gltf -o out/a.png --variant blue", "no variant 'blue'; it has 0 'green'"},
        {"render square.gltf -o out/a.png --clip fall", "no clip 'fall'; it has 0 'rise', 1 'sink'"},
        {"render square.gltf -o out/a.png --env missing.hdr", "missing.hdr"},
        {"render square.gltf -o out/a.png --device abacus", "abacus"},
        {"render square.gltf -o cut.gltf/a.png --size 8x8", "cut.gltf/a.png"},
        {"info square.gltf 2>&1 >/dev/full", "No space left on device"},
        {"--help 2>&1 >/dev/full", "No space left on device"},
        {"render square.gltf --views missing.json", "missing.json"},
        {"render square.gltf --views out", "not an ordinary file"},
        {"view missing.glb", "missing.glb"},
        {"info -- --size", "--size"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        check_refused(cases[i][0], 1, cases[i][1]);
    assert_string_equal(command_run("ls -A out && cat out/a.png").text, "a.png\nold");
}

static void a_bad_views_file_is_refused_before_anything_is_drawn(void **state)
{
    (void)state;
#define VIEW(keys) "[{'output':'new/a.png'},\n{'output':'new/b.png'," keys "}]"
#define UPRIGHT "[1,0,0,0],[0,1,0,0],[0,0,1,4]"
    static const char *const cases[][2] = {
        {"", "v.json:1: it is empty"},
        {"{}", "has no \"views\""},
        {"{'view':[]}", "unknown key \"view\""},
        {"{'views':{}}", "must be a list"},
        {"{'views':[],'views':[]}", "twice"},
        {"[]\n[]", "v.json:2: not JSON: "},
        {"[{'output':'a.png'},\n]", "v.json:2: not JSON"},
        {"{'views':[\n{'output':'a.png',\n{'output':'b.png'}\n]}", "v.json:3: not JSON"},
        {"[\n{'output':'a.png},\n{'output':'b.png'}\n]", "v.json:2: not JSON"},
        {"[7]", "views[0] must be an object"},
        {"[{'fov':30}]", "views[0] needs \"output\""},
        {"{'views':[],'defaults':{'fov':'wide'}}", "defaults.fov must be"},
        {"{'views':[],'defaults':{'ids':'a.png'}}", "defaults.ids cannot be a default"},
        {VIEW("'postion':[0,0,1]"), "v.json:2: views[1] has the unknown key \"postion\""},
        {VIEW("'a\\u001b\\nb':1"), "\"a??b\""},
        {VIEW("'fov':30,'fov':40"), "duplicate"},
        {VIEW("'pose':null"), "views[1].pose must be"},
        {VIEW("'fov':NaN"), "not JSON"},
        {VIEW("'time':1e39"), "views[1].time must be"},
        {VIEW("'size':[16385,1]"), "views[1].size must be"},
        {VIEW("'size':[1.5,1]"), "views[1].size must be"},
        {VIEW("'depth':'b.jpg'"), "views[1].depth must be"},
        {VIEW("'ids':'./new//x/../a.png'"), "views[1].ids is the same file as views[0].output"},
        {VIEW("'position':[0,0,1]"), "views[1].position needs \"target\""},
        {VIEW("'position':[0,0,1],'target':[0,0,1]"), "the same point"},
        {VIEW("'up':[0,0,1]"), "views[1].up needs"},
        {VIEW("'camera':0,'orbit':[0,0,1]"), "views[1].orbit cannot go with \"camera\""},
        {VIEW("'camera':'wide'"), "v.json: views[1].camera: square.gltf has no camera 'wide'; it has 0"},
        {VIEW("'clip':'fall'"), "v.json: views[1].clip: square.gltf has no clip 'fall'"},
        {VIEW("'variant':3"), "views[1].variant: square.gltf has no variant '3'"},
        {VIEW("'background':'plaid'"), "views[1].background must be"},
        {VIEW("'env':'missing.hdr'"), "missing.hdr"},
        {"{'frames':[{'file_path':'new/a','transform_matrix':[" UPRIGHT "]}]}", "frames[0] needs \"camera_angle_x\""},
        {"{'fl_x':9,'frames':[{'file_path':'new/a'}]}", "frames[0].transform_matrix must be"},
        {"{'camera_model':'OPENCV_FISHEYE','frames':[{'file_path':'new/a','transform_matrix':[" UPRIGHT "]}]}",
         "not a pinhole"},
        {VIEW("'near':2,'far':1"), "views[1].near"},
        {VIEW("'pose':[" UPRIGHT "]"), "views[1].pose needs \"axes\""},
        {VIEW("'axes':'opengl','pose':[" UPRIGHT ",[0,0,4,1]]"), "views[1].pose must be"},
        {VIEW("'axes':'opencv','extrinsics':[[1,0,0,0],[0,-1,0,0],[0,0,1,4]]"), "mirrors"},
        {VIEW("'intrinsics':[[9,0,4],[0,9,4],[0,0,1]]"), "views[1].intrinsics needs \"size\""},
        {VIEW("'size':[8,8],'intrinsics':[[9,0,0],[0,9,0],[4,4,1]]"), "views[1].intrinsics must be"},
        {VIEW("'projection':[" UPRIGHT ",[1,1,1,1]]"), "views[1].projection cannot be used"},
    };
    command_write_square("square.gltf", 1, 0);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        command_write_json("v.json", "%s", cases[i][0]);
        check_refused("render square.gltf --views v.json", 1, cases[i][1]);
    }
    assert_int_not_equal(command_run("ls new").status, 0);
}

static void the_limits_of_a_views_file_are_named(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"printf '[{\"output\":\"%05000d.png\"}]' 0 >v.json", "limit of 4000 bytes"},
        {"printf '[{\"extras\":\"%070000d\"}]' 0 >v.json", "limit of 65536 bytes"},
        {"(echo [; yes {}, | head -n 4000000; echo {}]) >v.json", "limit of 4000000 views"},
        {"truncate -s 5G v.json", "limit of 4 GiB"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(command_run("%s", cases[i][0]).status, 0);
        check_refused("render --views v.json", 1, cases[i][1]);
    }
}

static void root_widens_where_a_file_may_reach(void **state)
{
    (void)state;
    command_write_square("square.gltf", 1, 0);
    assert_int_equal(command_run("mkdir deep && sed 's|square.bin|../square.bin|' square.gltf > deep/a.gltf").status,
                     0);
    check_refused("info deep/a.gltf", 1, "../square.bin");
    assert_int_equal(command_run("ochre info deep/a.gltf --root .").status, 0);
    check_refused("info square.gltf --limit-scale 1e-5", 1, "--limit-scale");
}

/* The scene's root has a parent outside the scene. */
static void strict_refuses_what_is_otherwise_repaired(void **state)
{
    (void)state;
    command_write_json("odd.gltf",
                       "{'asset':{'version':'2.0'},'scenes':[{'nodes':[0]}],'nodes':[{},{'children':[0]}]}");
    command_check("ochre info odd.gltf", "warning");
    check_refused("info odd.gltf --strict", 1, "odd.gltf");
    check_refused("view odd.gltf --strict", 1, "odd.gltf");
    check_refused("render odd.gltf -o odd.png --strict", 1, "odd.gltf");
}

static void a_git_lfs_pointer_is_named_as_one(void **state)
{
    (void)state;
    command_write_square("square.gltf", 1, 0);
    command_check("printf 'version https://git-lfs.github.com/spec/v1\\noid sha256:ab\\nsize 12\\n' >lfs.glb && "
                  "cp lfs.glb lfs.hdr && sed s/square.bin/lfs.glb/ square.gltf >hollow.gltf",
                  "");
    check_refused("info lfs.glb", 1, "is a Git LFS pointer");
    check_refused("info hollow.gltf", 1, "buffers[0].uri: \"lfs.glb\" is a Git LFS pointer");
    check_refused("render square.gltf -o a.png --env lfs.hdr", 1, "lfs.hdr: it is a Git LFS pointer");
}

static void a_field_of_view_for_an_orthographic_camera_gets_a_warning(void **state)
{
    (void)state;
    command_write_square("square.gltf", 1, 0);
    command_check("ochre render square.gltf --depth a.exr --size 8x8 --camera flat --fov 50",
                  "the camera 'flat' is orthographic");
    assert_string_equal(command_run("ochre render square.gltf --depth a.exr --size 8x8 --camera flat").text, "");
}

static void info_gives_a_place_on_the_map_exactly(void **state)
{
    (void)state;
    command_write_square("square.gltf", 0.125, 0.5);
    command_check("sed -i 's/\\[0.5,/[5400000.125,/' square.gltf && ochre info square.gltf",
                  "size        0.25 x 0.25 x 0\ncentre      5400000.125,0,0\n");
}

static void info_lists_a_file(void **state)
{
    (void)state;
    command_write_square("square.gltf", 3, 7);
    command_output output = command_run("ochre info square.gltf");
    assert_int_equal(output.status, 0);
    static const char *const lines[] = {"6 x 6 x 0",
                                        "7,0,0",
                                        "triangles   2",
                                        "1: sink, 1 s",
                                        "0: flat, orthographic",
                                        "0: green",
                                        "2: node 1",
                                        "rouge \u00e9\\x1b, opaque",
                                        "KHR_materials_unlit"};
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        if (!strstr(output.text, lines[i])) fail_msg("no '%s' in: %s", lines[i], output.text);
}

static json_t *json_of(const char *arguments)
{
    command_output output = command_run("ochre %s", arguments);
    json_t *json = json_loads(output.text, 0, NULL);
    if (output.status != 0 || !json) fail_msg("'ochre %s' gave %d and: %s", arguments, output.status, output.text);
    return json;
}

static void info_speaks_json(void **state)
{
    (void)state;
    command_write_square("sq\xffuare.gltf", 3, 7);
    json_t *file = json_of("info --json sq?uare.gltf");
    double size;
    double center;
    double seconds;
    int triangles;
    int id;
    int parent;
    const char *clip;
    const char *material;
    assert_int_equal(json_unpack(file, "{s[F*] s[F*] si s[{}{ss sF}] s[{ss}*] s[{}{si si}*]}", "size", &size, "center",
                                 &center, "triangles", &triangles, "clips", "name", &clip, "duration", &seconds,
                                 "materials", "name", &material, "nodes", "id", &id, "parent", &parent),
                     0);
    assert_true(size == 6 && center == 7 && triangles == 2 && seconds == 1 && id == 2 && parent == 0);
    assert_string_equal(clip, "sink");
    assert_string_equal(material, "rouge \u00e9\x1b");
    json_decref(file);

    json_t *devices = json_of("info --json");
    assert_true(json_is_boolean(json_object_get(json_array_get(json_object_get(devices, "devices"), 0), "usable")));
    json_decref(devices);
}

/* The name holds CSI, a right-to-left override, an isolate, a line separator and a letter that stays. */
static void controls_are_never_printed_raw(void **state)
{
    (void)state;
#define NAME "a\\u009b\\u202e\\u2066\\u2028\\u00e9"
    static const char ESCAPED[] = "a\\u009b\\u202e\\u2066\\u2028\xc3\xa9";
    command_write_json("named.gltf", "{'asset':{'version':'2.0','generator':'" NAME "'}}");
    assert_non_null(strstr(command_run("ochre info named.gltf").text, ESCAPED));
    command_write_json("needs.gltf", "{'asset':{'version':'2.0'},'extensionsRequired':['" NAME "']}");
    command_write_json("v.json", "[{'" NAME "':1}]");
    static const char *const lines[] = {"info needs.gltf",       "view needs.gltf",    "render needs.gltf -o a.png",
                                        "render --views v.json", "'\xe2\x80\x8f\x9b'", "shader '\xc2\x9b' -o a"};
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        command_output output = command_run("ochre %s", lines[i]);
        assert_int_not_equal(output.status, 0);
        if (strpbrk(output.text, "\x9b\xe2")) fail_msg("'ochre %s' printed a control", lines[i]);
    }
}

static void info_lists_devices_and_help_lists_options(void **state)
{
    (void)state;
    assert_non_null(strstr(command_run("ochre info").text, "usable"));
    command_output help = command_run("ochre render --help");
    assert_int_equal(help.status, 0);
    assert_non_null(strstr(help.text, "--orbit"));
    assert_string_equal(command_run("ochre --version").text, "ochre " OCHRE_VERSION "\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wrong_usage_gives_2_and_one_line),
        cmocka_unit_test(bad_input_gives_1_and_leaves_the_output_alone),
        cmocka_unit_test(a_bad_views_file_is_refused_before_anything_is_drawn),
        cmocka_unit_test(the_limits_of_a_views_file_are_named),
        cmocka_unit_test(root_widens_where_a_file_may_reach),
        cmocka_unit_test(strict_refuses_what_is_otherwise_repaired),
        cmocka_unit_test(a_git_lfs_pointer_is_named_as_one),
        cmocka_unit_test(a_field_of_view_for_an_orthographic_camera_gets_a_warning),
        cmocka_unit_test(info_gives_a_place_on_the_map_exactly),
        cmocka_unit_test(info_lists_a_file),
        cmocka_unit_test(info_speaks_json),
        cmocka_unit_test(controls_are_never_printed_raw),
        cmocka_unit_test(info_lists_devices_and_help_lists_options),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
