/* The vertices and faces of one shape. */
#include "formats/assimp/import.h"

#include "geometry/streams.h"
#include "geometry/weld.h"

/* The constant spherical harmonic, whose coefficient is a Gaussian splat's colour. */
static const float FIRST_HARMONIC = 0.28209479f;

typedef struct shape_job {
    loader *load;
    const dialect *dialect;
    const struct aiMesh *mesh;
    const builder_shape *shape;
    ochre_geometry *geometry;
} shape_job;

static void *add_stream(const shape_job *job, size_t size)
{
    return memory_allocate(&job->load->hooks, job->geometry->vertex_count, size);
}

/* Null if there is no source. */
static ochre_vec3 *read_vectors(const shape_job *job, const struct aiVector3D *source)
{
    ochre_vec3 *vectors = source ? add_stream(job, sizeof *vectors) : NULL;
    for (uint32_t i = 0; vectors && i < job->geometry->vertex_count; i++)
        vectors[i] = ochre_v3(source[i].x, source[i].y, source[i].z);
    return vectors;
}

static void settle(const shape_job *job, void *values, size_t width)
{
    if (values && !make_finite(values, job->geometry->vertex_count * width))
        loader_defect(job->load, "it is read as zero", job->shape->owner, NULL, "holds a value that is not finite");
}

/* V runs up the image in these formats. */
static ochre_vec2 *read_uvs(const shape_job *job, const struct aiVector3D *source)
{
    ochre_vec2 *uvs = source ? add_stream(job, sizeof *uvs) : NULL;
    for (uint32_t i = 0; uvs && i < job->geometry->vertex_count; i++)
        uvs[i] = ochre_v2(source[i].x, 1 - source[i].y);
    settle(job, uvs, 2);
    return uvs;
}

static ochre_color *read_colors(const shape_job *job)
{
    const struct aiColor4D *source = job->mesh->mColors[0];
    ochre_color *colors = source ? add_stream(job, sizeof *colors) : NULL;
    if (!colors) return NULL;
    float scale = 1;
    for (uint32_t i = 0; i < job->geometry->vertex_count; i++)
        if (MAX(source[i].r, MAX(source[i].g, source[i].b)) > 2) scale = 1.0f / UINT8_MAX;
    float offset = job->dialect->has_splat_colors ? 0.5f : 0;
    if (job->dialect->has_splat_colors) scale = FIRST_HARMONIC;
    for (uint32_t i = 0; i < job->geometry->vertex_count; i++) {
        float rgb[] = {source[i].r, source[i].g, source[i].b};
        for (int k = 0; k < 3; k++)
            rgb[k] = ochre_srgb_to_linear(fminf(fmaxf(offset + scale * rgb[k], 0), 1));
        colors[i] = (ochre_color){rgb[0], rgb[1], rgb[2], 1};
    }
    return colors;
}

static ochre_vec3 *read_offsets(const shape_job *job, const struct aiVector3D *target, const ochre_vec3 *rest)
{
    ochre_vec3 *offsets = rest ? read_vectors(job, target) : NULL;
    for (uint32_t i = 0; offsets && i < job->geometry->vertex_count; i++)
        offsets[i] = ochre_vec3_sub(offsets[i], rest[i]);
    settle(job, offsets, 3);
    return offsets;
}

static void read_morphs(const shape_job *job)
{
    ochre_geometry *geometry = job->geometry;
    if (job->mesh->mNumAnimMeshes == 0) return;
    geometry->morphs = NEW(&job->load->hooks, ochre_morph_target, job->mesh->mNumAnimMeshes);
    if (geometry->morphs) geometry->morph_count = job->mesh->mNumAnimMeshes;
    for (uint32_t i = 0; i < geometry->morph_count; i++) {
        const struct aiAnimMesh *target = job->mesh->mAnimMeshes[i];
        if (target->mNumVertices == geometry->vertex_count)
            geometry->morphs[i] = (ochre_morph_target){read_offsets(job, target->mVertices, geometry->positions),
                                                       read_offsets(job, target->mNormals, geometry->normals)};
        else
            loader_defect(job->load, IT_IS_LEFT_OUT, job->shape->owner, NULL,
                          "a morph has %u vertices, where the mesh has %u", target->mNumVertices,
                          geometry->vertex_count);
    }
}

static bool counts(const shape_job *job, struct aiVertexWeight weight)
{
    return weight.mWeight > 0 && isfinite(weight.mWeight) && weight.mVertexId < job->geometry->vertex_count;
}

static uint32_t most_influences(const shape_job *job)
{
    uint32_t *tallies = add_stream(job, sizeof *tallies);
    uint32_t most = 1;
    for (uint32_t i = 0; tallies && i < job->mesh->mNumBones; i++) {
        const struct aiBone *bone = job->mesh->mBones[i];
        for (uint32_t k = 0; k < bone->mNumWeights; k++)
            if (counts(job, bone->mWeights[k]) && ++tallies[bone->mWeights[k].mVertexId] > most) most++;
    }
    memory_free(&job->load->hooks, tallies);
    return MIN(most, OCHRE_MAX_INFLUENCES);
}

