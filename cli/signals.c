#include "signals.h"

#include "command.h"

#include <signal.h>
#include <stdatomic.h>

static atomic_int ending_signal, saving_count;

static void end_if_asked(void)
{
    if (!ending_signal || saving_count > 0) return;
    signal(ending_signal, SIG_DFL);
    raise(ending_signal);
}

static void ask_to_end(int number)
{
    ending_signal = number;
    end_if_asked();
}

void signals_defer(void)
{
    catch_ending_signals(ask_to_end);
}

void signals_note_saving(void *user, const char *path, bool finished)
{
    (void)user, (void)path;
    if (!finished) saving_count++;
    if (!finished && !ending_signal) return;
    saving_count--;
    end_if_asked();
    if (!finished) sleep_for_ever(); /* no new file is begun, and the last one in hand ends the process */
}
