#include <ochre/base.h>

const char *ochre_version(void)
{
    return OCHRE_VERSION;
}
