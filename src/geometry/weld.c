#include "geometry/weld.h"

#include "base/hash.h"
#include "base/memory.h"

typedef struct weld_key {
    uint32_t bits[8];
} weld_key;

static inline weld_key key_of(const weld_keys *keys, uint32_t vertex)
{
    ochre_vec3 position = keys->positions[vertex];
    ochre_vec3 normal = keys->normals ? keys->normals[vertex] : ochre_v3(0, 0, 0);
    ochre_vec2 uv = keys->uvs ? keys->uvs[vertex] : ochre_v2(0, 0);
    float values[8] = {position.x, position.y, position.z, normal.x, normal.y, normal.z, uv.x, uv.y};
    for (int i = 0; i < 8; i++)
        values[i] += 0.0f; /* turns -0 into 0 */
    weld_key key;
    memcpy(key.bits, values, sizeof values);
    return key;
}

uint32_t *weld_vertices(const ochre_hooks *hooks, const weld_keys *keys)
{
    size_t size = 1;
    while (size < 2 * (size_t)keys->count)
        size *= 2;
    uint32_t *table = NEW(hooks, uint32_t, size); /* vertex + 1 */
    uint32_t *firsts = table ? NEW(hooks, uint32_t, keys->count) : NULL;

    /* Hashing in a pass of its own lets the processor overlap the cache misses of the next. */
    for (uint32_t vertex = 0; firsts && vertex < keys->count; vertex++) {
        weld_key key = key_of(keys, vertex);
        firsts[vertex] = (uint32_t)hash_bytes(0, &key, sizeof key);
    }
    for (uint32_t vertex = 0; firsts && vertex < keys->count; vertex++) {
        size_t slot = firsts[vertex] & (size - 1);
        for (; table[slot]; slot = (slot + 1) & (size - 1)) {
            weld_key key = key_of(keys, vertex);
            weld_key other = key_of(keys, table[slot] - 1);
            if (memcmp(&key, &other, sizeof key) == 0) break;
        }
        if (!table[slot]) table[slot] = vertex + 1;
        firsts[vertex] = table[slot] - 1;
    }
    memory_free(hooks, table);
    return firsts;
}
