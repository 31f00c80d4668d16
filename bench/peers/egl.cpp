#include "egl.h"

#include <backend/DriverEnums.h>

#define EGL_NO_X11
#include <epoxy/egl.h>
#include <epoxy/gl.h>

#include <cstdlib>

/* Filament exports this class, but does not install its header. */
namespace filament::backend
{
class OpenGLPlatform : public DefaultPlatform
{
  public:
    ~OpenGLPlatform() noexcept override;
    static Driver *createDefaultDriver(OpenGLPlatform *platform, void *shared_context);
};
} // namespace filament::backend

namespace
{

using namespace filament::backend;

constexpr EGLint MAX_DEVICES = 16;

class EglPlatform final : public OpenGLPlatform
{
  public:
    bool open(EGLDeviceEXT device, std::string *name)
    {
        const EGLint buffer[] = {EGL_SURFACE_TYPE,
                                 EGL_PBUFFER_BIT,
                                 EGL_RENDERABLE_TYPE,
                                 EGL_OPENGL_BIT, //
                                 EGL_RED_SIZE,
                                 8,
                                 EGL_ALPHA_SIZE,
                                 8,
                                 EGL_DEPTH_SIZE,
                                 24,
                                 EGL_NONE};
        const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 1, EGL_NONE};
        /* With this extension, Mesa 22's software driver garbles Filament's tone mapping. */
        if (epoxy_extension_in_string(eglQueryDeviceStringEXT(device, EGL_EXTENSIONS), "EGL_MESA_device_software"))
            setenv("MESA_EXTENSION_OVERRIDE", "-GL_EXT_shader_framebuffer_fetch", 0);

        EGLint found = 0;
        display = eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
        if (eglInitialize(display, nullptr, nullptr) == EGL_TRUE) eglChooseConfig(display, buffer, &config, 1, &found);
        if (found == 0) return false;

        eglBindAPI(EGL_OPENGL_API);
        context = eglCreateContext(display, config, EGL_NO_CONTEXT, version);
        if (context == EGL_NO_CONTEXT) return false;
        /* A context that is first used with no surface never draws to one. */
        uint64_t flags = 0;
        first_surface = createSwapChain(1, 1, flags);
        use(first_surface);
        *name = reinterpret_cast<const char *>(glGetString(GL_RENDERER));
        eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        return true;
    }

    int getOSVersion() const noexcept override
    {
        return 0;
    }

    /* This and the rest run on Filament's own thread. */
    Driver *createDriver(void *shared_context) noexcept override
    {
        eglBindAPI(EGL_OPENGL_API);
        use(first_surface);
        return createDefaultDriver(this, shared_context);
    }

    /* OpenGLPlatform's own virtual functions, in their order in 1.9.25. Those after them serve video, and are not
     * called. */
    virtual void terminate()
    {
    }
    virtual SwapChain *createSwapChain(void * /*window*/, uint64_t & /*flags*/)
    {
        return nullptr;
    }
    virtual SwapChain *createSwapChain(uint32_t width, uint32_t height, uint64_t & /*flags*/)
    {
        const EGLint size[] = {EGL_WIDTH, EGLint(width), EGL_HEIGHT, EGLint(height), EGL_NONE};
        return static_cast<SwapChain *>(eglCreatePbufferSurface(display, config, size));
    }
    virtual void destroySwapChain(SwapChain *chain)
    {
        eglDestroySurface(display, chain);
    }
    virtual void createDefaultRenderTarget(uint32_t &target, uint32_t &color, uint32_t &depth)
    {
        target = color = depth = 0;
    }
    virtual void makeCurrent(SwapChain *chain, SwapChain * /*read*/)
    {
        if (chain != eglGetCurrentSurface(EGL_DRAW)) use(chain);
    }
    virtual void commit(SwapChain * /*chain*/)
    {
        glFlush();
    }
    virtual void setPresentationTime(int64_t /*nanoseconds*/)
    {
    }
    virtual bool canCreateFence()
    {
        return false;
    }
    virtual Fence *createFence()
    {
        return nullptr;
    }
    virtual void destroyFence(Fence * /*fence*/)
    {
    }
    virtual FenceStatus waitFence(Fence * /*fence*/, uint64_t /*timeout*/)
    {
        return FenceStatus::CONDITION_SATISFIED;
    }

  private:
    void use(EGLSurface surface)
    {
        eglMakeCurrent(display, surface, surface, context);
    }

    EGLDisplay display = EGL_NO_DISPLAY;
    EGLConfig config = nullptr;
    EGLContext context = EGL_NO_CONTEXT;
    EGLSurface first_surface = EGL_NO_SURFACE;
};

} // namespace

Platform *make_egl_platform(std::string *device_name)
{
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count = 0;
    if (epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_device_base"))
        eglQueryDevicesEXT(MAX_DEVICES, devices, &count);
    auto *platform = new EglPlatform;
    for (EGLint i = 0; i < count; i++)
        if (platform->open(devices[i], device_name)) return platform;
    delete platform;
    return nullptr;
}
