/* Specimens of the command's views file, and what must hold of any such file. */
#include "support/parsers.h"

#include "support/gltf.h"
#include "views.h"

static const char *const TEXTS[] = {
    "[{'output':'a.png','orbit':[30,60,2],'target':[0,1,0],'fov':40,'time':1},{'depth':'b/../d.exr','camera':2}]",

    "\xef\xbb\xbf{'views':[{'normals':'./n.exr','position':[1,2,3],'target':[0,0,0],'up':[0,0,1],'near':0.1,'far':9},"
    "\r\n{'ids':'i\\u00e9.png','camera':'top','depth':null}],'defaults':{'size':[64,48]},'extras':{'a':[']']}}",

    "{'defaults':{'axes':'opencv','size':[8,8],'intrinsics':[[9,0,4],[0,9,4],[0,0,1]]},'views':["
    "{'output':'a.exr','pose':[[1,0,0,1],[0,1,0,2],[0,0,1,3]]},"
    "{'output':'b.exr','extrinsics':[[0,1,0,1],[-1,0,0,2],[0,0,1,3],[0,0,0,1]],'axes':'opengl'}]}",

    "[{'output':'a.png','projection':[[2,0,0,0],[0,2,0,0],[0,0,-1.2,-2.2],[0,0,-1,0]]},"
    "{'output':'b.png','projection':[[1,0,0,0],[0,1,0,0],[0,0,-0.1,-0.1],[0,0,0,1]],'depth_range':[0,1]}]",
};

static bool specimen(uint32_t index, buffer *out)
{
    if (index >= COUNT_OF(TEXTS)) return false;
    char *text = test_json(TEXTS[index]);
    out->size = 0;
    append(out, text, strlen(text));
    free(text);
    return true;
}

static bool check(const uint8_t *bytes, size_t size)
{
    view_list list;
    bool loaded = views_parse((const char *)bytes, size, "specimen", NULL, &list);
    assert_true(loaded == !list.problem[0] && !strchr(list.problem, '\n'));
    assert_true(loaded || (!list.shots && !list.names));
    for (uint32_t i = 0; list.shots && i < list.count; i++) {
        const shot *shot = &list.shots[i];
        assert_null(ochre_camera_problem(&shot->lens));
        assert_true(ochre_vec3_is_finite(shot->position) && ochre_vec3_is_finite(shot->orbit.target));
        assert_true(isfinite(shot->orbit.yaw) && isfinite(shot->orbit.pitch) && isfinite(shot->time));
        for (output_kind kind = 0; kind < OUTPUT_COUNT; kind++)
            assert_true(!shot->outputs[kind] || name_suits(shot->outputs[kind], kind));
    }
    views_free(&list);
    return loaded;
}

static void mutate(buffer *file, uint32_t *seed, byte_mutator mutate_bytes)
{
    static buffer donor;
    specimen(random_below(seed, COUNT_OF(TEXTS)), &donor);
    if (random_below(seed, 3) == 0)
        file->size = mutate_bytes(file->bytes, file->size, sizeof file->bytes);
    else
        mutate_json(file, &donor, seed, mutate_bytes);
}

const parser VIEWS_PARSER = {"views", specimen, check, mutate};
