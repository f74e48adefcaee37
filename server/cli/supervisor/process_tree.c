#include "cli/supervisor/process_tree.h"

#include <errno.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/cli.h"
#include "cli/supervisor/processes.h"
#include "cli/supervisor/reaper.h"

/* The reaper takes a hang-up as the order to kill. */
static void order_kill(struct process_tree *tree)
{
    shutdown(tree->socket, SHUT_WR);
}

void process_tree_kill(struct process_tree *tree)
{
    if (tree->reaper == 0)
        return;
    order_kill(tree);
    if (tree->plan.fast_forward != NULL)
        fast_forward_detach(tree->plan.fast_forward, &tree->traced, tree->reaper);
    while (waitpid(tree->reaper, NULL, 0) < 0 && errno == EINTR)
        continue;
    tree->reaper = 0;
    event_free(tree->reported);
    event_free(tree->grace);
    close(tree->socket);
}

bool process_tree_is_ending(const struct process_tree *tree)
{
    return tree->reaper != 0 && evtimer_pending(tree->grace, NULL);
}

void process_tree_end(struct process_tree *tree, int signal_number)
{
    if (tree->reaper == 0)
        return;
    tree->traced.ending = true;
    if (signal_number == SIGKILL)
        order_kill(tree);
    kill(-tree->leader, signal_number);
    kill(-tree->leader, SIGCONT);
    if (!process_tree_is_ending(tree))
        evtimer_add(tree->grace, &(struct timeval){.tv_sec = PROCESS_TREE_GRACE_SECONDS});
}

static void on_grace_over(evutil_socket_t socket UNUSED, short events UNUSED, void *context)
{
    order_kill(context);
}

static void note_exit(struct process_tree *tree, int status)
{
    tree->exited = true;
    tree->status = status;
    process_tree_end(tree, SIGTERM);
    pid_t *below = processes_below(tree->reaper);
    for (const pid_t *pid = below; *pid != 0; pid++) {
        if (getpgid(*pid) != tree->leader) {
            kill(*pid, SIGTERM);
            kill(*pid, SIGCONT);
        }
    }
    free(below);
    if (tree->on_exit != NULL)
        tree->on_exit(tree->context);
}

static void on_report(evutil_socket_t socket, short events UNUSED, void *context)
{
    struct process_tree *tree = context;
    struct reaper_report report;
    bool hung_up = read(socket, &report, sizeof(report)) != sizeof(report);
    if (hung_up && !tree->exited) {
        note_exit(tree, EXIT_SIGNAL_BASE + SIGKILL);
    } else if (hung_up) {
        process_tree_kill(tree);
        if (tree->on_end != NULL)
            tree->on_end(tree->context);
    } else if (report.event == REAPER_NOT_EXECUTED) {
        tree->started = false;
    } else if (report.event == REAPER_EXITED) {
        note_exit(tree, report.value);
    } else if (report.event == REAPER_STOPPED && tree->on_stop != NULL) {
        tree->on_stop(tree->context, report.value);
    } else if (report.event == REAPER_INTERRUPTED) {
        tree->on_interrupt(tree->context);
    }
}

static bool fail_to_start(struct process_tree *tree, const char *verb, int error)
{
    process_tree_kill(tree);
    tree->started = false;
    tree->status = complain("cannot %s %s: %s", verb, tree->plan.command[0], strerror(error));
    return false;
}

bool process_tree_start(struct process_tree *tree, struct event_base *base)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return fail_to_start(tree, "start", errno);
    pid_t reaper = child_fork();
    if (reaper == 0) {
        close(ends[0]);
        reaper_run(tree, ends[1]);
    }
    close(ends[1]);
    if (reaper < 0) {
        close(ends[0]);
        return fail_to_start(tree, "start", errno);
    }
    tree->reaper = reaper;
    tree->socket = ends[0];
    tree->reported = allocated(event_new(base, ends[0], EV_READ | EV_PERSIST, on_report, tree));
    tree->grace = allocated(evtimer_new(base, on_grace_over, tree));
    event_add(tree->reported, NULL);

    struct reaper_report forked;
    if (read(tree->socket, &forked, sizeof(forked)) != sizeof(forked))
        return fail_to_start(tree, "start", EAGAIN);
    tree->leader = forked.value;
    if (tree->plan.fast_forward != NULL &&
        !fast_forward_attach(tree->plan.fast_forward, &tree->traced, tree->leader))
        return fail_to_start(tree, "trace", errno);
    tree->exited = false;
    tree->started = true;
    if (tree->on_fork != NULL)
        tree->on_fork(tree->context);
    send(tree->socket, "", 1, MSG_NOSIGNAL);
    return true;
}
