#include "kit/studio/transforms.h"

#include "base/common.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/report.h"
#include "kit/studio/plan.h"

#include <string.h>

/* Enough digits for a tenth of a millimetre at map coordinates. */
static const size_t FLAGS = JSON_REAL_PRECISION(12);

typedef struct text {
    const ochre_hooks *hooks;
    ARRAY(char) bytes;
} text;

static int append(const char *bytes, size_t size, void *user)
{
    text *text = user;
    if (size == 0) return 0;
    if (!ARRAY_RESERVE(text->hooks, &text->bytes, text->bytes.count + size)) return -1;
    memcpy(text->bytes.items + text->bytes.count, bytes, size);
    text->bytes.count += (uint32_t)size;
    return 0;
}

/* It takes over the object. A null one, which could not be made, fails. */
static bool append_object(text *text, const char *before, json_t *object, size_t flags)
{
    bool ok = append(before, strlen(before), text) == 0 && json_dump_callback(object, append, text, FLAGS | flags) == 0;
    json_decref(object);
    return ok;
}

/* An orthographic camera's focal lengths are pixels a unit. */
static pinhole pinhole_of(const plan *plan, const ochre_camera *camera, const ochre_shot *shot)
{
    double width = shot->width;
    double height = shot->height;
    bool is_flat = camera->ortho_half_height > 0;
    double reach_y = is_flat ? camera->ortho_half_height / plan->space.unit : tan((double)camera->fov_y / 2);
    double reach_x = reach_y * (camera->aspect > 0 ? camera->aspect : width / height);
    return (pinhole){width,
                     height,
                     width / 2 / reach_x,
                     height / 2 / reach_y,
                     width * (0.5 - camera->shift.x),
                     height * (0.5 + camera->shift.y)};
}

static json_t *lens_of(const plan *plan, const ochre_camera *camera, const dataset_view *view)
{
    const distorted_lens *bent = view->distortion;
    pinhole shown = bent ? bent->shown : pinhole_of(plan, camera, &view->shot);
    bool is_flat = camera->ortho_half_height > 0;
    const char *model = is_flat ? "ORTHOGRAPHIC" : "PINHOLE";
    json_t *lens =
        json_pack("{ss si si sf sf sf sf}", "camera_model", bent ? "OPENCV" : model, "w", (int)shown.width, "h",
                  (int)shown.height, "fl_x", shown.fx, "fl_y", shown.fy, "cx", shown.cx, "cy", shown.cy);
    if (is_flat) return lens;
    json_object_set_new(lens, "camera_angle_x", json_real(2 * atan(shown.width / 2 / shown.fx)));
    json_object_set_new(lens, "camera_angle_y", json_real(2 * atan(shown.height / 2 / shown.fy)));
    for (size_t i = 0; bent && i < LENS_TERM_COUNT; i++)
        json_object_set_new(lens, LENS_TERM_KEYS[i], json_real(bent->terms[i]));
    return lens;
}

static bool share_one_lens(const plan *plan, const ochre_camera *cameras)
{
    const dataset_view *views = plan->list.views;
    for (uint32_t i = 1; i < plan->list.count; i++) {
        const ochre_camera *a = &cameras[i];
        if (views[i].shot.width != views->shot.width || views[i].shot.height != views->shot.height ||
            a->fov_y != cameras->fov_y || a->ortho_half_height != cameras->ortho_half_height ||
            a->aspect != cameras->aspect || a->shift.x != cameras->shift.x || a->shift.y != cameras->shift.y ||
            !distortions_match(views[i].distortion, views->distortion))
            return false;
    }
    return plan->list.count > 0;
}

static json_t *matrix_of(const plan *plan, const ochre_camera *camera, ochre_dvec3 origin)
{
    ochre_dvec3 eye = space_from_model(plan->space, ochre_dvec3_add(origin, ochre_dvec3_from_vec3(camera->position)));
    const double place[3] = {eye.x, eye.y, eye.z};
    const ochre_mat4 inverse = ochre_camera_view_from_world(camera);
    json_t *rows = json_array();
    for (size_t row = 0; row < 3; row++) {
        const float *turn = &inverse.m[4 * row];
        json_array_append_new(rows, json_pack("[ffff]", turn[0], turn[1], turn[2], place[row]));
    }
    json_array_append_new(rows, json_pack("[ffff]", 0.0, 0.0, 0.0, 1.0));
    return rows;
}

static json_t *frame_of(const plan *plan, const dataset_view *view, const ochre_camera *camera, ochre_dvec3 origin,
                        bool with_lens)
{
    json_t *frame = json_object();
    int failed = 0;
    for (file_kind kind = 0; kind < FILE_KIND_COUNT; kind++)
        if (view->files[kind])
            failed |= json_object_set_new(frame, file_transforms_key(kind),
                                          json_string(plan_name_in_folder(plan, view->files[kind])));
    if (view->shot.has_time) failed |= json_object_set_new(frame, "time", json_real(view->shot.time));
    if (with_lens) failed |= json_object_update_new(frame, lens_of(plan, camera, view));
    failed |= json_object_set_new(frame, "transform_matrix", matrix_of(plan, camera, origin));
    if (failed) json_decref(frame);
    return failed ? NULL : frame;
}

static json_t *header_of(const plan *plan, const ochre_camera *shared)
{
    const dataset_space *space = &plan->space;
    json_t *header = shared ? lens_of(plan, shared, plan->list.views) : json_object();
    json_object_set_new(header, "integer_depth_scale", json_real(1.0 / plan->list.depth_scale));
    json_object_set_new(header, "normal_space", json_string(plan->list.has_camera_normals ? "camera" : "model"));
    if (plan_is_transparent(plan)) json_object_set_new(header, "background", json_string("transparent"));
    if (plan->list.is_normalized)
        json_object_set_new(
            header, "normalization",
            json_pack("{s[fff] sf}", "center", space->center.x, space->center.y, space->center.z, "size", space->unit));
    return header;
}

/* A frame at a time, and each on a line, since a tree of a million would take gigabytes. */
static bool format(const plan *plan, const ochre_camera *cameras, ochre_dvec3 origin, text *out)
{
    static const char OPENING[] = ",\n  \"frames\": [";
    static const char CLOSING[] = "\n  ]\n}\n";
    bool is_shared = share_one_lens(plan, cameras);
    if (!append_object(out, "", header_of(plan, is_shared ? cameras : NULL), JSON_INDENT(2))) return false;
    out->bytes.count -= (uint32_t)strlen("\n}");
    bool ok = append(OPENING, strlen(OPENING), out) == 0;
    for (uint32_t i = 0; ok && i < plan->list.count; i++)
        ok = append_object(out, i ? ",\n    " : "\n    ",
                           frame_of(plan, &plan->list.views[i], &cameras[i], origin, !is_shared), 0);
    return ok && append(CLOSING, strlen(CLOSING), out) == 0;
}

ochre_result transforms_save(const plan *plan, const ochre_camera *cameras, ochre_dvec3 origin)
{
    text text = {plan->hooks};
    ochre_result result = format(plan, cameras, origin, &text)
                              ? file_write(plan->hooks, plan->transforms, text.bytes.items, text.bytes.count)
                              : FAIL(plan->hooks, OCHRE_ERROR_FILE,
                                     "%s: cannot write: a name is not UTF-8, or memory ran out", plan->transforms);
    memory_free(plan->hooks, text.bytes.items);
    return result;
}
