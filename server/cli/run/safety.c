#include "cli/run/safety.h"

#include <unistd.h>

#include "base/value.h"
#include "cli/cli.h"
#include "cli/terraform/remote_guard.h"
#include "core/notes.h"

enum { MAX_REFUSALS = 20 };

/* Takes over the sentence. Returns whether there was none. */
static bool record(json_t *refusals, char *refusal, bool is_error)
{
    if (refusal == NULL)
        return true;
    json_t *text = value_from_bytes(refusal);
    if (json_object_size(refusals) < (is_error ? MAX_REFUSALS : MAX_REFUSALS / 2))
        json_object_set_new(refusals, json_string_value(text), json_boolean(is_error));
    json_decref(text);
    free(refusal);
    return false;
}

/* Replacing or removing the link is harmless, and is not reported as a change to the original. */
static char *check_shared(const struct safety *safety, const struct file_change *change)
{
    const struct scratch_plan *plan = safety->copy->plan;
    if (plan == NULL)
        return NULL;
    bool moves = change->source != NULL && scratch_plan_shares(plan, change->source);
    if (!moves && !scratch_plan_shares(plan, change->path))
        return NULL;
    return xasprintf("refused a change to %s, because the scratch copy only links to that "
                     "file; to let the command make its own, pass --exclude",
                     moves ? change->source : change->path);
}

static bool check_change(void *context, const struct file_change *change)
{
    struct safety *safety = context;
    return record(safety->refusals, check_shared(safety, change), false) &&
           record(safety->refusals, state_guard_check(&safety->state, change), true);
}

static bool check_unix_connection(void *context, const char *path)
{
    struct safety *safety = context;
    const struct tcp_address address = tcp_address_on_loopback(remote_guard_port_of_socket(path));
    if (address.port < 0 || access(path, F_OK) != 0 ||
        allowed_hosts_cover_address(safety->allowed_hosts, &address))
        return true;
    return record(safety->refusals,
                  xasprintf("refused a connection to the database at %s; to let it through, pass "
                            "--allow-host 127.0.0.1:%d",
                            path, address.port),
                  false);
}

static bool check_allowed_connection(void *context, const char *folder)
{
    struct safety *safety = context;
    safety->reached_out = true;
    return record(safety->refusals, remote_guard_check(folder, safety->allowed_hosts), true);
}

bool safety_open(struct safety *safety, struct event_base *base, int own_port,
                 struct allowed_hosts *allowed_hosts, const struct scratch_copy *copy)
{
    *safety =
        (struct safety){.allowed_hosts = allowed_hosts, .copy = copy, .refusals = json_object()};
    char *refusal = remote_guard_check_nearby(allowed_hosts);
    if (refusal != NULL) {
        complain("%s", refusal);
        free(refusal);
        return false;
    }
    state_guard_open(&safety->state, copy->root);
    const struct guard_plan plan = {
        own_port, allowed_hosts, check_change, check_unix_connection, check_allowed_connection,
        safety};
    safety->guard = guard_open(&plan, base);
    return safety->guard != NULL;
}

bool safety_enter(const struct safety *safety)
{
    return safety->guard == NULL || guard_enter(safety->guard);
}

/* A new object like `refusals`, with the guard's own too. */
static json_t *all_refusals(const struct safety *safety)
{
    json_t *refusals = json_copy(safety->refusals);
    const char *program = guard_hindered_program(safety->guard);
    if (program != NULL)
        record(refusals,
               xasprintf("the guard cannot look into the program %s, and refused its calls; to run "
                         "that program, pass --unguarded",
                         program),
               true);
    return refusals;
}

void safety_report(const struct safety *safety, struct engine *engine)
{
    if (safety->guard == NULL)
        return;
    struct world *world = &engine->scenario.world;
    json_object_update(engine->hosts_refused, guard_refused_addresses(safety->guard));
    json_t *refusals = all_refusals(safety), *is_error;
    const char *refusal;
    /* The verdict has room for one error. */
    json_object_foreach (refusals, refusal, is_error) {
        if (json_is_true(is_error) && world->error == NULL)
            world_fail(world, "%s", refusal);
        else
            world_note(world, NOTE_RUN, "%s", refusal);
    }
    json_decref(refusals);
}

bool safety_print(const struct safety *safety, const char *where)
{
    if (safety->guard == NULL)
        return true;
    json_t *refusals = all_refusals(safety), *value;
    const char *text;
    bool passed = true;
    json_object_foreach (guard_refused_addresses(safety->guard), text, value)
        inform("refused a connection to %s; to let it through, pass --allow-host %s%s", text, text,
               where);
    json_object_foreach (refusals, text, value) {
        complain("%s", text);
        passed &= json_is_false(value);
    }
    json_decref(refusals);
    return passed;
}

void safety_close(struct safety *safety)
{
    if (safety->guard != NULL && !safety->reached_out)
        state_guard_write_receipts(&safety->state);
    guard_close(safety->guard);
    state_guard_close(&safety->state);
    json_decref(safety->refusals);
}
