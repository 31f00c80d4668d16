/* What must be the same of files on every system. */
#include "base/file.h"
#include "base/memory.h"
#include "support/test.h"

#include <errno.h>
#include <string.h>

/* Two, three and four bytes a character. No Windows code page but UTF-8 holds them all. */
#define FOREIGN "\xc3\xa9\xe6\x97\xa5\xf0\x9f\x8e\xa8"

static void write_text(const char *path, const char *text)
{
    assert_ok(file_make_folders(NULL, path));
    assert_ok(file_write(NULL, path, text, strlen(text)));
}

static void check_text(const char *path, const char *text)
{
    file_bytes file;
    assert_ok(file_read(NULL, path, &file));
    assert_int_equal(file.size, strlen(text));
    assert_string_equal((const char *)file.data, text);
    memory_free(NULL, file.data);
}

static bool append_name(void *names, const char *name)
{
    size_t length = strlen(names);
    if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0)
        snprintf((char *)names + length, OS_PATH_MAX - length, "%s;", name);
    return true;
}

static void a_replaced_file_has_its_name_its_bytes_and_nothing_beside_it(void **state)
{
    (void)state;
    const char *path = test_scratch_path(FOREIGN "/" FOREIGN ".txt");
    write_text(path, "a longer text than the next");
    write_text(path, "a\nb\r\n\x1a!");
    check_text(path, "a\nb\r\n\x1a!");
    char text[OS_PATH_MAX] = "";
    assert_true(os_list_folder(test_scratch_path(FOREIGN), append_name, text));
    assert_string_equal(text, FOREIGN ".txt;");
    assert_true(os_real_path(test_scratch_path(FOREIGN "/../" FOREIGN "/./" FOREIGN ".txt"), text));
    assert_true(os_root_length(text) > 0 && !strchr(text, '\\') && !strstr(text, "/."));
    assert_string_equal(file_base_name(text), FOREIGN ".txt");
    assert_true(os_remove(path));
    assert_int_equal(os_examine(path).kind, OS_MISSING);
}

static void a_path_may_be_longer_than_260_characters(void **state)
{
    (void)state;
    char name[OS_PATH_MAX];
    snprintf(name, sizeof name, "%0200d/%0200d/%0200d", 1, 2, 3);
    write_text(test_scratch_path(name), "deep");
    check_text(test_scratch_path(name), "deep");
    assert_int_equal(os_examine(test_scratch_path(name)).size, 4);
}

static void a_map_holds_the_file_even_an_empty_one(void **state)
{
    (void)state;
    const char *const texts[] = {"mapped", ""};
    for (int i = 0; i < 2; i++) {
        write_text(test_scratch_path("map"), texts[i]);
        file_mapping map;
        assert_ok(file_map(NULL, test_scratch_path("map"), &map));
        assert_int_equal(map.size, strlen(texts[i]));
        assert_memory_equal(map.data, texts[i], map.size);
        file_unmap(map);
    }
}

static void failures_name_their_cause(void **state)
{
    (void)state;
    test_host host = {0};
    ochre_hooks hooks = test_hooks(&host);
    assert_int_equal(file_read(&hooks, test_scratch_path("absent"), &(file_bytes){0}), OCHRE_ERROR_FILE);
    assert_logged(&host, strerror(ENOENT));
    assert_int_equal(file_write(&hooks, test_scratch_path("absent/a"), "", 0), OCHRE_ERROR_FILE);
    assert_logged(&host, strerror(ENOENT));
    assert_int_equal(file_write(&hooks, test_scratch_path(""), "", 0), OCHRE_ERROR_FILE);
    assert_logged(&host, strerror(EISDIR));
    assert_int_equal(file_map(&hooks, test_scratch_path(""), &(file_mapping){0}), OCHRE_ERROR_FILE);
    assert_logged(&host, "not an ordinary file");
    write_text(test_scratch_path("taken"), "mine");
    assert_null(os_open(test_scratch_path("taken"), "wbx"));
    check_text(test_scratch_path("taken"), "mine");
}

static void paths_to_one_file_share_an_identity(void **state)
{
    (void)state;
    write_text(test_scratch_path("in/a"), "");
    assert_true(file_identity(test_scratch_path("in/a")) == file_identity(test_scratch_path("in/../in/./a")));
    assert_true(file_identity(test_scratch_path("in/new/b")) == file_identity(test_scratch_path("in/./new/c/../b")));
    assert_true(file_identity(test_scratch_path("in/a")) != file_identity(test_scratch_path("in/b")));
}

static void a_path_parts_into_folder_and_name(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"a", ".", "a"},        {"/a", "/", "a"},
        {"a/b/c", "a/b", "c"},
#ifdef _WIN32
        {"C:\\a", "C:\\", "a"}, {"C:a", "C:", "a"},
        {"a/b\\c", "a/b", "c"}, {"\\\\server\\share\\a", "\\\\server\\share\\", "a"},
#else
        {"C:\\a", ".", "C:\\a"},
#endif
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char folder[OS_PATH_MAX];
        file_folder(cases[i][0], folder);
        assert_string_equal(folder, cases[i][1]);
        assert_string_equal(file_base_name(cases[i][0]), cases[i][2]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_replaced_file_has_its_name_its_bytes_and_nothing_beside_it),
        cmocka_unit_test(a_path_may_be_longer_than_260_characters),
        cmocka_unit_test(a_map_holds_the_file_even_an_empty_one),
        cmocka_unit_test(failures_name_their_cause),
        cmocka_unit_test(paths_to_one_file_share_an_identity),
        cmocka_unit_test(a_path_parts_into_folder_and_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
