/* Puts the guard and the checks of Terraform's files together for one run, and reports what they
 * have refused. */
#pragma once

#include "cli/scratch/scratch.h"
#include "cli/supervisor/guard/guard.h"
#include "cli/terraform/state_guard.h"
#include "engine/engine.h"

/* It cannot be moved. A zeroed one guards nothing, and may be used and closed. */
struct safety {
    struct guard *guard;
    struct state_guard state;
    struct allowed_hosts *allowed_hosts;
    const struct scratch_copy *copy;
    json_t *refusals; /* by sentence, whether it makes the run an error */
    bool reached_out; /* to a host of --allow-host, where it may have made real resources */
};

/* Borrows all. `copy` may be zeroed. Complains and returns false if the command must not
 * start. Close it in any case. */
bool safety_open(struct safety *safety, struct event_base *base, int own_port,
                 struct allowed_hosts *allowed_hosts, const struct scratch_copy *copy);

/* In a child, just before exec. Complains and returns false on failure. */
bool safety_enter(const struct safety *safety);

/* After the command has ended, and before the verdict is made: adds the refusals to it. */
void safety_report(const struct safety *safety, struct engine *engine);

/* Without a verdict: prints the refusals. `where` follows the advice to pass --allow-host. False if
 * one of them makes the run an error. */
bool safety_print(const struct safety *safety, const char *where);

void safety_close(struct safety *safety);
