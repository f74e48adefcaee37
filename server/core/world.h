/* Everything that one run of a scenario shares between its APIs. */
#pragma once

#include "core/clock.h"
#include "core/outbound.h"
#include "core/store.h"
#include "core/trust.h"

/* Where clients find the server. The strings outlive the world. */
struct endpoint {
    const char *url;                  /* http://127.0.0.1:PORT */
    const char *https_url;            /* https://127.0.0.1:PORT */
    const char *dir;                  /* absolute; holds ca.pem and the files that APIs ask for */
    const char *ca_pem;               /* the roots that the scenario has last put in ca.pem */
    struct tls_io *tls_io;            /* NULL where no client can come */
    struct outbound *outbound;        /* NULL where no request may be sent */
    struct controller_io *controller; /* NULL without --controller */
};

struct api;

struct world {
    const struct api *const *apis; /* ends in NULL; borrowed */
    uint64_t seed;
    struct endpoint endpoint;
    struct clock clock;
    struct store store;
    struct trust trust;
    struct map works;
    uint64_t last_work, last_call;
    bool running;  /* inside world_run */
    char *error;   /* see world_fail */
    json_t *notes; /* see notes.h */
};

/* Publishes writes and fires timers until nothing is due. Never called from inside a handler. */
void world_run(struct world *world);

/* The run cannot be judged, through no fault of the client's: an upstream is down, say. The verdict
 * gives the first such message, and `run` exits with Raceway's own error status. */
void world_fail(struct world *world, const char *format, ...) PRINTF_LIKE(2, 3);

/* Timers that others embed must have been stopped. */
void world_free(struct world *world);
