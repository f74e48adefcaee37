/* watch. */
#pragma once

#include "apis/k8s/request.h"

json_t *verb_watch(struct call *call);

/* Answers a watch with one ERROR event. Takes over the status. */
void watch_refuse(struct call *call, json_t *status);

/* Ends, once this step is over, the watches on a resource that is no longer served. */
void watches_end(const struct resource *resource);

/* Accepts NULL. */
void watch_free(struct watch *watch);