static void read_influences(const shape_job *job, const uint16_t *bone_joints)
{
    ochre_geometry *geometry = job->geometry;
    uint32_t count = most_influences(job);
    geometry->joints = add_stream(job, count * sizeof *geometry->joints);
    geometry->weights = add_stream(job, count * sizeof *geometry->weights);
    if (!loader_ok(job->load)) return;
    geometry->influence_count = count;
    for (uint32_t i = 0; i < job->mesh->mNumBones; i++) {
        const struct aiBone *bone = job->mesh->mBones[i];
        for (uint32_t k = 0; k < bone->mNumWeights; k++) {
            struct aiVertexWeight weight = bone->mWeights[k];
            if (counts(job, weight)) geometry_add_influence(geometry, weight.mVertexId, bone_joints[i], weight.mWeight);
        }
    }
}

static bool read_faces(const shape_job *job)
{
    ochre_geometry *geometry = job->geometry;
    uint32_t corners = topology_corners(geometry->topology);
    geometry->indices = NEW(&job->load->hooks, uint32_t, (size_t)job->shape->corner_count);
    for (uint32_t i = 0; geometry->indices && i < job->mesh->mNumFaces; i++) {
        const struct aiFace *face = &job->mesh->mFaces[i];
        if (face->mNumIndices != corners) continue;
        bool is_in_range = true;
        for (uint32_t k = 0; k < corners; k++) {
            geometry->indices[geometry->index_count + k] = face->mIndices[k];
            is_in_range = is_in_range && face->mIndices[k] < geometry->vertex_count;
        }
        if (is_in_range)
            geometry->index_count += corners;
        else
            loader_defect(job->load, IT_IS_LEFT_OUT, job->shape->owner, NULL, "a face names a vertex past the last");
    }
    return geometry->index_count > 0;
}

/* Exporters write zero where they have none. */
static void complete_normals(ochre_geometry *geometry)
{
    uint32_t missing = 0;
    for (uint32_t i = 0; i < geometry->vertex_count; i++)
        missing += ochre_vec3_equal(geometry->normals[i], (ochre_vec3){0});
    if (missing == geometry->vertex_count) stream_drop(geometry, STREAM_NORMALS);
    if (missing == 0 || !geometry->normals || geometry->topology != OCHRE_TRIANGLES) return;
    for (const uint32_t *face = geometry->indices; face < geometry->indices + geometry->index_count; face += 3) {
        const ochre_vec3 *at = geometry->positions;
        ochre_vec3 normal = ochre_vec3_normalize(
            ochre_vec3_cross(ochre_vec3_sub(at[face[1]], at[face[0]]), ochre_vec3_sub(at[face[2]], at[face[0]])));
        for (int k = 0; k < 3 && ochre_vec3_is_finite(normal); k++)
            if (ochre_vec3_equal(geometry->normals[face[k]], (ochre_vec3){0})) geometry->normals[face[k]] = normal;
    }
}

static bool take_corner_uvs(const shape_job *job)
{
    ochre_geometry *geometry = job->geometry;
    if (geometry_gather(geometry, geometry->indices, geometry->index_count, geometry) != OCHRE_OK ||
        stream_add(geometry, STREAM_UVS) != OCHRE_OK)
        return false;
    for (uint32_t i = 0; i < geometry->vertex_count; i++)
        geometry->uvs[0][i] = ochre_v2(job->dialect->corner_uvs[i].x, 1 - job->dialect->corner_uvs[i].y);
    settle(job, geometry->uvs[0], 2);
    return true;
}

bool import_decode_shape(void *user, uint32_t index, ochre_geometry *out)
{
    const import *import = user;
    imported_shape source = import->shapes.items[index];
    const struct aiMesh *mesh = source.mesh;
    shape_job job = {import->load, &import->dialect, mesh, &import->builder->shapes.items[index], out};
    out->topology = job.shape->topology;
    out->vertex_count = mesh->mNumVertices;
    out->positions = read_vectors(&job, mesh->mVertices);
    out->normals = import->dialect.is_flat ? NULL : read_vectors(&job, mesh->mNormals);
    settle(&job, out->normals, 3);
    out->colors = read_colors(&job);
    for (int set = 0; set < OCHRE_UV_SETS; set++)
        out->uvs[set] = read_uvs(&job, mesh->mTextureCoords[set]);
    if (!loader_ok(job.load) || (mesh->mNumFaces > 0 && !read_faces(&job))) return false;
    if (out->normals) complete_normals(out);
    if (source.bone_joints) read_influences(&job, source.bone_joints);
    read_morphs(&job);
    bool has_corner_uvs = out->indices && out->index_count == import->dialect.corner_count;
    if (!loader_ok(job.load) || (has_corner_uvs && !take_corner_uvs(&job))) return false;
    /* assimp gives most corners a vertex of their own. */
    return mesh->mNumFaces == 0 || geometry_weld(out) == OCHRE_OK;
}
