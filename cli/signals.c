#include "signals.h"

#include "command.h"

#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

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
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        struct sigaction action;
        if (sigaction(numbers[i], NULL, &action) != 0 || action.sa_handler == SIG_IGN) continue; /* as under nohup */
        sigaction(numbers[i], &(struct sigaction){.sa_handler = ask_to_end, .sa_flags = SA_RESTART}, NULL);
    }
}

void signals_note_saving(void *user, const char *path, bool finished)
{
    (void)user, (void)path;
    if (!finished) saving_count++;
    if (!finished && !ending_signal) return;
    saving_count--;
    end_if_asked();
    if (finished) return;
    for (;;)
        pause(); /* no new file is begun, and the last one in hand ends the process */
}
