#include "apis/osb/conformance/conformance.h"

#include "apis/osb/conformance/lesson.h"
#include "base/hash.h"

struct osb_conformance *osb_conformance_new(void)
{
    return NEW(struct osb_conformance);
}

static void free_belief(void *value)
{
    struct belief *belief = value;
    osb_drop_pending(belief);
    json_decref(belief->facts);
    json_decref(belief->created_with);
    free(belief);
}

void osb_conformance_free(struct osb_conformance *conformance)
{
    for (size_t i = 0; i < COUNT(conformance->beliefs); i++)
        map_clear(&conformance->beliefs[i], free_belief);
    map_clear(&conformance->bindings_by_id, NULL);
    osb_findings_free(&conformance->findings);
    free(conformance);
}

static bool asks_for_catalog(const struct call *call)
{
    const struct osb_route *route = osb_request_of(call)->route;
    return route != NULL && route->target == TARGET_CATALOG;
}

void osb_arrive(const struct call *call)
{
    struct osb_conformance *conformance = osb_conformance_of(call);
    struct osb_request *request = osb_request_of(call);
    conformance->client_seen = true;
    if (asks_for_catalog(call))
        conformance->last_catalog_call = call->number;
    if (call->effect != EFFECT_READ && osb_is_followed(call)) {
        request->hash = hash_json(request->route->action, call->params);
        request->repeats = request->hash == osb_belief_of(call)->last_write;
    }
    osb_judge(call);
    if (osb_is_followed(call))
        osb_learn_request(call);
}

static bool shows_other_catalog(const struct call *call)
{
    struct osb_broker *broker = call->state;
    const char *shown = buffer_text(&call->response.body);
    const struct buffer *own = osb_catalog_text(&broker->catalog, osb_request_of(call)->version);
    return !call->lost && call->response.status == 200 && !text_is(shown, buffer_text(own)) &&
           strstr(shown, "\"plans\"") != NULL;
}

void osb_observe(const struct call *call)
{
    if (osb_is_followed(call))
        osb_learn_answer(call);
    else if (asks_for_catalog(call) && shows_other_catalog(call))
        osb_conformance_of(call)->catalog_forged = true;
}

void osb_observe_staged(const struct call *call)
{
    if (!osb_is_followed(call) || call->effect == EFFECT_READ)
        return;
    struct belief *belief = osb_belief_of(call);
    if (osb_conformance_of(call)->client_seen) {
        belief->was_held |= call->effect == EFFECT_CREATE && belief->standing == STANDING_UNTOLD;
        return;
    }
    belief->unanswered++;
    osb_learn_answer(call);
    /* No client has received the scenario's `operation`. */
    osb_drop_pending(belief);
}

static void audit_belief(const struct osb_broker *broker, const struct osb_shelf *shelf,
                         const struct belief *belief, const char *name,
                         struct osb_findings *findings)
{
    const json_t *truth = record_value(store_get(shelf->live, name));
    const char *reason = belief->cleanup_reason;
    if (belief->pending.action == ACTION_CREATE && osb_is_overdue(&belief->pending, broker->world))
        reason = "its creation outlasted maximum_polling_duration";
    if (reason != NULL)
        osb_findings_add(findings, ADVICE_MITIGATE, name, "%s, and no later delete succeeded",
                         reason);
    if (osb_owes_catalog_fetch(broker->conformance, belief))
        osb_findings_add(findings, ADVICE_REFETCH_CATALOG, name,
                         "the catalog was not fetched again after MaintenanceInfoConflict");
    if (reason != NULL &&
        value_at(record_value(store_get(shelf->deleted, name)), "last_operation.with_instance"))
        osb_findings_add(findings, ORPHAN_NEGLECTED, name,
                         "the broker had it until its instance was deprovisioned, though %s",
                         reason);
    if (truth == NULL || belief->pending.action == ACTION_DELETE)
        return;
    if (reason != NULL)
        osb_findings_add(findings, ORPHAN_NEGLECTED, name, "the broker still has it, though %s",
                         reason);
    else if (belief->own && !value_is_true(truth, "staged") &&
             (belief->standing == STANDING_UNTOLD || belief->standing == STANDING_GONE))
        osb_findings_add(findings, ORPHAN_UNAVOIDABLE, name, "the broker has it, though %s",
                         belief->standing == STANDING_GONE ? "the client was told that it is gone"
                                                           : "no answer has told the client so");
}

void osb_audit(void *state, json_t *findings)
{
    const struct osb_broker *broker = state;
    const struct osb_conformance *conformance = broker->conformance;
    struct osb_findings all = osb_findings_copy(&conformance->findings);
    for (size_t i = 0; i < COUNT(conformance->beliefs); i++)
        for (struct slot *slot = conformance->beliefs[i].heads[0]; slot; slot = slot->next[0])
            audit_belief(broker, &broker->shelves[i], slot->value, slot->key, &all);
    osb_findings_publish(&all, findings);
    osb_findings_free(&all);
}
