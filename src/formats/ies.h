/* Photometric files in the format IES LM-63, of type C. */
#pragma once

#include "formats/text.h"

#include <ochre/image.h>

/* How a discharge lamp dims as it is tilted from the way that it hung when it was measured. */
typedef struct tilt_factors {
    float at_degree[181];
} tilt_factors;

float tilt_factor(const tilt_factors *factors, float radians);

typedef struct photometry {
    ochre_image shares; /* of the peak, as OCHRE_RGBA16F, laid out as ochre/light.h says of a profile */
    float candela;      /* at the peak */
    float lumens;
    bool has_tilts;
    tilt_factors tilts;
} photometry;

ochre_result ies_decode(const ochre_hooks *hooks, byte_span file, const char *name, photometry *out);
