/* Views files: their cameras, shards, reruns, kills and full disks. */
#include "base/common.h"
#include "base/file.h"
#include "support/command.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define RENDER "ochre render a.gltf --tonemap none "

static int write_model(void **state)
{
    (void)state;
    command_write_square("a.gltf", 1, 0);
    return 0;
}

static void check_square(const char *name, uint32_t color, int left, int top, int width, int height)
{
    ochre_image picture;
    assert_ok(ochre_image_load(NULL, test_scratch_path(name), &picture));
    color_patch patch = color_patch_find(&picture, color);
    if (patch.left != left || patch.top != top || patch.right != left + width || patch.count != width * height)
        fail_msg("%s has %d pixels from %d,%d to %d,%d", name, patch.count, patch.left, patch.top, patch.right,
                 patch.bottom);
    ochre_image_free(&picture);
}

/* The eye is at (-1, 2, 4), where a unit at the square is 8 pixels. The matrices roll it a quarter turn, so that its
 * right is +Y and its up -X. The defaults come last, and the file is saved as Notepad does. */
static void every_kind_of_camera_stands_where_it_is_told(void **state)
{
    (void)state;
    command_write_json("v.json",
                       "\xef\xbb\xbf{'views':[\r\n"
                       "{'output':'c/orbit.png','orbit':[0,90,4],'depth':null,'extras':{'note':'] \\'}'}},\r\n"
                       "{'output':'c/small.png','size':[48,32]},\r\n"
                       "{'output':'c/position.png','ids':'c/deep/\xc3\xa9 %%s.PNG'},\r\n"
                       "{'output':'c/up.png','up':[-1,0,0]},\r\n"
                       "{'output':'c/gl.png','axes':'opengl','pose':[[0,-1,0,-1],[1,0,0,2],[0,0,1,4],[0,0,0,1]]},\r\n"
                       "{'output':'c/cv.png','axes':'OpenCV','pose':[[0,1,0,-1],[1,0,0,2],[0,0,-1,4]]},\r\n"
                       "{'output':'c/back.png','axes':'opengl','extrinsics':[[0,1,0,-2],[-1,0,0,-1],[0,0,1,-4]]},\r\n"
                       "{'output':'c/k.png','intrinsics':[[40,0,9.5],[0,24,19.5],[0,0,1]]},\r\n"
                       "{'output':'c/p.png','projection':[[1,0,0.5,0],[0,1,0,0],[0,0,-1.25,-2.25],[0,0,-1,0]]},\r\n"
                       "{'output':'c/risen.png','camera':0,'time':0.5},\r\n"
                       "{'output':'c/flat.png','camera':'flat'},\r\n"
                       "{'output':'c/rested.png','camera':0,'size':[128,64]}\r\n"
                       "],'defaults':{'size':[96,64],'fov':90,'position':[-1,2,4],'target':[-1,2,0]}}\r\n");
    command_check(RENDER "--views v.json --validate", "v.json: 12 drawn");
    check_square("c/orbit.png", SQUARE_COLOR, 48, 40, 16, 16);
    check_square("c/small.png", SQUARE_COLOR, 24, 20, 8, 8);
    check_square("c/position.png", SQUARE_COLOR, 48, 40, 16, 16);
    check_square("c/deep/\xc3\xa9 %s.PNG", 0x020000, 48, 40, 16, 16);
    static const char *const rolled[] = {"c/up.png", "c/gl.png", "c/cv.png", "c/back.png"};
    for (size_t i = 0; i < COUNT_OF(rolled); i++)
        check_square(rolled[i], SQUARE_COLOR, 24, 32, 16, 16);
    check_square("c/k.png", SQUARE_COLOR, 10, 26, 20, 12);
    check_square("c/p.png", SQUARE_COLOR, 24, 40, 24, 16);
    check_square("c/risen.png", SQUARE_COLOR, 40, 20, 16, 16);
    check_square("c/flat.png", SQUARE_COLOR, 40, 24, 16, 16);
    check_square("c/rested.png", SQUARE_COLOR, 56, 24, 16, 16);
}

/* Views round the origin, in two sizes, named by their index. */
static void write_ring(int count)
{
    FILE *file = fopen(test_scratch_path("v.json"), "w");
    for (int i = 0; i < count; i++)
        fprintf(file, "%c{\"output\":\"out/%d.png\",\"depth\":\"out/%d.exr\",\"orbit\":[%d,70,%d],\"size\":[%d,32]}\n",
                i ? ',' : '[', i, i, 10 * i, 6 + i % 5, i % 3 ? 48 : 32);
    fputs("]", file);
    assert_int_equal(fclose(file), 0);
    command_check("rm -rf out whole", "");
}

/* A floor, a wall and a pane of glass, from the square's corners: enough for shadows and ambient occlusion. */
static void write_yard(void)
{
    command_write_json(
        "yard.gltf",
        "{'asset':{'version':'2.0'},'extensionsUsed':['KHR_materials_transmission'],'scenes':[{'nodes':[0,1,2]}],"
        "'nodes':[{'mesh':0,'translation':[0,-1,0],'rotation':[-0.7071068,0,0,0.7071068],'scale':[3,3,3]},{'mesh':0},"
        "{'mesh':1,'translation':[0.5,0,1]}],"
        "'meshes':[{'primitives':[{'mode':5,'attributes':{'POSITION':0},'material':0}]},"
        "{'primitives':[{'mode':5,'attributes':{'POSITION':0},'material':1}]}],"
        "'materials':[{'doubleSided':true,'pbrMetallicRoughness':{'metallicFactor':0}},"
        "{'pbrMetallicRoughness':{'baseColorFactor':[0.5,1,0.5,1],'metallicFactor':0,'roughnessFactor':0.2},"
        "'extensions':{'KHR_materials_transmission':{'transmissionFactor':1}}}],"
        "'buffers':[{'uri':'square.bin','byteLength':48}],'bufferViews':[{'buffer':0,'byteLength':48}],"
        "'accessors':[{'bufferView':0,'componentType':5126,'count':4,'type':'VEC3','min':[-1,-1,0],'max':[1,1,0]}]}");
}

