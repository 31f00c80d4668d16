/* Reruns of a data set: what is drawn again, what is kept, and what is refused. */
#include "base/common.h"
#include "support/command.h"

#include <string.h>

#define RENDER "ochre render a.gltf --views v.json --size 8x8 "
#define TWO_VIEWS "[{'output':'out/0.png','depth':'out/0.exr'},{'output':'out/1.png','orbit':[%d,90,4]}]"

static int write_data_set(void **state)
{
    (void)state;
    command_write_square("a.gltf", 1, 0);
    command_write_json("v.json", TWO_VIEWS, 0);
    return command_run("rm -rf out").status;
}

static void check_refused(const char *line, const char *words)
{
    command_output output = command_run("%s", line);
    if (output.status != 1 || !strstr(output.text, words))
        fail_msg("'%s' gave %d and: %s", line, output.status, output.text);
}

static void what_no_longer_matches_is_drawn_again(void **state)
{
    (void)state;
    command_check(RENDER, "2 drawn");
    command_check("mkdir copy && cp -r a.gltf square.bin v.json out copy && cd copy && " RENDER "--device abacus",
                  "0 drawn");
    command_write_json("v.json", TWO_VIEWS, 10);
    command_check(RENDER, "1 drawn");
    command_check("cp out/0.png before.png && printf '\\300' | dd of=square.bin bs=1 seek=3 conv=notrunc && " RENDER
                  "&& ! cmp out/0.png before.png",
                  "2 drawn");
    command_check("sed -i s/0.2158605/0.5/ a.gltf && " RENDER, "2 drawn");

    /* Each is one more than before. */
    static const char *const options[] = {
        "--exposure 2 ",     "--tonemap agx ",     "--background env ", "--variant 0 ",
        "--clip sink ",      "--time 1 ",          "--fov 50 ",         "--size 8x9 ",
        "--env before.png ", "--samples 2 ",       "--light traced ",   "--bounces 1 ",
        "--env-rotation 9 ", "--file-lights off ", "--normalize ",      "--compress-textures on "};
    char line[512] = RENDER;
    for (size_t i = 0; i < COUNT_OF(options); i++)
        command_check(strncat(line, options[i], sizeof line - strlen(line) - 1), "2 drawn");
    command_check(line, "0 drawn");
    command_check("cp out/1.png before.png", "");
    command_check(line, "2 drawn");
}

static void a_file_with_no_record_is_neither_replaced_nor_counted(void **state)
{
    (void)state;
    check_refused("mkdir out && printf mine >out/1.png && " RENDER, "--overwrite");
    check_refused(RENDER, "--keep-existing");
    assert_string_equal(command_run("ls -A out && cat out/1.png").text, "1.png\nmine");
    command_check(RENDER "--keep-existing", "1 drawn");
    command_check(RENDER, "0 drawn");
    check_refused(RENDER "--exposure 2", "out/1.png: this file was kept, but the model, the view or the options");
    command_check("cat out/1.png", "mine");
    command_check(RENDER "--overwrite --exposure 2 && ! grep mine out/1.png", "2 drawn");
    command_check(RENDER "--overwrite --exposure 2", "0 drawn");
    check_refused("printf retouched >>out/0.png && " RENDER "--exposure 2", "out/0.png: no record");
}

static void overwrite_replaces_what_was_only_kept(void **state)
{
    (void)state;
    command_check("mkdir out && printf mine >out/1.png && " RENDER "--keep-existing", "1 drawn");
    command_check(RENDER "--overwrite && ! grep mine out/1.png", "1 drawn");
    command_check(RENDER "--overwrite", "0 drawn");
}

/* A kill between an output and its record leaves the record empty. */
static void an_output_that_was_being_written_is_drawn_again(void **state)
{
    (void)state;
    command_check(RENDER "&& cp -r out whole && truncate -s 0 out/.ochre/*", "");
    command_check(RENDER "&& diff -r out whole", "2 drawn");
}

static void two_outputs_may_not_be_one_file(void **state)
{
    (void)state;
    command_check("mkdir -p out/deep && printf old >out/a.png && ln out/a.png hard.png && ln -s out folder && "
                  "ln -s out/deep deep && ln -s out/b.png soft.png && ln -s out/later later",
                  "");
    static const char *const pairs[][2] = {
        {"out/a.png", "hard.png"},          {"out/b.png", "soft.png"},      {"out/new/b.png", "folder/new/b.png"},
        {"out/later/b.png", "later/b.png"}, {"out/b.png", "deep/../b.png"}, {"b.png", "out/new/../../b.png"},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        command_write_json("v.json", "[{'output':'%s'},{'ids':'%s'}]", pairs[i][0], pairs[i][1]);
        check_refused(RENDER "--overwrite --shard 1/2", "views[1].ids is the same file as views[0].output");
    }
    check_refused("ochre render a.gltf -o out/b.png --ids folder/b.png", "different files");
    command_write_json("v.json", "[{'output':'b.png'},{'output':'deep/../b.png'}]");
    command_check(RENDER "&& cmp b.png out/b.png", "2 drawn");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(what_no_longer_matches_is_drawn_again, write_data_set),
        cmocka_unit_test_setup(a_file_with_no_record_is_neither_replaced_nor_counted, write_data_set),
        cmocka_unit_test_setup(overwrite_replaces_what_was_only_kept, write_data_set),
        cmocka_unit_test_setup(an_output_that_was_being_written_is_drawn_again, write_data_set),
        cmocka_unit_test_setup(two_outputs_may_not_be_one_file, write_data_set),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
