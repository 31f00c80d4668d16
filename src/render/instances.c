#include "render/instances.h"

#include "resources/placement.h"
#include "shaders.h"

/* Leaves a gap for each copy. */
static void upload_immediate(gpu *gpu, const scene_queue *queue, gpu_address instances)
{
    if (queue->instance_count == 0) return;
    const copy_queue *copies = &queue->copies;
    gpu_address source = queue->instance_buffers[queue->slot]->address;
    for (uint32_t i = 0, done = 0; done < queue->instance_count; i++) {
        const copy_job *next = i < copies->jobs.count ? &copies->jobs.items[i] : NULL;
        uint32_t copied = next ? next->first : copies->instance_count;
        uint32_t end = next ? next->place - copied : queue->instance_count;
        if (end > done)
            gpu_copy(gpu, instances + (done + copied) * sizeof(instance), source + done * sizeof(instance),
                     (end - done) * sizeof(instance));
        done = end;
    }
}

/* Each camera of a group gets its own copy of every billboard, after the instances. */
static gpu_address upload_instances(world *world, gpu *gpu, const scene_queue *queue)
{
    uint32_t count = queue_next_place(queue);
    uint64_t turned = world->desc.most_cameras > 1 ? (uint64_t)world->desc.most_cameras * queue->billboards.count : 0;
    gpu_address instances =
        count ? gpu_scratch_buffer(gpu, "instances", (count + turned) * sizeof(instance))->address : 0;
    upload_immediate(gpu, queue, instances);
    world->billboards =
        (billboards_args){.instances = instances, .count = queue->billboards.count, .first_copy = count};
    if (queue->billboards.count) world->billboards.billboards = UPLOAD_ARRAY(gpu, "billboards", queue->billboards);
    return instances;
}

/* Gives the copies room for the extras that they write, from `*extra_count` on. */
static gpu_address upload_details(const world *world, gpu *gpu, const copy_queue *copies, uint32_t *extra_count)
{
    uint64_t size = (1 + copies->details.count) * sizeof(copy_details);
    gpu_address address = gpu_scratch_buffer(gpu, "details of copies", size)->address;
    copy_details *staged = gpu_stage(gpu, address, size);
    if (staged) *staged++ = (copy_details){0};
    for (uint32_t i = 0; staged && i < copies->details.count; i++) {
        const queued_details *queued = &copies->details.items[i];
        copy_details details = queued->shared;
        details.has_moved &= world->objects_have_moved;
        details.first_extra = *extra_count;
        *extra_count += details.has_moved ? queued->instance_count : queued->source_extra_count;
        staged[i] = details;
    }
    return address;
}

static gpu_address upload_extras(gpu *gpu, const scene_queue *queue, uint32_t count)
{
    gpu_address extras = gpu_scratch_buffer(gpu, "extras", count * sizeof(draw_extra))->address;
    draw_extra *shared = gpu_stage(gpu, extras, (queue->last_mode_extra + 1) * sizeof *shared);
    for (uint32_t mode = 0; shared && mode <= queue->last_mode_extra; mode++)
        shared[mode] = extra_of_mode(mode);
    gpu_upload(gpu, extras + sizeof(draw_extra[DRAW_MODE_COUNT]), queue->extras.items,
               queue->extras.count * sizeof(draw_extra));
    return extras;
}

/* The listed boxes come first, and then those that the GPU places. */
static gpu_address upload_boxes(gpu *gpu, const copy_queue *copies)
{
    uint64_t size = (copies->boxes.count + copies->placed_box_count) * sizeof(chunk_bounds);
    gpu_address boxes = gpu_scratch_buffer(gpu, "boxes of copies", size)->address;
    chunk_bounds *staged = copies->boxes.count ? gpu_stage(gpu, boxes, copies->boxes.count * sizeof *staged) : NULL;
    for (uint32_t i = 0; staged && i < copies->boxes.count; i++) {
        const listed_box *box = &copies->boxes.items[i];
        staged[i] = box->filled == CHUNK_SIZE ? chunk_bounds_of(narrow_box(box->bounds))
                                              : (chunk_bounds){.extent = {ENDLESS, ENDLESS, ENDLESS}};
    }
    return boxes;
}

static void upload_segments(world *world, gpu *gpu, gpu_address instances, gpu_address listed, gpu_address placed)
{
    const scene_queue *queue = &world->desc.scene->queue;
    world->segment_count = queue->segments.count;
    world->segments = gpu_scratch_buffer(gpu, "segments", queue->segments.count * sizeof(segment))->address;
    segment *staged = gpu_stage(gpu, world->segments, queue->segments.count * sizeof(segment));
    for (uint32_t i = 0; staged && i < queue->segments.count; i++) {
        const queued_segment *queued = &queue->segments.items[i];
        segment run = queued->run;
        if (queued->boxes != BOXES_OF_BATCH) run.instances += instances;
        if (queued->boxes == BOXES_LISTED) run.chunks = listed + queued->first_box * sizeof(chunk_bounds);
        if (queued->boxes == BOXES_PLACED) run.chunks = placed + queued->first_box * sizeof(chunk_bounds);
        run.first_chunk = world->chunk_count;
        world->chunk_count += divide_up(run.count, CHUNK_SIZE);
        staged[i] = run;
    }
}

void instances_upload(world *world, gpu *gpu, copies_args *copies)
{
    const scene_queue *queue = &world->desc.scene->queue;
    *copies = (copies_args){
        .meshes = world->meshes,
        .materials = world->materials,
        .instances = upload_instances(world, gpu, queue),
        .job_count = queue->copies.jobs.count,
        .instance_count = queue->copies.instance_count,
    };
    uint32_t extra_count = DRAW_MODE_COUNT + queue->extras.count;
    gpu_address boxes = 0;
    if (copies->job_count) {
        copies->jobs = UPLOAD_ARRAY(gpu, "copies", queue->copies.jobs);
        copies->details = upload_details(world, gpu, &queue->copies, &extra_count);
        boxes = upload_boxes(gpu, &queue->copies);
        copies->chunks = boxes + queue->copies.boxes.count * sizeof(chunk_bounds);
    }
    world->extras = copies->extras = upload_extras(gpu, queue, extra_count);
    upload_segments(world, gpu, copies->instances, boxes, copies->chunks);
}

void pass_copies(const world *world, gpu *gpu, const copies_args *copies)
{
    if (copies->job_count == 0) return;
    gpu_dispatch(gpu, (gpu_kernel){&shader_expand_copies_comp},
                 gpu_looping_groups(gpu, divide_up(copies->instance_count, CHUNK_SIZE), CHUNK_SIZE), copies,
                 sizeof *copies);
    /* Instances are reached without a declaration. */
    gpu_barrier(gpu);
    timer_mark(world->desc.timer, gpu, "copies");
}
