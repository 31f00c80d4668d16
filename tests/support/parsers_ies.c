#include "formats/ies.h"
#include "support/parsers.h"

#include <math.h>

static bool ies_specimen(uint32_t index, buffer *out)
{
    static const char *const TEXTS[] = {
        "IESNA:LM-63-2002\r\nTILT=NONE\r\n1 -1 1 3 1 1 2 0 0 0\r\n1 1 10\r\n0 45 90\r\n0\r\n100 80.5 0\r\n",
        "TILT=INCLUDE\n1 2 0 90 1 .9\n1,1000,2.5,2,3,1,1,0,0,0,1,1,10\n0,180\n90,180,270\n1,2,3,4,5,6e1",
        "TILT=NONE\n1 -1 1 2 4 1 2 0 0 0 1 1 10 90 180 0 90 180 270 1 2 3 4 5 6 7 8",
    };
    out->size = 0;
    if (index < COUNT_OF(TEXTS)) append(out, TEXTS[index], strlen(TEXTS[index]));
    return out->size > 0;
}

static bool check_ies(const uint8_t *bytes, size_t size)
{
    test_host host = {0};
    ochre_hooks hooks = test_hooks(&host);
    photometry lamp;
    ochre_result result = ies_decode(&hooks, (byte_span){bytes, size}, "specimen", &lamp);
    assert_true(isfinite(lamp.candela) && lamp.lumens >= 0 && lamp.lumens <= 4.01f * OCHRE_PI * lamp.candela);
    ochre_image_free(&lamp.shares);
    return assert_clean_outcome(&host, result);
}

const parser IES_PARSER = {"ies", ies_specimen, check_ies};
