#include "cli/supervisor/fast_forward/fast_forward.h"

#include <errno.h>
#include <signal.h>
#include <sys/param.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/value.h"
#include "cli/cli.h"
#include "cli/supervisor/fast_forward/activity.h"
#include "cli/supervisor/fast_forward/tracer.h"
#include "cli/supervisor/fast_forward/vdso.h"
#include "cli/supervisor/processes.h"

/* Less real waiting than this is not worth a line in the verdict. */
enum { NOTABLE_OUTSIDE_US = MICROSECONDS };

struct fast_forward {
    struct server *server;
    struct client *client;
    struct tracer tracer;
    struct descriptors descriptors;
    struct pacer pacer;
    struct list members;
    struct event *reported, *timer;
    int64_t start_us, last_observed_us, observe_us;
    uint64_t loop_turns; /* counts the observations before which the event loop had other work */
    json_t *outside_us;  /* the real time that was spent waiting, by its reason */
    sigset_t usual_mask;
};

/* Does to a process that only waits what the tracer will do to the command. */
static const char *try_tracing(void)
{
    int lifeline[2];
    pid_t pid = pipe(lifeline) == 0 ? child_fork() : -1;
    if (pid < 0)
        return "no process can be started";
    if (pid == 0) {
        close(lifeline[1]);
        _exit((int)read(lifeline[0], &(char){0}, 1));
    }
    const char *obstacle = "this process may not trace others, or is being traced itself";
    struct tracer tracer = {0};
    if (tracer_attach(&tracer, pid)) {
        struct traced_thread *thread = tracer_find(&tracer, pid);
        vdso_replace(thread->process);
        bool visible = tracee_peek_call(thread, &thread->blocked_in) != THREAD_HIDDEN;
        obstacle = visible && thread->process->vdso != 0
                       ? NULL
                       : "this system does not let a tracer inspect and change a process";
    }
    kill(pid, SIGKILL);
    while (waitpid(pid, NULL, 0) == pid || errno == EINTR)
        continue;
    tracer_free(&tracer);
    close(lifeline[0]);
    close(lifeline[1]);
    return obstacle;
}

const char *fast_forward_obstacle(void)
{
    const char *obstacle = vdso_obstacle();
    if (obstacle != NULL || vdso_is_replaced())
        return obstacle;
    return seccomp_api_get() < 4 ? "this system has no seccomp filters" : try_tracing();
}

static enum activity observe_activity(struct fast_forward *self)
{
    /* A tree whose first process has gone is about to be ended. */
    LIST_EACH (struct fast_forward_member, member, &self->members)
        if (member->ending || tracer_find(&self->tracer, member->leader) == NULL)
            return ACTIVITY_WORKING;
    if (self->client->under_way.count > 0)
        return ACTIVITY_WORKING;
    if (self->pacer.confirming)
        return ACTIVITY_IDLE;
    char *reason = NULL;
    enum activity activity = activity_observe(&self->tracer, &self->descriptors, &reason);
    if (reason != NULL)
        value_count(self->outside_us, reason,
                    tracer_now_us(&self->tracer) - self->last_observed_us);
    free(reason);
    return event_base_get_num_events(self->server->base, EVENT_BASE_COUNT_ACTIVE) > 0
               ? ACTIVITY_WORKING
               : activity;
}

/* Between two observations the event loop polls once. If it then has more than this module's timer
 * to run, the server has work, or a thread has stopped for the tracer or the guard. */
static void observe(struct fast_forward *self)
{
    self->loop_turns +=
        event_base_get_max_events(self->server->base, EVENT_BASE_COUNT_ACTIVE, true) > 1;
    struct observation observation = {.progress = tracer_read_cpu(&self->tracer) + self->loop_turns,
                                      .deadline_us = DEADLINE_NEVER};
    observation.activity = observe_activity(self);
    observation.now_us = tracer_now_us(&self->tracer);
    if (observation.activity == ACTIVITY_IDLE && self->pacer.confirming) {
        int64_t idle_us = server_idle_us(self->server);
        observation.deadline_us = tracer_jump_limit_us(&self->tracer);
        if (idle_us >= 0)
            observation.deadline_us = MIN(observation.deadline_us, observation.now_us + idle_us);
    }
    struct pace pace = pacer_decide(&self->pacer, &observation);
    self->last_observed_us = observation.now_us + pace.jump_us;
    self->observe_us = self->last_observed_us + pace.pause_us;
    if (pace.jump_us == 0)
        return;
    tracer_skip(&self->tracer, pace.jump_us);
    self->client->skipped_us += pace.jump_us;
    server_skip(self->server, pace.jump_us);
}

