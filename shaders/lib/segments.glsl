// Finds a chunk's instances, and the records that they are drawn with.
#ifndef SEGMENTS_GLSL
#define SEGMENTS_GLSL

segment segment_of(uint chunk)
{
    uint low = 0;
    for (uint high = frame.segment_count; high - low > 1;) {
        uint middle = (low + high) / 2;
        if (frame.segments.at[middle].first_chunk <= chunk)
            low = middle;
        else
            high = middle;
    }
    return frame.segments.at[low];
}

uint latest_mesh(segment run, uint mesh)
{
    while (run.batch_number >= frame.meshes.at[mesh].header.replaced_at)
        mesh = frame.meshes.at[mesh].header.successor;
    return mesh;
}

uint latest_material(segment run, uint material)
{
    while (run.batch_number >= frame.materials.at[material].header.replaced_at)
        material = frame.materials.at[material].header.successor;
    return material;
}

#endif
