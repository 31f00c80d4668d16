/* Keeps the last error for those who would rather ask than be called back. Each function takes null for no slot. */
#pragma once

#include <ochre/base.h>

/* ochre_error_slot_destroy undoes it. */
void error_slot_retain(ochre_error_slot *slot);

void error_slot_write(ochre_error_slot *slot, const ochre_message *message);
