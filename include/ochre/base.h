/* Results, and the hooks through which the library logs and allocates. */
#ifndef OCHRE_BASE_H
#define OCHRE_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(OCHRE_BUILDING)
#define OCHRE_EXPORT __declspec(dllexport)
#elif defined(__GNUC__)
#define OCHRE_EXPORT __attribute__((visibility("default")))
#else
#define OCHRE_EXPORT
#endif

#ifdef __cplusplus
#define OCHRE_API extern "C" OCHRE_EXPORT
#else
#define OCHRE_API OCHRE_EXPORT
#endif

/* For the `format` attribute, to which mingw-w64's `printf` means Microsoft's old formats. */
#if defined(__MINGW32__) && !defined(__clang__)
#define OCHRE_PRINTF_STYLE gnu_printf
#else
#define OCHRE_PRINTF_STYLE printf
#endif

#define OCHRE_VERSION "0.2.0"

/* The OCHRE_VERSION of the library that is loaded, which may be newer than these headers. */
OCHRE_API const char *ochre_version(void);

/* A struct that begins with `struct_size` may gain fields in later versions. Start it from its inline `_default`
 * function, or from another language call the `_init` beside that with the size of your own declaration. The library
 * touches only that many bytes, and takes defaults for the rest. It refuses one that is zeroed or longer than its own.
 */

/* A call that fails has also logged one message, which names the cause. */
typedef enum ochre_result {
    OCHRE_OK,
    OCHRE_ERROR_ARGUMENT,    /* a value or a handle that the call cannot take */
    OCHRE_ERROR_MEMORY,      /* host or device memory ran out */
    OCHRE_ERROR_FILE,        /* a file cannot be found, read or written */
    OCHRE_ERROR_FORMAT,      /* a file's content is damaged or breaks its specification */
    OCHRE_ERROR_UNSUPPORTED, /* valid, but it needs something that this build or device lacks */
    OCHRE_ERROR_LIMIT,       /* past a documented limit */
    OCHRE_ERROR_SHADER,      /* a custom shader does not compile */
    OCHRE_ERROR_DEVICE,      /* no usable GPU, or the GPU failed */
    OCHRE_ERROR_VALIDATION,  /* the Vulkan validation layer, when asked for, found a fault */
} ochre_result;

/* In a function that returns an ochre_result: returns a call's failure, which the log has explained already. */
#define OCHRE_TRY(call)                                                                                                \
    do {                                                                                                               \
        ochre_result ochre_tried = (call);                                                                             \
        if (ochre_tried != OCHRE_OK) return ochre_tried;                                                               \
    } while (0)

typedef enum ochre_log_level {
    OCHRE_LOG_ERROR,
    OCHRE_LOG_WARNING,
} ochre_log_level;

typedef struct ochre_message {
    ochre_log_level level;
    ochre_result result; /* the kind of problem */
    const char *text;    /* UTF-8, with no final newline; valid during the call */
} ochre_message;

/* Holds the last error that was logged through the hooks that name it. Any threads and contexts may share one. */
typedef struct ochre_error_slot ochre_error_slot;

/* See ochre/jobs.h. */
typedef struct ochre_jobs ochre_jobs;

/* A null function, or a null pointer to the whole struct, selects stderr and the C library's heap.
 * Loading a model calls both functions from several threads. */
typedef struct ochre_hooks {
    void (*log)(void *user, const ochre_message *message);
    /* As realloc, aligned as malloc; a size of zero frees. */
    void *(*reallocate)(void *user, void *memory, size_t size);
    void *user;
    /* Multiplies the limits on what a file may hold, decode to and draw (docs/reliability.md). Zero: 1. */
    float limit_scale;
    /* Runs the work that is spread over cores. Null: a context keeps a thread pool of its own, and a call with no
     * context starts threads and ends them. */
    const ochre_jobs *jobs;
    /* Gets each error, as the log does. Null: a context keeps a slot of its own, for ochre_last_error. */
    ochre_error_slot *error_slot;
} ochre_hooks;

/* A `log` that drops every message, for programs that ask for errors. */
OCHRE_API void ochre_log_nothing(void *user, const ochre_message *message);

OCHRE_API ochre_result ochre_error_slot_create(const ochre_hooks *hooks, ochre_error_slot **out);

/* Contexts, assets, models and players that were made with it keep it until they end. Null is harmless. */
OCHRE_API void ochre_error_slot_destroy(ochre_error_slot *slot);

#define OCHRE_MAX_MESSAGE_BYTES 2048 /* with the final zero */

/* Returns the kind of the last error, or OCHRE_OK if there has been none, and copies as many whole characters of its
 * message as fit. Neither reading nor a later success clears it. With no capacity, `text` may be null. */
OCHRE_API ochre_result ochre_error_slot_read(ochre_error_slot *slot, char *text, size_t capacity);

/* Makes text from a file safe for a terminal: controls, direction marks and bytes that are not UTF-8 are spelled as
 * \x1b or \u202e. It stops once fewer than 7 bytes are left, and returns the rest of the text. */
OCHRE_API const char *ochre_escape_text(const char *text, char *out, size_t capacity);

/* A renderer on one GPU. Use it from one thread at a time; separate contexts are independent. */
typedef struct ochre_context ochre_context;

/* Resources. Zero is null. A handle whose resource was destroyed is reported and skipped, never reused. */
typedef struct ochre_texture {
    uint64_t id;
} ochre_texture;

typedef struct ochre_mesh {
    uint64_t id;
} ochre_mesh;

typedef struct ochre_material {
    uint64_t id;
} ochre_material;

typedef struct ochre_shader {
    uint64_t id;
} ochre_shader;

typedef struct ochre_environment {
    uint64_t id;
} ochre_environment;

typedef struct ochre_batch {
    uint64_t id;
} ochre_batch;

typedef struct ochre_model {
    uint64_t id;
} ochre_model;

#endif
