#include "base/error_slot.h"

#include "base/common.h"
#include "base/memory.h"
#include "base/os/threads.h"
#include "base/report.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

struct ochre_error_slot {
    ochre_hooks hooks; /* for its own memory */
    atomic_uint references;
    os_mutex lock;
    ochre_result result;
    char text[REPORT_MAX_LENGTH];
};

ochre_result ochre_error_slot_create(const ochre_hooks *hooks, ochre_error_slot **out)
{
    ochre_error_slot *slot = *out = NEW(hooks, ochre_error_slot, 1);
    if (!slot) return OCHRE_ERROR_MEMORY;
    *slot = (ochre_error_slot){.references = 1, .lock = OS_MUTEX_INITIALIZER};
    if (hooks) slot->hooks = *hooks;
    return OCHRE_OK;
}

void error_slot_retain(ochre_error_slot *slot)
{
    if (slot) atomic_fetch_add(&slot->references, 1);
}

void ochre_error_slot_destroy(ochre_error_slot *slot)
{
    if (!slot || atomic_fetch_sub(&slot->references, 1) > 1) return;
    os_mutex_destroy(&slot->lock);
    ochre_hooks hooks = slot->hooks;
    memory_free(&hooks, slot);
}

void error_slot_write(ochre_error_slot *slot, const ochre_message *message)
{
    if (!slot) return;
    os_mutex_lock(&slot->lock);
    slot->result = message->result;
    snprintf(slot->text, sizeof slot->text, "%s", message->text);
    os_mutex_unlock(&slot->lock);
}

static void copy_whole_characters(const char *text, char *out, size_t capacity)
{
    size_t length = MIN(strlen(text), capacity - 1);
    while (length > 0 && (text[length] & 0xc0) == 0x80)
        length--;
    memcpy(out, text, length);
    out[length] = '\0';
}

ochre_result ochre_error_slot_read(ochre_error_slot *slot, char *text, size_t capacity)
{
    if (capacity) *text = '\0';
    if (!slot) return OCHRE_OK;
    os_mutex_lock(&slot->lock);
    ochre_result result = slot->result;
    if (capacity) copy_whole_characters(slot->text, text, capacity);
    os_mutex_unlock(&slot->lock);
    return result;
}