static void shards_and_reruns_give_the_same_bytes(void **state)
{
    (void)state;
    write_yard();
    write_ring(7);
    command_check("ochre render yard.gltf --views v.json && mv out whole", "7 drawn");
    command_check("ochre render yard.gltf --views v.json --shard 2/3 && ls out", "2.exr\n2.png\n3.exr\n3.png\n");
    command_check("ls out | wc -l", "4\n");
    command_check(
        "seq 3 | HOME=. parallel --will-cite HOME=$HOME ochre render yard.gltf --views v.json --shard {}/3 && "
        "diff -r out whole",
        "shard 2/3: 0 drawn");

    command_check("rm out/1.png; : > out/5.exr; ochre render yard.gltf --views v.json", "2 drawn");
    command_check("diff -r out whole", "");
    command_check("ochre render yard.gltf --views v.json --device abacus", "7 done before");

    command_check(
        "ochre render yard.gltf -o 4.png --depth 4.exr --orbit 40,70,10 --size 48x32 && cmp 4.exr whole/4.exr && "
        "cmp 4.png whole/4.png",
        "");
}

/* The square rises, and each shard has one time of it. Clear pixels count too. */
static void shards_frame_a_clip_alike(void **state)
{
    (void)state;
    command_write_json("v.json", "[{'output':'out/0.png','time':0},{'output':'out/1.png','time':1},"
                                 "{'output':'out/2.png','time':1,'fov':50}]");
#define CLEAR RENDER "--views v.json --size 32x32 --background transparent "
    command_check("rm -rf out whole && " CLEAR "&& mv out whole && for i in 1 2 3; do " CLEAR "--shard $i/3; done && "
                  "diff -r out whole && ! cmp out/0.png out/1.png",
                  "");
    command_check("sed -i 's/\"time\":0/\"time\":0.5/' v.json && " CLEAR, "3 drawn");
}

static void a_killed_run_leaves_whole_files_and_is_finished_by_the_next(void **state)
{
    (void)state;
    write_ring(36);
    command_check(RENDER "--views v.json && mv out whole", "36 drawn");
    command_check("for how in KILL TERM; do rm -rf out; " RENDER "--views v.json & "
                  "while [ ! -e out/0.png ] && kill -0 $!; do sleep 0.01; done; kill -$how $!; wait; "
                  "if diff -r -x .ochre out whole | grep -v '^Only in whole'; then exit 1; fi; done",
                  "");
    command_check(RENDER "--views v.json && diff -r out whole", "");
}

/* The system ends the process in the middle of its write. */
static void a_kill_while_writing_leaves_nothing(void **state)
{
    (void)state;
    command_check("mkdir killed", "");
    const char *path = test_scratch_path("killed/a");
    pid_t child = fork();
    if (child == 0) {
        static const char bytes[100] = {0};
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){0, 0});
        signal(SIGXFSZ, SIG_DFL);
        _exit(file_write(NULL, path, bytes, sizeof bytes));
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status));
    assert_string_equal(command_run("ls -A killed").text, "");
}

static void check_one_failure(command_output output, const char *cause)
{
    const char *message = strstr(output.text, cause);
    assert_non_null(message);
    assert_string_equal(strchr(message, '\n'), "\nstatus 1\n");
}

static void outputs_that_cannot_be_written_give_one_message(void **state)
{
    (void)state;
    write_ring(7);
    command_check("for i in $(seq 0 6); do mkdir -p out/$i.png; done", "");
    check_one_failure(command_run(RENDER "--views v.json; echo status $?; ls out | grep part"), "Is a directory");
}

/* The disk has five pages, and needs a mount namespace. */
static void a_full_disk_leaves_only_whole_files(void **state)
{
    (void)state;
    write_ring(7);
    if (command_run("mkdir out && unshare -rm mount -t tmpfs none out").status != 0) skip();
    command_check(RENDER "--views v.json && mv out whole && mkdir out", "");
    check_one_failure(
        command_run("unshare -rm sh -c 'mount -t tmpfs -o nr_blocks=5 none out && " RENDER
                    "--views v.json; echo status $?; diff -r -x .ochre out whole | grep -v \"^Only in whole\"'"),
        "No space left on device");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_camera_stands_where_it_is_told),
        cmocka_unit_test(shards_and_reruns_give_the_same_bytes),
        cmocka_unit_test(shards_frame_a_clip_alike),
        cmocka_unit_test(a_killed_run_leaves_whole_files_and_is_finished_by_the_next),
        cmocka_unit_test(a_kill_while_writing_leaves_nothing),
        cmocka_unit_test(outputs_that_cannot_be_written_give_one_message),
        cmocka_unit_test(a_full_disk_leaves_only_whole_files),
    };
    return cmocka_run_group_tests(tests, write_model, NULL);
}
