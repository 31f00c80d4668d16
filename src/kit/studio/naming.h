/* Gives a plan's views the paths of their files. */
#pragma once

#include "kit/studio/plan.h"

/* Fills in {name} and {frame}, and lays out a data set's folder with its transforms.json. */
ochre_result name_files(plan *plan);
