/* A server that only says that it is healthy, as etcd does at /health. */
#pragma once

#include <event2/event.h>
#include <stdbool.h>

#include "base/host.h"

/* Serves until the event loop is ended. False, with errno set, if it cannot listen. */
bool health_server_run(struct event_base *base, const struct host *host);
