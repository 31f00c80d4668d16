/* libFuzzer's entry points, for the parser that $OCHRE_PARSER names. */
#include "base/file.h"
#include "base/parallel.h"
#include "support/parsers.h"

#include <limits.h>
#include <stdio.h>

int LLVMFuzzerInitialize(const int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t room);

static const parser *chosen;

/* Starting threads would take most of each run, and make its coverage vary. */
void parallel_for(const ochre_hooks *hooks, uint32_t count, parallel_task task, void *user)
{
    (void)hooks;
    for (uint32_t i = 0; i < count; i++)
        task(user, i);
}

bool parallel_is_nested(void)
{
    return true;
}

/* Puts the specimens in the corpus, if the last argument is its folder. */
int LLVMFuzzerInitialize(const int *count, char ***arguments)
{
    const parser *const parsers[] = {&GLTF_PARSER, &GLB_PARSER,   &RADIANCE_PARSER, &KTX2_PARSER, &BASIS_PARSER,
                                     &DDS_PARSER,  &CUBE_PARSER,  &PNG_PARSER,      &BMP_PARSER,  &TGA_PARSER,
                                     &IES_PARSER,  &VIEWS_PARSER, &AVIF_PARSER,     &OBJ_PARSER,  &MTL_PARSER,
                                     &STL_PARSER,  &PLY_PARSER,   &PACKAGE_PARSER,  &FBX_PARSER,  &COLLADA_PARSER};
    const char *name = getenv("OCHRE_PARSER");
    for (size_t i = 0; name && i < COUNT_OF(parsers); i++)
        if (strcmp(parsers[i]->name, name) == 0) chosen = parsers[i];
    if (!chosen) {
        fputs("The parsers are:", stderr);
        for (size_t i = 0; i < COUNT_OF(parsers); i++)
            fprintf(stderr, " %s", parsers[i]->name);
        fputs("\n", stderr);
        exit(EXIT_FAILURE);
    }

    const char *folder = (*arguments)[*count - 1];
    buffer file;
    for (uint32_t i = 0; folder[strlen(folder) - 1] == '/' && chosen->specimen(i, &file); i++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%sspecimen-%u", folder, i);
        assert_ok(file_write(NULL, path, file.bytes, file.size));
    }
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    chosen->check(bytes, size);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed)
{
    if (!chosen->mutate) return LLVMFuzzerMutate(bytes, size, room);
    static buffer file;
    file.size = 0;
    append(&file, bytes, size);
    parser_mutate(chosen, &file, &seed, LLVMFuzzerMutate);
    size = MIN(file.size, room);
    memcpy(bytes, file.bytes, size);
    return size;
}
