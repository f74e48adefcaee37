/* Puts the guard and the checks of Terraform's files together for one run, and reports what they
 * have refused. */
#pragma once

#include "cli/supervisor/guard/guard.h"
#include "cli/terraform/state_guard.h"
#include "engine/engine.h"

/* It cannot be moved. A zeroed one guards nothing, and may be used and closed. */
struct safety {
    struct guard *guard;
    struct state_guard state;
    struct allowed_hosts *allowed_hosts;
    json_t *refusals; /* sentences, as keys */
    bool reached_out; /* to a host of --allow-host, where it may have made real resources */
};

/* Borrows all. `scratch_root` may be NULL. Complains and returns false if the command must not
 * start. Close it in any case. */
bool safety_open(struct safety *safety, struct event_base *base, int own_port,
                 struct allowed_hosts *allowed_hosts, const char *scratch_root);

/* In a child, just before exec. Complains and returns false on failure. */
bool safety_enter(const struct safety *safety);

/* After the command has ended, and before the verdict is made: adds the refusals to it. */
void safety_report(const struct safety *safety, struct engine *engine);

void safety_close(struct safety *safety);
