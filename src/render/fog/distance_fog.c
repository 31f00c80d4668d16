/* Turns the distance fog into the GPU's record. */
#include "render/fog/fog.h"

static fog_record describe_fog(const ochre_fog *fog, double eye_height)
{
    fog_record record = {
        .color = ochre_vec3_scale(fog->color, 1 - fog->sky),
        .density = fog->density,
        .height = (float)(fog->height - eye_height),
        .falloff = fog->height_falloff,
        .sky = fog->sky,
        .delay = fog->end > fog->start ? 0 : fog->start,
    };
    if (fog->end > fog->start)
        record.ramp = (vec2){1 / (fog->end - fog->start), -fog->start / (fog->end - fog->start)};
    else if (fog->density == 0 && fog->height_falloff > 0)
        record.ramp.y = 1;
    return record;
}

void distance_fog_prepare(frame *frame)
{
    const ochre_fog *fog = &frame->scene->settings.fog;
    frame->constants.fog = describe_fog(fog, frame_eye(frame).y);
    if (fog->end > fog->start || fog->density > 0 || fog->height_falloff > 0) frame->features |= FEATURE_AIR;
}