static void wake_and_wait(struct fast_forward *self)
{
    int64_t due_us = tracer_wake_due(&self->tracer);
    int64_t delay_us = MIN(due_us, self->observe_us) - tracer_now_us(&self->tracer);
    delay_us = MAX(delay_us, 0);
    event_base_update_cache_time(self->server->base);
    evtimer_add(self->timer, (&(struct timeval){delay_us / MICROSECONDS, delay_us % MICROSECONDS}));
}

static void on_timer(evutil_socket_t socket UNUSED, short events UNUSED, void *context)
{
    struct fast_forward *self = context;
    if (tracer_now_us(&self->tracer) >= self->observe_us)
        observe(self);
    wake_and_wait(self);
}

static void on_report(evutil_socket_t signals, short events UNUSED, void *context)
{
    struct fast_forward *self = context;
    struct signalfd_siginfo signal;
    if (read(signals, &signal, sizeof(signal)) > 0)
        tracer_handle_pending(&self->tracer);
    self->loop_turns++;
    wake_and_wait(self);
}

struct fast_forward *fast_forward_open(struct server *server, struct client *client)
{
    if (vdso_is_replaced())
        return NULL;
    struct fast_forward *self = NEW(struct fast_forward);
    *self = (struct fast_forward){server, client, .outside_us = json_object()};
    descriptors_open(&self->descriptors, &self->tracer);
    self->start_us = self->last_observed_us = self->observe_us = tracer_now_us(&self->tracer);
    self->pacer = pacer_make(self->start_us);
    /* While it is ignored, the kernel tells of no stop. */
    signal(SIGCHLD, SIG_DFL);
    sigset_t wanted;
    sigemptyset(&wanted);
    sigaddset(&wanted, SIGCHLD);
    sigprocmask(SIG_BLOCK, &wanted, &self->usual_mask);
    int signals = signalfd(-1, &wanted, SFD_NONBLOCK | SFD_CLOEXEC);
    self->reported =
        allocated(event_new(server->base, signals, EV_READ | EV_PERSIST, on_report, self));
    self->timer = allocated(evtimer_new(server->base, on_timer, self));
    event_add(self->reported, NULL);
    return self;
}

void fast_forward_close(struct fast_forward *self)
{
    if (self == NULL)
        return;
    int signals = event_get_fd(self->reported);
    event_free(self->reported);
    event_free(self->timer);
    close(signals);
    sigprocmask(SIG_SETMASK, &self->usual_mask, NULL);
    descriptors_close(&self->descriptors);
    tracer_free(&self->tracer);
    json_decref(self->outside_us);
    free(self);
}

bool fast_forward_attach(struct fast_forward *self, struct fast_forward_member *member, pid_t pid)
{
    *member = (struct fast_forward_member){.leader = pid};
    list_append(&self->members, &member->link);
    return tracer_attach(&self->tracer, pid);
}

bool fast_forward_enter(void)
{
    if (tracer_load_filter())
        return true;
    complain("cannot fast-forward: the kernel refuses the seccomp filter");
    return false;
}

/* A dead process reaches its reaper only after the tracer has seen it. */
void fast_forward_detach(struct fast_forward *self, struct fast_forward_member *member,
                         pid_t reaper)
{
    while (waitpid(reaper, NULL, WNOHANG) == 0) {
        int status;
        pid_t pid = waitpid(-1, &status, __WALL);
        if (pid > 0)
            tracer_handle(&self->tracer, pid, status);
    }
    if (member->leader != 0)
        list_remove(&self->members, &member->link);
    member->leader = 0;
}

const char *fast_forward_failure(const struct fast_forward *self)
{
    return self != NULL ? self->tracer.obstacle : NULL;
}

json_t *fast_forward_describe(const struct fast_forward *self)
{
    int64_t client_us = tracer_now_us(&self->tracer) - self->start_us;
    json_t *times = json_pack("{sI sI}", "client_ms", (json_int_t)(client_us / 1000), "wall_ms",
                              (json_int_t)((client_us - self->tracer.skipped_us) / 1000));
    int64_t longest_us = NOTABLE_OUTSIDE_US;
    const char *reason;
    json_t *waited_us;
    json_object_foreach (self->outside_us, reason, waited_us) {
        if (json_integer_value(waited_us) < longest_us)
            continue;
        longest_us = json_integer_value(waited_us);
        json_object_set_new(times, "not_skipped_ms", json_integer(longest_us / 1000));
        json_object_set_new(times, "reason", json_string(reason));
    }
    return times;
}
