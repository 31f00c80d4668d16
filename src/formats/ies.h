/* Photometric files in the format IES LM-63, of type C. */
#pragma once

#include "formats/text.h"

#include <ochre/image.h>

typedef struct photometry {
    ochre_image shares; /* of the peak, as OCHRE_RGBA16F, laid out as ochre/light.h says of a profile */
    float candela;      /* at the peak */
    float lumens;
} photometry;

ochre_result ies_decode(const ochre_hooks *hooks, byte_span file, const char *name, photometry *out);
