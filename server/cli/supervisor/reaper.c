#include "cli/supervisor/reaper.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/cli.h"
#include "cli/supervisor/processes.h"

enum { KILL_ROUND_MS = 100 };

struct reaper {
    int socket, signals;
    pid_t leader, watchdog;
};

static void report(int socket, struct reaper_report message)
{
    send(socket, &message, sizeof(message), MSG_NOSIGNAL);
}

static _Noreturn void become_command(const struct process_plan *plan, int socket,
                                     const sigset_t *mask)
{
    if (read(socket, &(char){0}, 1) != 1)
        _exit(EXIT_OWN_ERROR);
    sigprocmask(SIG_SETMASK, mask, NULL);
    int status = EXIT_OWN_ERROR;
    if ((plan->prepare == NULL || plan->prepare(plan->context)) &&
        (plan->fast_forward == NULL || fast_forward_enter())) {
        execvp(plan->command[0], plan->command);
        status = errno == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
        complain("%s: %s", plan->command[0],
                 errno == ENOENT ? "command not found" : strerror(errno));
    }
    report(socket, (struct reaper_report){REAPER_NOT_EXECUTED});
    _exit(status);
}

/* The watchdog sits in the command's group, and shows what the terminal sends to that group even if
 * the command swallows it: it dies of Ctrl-C, and stops when any member needs the terminal. */
static pid_t start_watchdog(pid_t group)
{
    pid_t pid = fork();
    if (pid != 0) {
        setpgid(pid, group);
        return pid;
    }
    closefrom(0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sigset_t ignored;
    sigemptyset(&ignored);
    sigaddset(&ignored, SIGTSTP);
    sigaddset(&ignored, SIGHUP);
    for (;;)
        sigsuspend(&ignored);
}

static void note_change(struct reaper *reaper, pid_t pid, int status)
{
    if (pid != reaper->leader && pid != reaper->watchdog)
        return;
    if (WIFSTOPPED(status)) {
        report(reaper->socket, (struct reaper_report){REAPER_STOPPED, WSTOPSIG(status)});
    } else if (pid == reaper->leader) {
        int code = WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_SIGNAL_BASE + WTERMSIG(status);
        report(reaper->socket, (struct reaper_report){REAPER_EXITED, code});
        reaper->leader = 0;
    } else {
        if (WIFSIGNALED(status) && WTERMSIG(status) == SIGINT)
            report(reaper->socket, (struct reaper_report){REAPER_INTERRUPTED});
        reaper->watchdog = 0;
    }
}

/* Exits if no child is left. */
static void reap(struct reaper *reaper)
{
    while (read(reaper->signals, &(struct signalfd_siginfo){0}, sizeof(struct signalfd_siginfo)) >
           0)
        continue;
    int status;
    pid_t pid;
    while ((pid = waitpid(-1, &status, WNOHANG | WUNTRACED | __WALL)) > 0)
        note_change(reaper, pid, status);
    if (pid < 0)
        _exit(0);
}

/* A process can fork while it is being listed, so this takes rounds. It gives up on what cannot be
 * killed, such as another user's process. */
static _Noreturn void kill_all(struct reaper *reaper)
{
    for (int quiet_ms = 0; quiet_ms < PROCESS_TREE_GRACE_SECONDS * 1000;) {
        pid_t *below = processes_below(getpid());
        for (const pid_t *pid = below; *pid != 0; pid++)
            kill(*pid, SIGKILL);
        free(below);
        if (reaper->leader > 0)
            kill(-reaper->leader, SIGKILL);
        if (poll(&(struct pollfd){reaper->signals, POLLIN}, 1, KILL_ROUND_MS) == 0)
            quiet_ms += KILL_ROUND_MS;
        reap(reaper);
    }
    _exit(0);
}

_Noreturn void reaper_run(const struct process_tree *tree, int socket)
{
    sigset_t signals, usual;
    sigfillset(&signals);
    sigprocmask(SIG_BLOCK, &signals, &usual);
    sigdelset(&usual, SIGCHLD);
    /* It must outlive a SIGKILL to Raceway's group or the command's, and must not stay stopped. */
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGCONT);
    prctl(PR_SET_CHILD_SUBREAPER, 1);

    struct reaper reaper = {.socket = STDIN_FILENO, .leader = fork()};
    if (reaper.leader == 0)
        become_command(&tree->plan, socket, &usual);
    if (reaper.leader < 0)
        _exit(EXIT_OWN_ERROR);
    setpgid(reaper.leader, reaper.leader);
    dup2(socket, reaper.socket);
    closefrom(reaper.socket + 1);
    if (tree->on_interrupt != NULL)
        reaper.watchdog = start_watchdog(reaper.leader);
    report(reaper.socket, (struct reaper_report){REAPER_FORKED, reaper.leader});

    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    reaper.signals = signalfd(-1, &signals, SFD_NONBLOCK);
    struct pollfd watched[] = {{reaper.socket, POLLRDHUP}, {reaper.signals, POLLIN}};
    while (watched[0].revents == 0) {
        poll(watched, COUNT(watched), -1);
        reap(&reaper);
    }
    kill_all(&reaper);
}
