/* A user's C++ program on the app library. `app --shot FILE` saves the picture of square.h. */
#include "square.h"

#include <ochre/app.h>

#include <memory>

int main(int argc, char **argv)
{
    /* This brings in the C++ runtime, which the library's dependencies share. */
    const auto square = std::make_shared<ochre_model>();
    ochre_app_desc desc = {};
    desc.gfx.width = desc.gfx.height = PICTURE_SIDE;
    desc.user = square.get();
    desc.init = [](ochre_app *app) {
        return ochre_model_load(app->gfx, "square.gltf", static_cast<ochre_model *>(app->user));
    };
    desc.draw = [](ochre_app *app) { draw_square(app->gfx, *static_cast<ochre_model *>(app->user)); };
    desc.argc = argc;
    desc.argv = argv;
    return ochre_app_run(&desc);
}
