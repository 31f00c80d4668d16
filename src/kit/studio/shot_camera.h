/* The camera that a shot asks for. */
#pragma once

#include "kit/studio/framing.h"

/* In the world. The subject is posed for the shot, and has these bounds then. */
ochre_result shot_camera(framing *framing, const subject *subject, ochre_box bounds, const ochre_shot *shot,
                         ochre_camera *out);
