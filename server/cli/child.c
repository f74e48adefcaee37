#include "cli/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/cli.h"
#include "cli/terminal.h"

/* How long a process may take to end by itself once it has been asked to. */
enum {
    GRACE_SECONDS = 3
};

struct relay {
    struct child *child;
    struct event *readable;
    int pipe[2];
    int stream;
};

struct child {
    const struct child_plan *plan;
    struct event_base *base;
    struct interrupts *interrupts;
    struct terminal terminal;
    struct event *changed, *timeout, *grace;
    struct relay relays[2];
    pid_t leader, keeper;
    int lifeline;
    bool leader_ended, killed;
    struct child_result result;
};

/* With signals blocked, so that none reaches the event loop's handlers in the new process. */
static pid_t fork_with_default_signals(void)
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

/* `failure` is closed by a successful exec, and gets a byte otherwise. */
static _Noreturn void become_command(struct child *child, int failure)
{
    const struct child_plan *plan = child->plan;
    setpgid(0, 0);
    terminal_give(&child->terminal, getpid());
    for (size_t i = 0; plan->on_output != NULL && i < COUNT(child->relays); i++)
        dup2(child->relays[i].pipe[1], child->relays[i].stream);
    int status = EXIT_OWN_ERROR;
    if (plan->prepare(plan->context)) {
        execvp(plan->command[0], plan->command);
        status = errno == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
        complain("%s: %s", plan->command[0],
                 errno == ENOENT ? "command not found" : strerror(errno));
    }
    _exit(write(failure, "", 1) == 1 ? status : EXIT_OWN_ERROR);
}

/* The keeper sits in the command's group. Dying of Ctrl-C, it reports a key press that the command
 * might swallow; and should Raceway be killed outright, it takes the group down. */
static void start_keeper(struct child *child)
{
    int lifeline[2];
    if (pipe2(lifeline, O_CLOEXEC) != 0)
        return;
    child->keeper = fork_with_default_signals();
    if (child->keeper == 0) {
        dup2(lifeline[0], STDIN_FILENO);
        closefrom(STDOUT_FILENO);
        signal(SIGHUP, SIG_IGN);
        if (setpgid(0, child->leader) == 0 && read(STDIN_FILENO, &(char){0}, 1) == 0)
            kill(0, SIGKILL);
        _exit(0);
    }
    if (child->keeper > 0)
        setpgid(child->keeper, child->leader);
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

static void note_change(struct child *child, pid_t pid, int status)
{
    if (pid == child->leader && WIFSTOPPED(status)) {
        terminal_follow_stop(&child->terminal, child->leader, WSTOPSIG(status));
    } else if (pid == child->leader) {
        child->leader_ended = true;
        child->result.status =
            WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_SIGNAL_BASE + WTERMSIG(status);
        evtimer_del(child->timeout);
        ask_to_end(child, SIGTERM);
    } else if (pid == child->keeper && WIFSIGNALED(status) && WTERMSIG(status) == SIGINT &&
               child->terminal.given && child->interrupts->received == 0) {
        child->interrupts->received = SIGINT;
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

/* Returns whether there may be more to read at once. */
static bool pass_on(struct relay *relay)
{
    char data[64 << 10];
    ssize_t length = read(relay->pipe[0], data, sizeof(data));
    if (length == 0)
        event_del(relay->readable);
    if (length <= 0)
        return false;
    const struct child_plan *plan = relay->child->plan;
    plan->on_output(plan->context, relay->stream, data, (size_t)length);
    return true;
}

static void on_output(evutil_socket_t socket UNUSED, short events UNUSED, void *relay)
{
    pass_on(relay);
}

static bool open_relays(struct child *child)
{
    for (size_t i = 0; child->plan->on_output != NULL && i < COUNT(child->relays); i++) {
        struct relay *relay = &child->relays[i];
        *relay = (struct relay){.child = child, .stream = STDOUT_FILENO + (int)i};
        if (pipe2(relay->pipe, O_CLOEXEC) != 0)
            return false;
        evutil_make_socket_nonblocking(relay->pipe[0]);
        relay->readable = allocated(
            event_new(child->base, relay->pipe[0], EV_READ | EV_PERSIST, on_output, relay));
        event_add(relay->readable, NULL);
    }
    return true;
}

static void close_relays(struct child *child)
{
    /* Bounded, since a process that has left the group could write for ever. */
    enum {
        MOST_LAST_READS = 32
    };
    for (size_t i = 0; i < COUNT(child->relays) && child->relays[i].readable != NULL; i++) {
        struct relay *relay = &child->relays[i];
        for (int reads = 0; reads < MOST_LAST_READS && pass_on(relay);)
            reads++;
        event_free(relay->readable);
        close(relay->pipe[0]);
        close(relay->pipe[1]);
    }
}

static bool start(struct child *child)
{
    int failure[2];
    if (!open_relays(child) || pipe2(failure, O_CLOEXEC) != 0)
        return false;
    /* Orphans of the command come to Raceway, which can then tell when the group is empty. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    child->leader = fork_with_default_signals();
    if (child->leader == 0)
        become_command(child, failure[1]);
    close(failure[1]);
    if (child->leader > 0) {
        setpgid(child->leader, child->leader);
        terminal_give(&child->terminal, child->leader);
        start_keeper(child);
        child->result.started = read(failure[0], &(char){0}, 1) <= 0;
    }
    close(failure[0]);
    return child->leader > 0;
}

struct child_result child_run(const struct child_plan *plan, struct event_base *base,
                              struct interrupts *interrupts)
{
    struct child child = {.plan = plan, .base = base, .interrupts = interrupts, .lifeline = -1};
    child.changed = allocated(evsignal_new(base, SIGCHLD, on_change, &child));
    child.timeout = allocated(evtimer_new(base, on_timeout, &child));
    child.grace = allocated(evtimer_new(base, on_grace_over, &child));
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
    close_relays(&child);
    if (child.lifeline >= 0)
        close(child.lifeline);
    event_free(child.changed);
    event_free(child.timeout);
    event_free(child.grace);
    return child.result;
}
