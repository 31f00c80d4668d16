#include "formats/assimp/importer.h"

#include <assimp/IOSystem.hpp>
#include <assimp/Importer.hpp>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <cstdio>
#include <cstring>
#include <exception>
#include <new>

namespace
{

constexpr float SHARPEST_SMOOTH_DEGREES = 60;

class files_in_memory : public Assimp::IOSystem
{
  public:
    explicit files_in_memory(const importer_job *job) : job(job)
    {
    }

    bool Exists(const char *name) const override
    {
        return find(name) != nullptr;
    }

    char getOsSeparator() const override
    {
        return '/';
    }

    Assimp::IOStream *Open(const char *name, const char * /* mode */) override
    {
        const importer_file *file = find(name);
        if (file == nullptr) return nullptr;
        return new Assimp::MemoryIOStream(static_cast<const uint8_t *>(file->bytes), file->size);
    }

    void Close(Assimp::IOStream *stream) override
    {
        delete stream;
    }

  private:
    const importer_file *find(const char *name) const
    {
        for (const importer_file *file : {&job->model, &job->library})
            if (file->name != nullptr && std::strcmp(file->name, name) == 0) return file;
        return nullptr;
    }

    const importer_job *job;
};

aiScene *parse(const importer_job *job, importer_error *error)
{
    Assimp::Importer importer;
    importer.SetIOHandler(new files_in_memory(job));
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_READ_CAMERAS, false);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_READ_LIGHTS, false);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_IGNORE_UP_DIRECTION, true);
    /* Otherwise a clip that holds a joint still loses that channel, and the joint jumps to its rest. */
    importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_OPTIMIZE_EMPTY_ANIMATION_CURVES, false);
    importer.SetPropertyFloat(AI_CONFIG_PP_GSN_MAX_SMOOTHING_ANGLE, SHARPEST_SMOOTH_DEGREES);
    unsigned steps = aiProcess_Triangulate;
    if (job->smooths) steps |= aiProcess_GenSmoothNormals;
    if (importer.ReadFile(job->model.name, steps) != nullptr) return importer.GetOrphanedScene();
    std::snprintf(error->cause, sizeof error->cause, "%s", importer.GetErrorString());
    if (importer.GetException()) std::rethrow_exception(importer.GetException());
    return nullptr;
}

} // namespace

aiScene *importer_parse(const importer_job *job, importer_error *error)
{
    *error = {};
    try {
        return parse(job, error);
    } catch (const std::bad_alloc &) {
        error->is_out_of_memory = true;
    } catch (const std::exception &exception) {
        std::snprintf(error->cause, sizeof error->cause, "%s", exception.what());
    }
    return nullptr;
}

void importer_free(aiScene *scene)
{
    delete scene;
}
