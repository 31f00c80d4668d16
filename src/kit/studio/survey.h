/* Looks at the files that are there, to find what a plan still has to draw. */
#pragma once

#include "kit/studio/plan.h"

/* Sets what is wanted. It fails if a file that is not Ochre's stands in the way. */
ochre_result survey_files(plan *plan);
