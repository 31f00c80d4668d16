/* Fails each allocation in turn, of the host's memory and of the device's. OCHRE_FAULT_SHARE=1 fails them all, and a
 * larger number one in so many, chosen by OCHRE_FAULT_SEED. With a share, the features whose kernels are slow to
 * compile are left out, unless OCHRE_FAULT_ALL_FEATURES is set.
 *
 * Much is allocated only once, so counting from the start of each attempt would pass some by. An allocation is known
 * instead by its call stack, and by how often the attempt has had that stack before. */
#include "support/loader.h"

#include "base/common.h"
#include "base/hash.h"
#include "support/host.h"
#include "support/museum.h"

#include <execinfo.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    USUAL_SHARE = 24,
    STACK_DEPTH = 24,
    MOST_SITES = 4096,
    SCRATCH_LIFE_FRAMES = 61,
};

typedef struct site {
    uint64_t stack;
    uint32_t calls; /* in this attempt */
    uint32_t tried; /* the first so many have had their turn */
} site;

typedef enum side {
    HOST,
    DEVICE,
} side;

static struct faults {
    pthread_mutex_t lock; /* a model is loaded on several threads */
    bool is_armed, has_fired;
    bool lasts;            /* after the first failure, the rest of the attempt gets nothing either */
    bool is_out_of_blocks; /* the allocator tries smaller ones, and other heaps */
    uint32_t share, random;
    site sites[MOST_SITES];
    uint32_t site_count;
    uint32_t injected[2];
} faults = {PTHREAD_MUTEX_INITIALIZER};

static site *find_site(void)
{
    void *stack[STACK_DEPTH];
    int depth = backtrace(stack, STACK_DEPTH);
    uint64_t hash = hash_bytes(0, stack, depth * sizeof *stack);
    site *site = faults.sites;
    while (site < faults.sites + faults.site_count && site->stack != hash)
        site++;
    if (site == faults.sites + MOST_SITES) abort();
    if (site == faults.sites + faults.site_count) faults.sites[faults.site_count++] = (struct site){hash};
    return site;
}

static bool must_fail(side side)
{
    pthread_mutex_lock(&faults.lock);
    site *site = faults.is_armed && !faults.has_fired ? find_site() : NULL;
    bool is_new = site && ++site->calls > site->tried;
    if (is_new) site->tried++;
    bool fails = is_new && test_random(&faults.random) * (float)faults.share < 1;
    faults.has_fired |= fails;
    faults.injected[side] += fails;
    fails |= faults.is_armed && faults.has_fired && faults.lasts;
    pthread_mutex_unlock(&faults.lock);
    if (fails && getenv("OCHRE_TEST_LOG")) {
        void *stack[STACK_DEPTH];
        backtrace_symbols_fd(stack, backtrace(stack, STACK_DEPTH), fileno(stderr));
    }
    return fails;
}

static void *reallocate(void *user, void *memory, size_t size)
{
    return size && must_fail(HOST) ? NULL : test_hooks(user).reallocate(user, memory, size);
}

/* These take the place of the loader's. Most buffers and images are cut from a block, so they fail by themselves too.
 */
