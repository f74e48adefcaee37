#include "cli/supervisor/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/cli.h"
#include "cli/supervisor/relay.h"
#include "cli/supervisor/terminal.h"

/* How long a process may take to end by itself once it has been asked to. */
enum { GRACE_SECONDS = 3 };

struct child {
    const struct child_plan *plan;
    struct event_base *base;
    struct interrupts *interrupts;
    struct terminal terminal;
    struct event *changed, *timeout, *grace, *retry;
    struct relay relays[2]; /* of standard output and error */
    pid_t leader, watchdog;
    int lifeline;
    bool leader_ended, killed;
    struct child_result result;
};

/* With signals blocked, so that none reaches the event loop's handlers in the new process. */
pid_t child_fork(void)
{
    static const int changed[] = {SIGINT, SIGTERM, SIGQUIT, SIGCHLD, SIGPIPE};
    sigset_t all, usual;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &usual);
    pid_t pid = fork();
    for (size_t i = 0; pid == 0 && i < COUNT(changed); i++)
        signal(changed[i], SIG_DFL);
    sigprocmask(SIG_SETMASK, &usual, NULL);
    return pid;
}

/* Waits on `parent` for its group, watchdog and terminal. A successful exec then closes that
 * socket, and a failure sends a byte. */
static _Noreturn void become_command(struct child *child, int parent)
{
    const struct child_plan *plan = child->plan;
    if (read(parent, &(char){0}, 1) != 1)
        _exit(EXIT_OWN_ERROR);
    for (size_t i = 0; i < COUNT(child->relays); i++)
        relay_attach(&child->relays[i]);
    int status = EXIT_OWN_ERROR;
    if (plan->prepare(plan->context)) {
        execvp(plan->command[0], plan->command);
        status = errno == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
        complain("%s: %s", plan->command[0],
                 errno == ENOENT ? "command not found" : strerror(errno));
    }
    _exit(write(parent, "", 1) == 1 ? status : EXIT_OWN_ERROR);
}

/* The watchdog sits in the command's group. Dying of Ctrl-C, it reports a key press that the
 * command might swallow; and should Raceway be killed outright, it takes the group down. */
static void start_watchdog(struct child *child)
{
    int lifeline[2];
    if (pipe2(lifeline, O_CLOEXEC) != 0)
        return;
    /* Inherited, so that no Ctrl-Z can come before it. */
    void (*usual)(int) = signal(SIGTSTP, SIG_IGN);
    child->watchdog = child_fork();
    if (child->watchdog == 0) {
        dup2(lifeline[0], STDIN_FILENO);
        closefrom(STDOUT_FILENO);
        signal(SIGHUP, SIG_IGN);
        if (setpgid(0, child->leader) == 0 && read(STDIN_FILENO, &(char){0}, 1) == 0)
            kill(0, SIGKILL);
        _exit(0);
    }
    signal(SIGTSTP, usual);
    if (child->watchdog > 0)
        setpgid(child->watchdog, child->leader);
    close(lifeline[0]);
    child->lifeline = lifeline[1];
}

/* With no signal, only starts the grace period. */
static void ask_to_end(struct child *child, int signal_number)
{
    if (signal_number != 0)
        kill(-child->leader, signal_number);
    kill(-child->leader, SIGCONT);
    if (!evtimer_pending(child->grace, NULL))
        evtimer_add(child->grace, &(struct timeval){.tv_sec = GRACE_SECONDS});
}

static void resume_group(evutil_socket_t socket UNUSED, short events UNUSED, void *context)
{
    kill(-((struct child *)context)->leader, SIGCONT);
}

static void follow_stop(struct child *child, int signal_number)
{
    /* Whoever sent SIGSTOP, a debugger perhaps, will also resume the group. */
    if (signal_number == SIGSTOP || evtimer_pending(child->retry, NULL))
        return;
    if (terminal_follow_stop(&child->terminal, child->leader, signal_number))
        resume_group(0, 0, child);
    else
        evtimer_add(child->retry, &(struct timeval){.tv_usec = 250000});
}

