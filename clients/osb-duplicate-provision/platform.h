/* A small platform that provisions one instance from a job queue. Like most queues, this one
 * promises only to deliver a job at least once. */
#pragma once

#include "common/broker.h"

/* Whether the answer to a provision means that the instance is on its way, or there already. */
typedef bool under_way_fn(const struct broker_reply *reply);

/* Returns the program's exit status. */
int platform_run(under_way_fn *is_under_way);
