/* Lists and watches one kind into a cache, and queues the key of each object that changes. */
#pragma once

#include <stdbool.h>

#include "common/client.h"
#include "common/kube.h"
#include "queue.h"

struct informer {
    json_t *cache; /* "NAMESPACE/NAME" -> the last version seen; copy it before a change */

    const struct kube *kube;
    const char *path;
    struct queue *queue;
    CURLM *multi;
    CURL *watch;
    struct curl_slist *headers;
    char *received; /* from the watch, and not yet applied: one event a line */
};

/* Fills the cache, or ends the program. The arguments must outlive the informer. */
void informer_start(struct informer *informer, const struct kube *kube, const char *path,
                    struct queue *queue);

/* Takes in what the watch has sent, and waits up to `timeout_ms` if no event is there to apply.
 * If the watch has ended, it lists again. */
void informer_receive(struct informer *informer, int timeout_ms);

/* Applies the oldest event received. False if there is none. */
bool informer_apply_next(struct informer *informer);

void informer_stop(struct informer *informer);
