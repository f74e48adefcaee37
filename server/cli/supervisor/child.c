#include "cli/supervisor/child.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

#include "cli/cli.h"
#include "cli/supervisor/relay.h"
#include "cli/supervisor/terminal.h"

struct child {
    const struct child_plan *plan;
    struct process_tree *tree;
    struct event_base *base;
    struct interrupts *interrupts;
    struct terminal terminal;
    struct event *timeout, *retry;
    struct relay relays[2]; /* of standard output and error */
    bool timed_out;
};

static bool prepare(void *context)
{
    const struct child *child = context;
    for (size_t i = 0; i < COUNT(child->relays); i++)
        relay_attach(&child->relays[i]);
    return child->plan->prepare(child->plan->context);
}

static void on_fork(void *context)
{
    struct child *child = context;
    terminal_share(&child->terminal, child->tree->leader, child->tree->reaper);
}

static void resume_group(evutil_socket_t socket UNUSED, short events UNUSED, void *context)
{
    kill(-((struct child *)context)->tree->leader, SIGCONT);
}

static void on_stop(void *context, int signal_number)
{
    struct child *child = context;
    /* Whoever sent SIGSTOP, a debugger perhaps, will also resume the group. */
    if (signal_number == SIGSTOP || evtimer_pending(child->retry, NULL))
        return;
    if (terminal_follow_stop(&child->terminal, child->tree->leader, signal_number))
        resume_group(0, 0, child);
    else
        evtimer_add(child->retry, &(struct timeval){.tv_usec = 250000});
}

static void on_group_interrupted(void *context)
{
    struct child *child = context;
    if (child->terminal.borrower == 0 || child->interrupts->received != 0)
        return;
    child->interrupts->received = SIGINT;
    child->interrupts->missed_own_job = true;
    process_tree_end(child->tree, 0);
}

static void on_end(void *context)
{
    event_base_loopbreak(((struct child *)context)->base);
}

static void on_timeout(evutil_socket_t socket UNUSED, short events UNUSED, void *context)
{
    struct child *child = context;
    if (child->tree->exited)
        return;
    child->timed_out = true;
    process_tree_end(child->tree, SIGTERM);
}

static void on_signal(void *context, int number)
{
    struct child *child = context;
    process_tree_end(child->tree, process_tree_is_ending(child->tree) ? SIGKILL : number);
}

static bool start(struct child *child)
{
    const struct child_plan *plan = child->plan;
    *child->tree = (struct process_tree){
        .plan = {plan->command, prepare, child, plan->fast_forward},
        .on_fork = on_fork,
        .on_stop = on_stop,
        .on_interrupt = child->terminal.descriptor >= 0 ? on_group_interrupted : NULL,
        .on_end = on_end,
        .context = child,
    };
    for (size_t i = 0; plan->searches != NULL && i < COUNT(child->relays); i++) {
        if (!relay_open(&child->relays[i], child->base, STDOUT_FILENO + (int)i,
                        &plan->searches[i])) {
            child->tree->status =
                complain("cannot start %s: %s", plan->command[0], strerror(errno));
            return false;
        }
    }
    return process_tree_start(child->tree, child->base);
}

struct child_result child_run(const struct child_plan *plan, struct event_base *base,
                              struct interrupts *interrupts)
{
    struct process_tree own_tree;
    struct child child = {plan, plan->tree != NULL ? plan->tree : &own_tree, base, interrupts};
    child.timeout = allocated(evtimer_new(base, on_timeout, &child));
    child.retry = allocated(evtimer_new(base, resume_group, &child));
    terminal_open(&child.terminal);
    if (start(&child)) {
        if (plan->timeout_ms > 0)
            evtimer_add(child.timeout, (&(struct timeval){plan->timeout_ms / 1000,
                                                          plan->timeout_ms % 1000 * 1000}));
        interrupts->on_signal = on_signal;
        interrupts->context = &child;
        while (child.tree->reaper != 0)
            event_base_dispatch(base);
        interrupts->on_signal = NULL;
        interrupts->context = NULL;
    }
    terminal_close(&child.terminal);
    for (size_t i = 0; i < COUNT(child.relays); i++)
        relay_close(&child.relays[i]);
    event_free(child.timeout);
    event_free(child.retry);
    return (struct child_result){child.tree->status, child.tree->started, child.timed_out};
}