static void note_change(struct child *child, pid_t pid, int status)
{
    if (WIFSTOPPED(status)) {
        if (pid == child->leader || pid == child->watchdog)
            follow_stop(child, WSTOPSIG(status));
    } else if (pid == child->leader) {
        child->leader_ended = true;
        child->result.status =
            WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_SIGNAL_BASE + WTERMSIG(status);
        evtimer_del(child->timeout);
        ask_to_end(child, SIGTERM);
    } else if (pid == child->watchdog && WIFSIGNALED(status) && WTERMSIG(status) == SIGINT &&
               child->terminal.borrower != 0 && child->interrupts->received == 0) {
        child->interrupts->received = SIGINT;
        child->interrupts->missed_own_job = true;
        ask_to_end(child, 0);
    }
}

static void on_change(evutil_socket_t number UNUSED, short events UNUSED, void *context)
{
    struct child *child = context;
    int status;
    for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG | WUNTRACED)) > 0;)
        note_change(child, pid, status);
    if (child->leader_ended && kill(-child->leader, 0) != 0)
        event_base_loopbreak(child->base);
}

static void on_grace_over(evutil_socket_t socket UNUSED, short events UNUSED, void *context)
{
    struct child *child = context;
    /* What is still there a grace period after being killed is not Raceway's to reap. */
    if (child->killed && child->leader_ended)
        event_base_loopbreak(child->base);
    child->killed = true;
    ask_to_end(child, SIGKILL);
    on_change(0, 0, child);
}

static void on_timeout(evutil_socket_t socket UNUSED, short events UNUSED, void *context)
{
    struct child *child = context;
    child->result.timed_out = true;
    ask_to_end(child, SIGTERM);
}

static void on_interrupt(void *context, int number)
{
    struct child *child = context;
    ask_to_end(child, evtimer_pending(child->grace, NULL) ? SIGKILL : number);
}

static bool start(struct child *child)
{
    int ends[2];
    for (size_t i = 0; child->plan->searches != NULL && i < COUNT(child->relays); i++)
        if (!relay_open(&child->relays[i], child->base, STDOUT_FILENO + (int)i,
                        &child->plan->searches[i]))
            return false;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    /* Orphans of the command come to Raceway, which can then tell when the group is empty. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    child->leader = child_fork();
    if (child->leader == 0) {
        close(ends[0]);
        become_command(child, ends[1]);
    }
    close(ends[1]);
    if (child->leader > 0) {
        setpgid(child->leader, child->leader);
        start_watchdog(child);
        terminal_share(&child->terminal, child->leader);
        child->result.started = write(ends[0], "", 1) == 1 && read(ends[0], &(char){0}, 1) <= 0;
    }
    close(ends[0]);
    return child->leader > 0;
}

struct child_result child_run(const struct child_plan *plan, struct event_base *base,
                              struct interrupts *interrupts)
{
    struct child child = {.plan = plan, .base = base, .interrupts = interrupts, .lifeline = -1};
    child.changed = allocated(evsignal_new(base, SIGCHLD, on_change, &child));
    child.timeout = allocated(evtimer_new(base, on_timeout, &child));
    child.grace = allocated(evtimer_new(base, on_grace_over, &child));
    child.retry = allocated(evtimer_new(base, resume_group, &child));
    evsignal_add(child.changed, NULL);
    terminal_open(&child.terminal);
    if (start(&child)) {
        if (plan->timeout_ms > 0)
            evtimer_add(child.timeout, (&(struct timeval){plan->timeout_ms / 1000,
                                                          plan->timeout_ms % 1000 * 1000}));
        interrupts->on_signal = on_interrupt;
        interrupts->context = &child;
        event_base_dispatch(base);
        interrupts->on_signal = NULL;
        interrupts->context = NULL;
    } else {
        child.result.status = complain("cannot start %s: %s", plan->command[0], strerror(errno));
    }
    terminal_close(&child.terminal);
    for (size_t i = 0; i < COUNT(child.relays); i++)
        relay_close(&child.relays[i]);
    if (child.lifeline >= 0)
        close(child.lifeline);
    struct event *events[] = {child.changed, child.timeout, child.grace, child.retry};
    for (size_t i = 0; i < COUNT(events); i++)
        event_free(events[i]);
    return child.result;
}
