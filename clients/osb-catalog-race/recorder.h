/* Records Events. As in client-go, a repeat raises the first one's count, and an Event that cannot
 * be written never fails the caller. */
#pragma once

#include "common/kube.h"

struct recorder {
    const struct kube *kube;
    json_t *events; /* by their object and what they say, oldest first */
};

void recorder_init(struct recorder *recorder, const struct kube *kube);

/* `type` is "Normal" or "Warning". */
void recorder_add(struct recorder *recorder, const json_t *object, const char *type,
                  const char *reason, const char *message);

void recorder_print(const struct recorder *recorder);

void recorder_free(struct recorder *recorder);
