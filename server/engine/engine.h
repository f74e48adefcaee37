/* One run of one scenario: requests go in, and answers come out through a peer. No I/O. */
#pragma once

#include "engine/hang_watch.h"
#include "engine/quiescence.h"
#include "faults/pipeline.h"
#include "scenario/scenario.h"

/* Whoever waits for an answer. The callbacks must not call back into the engine. */
struct peer {
    /* If `streaming`, the body so far is only the start: `stream` follows. */
    void (*reply)(struct peer *peer, const struct http_response *response, enum delivery delivery,
                  bool streaming);
    void (*stream)(struct peer *peer, const struct buffer *data, bool last);
    /* Optional, for a request whose body exists only once the rules have let it through. The
     * handler then waits for engine_supply_body, or for the peer to go. */
    void (*ask_body)(struct peer *peer);
    /* The engine's; NULL once the answer is complete. */
    struct exchange *exchange;
};

/* Past either, calls that a rule might park are refused. */
enum {
    ENGINE_MAX_PARKED = 10000,
    ENGINE_MAX_PARKED_BYTES = 256 << 20,
};

enum { ENGINE_MAX_HELD_REPORTED = 20 };

struct engine {
    struct scenario scenario;
    struct list exchanges;
    struct rest rest; /* with a controller, the answer to each write of the user's waits for it */
    struct hang_watch hang_watch;
    int64_t started_us;                /* on the wall: what tells one run from the next */
    size_t under_way, under_way_bytes; /* calls, which between requests are the parked ones */
    uint64_t calls, released_at_end;
    json_t *held_at_end; /* as from engine_held_calls; NULL until engine_conclude */
    json_t *earlier;     /* what verdict_carry_over has kept of the runs before a reset, or NULL */
    json_t *operations_seen; /* to counts */
    json_t *hosts_refused;   /* to counts */
};

/* NULL and a problem if the scenario is bad. What `setup` points to must outlive the engine. */
struct engine *engine_new(const char *scenario, size_t length, const struct setup *setup,
                          int64_t wall_us, struct problem *problem);

/* The client is done: peers that still wait are reset, and parked calls take effect unheard, as
 * they would have in time (see pipeline_release). Freeing does this too. */
void engine_conclude(struct engine *engine);
void engine_free(struct engine *engine);

/* Takes over the request. The answer may come before this returns, or much later. */
void engine_submit(struct engine *engine, struct http_request *request, struct peer *peer);

void engine_supply_body(struct engine *engine, struct peer *peer, const void *data, size_t length);

/* The peer has gone. A parked call still takes effect; a stream ends. */
void engine_drop_peer(struct engine *engine, struct peer *peer);

/* Tells the engine the wall time, and runs what has fallen due. */
void engine_tick(struct engine *engine, int64_t wall_us);

/* Whether an API stands in for this host. If not, the verdict will name it. */
bool engine_admits_host(struct engine *engine, const char *host);

/* How many calls are held, or have yet to commit. */
size_t engine_parked(const struct engine *engine);

/* A new array of journal lines, with no `seq`, for the oldest calls that await their answer. Each
 * has pipeline_describe_wait's object as "waiting". */
json_t *engine_held_calls(const struct engine *engine, size_t most);
