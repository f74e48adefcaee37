#include "engine/quiescence.h"

enum {
    SECOND_MS = 1000,
    MINUTE_MS = 60 * SECOND_MS,
    BACKOFF_MS = 10 * SECOND_MS,
    CHECKS_IN_A_WAIT = 5,
    /* A wait is given up if things still change after this long, or this many times. */
    MAX_BUSY_MS = 10 * MINUTE_MS,
    MAX_CHANGES = 5000,
};

/* In real time, and when fast-forwarded. Some controllers retry only after a minute, a new leader
 * needs 15 seconds, and the longest of the usual timeouts is 5 minutes. */
static const int64_t quiet_ms[][2] = {
    [REST_SHORT] = {2 * SECOND_MS, 10 * SECOND_MS},
    [REST_LONG] = {30 * SECOND_MS, 2 * MINUTE_MS},
    [REST_LONGEST] = {30 * SECOND_MS, 6 * MINUTE_MS},
};

static void note_activity(struct rest *rest)
{
    rest->quiet_since_us = rest->scenario->world.clock.wall_us;
}

static void look_for_changes(struct rest *rest)
{
    const struct world *world = &rest->scenario->world;
    for (const struct slot *slot = map_seek(&world->store.collections, ""); slot != NULL;
         slot = slot->next[0]) {
        const struct collection *collection = slot->value;
        if (collection->revision > rest->revision &&
            !traits_ignore(world->apis, collection->kind, "")) {
            rest->revision = collection->revision;
            rest->busy_kind = collection->kind;
            note_activity(rest);
        }
    }
    uint64_t fired = 0;
    LIST_EACH (struct rule, rule, &rest->scenario->faults.rules)
        fired += rule->fired;
    rest->disturbed |= fired > rest->faults_fired;
    rest->faults_fired = fired;
    int64_t window_ms = faults_longest_window_ms(&rest->scenario->faults);
    rest->window_ms = window_ms > rest->window_ms ? window_ms : rest->window_ms;
    if (!rest->heard_controller)
        note_activity(rest);
}

static void check(void *context)
{
    struct rest *rest = context;
    struct world *world = &rest->scenario->world;
    look_for_changes(rest);
    enum rest_length length =
        rest->length == REST_SHORT && rest->disturbed ? REST_LONG : rest->length;
    bool fast = world->endpoint.controller->fast_forwarded;
    int64_t wanted_ms = quiet_ms[length][fast] + rest->window_ms;
    int64_t left_ms = wanted_ms - (world->clock.wall_us - rest->quiet_since_us) / 1000;
    rest->gave_up = left_ms > 0 && ((rest->quiet_since_us - rest->started_us) / 1000 >
                                        MAX_BUSY_MS + rest->window_ms ||
                                    rest->revision > rest->first_revision + MAX_CHANGES);
    if (left_ms > 0 && !rest->gave_up) {
        int64_t pause_ms = quiet_ms[REST_SHORT][fast] / CHECKS_IN_A_WAIT;
        timer_start_wall(&world->clock, &rest->tick, left_ms < pause_ms ? left_ms : pause_ms, check,
                         rest);
        return;
    }
    rest->waiting = rest->disturbed = false;
    rest->on_over(rest);
}

void rest_await(struct rest *rest, enum rest_length length)
{
    struct world *world = &rest->scenario->world;
    /* The longest wait goes on from the one before it. */
    if (length != REST_LONGEST) {
        note_activity(rest);
        rest->started_us = world->clock.wall_us;
        rest->window_ms = 0;
        rest->first_revision = world->store.revision;
    }
    rest->waiting = true;
    rest->waited_longest = length == REST_LONGEST;
    rest->length = length;
    timer_start_wall(&world->clock, &rest->tick, 1, check, rest);
}

/* A controller that is still starting only reads, and an upstream's changes are not in the store.
 */
void rest_see_call(struct rest *rest, const struct call *call, bool is_new)
{
    if (caller_role_of(call) == ROLE_USER)
        return;
    rest->heard_controller = true;
    if (is_new || (call->api->state_is_unknown && call->effect != EFFECT_READ))
        note_activity(rest);
}

static void start_again(void *context)
{
    struct rest *rest = context;
    struct controller_io *io = rest->scenario->world.endpoint.controller;
    note_activity(rest);
    io->restart(io);
}

void rest_see_exit(struct rest *rest)
{
    look_for_changes(rest);
    note_activity(rest);
    rest->exits++;
    rest->disturbed = true;
    rest->busy_kind = NULL;
    timer_start_wall(&rest->scenario->world.clock, &rest->backoff, BACKOFF_MS, start_again, rest);
}

void rest_stop(struct rest *rest)
{
    rest->waiting = false;
    timer_stop(&rest->tick);
    timer_stop(&rest->backoff);
}

json_t *rest_describe(const struct rest *rest)
{
    json_t *failures = json_array();
    if (rest->gave_up)
        json_array_append_new(failures, rest->busy_kind != NULL
                                            ? json_sprintf("%s keep changing", rest->busy_kind)
                                            : json_string("it keeps exiting"));
    return json_pack("{si ss sb sb so s[]}", "line", 0, "description",
                     "The controller comes to rest.", "passed", !rest->gave_up, "reached", true,
                     "failures", failures, "calls");
}