/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, bugprone-macro-parentheses) */
#define MAY_FAIL(object)                                                                                               \
    VkResult vkCreate##object(VkDevice device, const Vk##object##CreateInfo *info,                                     \
                              const VkAllocationCallbacks *allocator, Vk##object *out)                                 \
    {                                                                                                                  \
        if (must_fail(DEVICE)) return VK_ERROR_OUT_OF_DEVICE_MEMORY;                                                   \
        return LOADER(vkCreate##object)(device, info, allocator, out);                                                 \
    }
MAY_FAIL(Buffer)
MAY_FAIL(Image)
MAY_FAIL(ImageView)
MAY_FAIL(ShaderModule)
MAY_FAIL(Semaphore)
MAY_FAIL(CommandPool)
MAY_FAIL(DescriptorPool)
MAY_FAIL(QueryPool)

/* Where a driver only prefers such a block, the allocator rightly does without it. */
static bool is_dedicated(const VkMemoryAllocateInfo *info)
{
    const VkBaseInStructure *link = info->pNext;
    while (link && link->sType != VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO)
        link = link->pNext;
    return link != NULL;
}

VkResult vkAllocateMemory(VkDevice device, const VkMemoryAllocateInfo *info, const VkAllocationCallbacks *allocator,
                          VkDeviceMemory *out)
{
    faults.is_out_of_blocks |= !is_dedicated(info) && must_fail(DEVICE);
    if (faults.is_out_of_blocks) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    return LOADER(vkAllocateMemory)(device, info, allocator, out);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name, bugprone-macro-parentheses) */

typedef struct trial {
    test_host host;
    museum museum;
    const exhibit *exhibit;
    uint64_t reference;
    ochre_material marked_glass;
    const tour *tour;
    bool has_toured;
    uint64_t tour_hash;
} trial;

typedef struct step {
    const char *name;
    ochre_result (*run)(trial *trial);
    void (*undo)(trial *trial);    /* after a failure; may be null */
    void (*recover)(trial *trial); /* between two faults; may be null */
} step;

/* Returns false, with the step done, once it has no allocation left to fail. */
static bool fail_next(trial *trial, const step *step)
{
    for (uint32_t i = 0; i < faults.site_count; i++)
        faults.sites[i].calls = 0;
    faults.has_fired = false;
    faults.is_armed = true;
    ochre_result result = step->run(trial);
    faults.is_armed = faults.is_out_of_blocks = false;

    int errors = atomic_exchange(&trial->host.errors, 0);
    if (faults.lasts) errors = MIN(errors, 1);
    if (result != (faults.has_fired ? OCHRE_ERROR_MEMORY : OCHRE_OK) || errors != faults.has_fired)
        fail_msg("%s, %s: result %d with %d errors, the last \"%s\"", step->name,
                 faults.has_fired ? "out of memory" : "with no fault", result, errors, trial->host.last_message);
    if (faults.has_fired) assert_non_null(strstr(trial->host.last_message, "memory"));
    return faults.has_fired;
}

static void sweep(trial *trial, step step)
{
    faults.site_count = 0;
    if (getenv("OCHRE_TEST_LOG")) fprintf(stderr, "%s\n", step.name);
    while (fail_next(trial, &step)) {
        if (step.undo) step.undo(trial);
        if (step.recover) step.recover(trial);
    }
}

static ochre_result create_context(trial *trial)
{
    ochre_desc desc = {MUSEUM_WIDTH, MUSEUM_HEIGHT, .validate = true, .hooks = test_hooks(&trial->host)};
    desc.hooks.reallocate = reallocate;
    desc.cache_folder = "";
    desc.window = trial->museum.window;
    desc.exact = true;
    return ochre_create(&desc, &trial->museum.gfx);
}

static void assert_nothing_is_left(trial *trial)
{
    assert_null(trial->museum.gfx);
    assert_int_equal(trial->host.live_allocations, 0);
}

/* Draws nothing, but reports what calls with no result have met. */
static ochre_result skip_frame(trial *trial)
{
    assert_ok(ochre_resize(trial->museum.gfx, 0, 0));
    return ochre_frame_end(trial->museum.gfx);
}

static ochre_result make_first_exhibit(trial *trial)
{
    return exhibits->make(&trial->museum);
}

static ochre_result make_exhibit(trial *trial)
{
    ochre_result made = trial->exhibit->make(&trial->museum);
    ochre_result ended = skip_frame(trial);
    return made != OCHRE_OK ? made : ended;
}

static void destroy_exhibit(trial *trial)
{
    trial->exhibit->destroy(&trial->museum);
}

static ochre_result draw_and_read(trial *trial)
{
    ochre_context *gfx = trial->museum.gfx;
    uint64_t picture;
    TRY(museum_picture(&trial->museum, &picture));
    assert_int_equal(picture, trial->reference);
    TRY(ochre_save_image(gfx, test_scratch_path("museum.exr")));
    return ochre_pick(gfx, trial->museum.target, ochre_v2(8, 8), &(uint32_t){0});
}

static void assert_it_draws(trial *trial)
{
    if (draw_and_read(trial) != OCHRE_OK) fail_msg("%s", trial->host.last_message);
}

static void assert_it_can_be_made(trial *trial)
{
    assert_ok(make_exhibit(trial));
    assert_it_draws(trial);
    destroy_exhibit(trial);
}

static void let_working_memory_go(trial *trial)
{
    for (int i = 0; i < SCRATCH_LIFE_FRAMES; i++)
        assert_ok(skip_frame(trial));
}

static void assert_it_draws_and_forget(trial *trial)
{
    assert_it_draws(trial);
    let_working_memory_go(trial);
}

/* What a context sets up once fails here, so one fault follows another with no good frame between. */
static void a_new_context_survives_each_failure(void **state)
{
    trial *trial = *state;
    sweep(trial, (step){"ochre_create", create_context, assert_nothing_is_left});
    /* An upload that was accepted must outlive the failure of the frame that was to carry it. */
    sweep(trial, (step){"the first upload", make_first_exhibit});
    sweep(trial, (step){"the first submission", skip_frame});
    for (trial->exhibit = exhibits + 1; trial->exhibit < exhibits + exhibit_count; trial->exhibit++)
        sweep(trial, (step){trial->exhibit->name, make_exhibit, destroy_exhibit});
    sweep(trial, (step){"the first frame", draw_and_read});
}

static void after_each_failure_the_same_step_gives_the_right_picture(void **state)
{
    trial *trial = *state;
    uint32_t resources = ochre_list_resources(trial->museum.gfx, NULL, 0);
    for (trial->exhibit = exhibits + 1; trial->exhibit < exhibits + exhibit_count; trial->exhibit++) {
        destroy_exhibit(trial);
        sweep(trial, (step){trial->exhibit->name, make_exhibit, destroy_exhibit, assert_it_can_be_made});
        assert_int_equal(ochre_list_resources(trial->museum.gfx, NULL, 0), resources);
    }
    assert_it_draws_and_forget(trial);
    sweep(trial, (step){"a frame", draw_and_read, .recover = assert_it_draws_and_forget});
}

static ochre_result edit_meshes(trial *trial)
{
    museum *museum = &trial->museum;
    ochre_geometry triangle = museum_posed_triangle();
    TRY(ochre_mesh_update(museum->gfx, museum->posed, &triangle));
    return ochre_mesh_update(museum->gfx, museum->cube, ochre_mesh_geometry(museum->gfx, museum->cube));
}

/* Each leaves things as they are, whether it fails or not. */
static ochre_result edit(trial *trial)
{
    museum *museum = &trial->museum;
    ochre_context *gfx = museum->gfx;
    TRY(edit_meshes(trial));
    TRY(ochre_material_update(gfx, museum->cutout, ochre_material_get(gfx, museum->cutout)));
    TRY(ochre_texture_write(gfx, museum->texture, 20, 9, &(ochre_image){1, 1, .pixels = (uint8_t[]){0, 0, 0, 255}}));
    TRY(ochre_terrain_update(gfx, museum->terrain, 0, 0, 4, 4));
    TRY(ochre_terrain_set_splat(gfx, museum->terrain, &(ochre_image){1, 1, .pixels = (uint8_t[]){255, 0, 0, 0}}));
    TRY(ochre_bake_probes(gfx, &museum->probe, 1, museum_surroundings, museum));
    TRY(ochre_bake_light_grid(gfx, museum->grid, museum_surroundings, museum));
    return ochre_shader_update(gfx, museum->shader, &(ochre_shader_desc){.source = MUSEUM_SHADER});
}

static void a_failed_edit_loses_nothing(void **state)
{
    trial *trial = *state;
    let_working_memory_go(trial);
    sweep(trial, (step){"an edit", edit, .recover = assert_it_draws_and_forget});
}

static void cleaning_up_needs_no_memory(void **state)
{
    trial *trial = *state;
    faults.lasts = true;
    for (trial->exhibit = exhibits + 1; trial->exhibit < exhibits + exhibit_count; trial->exhibit++) {
        destroy_exhibit(trial);
        sweep(trial, (step){trial->exhibit->name, make_exhibit, destroy_exhibit});
    }
    let_working_memory_go(trial);
    sweep(trial, (step){"a frame", draw_and_read});
    faults.lasts = false;
}

static ochre_result take_tour(trial *trial)
{
    uint64_t hash;
    TRY(trial->tour->take(&trial->museum, &hash));
    if (trial->has_toured) assert_int_equal(hash, trial->tour_hash);
    trial->tour_hash = hash;
    trial->has_toured = true;
    return OCHRE_OK;
}

static void assert_it_can_be_taken(trial *trial)
{
    if (take_tour(trial) != OCHRE_OK) fail_msg("%s: %s", trial->tour->name, trial->host.last_message);
    let_working_memory_go(trial);
}

/* The first sweep meets what a feature sets up once, and the second has a good result to compare with. */
static void each_feature_survives_each_failure(void **state)
{
    trial *trial = *state;
    uint32_t resources = ochre_list_resources(trial->museum.gfx, NULL, 0);
    for (trial->tour = tours; trial->tour < tours + tour_count; trial->tour++) {
        if (trial->tour->is_costly && faults.share > 1 && !getenv("OCHRE_FAULT_ALL_FEATURES")) continue;
        trial->has_toured = false;
        sweep(trial, (step){trial->tour->name, take_tour});
        assert_it_can_be_taken(trial);
        sweep(trial, (step){trial->tour->name, take_tour, .recover = assert_it_can_be_taken});
        /* The context keeps this for a studio's ground. */
        ochre_mesh_destroy(trial->museum.gfx, ochre_get_shape(trial->museum.gfx, OCHRE_SHAPE_PLANE));
        assert_int_equal(ochre_list_resources(trial->museum.gfx, NULL, 0), resources);
    }
    assert_it_draws(trial);
}

static ochre_result draw_with_every_pass(trial *trial)
{
    ochre_context *gfx = trial->museum.gfx;
    TRY(ochre_resize(gfx, MUSEUM_WIDTH, MUSEUM_HEIGHT));
    museum_light(&trial->museum);
    ochre_view view = ochre_view_default();
    view.antialiasing = OCHRE_ANTIALIASING_TEMPORAL;
    view.occlusion_culling = OCHRE_OCCLUSION_CULLING_ALWAYS;
    view.lighting = OCHRE_LIGHTING_VOLUMES;
    view.reflections.strength = view.motion_blur.strength = view.bloom.strength = view.god_rays.strength = 1;
    view.depth_of_field.focus_distance = view.lens.aberration = 1;
    view.effects[view.effect_count++] = (ochre_effect){OCHRE_EFFECT_BLUR, {.blur = 200}};
    ochre_set_view(gfx, &view);
    ochre_sky sky = ochre_sky_default();
    sky.atmosphere = ochre_atmosphere_default(100);
    ochre_set_sky(gfx, &sky);
    ochre_add_light(gfx,
                    &(ochre_light){.color = {1, 1, 1}, .direction = {0, 0, 1}, .shadows = true, .shadow_size = 64});
    exhibits->draw(&trial->museum);
    ochre_draw_mesh(gfx, trial->museum.cube, trial->marked_glass, ochre_mat4_identity());
    for (int which = 0; which < OCHRE_ATTACHMENT_COUNT; which++)
        ochre_get_attachment(gfx, (ochre_target){0}, which);
    return ochre_frame_end(gfx);
}

/* Its kernels take too long to compile for a sample. */
static void every_pass_survives_each_failure(void **state)
{
    trial *trial = *state;
    if (faults.share > 1) skip();
    ochre_material_desc desc = ochre_material_default();
    desc.transmission = desc.outline_width = 1;
    desc.stencil_write = true;
    assert_ok(ochre_material_create(trial->museum.gfx, &desc, &trial->marked_glass));
    sweep(trial, (step){"a frame with every pass", draw_with_every_pass});
    assert_it_draws(trial);
}

static void nothing_has_leaked(void **state)
{
    trial *trial = *state;
    museum_close(&trial->museum);
    assert_int_equal(trial->host.errors, 0);
    assert_int_equal(trial->host.live_allocations, 0);
    assert_true(faults.injected[HOST] > 0 && faults.injected[DEVICE] > 0);
    printf("%u allocations failed on the host, and %u on the device\n", faults.injected[HOST], faults.injected[DEVICE]);
}

static int draw_reference(void **state)
{
    static trial trial;
    faults.share = number_from_environment("OCHRE_FAULT_SHARE", USUAL_SHARE);
    faults.random = number_from_environment("OCHRE_FAULT_SEED", 1);
    assert_ok(museum_open(&trial.museum, museum_get_files(), (ochre_desc){0}));
    assert_ok(museum_picture(&trial.museum, &trial.reference));
    museum_close(&trial.museum);
    trial.museum = (museum){.files = museum_get_files(), .window = unseen_window_if_any()};
    *state = &trial;
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_context_survives_each_failure),
        cmocka_unit_test(after_each_failure_the_same_step_gives_the_right_picture),
        cmocka_unit_test(a_failed_edit_loses_nothing),
        cmocka_unit_test(cleaning_up_needs_no_memory),
        cmocka_unit_test(every_pass_survives_each_failure),
        cmocka_unit_test(each_feature_survives_each_failure),
        cmocka_unit_test(nothing_has_leaked),
    };
    return cmocka_run_group_tests(tests, draw_reference, NULL);
}
