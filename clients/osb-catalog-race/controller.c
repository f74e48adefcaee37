#include "controller.h"

#include <stdio.h>
#include <stdlib.h>

#include "informer.h"
#include "instance.h"
#include "steps.h"

enum {
    RETRY_MS = 100,
    /* The cache and the passes share one thread. Once this long has gone by since a pass began, the
     * next one no longer waits for the cache to catch up, so a busy watch cannot starve the queue.
     */
    TURN_MS = 400,
};

struct controller {
    provision_fn *provision;
    struct kube kube;
    struct queue queue;
    struct informer informer;
    struct recorder recorder;
};

static void reconcile(struct controller *controller, const char *key)
{
    json_t *cached = json_object_get(controller->informer.cache, key);
    if (cached == NULL || instance_is_settled(cached))
        return;
    struct pass pass = {.kube = &controller->kube,
                        .recorder = &controller->recorder,
                        .instance = json_deep_copy(cached)};
    if (instance_is_accepted(cached))
        step_poll_broker(&pass);
    else
        controller->provision(&pass);
    /* A timer could fire before the watch has brought the newer version. */
    if (!pass.cache_is_behind)
        queue_add(&controller->queue, key, RETRY_MS);
    pass_free(&pass);
}

static bool all_instances(const struct controller *controller, bool (*are)(const json_t *))
{
    const char *key;
    json_t *instance;
    json_object_foreach (controller->informer.cache, key, instance)
        if (!are(instance))
            return false;
    return true;
}

static void work(struct controller *controller)
{
    int64_t turn_ends_ms = 0;
    while (!all_instances(controller, instance_is_settled)) {
        informer_receive(&controller->informer, queue_wait_ms(&controller->queue));
        while (informer_apply_next(&controller->informer) && monotonic_ms() < turn_ends_ms)
            continue;
        char *key = queue_take(&controller->queue);
        if (key != NULL) {
            turn_ends_ms = monotonic_ms() + TURN_MS;
            reconcile(controller, key);
        }
        free(key);
    }
}

int controller_run(provision_fn *provision)
{
    struct controller controller = {.provision = provision, .kube = kube_connect()};
    queue_init(&controller.queue);
    recorder_init(&controller.recorder, &controller.kube);
    informer_start(&controller.informer, &controller.kube, CATALOG_API "/serviceinstances",
                   &controller.queue);

    work(&controller);

    recorder_print(&controller.recorder);
    bool ready = all_instances(&controller, instance_is_ready);
    puts(ready ? "Every instance is ready." : "An instance has failed.");
    informer_stop(&controller.informer);
    recorder_free(&controller.recorder);
    queue_free(&controller.queue);
    return ready ? EXIT_SUCCESS : EXIT_FAILURE;
}
