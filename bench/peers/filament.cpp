/* peer.h on Filament 1.9.25 and OpenGL. What is not set here keeps Filament's default. */
#include "egl.h"
#include "peer.h"

#include <filament/Camera.h>
#include <filament/Engine.h>
#include <filament/IndexBuffer.h>
#include <filament/IndirectLight.h>
#include <filament/LightManager.h>
#include <filament/Material.h>
#include <filament/RenderableManager.h>
#include <filament/Renderer.h>
#include <filament/Scene.h>
#include <filament/SwapChain.h>
#include <filament/Texture.h>
#include <filament/TransformManager.h>
#include <filament/VertexBuffer.h>
#include <filament/View.h>
#include <filament/Viewport.h>
#include <geometry/SurfaceOrientation.h>
#include <utils/EntityManager.h>

#include <atomic>
#include <cstring>
#include <memory>
#include <vector>

using namespace filament;
using namespace filament::math;

namespace
{

/* The inverse of the default camera's exposure (f/16, 1/125 s, ISO 100). It brings Ochre's light levels to Filament's.
 */
constexpr float LUX_PER_UNIT = 1.2F * 16 * 16 * 125;

/* Filament's command buffer holds 1 MiB, and adding objects does not flush it. */
constexpr size_t OBJECTS_PER_FLUSH = 256;

const uint8_t lit_package[] = {
#include "lit.inc"
};

struct Mesh {
    VertexBuffer *vertices;
    IndexBuffer *indices;
    Box bounds;
};

struct Paint {
    MaterialInstance *instance;
    bool casts_shadows;
};

float3 convert(ochre_vec3 vector)
{
    return {vector.x, vector.y, vector.z};
}

float4 convert(ochre_color color)
{
    return {color.r, color.g, color.b, color.a};
}

utils::Entity make_entity()
{
    return utils::EntityManager::get().create();
}

} // namespace

struct peer {
    std::string device;
    Engine *engine;
    SwapChain *output;
    Renderer *renderer;
    Scene *scene;
    View *view;
    Material *lit;
    std::vector<Mesh> meshes;
    std::vector<Paint> paints;
    size_t object_count;
};

static void add_sun(peer *peer, const peer_desc *desc)
{
    LightManager::ShadowOptions shadow;
    shadow.mapSize = desc->sun.shadow_size;
    shadow.shadowFarHint = desc->z_far;
    utils::Entity sun = make_entity();
    LightManager::Builder(LightManager::Type::SUN)
        .direction(convert(desc->sun.direction))
        .intensity(desc->sun.color.x * LUX_PER_UNIT)
        .castShadows(desc->sun.shadows)
        .shadowOptions(shadow)
        .build(*peer->engine, sun);
    peer->scene->addEntity(sun);
}

/* A white environment: a cube of one texel a face, and one band of spherical harmonics. */
static void add_ambient(peer *peer, float ambient)
{
    static const std::vector<uint8_t> white(6 * 4, UINT8_MAX);
    Texture *cube = Texture::Builder()
                        .sampler(Texture::Sampler::SAMPLER_CUBEMAP)
                        .format(Texture::InternalFormat::RGBA8)
                        .build(*peer->engine);
    cube->setImage(*peer->engine, 0, {white.data(), white.size(), Texture::Format::RGBA, Texture::Type::UBYTE},
                   Texture::FaceOffsets(4));
    const float3 band(1);
    peer->scene->setIndirectLight(IndirectLight::Builder()
                                      .reflections(cube)
                                      .irradiance(1, &band)
                                      .intensity(ambient * LUX_PER_UNIT)
                                      .build(*peer->engine));
}

static View *make_view(peer *peer, const peer_desc *desc)
{
    View *view = peer->engine->createView();
    view->setScene(peer->scene);
    view->setCamera(peer->engine->createCamera(make_entity()));
    view->setViewport({0, 0, desc->width, desc->height});
    view->setShadowingEnabled(desc->sun.shadows);

    View::AmbientOcclusionOptions occlusion;
    View::BloomOptions bloom;
    occlusion.enabled = bloom.enabled = desc->effects;
    view->setAmbientOcclusionOptions(occlusion);
    view->setBloomOptions(bloom);
    view->setAntiAliasing(desc->effects ? View::AntiAliasing::FXAA : View::AntiAliasing::NONE);
    return view;
}

peer *peer_create(const peer_desc *desc)
{
    auto made = std::make_unique<peer>();
    backend::Platform *platform = make_egl_platform(&made->device);
    if (platform == nullptr) return nullptr;
    made->engine = Engine::create(Engine::Backend::OPENGL, platform);
    if (made->engine == nullptr) return nullptr;

    made->output = made->engine->createSwapChain(desc->width, desc->height, SwapChain::CONFIG_READABLE);
    made->renderer = made->engine->createRenderer();
    Renderer::ClearOptions clear;
    clear.clear = true;
    clear.clearColor = convert(desc->sky);
    made->renderer->setClearOptions(clear);
    made->scene = made->engine->createScene();
    made->view = make_view(made.get(), desc);
    made->lit = Material::Builder().package(lit_package, sizeof lit_package).build(*made->engine);
    add_sun(made.get(), desc);
    add_ambient(made.get(), desc->ambient);
    return made.release();
}

