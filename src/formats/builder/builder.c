#include "formats/builder/stages.h"

#include "base/hooks.h"

bool builder_begin(asset_builder *builder, loader *load)
{
    *builder =
        (asset_builder){.load = load, .contents = NEW(&load->hooks, contents, 1), .default_material = OCHRE_NONE};
    contents *contents = builder->contents;
    if (!contents) return false;
    contents->hooks = load->options->hooks;
    hooks_retain(&contents->hooks);
    atomic_init(&contents->references, 1);
    load->contents = contents;
    contents->shown.file_name = loader_keep_text(load, load->name);
    contents->shown.generator = contents->shown.copyright = "";
    contents->shown.scene = OCHRE_NONE;
    builder->asset = KEEP(load, NULL, ochre_asset, 1);
    if (builder->asset) builder->asset->contents = contents;
    return loader_ok(load);
}

ochre_asset *builder_end(asset_builder *builder)
{
    builder_free_clips(builder);
    memory_free(&builder->load->hooks, builder->images.items);
    memory_free(&builder->load->hooks, builder->shapes.items);
    if (loader_ok(builder->load)) return builder->asset;
    if (builder->asset)
        ochre_asset_free(builder->asset);
    else
        contents_release(builder->contents);
    return NULL;
}

/* Images come first, since their files raise the limits. */
static bool plan(asset_builder *builder)
{
    return builder_plan_images(builder) && builder_plan_parts(builder) && builder_plan_shapes(builder) &&
           builder_check_draws(builder);
}

bool builder_finish(asset_builder *builder, builder_callbacks callbacks)
{
    builder->callbacks = callbacks;
    if (!builder->contents->first_joints && !builder_set_skins(builder, NULL, 0)) return false;
    /* The draws are checked again, since compressed shapes may hold more than they declare. */
    if (!builder_close_clips(builder) || !plan(builder) || !builder_decode(builder) || !builder_check_draws(builder))
        return false;
    builder_settle_materials(builder);
    if (builder_has_far_places(builder) && !builder_make_precise(builder)) return false;
    return builder_place_parts(builder) && builder_measure(builder) && builder_place_optics(builder) &&
           builder_check_overdraw(builder) &&
           loader_report_warnings(builder->load, builder->lost_geometry && builder->contents->shown.part_count == 0);
}
