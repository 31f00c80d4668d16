/* The files that an imported model names. These formats often keep the paths of their author's disk, so a file is also
 * looked for by its name alone, in the usual places. The rules of paths.h hold for every place. */
#pragma once

#include "formats/load/loader.h"

/* Says nothing if the file is not found. `flags` are those of paths.h. */
bool companion_find(loader *load, const char *given, unsigned flags, byte_span *out);

/* Reports, as a defect, why it was not. */
void companion_report_missing(loader *load, const char *given, unsigned flags, const char *outcome);

/* Writes the model's own file name, with another extension. */
void companion_named_as_model(const loader *load, const char *extension, char *out, size_t size);
