/* Lets Filament draw with no display. Debian builds it for GLX alone. */
#pragma once

#include <backend/Platform.h>

#include <string>

/* On the first EGL device that has OpenGL 4.1, whose name it gives. Null if there is none. */
filament::backend::Platform *make_egl_platform(std::string *device_name);
