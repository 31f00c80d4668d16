#include "resources/past_uniforms.h"

#include <string.h>

_Static_assert(offsetof(material_record, uniforms) - offsetof(material_record, past) ==
                   PAST_UNIFORM_WORDS * sizeof(uint32_t),
               "shaders find the past uniforms from the present ones");

void past_uniforms_follow(resources *resources, const material_record *old, material_record *record)
{
    if (!(record->flags & MATERIAL_SWAYS)) return;
    uint32_t now = (uint32_t)resources->queued.number;
    past_uniforms *past = &record->past;
    if (!old || old->shader_slot != record->shader_slot) {
        past->made_at = now;
        return;
    }
    *past = old->past;
    if (past->made_at == now || memcmp(old->uniforms, record->uniforms, sizeof record->uniforms) == 0) return;

    /* The next frame's first change cannot know that a second will follow. */
    if (past->changed_at == now) past->shared_until = now + 1;
    memcpy(past->words, now <= past->shared_until ? record->uniforms : old->uniforms, sizeof past->words);
    past->changed_at = resources->uniforms_changed_at = now;
}
