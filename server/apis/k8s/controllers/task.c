#include "apis/k8s/controllers/task.h"

#include "apis/k8s/object.h"

struct waiting_task {
    const struct task *task;
    struct task_run run;
    const char *key;
    struct timer held;
};

static void free_waiting(void *value)
{
    struct waiting_task *waiting = value;
    timer_stop(&waiting->held);
    json_decref(waiting->run.object);
    free(waiting);
}

static void perform(const struct waiting_task *waiting, void (*step)(const struct task_run *),
                    const struct work_outcome *outcome)
{
    struct task_run run = waiting->run;
    run.outcome = outcome;
    if (!waiting->task->posthumous)
        run.object = resource_refresh(run.resource, run.object);
    if (run.object == NULL)
        return;
    run.now = timestamp_new(clock_now_ms(&run.cluster->world->clock));
    run.cluster->controller_is_writing = !waiting->task->finishes_call;
    step(&run);
    run.cluster->controller_is_writing = false;
    json_decref(run.now);
}

static void on_held(void *context)
{
    const struct waiting_task *waiting = context;
    perform(waiting, waiting->task->when_held, &(struct work_outcome){0});
}

static void on_end(void *state, UNUSED json_t *data, const struct work_outcome *outcome)
{
    struct waiting_task *waiting = state;
    map_remove(&waiting->run.cluster->tasks, waiting->key);
    if (!outcome->failed || waiting->task->can_fail)
        perform(waiting, waiting->task->run, outcome);
    free_waiting(waiting);
}

void task_start(struct cluster *cluster, const struct task *task, const struct resource *resource,
                json_t *object)
{
    char *key = xasprintf("%s %s", task->name, object_text(object, "uid"));
    struct slot *slot = map_slot(&cluster->tasks, key);
    free(key);
    if (slot->value != NULL)
        return;
    struct waiting_task *waiting = slot->value = NEW(struct waiting_task);
    *waiting = (struct waiting_task){task, {cluster, resource, json_incref(object)}, slot->key};
    work_start(cluster->world, on_end, waiting, NULL, 0);
    /* Timers fire in the order of their starting, so work that ends at once stops this one. */
    if (task->when_held != NULL)
        timer_start(&cluster->world->clock, &waiting->held, 0, on_held, waiting);
}

void tasks_free(struct cluster *cluster)
{
    map_clear(&cluster->tasks, free_waiting);
}
