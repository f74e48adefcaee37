#include "cli/supervisor/interrupts.h"

#include <signal.h>
#include <unistd.h>

#include "base/alloc.h"

static void on_signal(evutil_socket_t number, short events UNUSED, void *context)
{
    struct interrupts *interrupts = context;
    if (interrupts->received == 0)
        interrupts->received = number;
    if (interrupts->on_signal != NULL)
        interrupts->on_signal(interrupts->context, number);
    else
        event_base_loopbreak(event_get_base(interrupts->events[0]));
}

void interrupts_catch(struct interrupts *interrupts, struct event_base *base)
{
    static const int numbers[COUNT(interrupts->events)] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    *interrupts = (struct interrupts){0};
    for (size_t i = 0; i < COUNT(numbers); i++) {
        struct sigaction inherited;
        sigaction(numbers[i], NULL, &inherited);
        interrupts->events[i] = allocated(evsignal_new(base, numbers[i], on_signal, interrupts));
        /* Under nohup, a hang-up is to be ignored. */
        if (numbers[i] != SIGHUP || inherited.sa_handler != SIG_IGN)
            evsignal_add(interrupts->events[i], NULL);
    }
}

void interrupts_release(struct interrupts *interrupts)
{
    for (size_t i = 0; i < COUNT(interrupts->events); i++)
        event_free(interrupts->events[i]);
}

void interrupts_pass_on(const struct interrupts *interrupts)
{
    /* SIGQUIT would leave a core file. */
    if (interrupts->received == 0 || interrupts->received == SIGQUIT)
        return;
    signal(interrupts->received, SIG_DFL);
    kill(interrupts->missed_own_job ? 0 : getpid(), interrupts->received);
}