const char *peer_device(const peer *renderer)
{
    return renderer->device.c_str();
}

uint32_t peer_add_mesh(peer *renderer, const ochre_geometry *geometry)
{
    Engine &engine = *renderer->engine;
    size_t count = geometry->vertex_count;
    std::vector<short4> frames(count);
    std::unique_ptr<filament::geometry::SurfaceOrientation> orientation(
        filament::geometry::SurfaceOrientation::Builder()
            .vertexCount(count)
            .normals(reinterpret_cast<const float3 *>(geometry->normals))
            .build());
    orientation->getQuats(frames.data(), count);

    Mesh mesh;
    mesh.vertices = VertexBuffer::Builder()
                        .vertexCount(count)
                        .bufferCount(2)
                        .attribute(POSITION, 0, VertexBuffer::AttributeType::FLOAT3)
                        .attribute(TANGENTS, 1, VertexBuffer::AttributeType::SHORT4)
                        .normalized(TANGENTS)
                        .build(engine);
    mesh.vertices->setBufferAt(engine, 0, {geometry->positions, count * sizeof *geometry->positions});
    mesh.vertices->setBufferAt(engine, 1, {frames.data(), count * sizeof frames[0]});
    mesh.indices =
        IndexBuffer::Builder().indexCount(geometry->index_count).bufferType(IndexBuffer::IndexType::UINT).build(engine);
    mesh.indices->setBuffer(engine, {geometry->indices, geometry->index_count * sizeof *geometry->indices});
    engine.flushAndWait(); /* the arrays are only lent */

    ochre_box bounds = ochre_geometry_bounds(geometry);
    mesh.bounds.set(convert(bounds.min), convert(bounds.max));
    renderer->meshes.push_back(mesh);
    return renderer->meshes.size() - 1;
}

uint32_t peer_add_material(peer *renderer, const ochre_material_desc *desc)
{
    MaterialInstance *instance = renderer->lit->createInstance();
    instance->setParameter("color", convert(desc->base_color));
    instance->setParameter("metallic", desc->metallic);
    instance->setParameter("roughness", desc->roughness);
    renderer->paints.push_back({instance, !desc->no_shadow});
    return renderer->paints.size() - 1;
}

void peer_add_object(peer *renderer, uint32_t mesh, uint32_t material, ochre_mat4 world_from_mesh)
{
    const Mesh &shape = renderer->meshes[mesh];
    const Paint &paint = renderer->paints[material];
    mat4f transform;
    std::memcpy(&transform[0][0], &world_from_mesh, sizeof transform);

    utils::Entity object = make_entity();
    renderer->engine->getTransformManager().create(object, {}, transform);
    RenderableManager::Builder(1)
        .geometry(0, RenderableManager::PrimitiveType::TRIANGLES, shape.vertices, shape.indices)
        .material(0, paint.instance)
        .boundingBox(shape.bounds)
        .castShadows(paint.casts_shadows)
        .receiveShadows(true)
        .build(*renderer->engine, object);
    renderer->scene->addEntity(object);
    if (++renderer->object_count % OBJECTS_PER_FLUSH == 0) peer_wait(renderer);
}

void peer_draw(peer *renderer, const ochre_camera *camera, void *pixels)
{
    const Viewport &size = renderer->view->getViewport();
    Camera &lens = renderer->view->getCamera();
    lens.setProjection(camera->fov_y * 180 / OCHRE_PI, double(size.width) / size.height, camera->z_near, camera->z_far);
    lens.lookAt(convert(camera->position), convert(camera->target), {0, 1, 0});

    /* Its result advises skipping a frame when the GPU is behind, and every frame here is drawn. */
    renderer->renderer->beginFrame(renderer->output);
    renderer->renderer->render(renderer->view);
    std::atomic<bool> done = pixels == nullptr;
    if (!done) {
        auto arrive = [](void *, size_t, void *flag) { *static_cast<std::atomic<bool> *>(flag) = true; };
        size_t bytes = ochre_image_level_size(OCHRE_RGBA8, size.width, size.height);
        renderer->renderer->readPixels(0, 0, size.width, size.height,
                                       {pixels, bytes, Texture::Format::RGBA, Texture::Type::UBYTE, arrive, &done});
    }
    renderer->renderer->endFrame();
    while (!done)
        peer_wait(renderer);
}

void peer_wait(peer *renderer)
{
    renderer->engine->flushAndWait();
}
