/* What a photographer would choose for a model: where to stand, and the exposure. */
#pragma once

#include "stage.h"

/* Moves the orbit, without turning it, until the model's outline fills the picture. The target is kept if it was given.
 */
void compose_orbit(stage *stage, float aspect);

/* 1, unless one of the file's lights would burn the model out. */
float compose_exposure(const stage *stage);
