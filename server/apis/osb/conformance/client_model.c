#include "apis/osb/conformance/client_model.h"

#include "base/hash.h"

/* The client's clock starts later than the broker's, and its last poll takes time to arrive. */
enum { DEADLINE_GRACE_MS = 1000 };

bool osb_is_followed(const struct call *call)
{
    const struct osb_request *request = osb_request_of(call);
    return request->route != NULL && request->route->target != TARGET_CATALOG &&
           request->flaw == NULL;
}

struct client_model *osb_model_of(const struct call *call)
{
    struct map *models = &osb_conformance_of(call)->models[osb_request_of(call)->route->target];
    struct slot *slot = map_slot(models, call->objects[0].name);
    if (slot->value == NULL) {
        struct client_model *model = slot->value = NEW(struct client_model);
        model->facts = json_object();
    }
    return slot->value;
}

const struct client_model *osb_model_about(const struct osb_conformance *conformance,
                                           enum osb_target target, const char *name)
{
    static const struct client_model empty;
    const struct client_model *model = map_get(&conformance->models[target], name);
    return model != NULL ? model : &empty;
}

bool osb_is_overdue(const struct pending *pending, const struct world *world)
{
    return pending->deadline_ms != 0 &&
           clock_now_ms(&world->clock) > pending->deadline_ms + DEADLINE_GRACE_MS;
}

bool osb_owes_catalog_fetch(const struct osb_conformance *conformance,
                            const struct client_model *model)
{
    return model->catalog_stale_after != 0 &&
           conformance->last_catalog_call <= model->catalog_stale_after;
}

void osb_forget_facts(struct client_model *model, json_t *changes)
{
    const char *key;
    json_t *value;
    json_object_foreach (changes, key, value)
        if (!json_equal(json_object_get(model->facts, key), value))
            json_object_del(model->facts, key);
}

void osb_drop_pending(struct client_model *model)
{
    osb_forget_facts(model, model->pending.changes);
    json_decref(model->pending.operation);
    json_decref(model->pending.replaced);
    json_decref(model->pending.changes);
    model->pending = (struct pending){0};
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
