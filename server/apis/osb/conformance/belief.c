#include "apis/osb/conformance/belief.h"

#include "base/hash.h"

/* The client's clock starts later than the broker's, and its last poll takes time to arrive. */
enum { DEADLINE_GRACE_MS = 1000 };

bool osb_is_followed(const struct call *call)
{
    const struct osb_request *request = osb_request_of(call);
    return request->route != NULL && request->route->target != TARGET_CATALOG &&
           request->flaw == NULL;
}

struct belief *osb_belief_of(const struct call *call)
{
    struct map *beliefs = &osb_conformance_of(call)->beliefs[osb_request_of(call)->route->target];
    struct slot *slot = map_slot(beliefs, call->objects[0].name);
    if (slot->value == NULL) {
        struct belief *belief = slot->value = NEW(struct belief);
        belief->facts = json_object();
    }
    return slot->value;
}

const struct belief *osb_belief_about(const struct osb_conformance *conformance,
                                      enum osb_target target, const char *name)
{
    static const struct belief empty;
    const struct belief *belief = map_get(&conformance->beliefs[target], name);
    return belief != NULL ? belief : &empty;
}

bool osb_is_overdue(const struct pending *pending, const struct world *world)
{
    return pending->deadline_ms != 0 &&
           clock_now_ms(&world->clock) > pending->deadline_ms + DEADLINE_GRACE_MS;
}

bool osb_owes_catalog_fetch(const struct osb_conformance *conformance, const struct belief *belief)
{
    return belief->catalog_stale_after != 0 &&
           conformance->last_catalog_call <= belief->catalog_stale_after;
}

void osb_forget_facts(struct belief *belief, json_t *changes)
{
    const char *key;
    json_t *value;
    json_object_foreach (changes, key, value)
        if (!json_equal(json_object_get(belief->facts, key), value))
            json_object_del(belief->facts, key);
}

void osb_drop_pending(struct belief *belief)
{
    osb_forget_facts(belief, belief->pending.changes);
    json_decref(belief->pending.operation);
    json_decref(belief->pending.replaced);
    json_decref(belief->pending.changes);
    belief->pending = (struct pending){0};
}

struct moment osb_now(const struct world *world)
{
    return (struct moment){world->clock.wall_us / 1000, clock_now_ms(&world->clock)};
}

int64_t osb_ms_since(const struct world *world, struct moment moment)
{
    struct moment now = osb_now(world);
    int64_t wall = now.wall_ms - moment.wall_ms, scenario = now.scenario_ms - moment.scenario_ms;
    return wall > scenario ? wall : scenario;
}

uint64_t osb_plan_hash(const struct call *call)
{
    return hash_json(0, json_object_get(call->params, "plan_id"));
}
