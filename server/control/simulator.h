/* All of the server but its sockets: the engine now running, and the control API that inspects and
 * replaces it. */
#pragma once

#include "engine/engine.h"

/* The owner zeroes it and sets the fields above the gap; what they point to is borrowed. */
struct simulator {
    struct setup setup;
    /* The control API's bearer token. Without one, it answers only under a loopback name. */
    const char *token;
    /* Optional. Another scenario has been loaded, and clients may need other files. */
    void (*on_load)(struct simulator *simulator);

    struct engine *engine;
    struct buffer scenario_text;
    int64_t wall_us;
    bool restarted; /* a load has dropped calls, or replaced the first scenario */
};

/* Starts afresh with this scenario. If it is bad, what was running goes on. */
bool simulator_load(struct simulator *simulator, const char *text, size_t length,
                    struct problem *problem);

/* As engine_submit, for the control API too. */
void simulator_submit(struct simulator *simulator, struct http_request *request, struct peer *peer);

void simulator_tick(struct simulator *simulator, int64_t wall_us);
void simulator_free(struct simulator *simulator);
