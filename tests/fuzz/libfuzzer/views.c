/* Specimens of the command's views file, and what must hold of any such file. */
#include "support/parsers.h"

#include "kit/studio/views.h"
#include "support/gltf.h"

static const char *const TEXTS[] = {
    "[{'output':'a.png','orbit':[30,60,2],'target':[0,1,0],'fov':40,'time':1},{'depth':'b/../d.exr','camera':2}]",

    "\xef\xbb\xbf{'views':[{'normals':'./n.exr','position':[1,2,3],'target':[0,0,0],'up':[0,0,1],'near':0.1,'far':9},"
    "\r\n{'ids':'i\\u00e9.png','camera':'top','depth':null}],'defaults':{'size':[64,48]},'extras':{'a':[']']}}",

    "{'defaults':{'axes':'opencv','size':[8,8],'intrinsics':[[9,0,4],[0,9,4],[0,0,1]]},'views':["
    "{'output':'a.exr','pose':[[1,0,0,1],[0,1,0,2],[0,0,1,3]]},"
    "{'output':'b.exr','extrinsics':[[0,1,0,1],[-1,0,0,2],[0,0,1,3],[0,0,0,1]],'axes':'opengl'}]}",

    "[{'output':'a.png','projection':[[2,0,0,0],[0,2,0,0],[0,0,-1.2,-2.2],[0,0,-1,0]]},"
    "{'output':'b.png','projection':[[1,0,0,0],[0,1,0,0],[0,0,-0.1,-0.1],[0,0,0,1]],'depth_range':[0,1]}]",

    "[{'albedo':'a.png','orbit':[9,80],'env':'e.hdr','env_rotation':9,'exposure':2,'background':'white','clip':1e9},"
    "{'output':'a.webp','variant':'red','clip':0}]",

    "{'camera_angle_x':0.7,'w':8,'h':6,'k1':0,'aabb':[1],'integer_depth_scale':0.001,'normalization':{},'frames':["
    "{'file_path':'.\\\\r_0','depth_file_path':'d.png','fl_x':9,'cx':4,'time':0,'camera_model':'OPENCV',"
    "'transform_matrix':[[1,0,0,1],[0,1,0,2],[0,0,1,3],[0,0,0,1]]}]}",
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
    test_host host = {0};
    ochre_hooks hooks = test_hooks(&host);
    dataset_view base = {ochre_shot_default()};
    view_list list;
    bool loaded = views_parse(&hooks, (views_text){(const char *)bytes, size, "specimen"}, &base, &list) == OCHRE_OK;
    assert_true(host.errors == !loaded && !strchr(host.last_message, '\n'));
    for (uint32_t i = 0; i < list.count; i++) {
        const dataset_view *view = &list.views[i];
        assert_ok(shot_take(&hooks, &(const ochre_shot *){&view->shot}, &(ochre_shot){0}));
        for (file_kind kind = 0; kind < FILE_KIND_COUNT; kind++)
            assert_true(!view->files[kind] || !file_name_problem(kind, view->files[kind]));
    }
    if (loaded) views_free(&hooks, &list);
    assert_int_equal(host.live_allocations, 0);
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
