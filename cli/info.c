/* ochre info: the devices, or what a file holds. */
#include "load.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_DEVICES = 64
};

/* `describe` is called twice: for the length, and for the text. */
static int print_json(size_t (*describe)(const void *subject, char *out, size_t size), const void *subject)
{
    size_t length = describe(subject, NULL, 0);
    char *text = length ? malloc(length + 1) : NULL;
    bool is_whole = text && describe(subject, text, length + 1) == length;
    if (is_whole)
        puts(text);
    else
        complain("out of memory");
    free(text);
    return is_whole ? EXIT_SUCCESS : EXIT_FAILURE;
}

typedef struct device_list {
    const ochre_device_info *devices;
    uint32_t count;
} device_list;

static size_t describe_devices(const void *subject, char *out, size_t size)
{
    const device_list *list = subject;
    return ochre_devices_json(list->devices, list->count, out, size);
}

static size_t describe_contents(const void *subject, char *out, size_t size)
{
    return ochre_contents_json(subject, out, size);
}

static int list_devices(bool as_json)
{
    ochre_device_info devices[MAX_DEVICES];
    uint32_t count = 0;
    if (ochre_list_devices(&MESSAGE_HOOKS, devices, MAX_DEVICES, &count) != OCHRE_OK) return EXIT_FAILURE;
    if (count > MAX_DEVICES) count = MAX_DEVICES;
    if (as_json) return print_json(describe_devices, &(device_list){devices, count});
    if (count == 0) puts("No Vulkan device was found.");
    for (uint32_t i = 0; i < count; i++) {
        const ochre_device_info *device = &devices[i];
        printf("%u: %s%s\n", i, device->name, device->software ? " (software)" : "");
        printf("   driver  %s\n   uuid    %s\n   memory  %u MB\n", device->driver, device->uuid, device->memory_mb);
        if (device->lacks[0])
            printf("   cannot be used: it lacks %s\n", device->lacks);
        else
            printf("   usable, with the %s rasteriser and rays in %s\n", raster_name(device->raster),
                   device->rays == OCHRE_RAYS_HARDWARE ? "hardware" : "compute");
    }
    return EXIT_SUCCESS;
}

static void print_text(const char *text)
{
    while (*text) {
        char safe[256];
        text = ochre_escape_text(text, safe, sizeof safe);
        fputs(safe, stdout);
    }
}

static void print_field(const char *label, const char *text)
{
    if (!*text) return;
    printf("%-12s", label);
    print_text(text);
    putchar('\n');
}

static void print_count(const char *label, uint64_t count)
{
    printf("%-12s%" PRIu64 "\n", label, count);
}

/* Starts the line of a list's item, after the list's heading if it is the first. */
static void print_item(const char *label, uint32_t index, uint32_t count, const char *name)
{
    if (index == 0) print_count(label, count);
    printf("  %u: ", index);
    print_text(*name ? name : "(unnamed)");
}

/* Six digits would put a model at map coordinates metres from where it is. */
static void print_place(const ochre_contents *contents)
{
    ochre_vec3 size = ochre_box_size(contents->relative_bounds);
    ochre_dvec3 center =
        ochre_dvec3_add(contents->origin, ochre_dvec3_from_vec3(ochre_box_center(contents->relative_bounds)));
    int digits = ochre_dvec3_is_zero(contents->origin) ? 6 : 12;
    printf("size        %g x %g x %g\n", size.x, size.y, size.z);
    printf("centre      %.*g,%.*g,%.*g\n", digits, center.x, digits, center.y, digits, center.z);
}

static void print_summary(const ochre_contents *contents)
{
    print_field("file", contents->file_name);
    print_field("generator", contents->generator);
    print_field("copyright", contents->copyright);
    for (uint32_t i = 0; i < contents->extension_count; i++)
        print_field(i ? "" : "extensions", contents->extensions[i]);
    print_place(contents);
    print_count("triangles", contents->triangle_count);
    print_count("vertices", contents->vertex_count);
    print_count("nodes", contents->node_count);
    print_count("parts", contents->part_count);
    print_count("images", contents->image_count);
    uint64_t morph_count = 0;
    for (uint32_t i = 0; i < contents->node_count; i++)
        morph_count += contents->nodes[i].morph_count;
    if (morph_count) print_count("morphs", morph_count);
}

static void print_lists(const ochre_contents *contents)
{
    static const char *const light_types[] = {"directional", "point", "spot"};
    static const char *const alpha_modes[] = {"opaque", "cutout", "blended", "additive"};
    for (uint32_t i = 0; i < contents->scene_count; i++) {
        print_item("scenes", i, contents->scene_count, contents->scenes[i]);
        puts(i == contents->scene ? ", shown" : "");
    }
    for (uint32_t i = 0; i < contents->material_count; i++) {
        const ochre_material_desc *desc = &contents->materials[i].desc;
        print_item("materials", i, contents->material_count, contents->materials[i].name);
        printf(", %s%s%s\n", alpha_modes[desc->alpha_mode], desc->double_sided ? ", double-sided" : "",
               desc->unlit ? ", unlit" : "");
    }
    for (uint32_t i = 0; i < contents->variant_count; i++) {
        print_item("variants", i, contents->variant_count, contents->variants[i].name);
        putchar('\n');
    }
    for (uint32_t i = 0; i < contents->skin_count; i++) {
        print_item("skins", i, contents->skin_count, contents->skins[i].name);
        printf(", %u joints\n", contents->skins[i].joint_count);
    }
    for (uint32_t i = 0; i < contents->clip_count; i++) {
        print_item("clips", i, contents->clip_count, contents->clips[i].name);
        printf(", %g s\n", contents->clips[i].duration);
    }
    for (uint32_t i = 0; i < contents->camera_count; i++) {
        print_item("cameras", i, contents->camera_count, contents->cameras[i].name);
        puts(contents->cameras[i].camera.ortho_half_height > 0 ? ", orthographic" : ", perspective");
    }
    for (uint32_t i = 0; i < contents->light_count; i++) {
        print_item("lights", i, contents->light_count, contents->lights[i].name);
        printf(", %s\n", light_types[contents->lights[i].light.type]);
    }
}

/* A node's parts are next to one another. */
static void print_ids(const ochre_contents *contents)
{
    if (contents->part_count) puts("ids         as --ids writes them; 0 is the background");
    for (uint32_t i = 0; i < contents->part_count; i++) {
        const ochre_part *part = &contents->parts[i];
        if (i > 0 && part->node == part[-1].node) continue;
        printf("  %u: node %u", OCHRE_FIRST_NODE_ID + part->node, part->node);
        if (*contents->nodes[part->node].name) putchar(' ');
        print_text(contents->nodes[part->node].name);
        if (*part->mesh_name) fputs(", mesh ", stdout);
        print_text(part->mesh_name);
        putchar('\n');
    }
}

int command_info(const options *options)
{
    if (!options->dataset.model) return list_devices(options->json);
    ochre_asset *asset;
    if (load_asset(options, options->dataset.model, &asset) != OCHRE_OK) return EXIT_FAILURE;
    const ochre_contents *contents = ochre_asset_contents(asset);
    int status = options->json ? print_json(describe_contents, contents) : EXIT_SUCCESS;
    if (!options->json) {
        print_summary(contents);
        print_lists(contents);
        print_ids(contents);
    }
    ochre_asset_free(asset);
    return status;
}
