/* strcasecmp and strncasecmp, which Windows has under other names. */
#pragma once

#include <string.h>

#ifndef _WIN32
#include <strings.h>
#elif !defined(strcasecmp)
#define strcasecmp _stricmp
#define strncasecmp _strnicmp
#endif
