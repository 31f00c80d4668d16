#pragma once

#include "base/common.h"
#include "support/gltf.h"

#include <string.h>

int run_obj_tests(void);
int run_scan_tests(void);
int run_rig_tests(void);
int run_package_tests(void);
int run_far_tests(void);
int run_binary_fbx_tests(void);

/* What is drawn at one corner of a face, in model space. */
typedef struct corner {
    float position[3], normal[3], uv[2], color[4], finish[2], emissive[3];
} corner;

typedef struct snapshot {
    corner corners[64];
    uint32_t count;
} snapshot;

/* Of the last read, in its player's pose. */
snapshot take_snapshot(test_gltf *file);

/* The faces may come in any order, and start at any corner. */
#define assert_twins(a, b) check_twins(a, b, __FILE__, __LINE__)
void check_twins(snapshot a, snapshot b, const char *file, int line);

/* Reads a glTF file with its first clip, if it has one, at that time. */
snapshot twin_at(test_gltf *file, const char *members, float seconds);
void pose_at(test_gltf *file, float seconds);

/* Each takes a path in the scratch folder, and makes the folders that lead to it. */
void write_bytes(const char *name, const void *bytes, size_t size);
void write_text(const char *name, const char *text);
void write_texel(const char *name, uint8_t red, uint8_t green, uint8_t blue, uint8_t alpha);
ochre_result load_text(test_gltf *file, const char *name, const char *text);

/* Loads a scratch file again and again, with each allocation failing in turn. */
void assert_survives_lack_of_memory(const char *name);

/* With every `from` replaced. It lasts for the next 7 calls. */
const char *replaced(const char *text, const char *from, const char *to);

#define assert_warned(file, words)                                                                                     \
    do {                                                                                                               \
        assert_int_equal(atomic_exchange(&(file)->host.warnings, 0), 1);                                               \
        if (!strstr((file)->host.last_message, words)) fail_msg("the warning was: %s", (file)->host.last_message);     \
    } while (0)

#define assert_text_refused(file, name, text, result, words)                                                           \
    do {                                                                                                               \
        assert_int_equal(load_text(file, name, text), result);                                                         \
        assert_logged(&(file)->host, words);                                                                           \
    } while (0)

/* What a face with no material gets, without and with vertex colours. */
#define PLAIN_MATERIAL                                                                                                 \
    "{'pbrMetallicRoughness':{'baseColorFactor':[0.6,0.6,0.6,1],'metallicFactor':0,'roughnessFactor':0.6}}"
#define WHITE_MATERIAL "{'pbrMetallicRoughness':{'metallicFactor':0,'roughnessFactor':0.6}}"

/* 128 in sRGB. */
#define MID_GREY 0.21586f
