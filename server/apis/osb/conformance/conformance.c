#include "apis/osb/conformance/conformance.h"

#include "apis/osb/conformance/answer.h"
#include "base/hash.h"

struct osb_conformance *osb_conformance_new(void)
{
    return NEW(struct osb_conformance);
}

static void free_model(void *value)
{
    struct client_model *model = value;
    osb_drop_pending(model);
    json_decref(model->facts);
    json_decref(model->created_with);
    free(model);
}

void osb_conformance_free(struct osb_conformance *conformance)
{
    for (size_t i = 0; i < COUNT(conformance->models); i++)
        map_clear(&conformance->models[i], free_model);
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
        request->repeats = request->hash == osb_model_of(call)->last_write;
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

void osb_observe_scenario_call(const struct call *call)
{
    if (!osb_is_followed(call) || call->effect == EFFECT_READ)
        return;
    struct client_model *model = osb_model_of(call);
    if (osb_conformance_of(call)->client_seen) {
        model->was_present |=
            call->effect == EFFECT_CREATE && model->existence == EXISTENCE_UNKNOWN;
        return;
    }
    model->unanswered++;
    osb_learn_answer(call);
    /* No client has received the scenario's `operation`. */
    osb_drop_pending(model);
}

static void audit_model(const struct osb_broker *broker, const struct osb_collections *collections,
                        const struct client_model *model, const char *name,
                        struct osb_findings *findings)
{
    const json_t *truth = record_value(store_get(collections->live, name));
    const char *reason = model->cleanup_reason;
    if (model->pending.action == ACTION_CREATE && osb_is_overdue(&model->pending, broker->world))
        reason = "its creation outlasted maximum_polling_duration";
    if (reason != NULL)
        osb_findings_add(findings, ADVICE_MITIGATE, NULL, name, "%s, and no later delete succeeded",
                         reason);
    if (osb_owes_catalog_fetch(broker->conformance, model))
        osb_findings_add(findings, ADVICE_REFETCH_CATALOG, NULL, name,
                         "the catalog was not fetched again after MaintenanceInfoConflict");
    if (reason != NULL && value_at(record_value(store_get(collections->deleted, name)),
                                   "last_operation.with_instance"))
        osb_findings_add(findings, ORPHAN_NEGLECTED, NULL, name,
                         "the broker had it until its instance was deprovisioned, though %s",
                         reason);
    if (truth == NULL || model->pending.action == ACTION_DELETE)
        return;
    if (reason != NULL)
        osb_findings_add(findings, ORPHAN_NEGLECTED, NULL, name,
                         "the broker still has it, though %s", reason);
    else if (model->own && !value_is_true(truth, "staged") &&
             (model->existence == EXISTENCE_UNKNOWN || model->existence == EXISTENCE_GONE))
        osb_findings_add(findings, ORPHAN_UNAVOIDABLE, NULL, name, "the broker has it, though %s",
                         model->existence == EXISTENCE_GONE ? "the client was told that it is gone"
                                                            : "no answer has told the client so");
}

void osb_audit(void *state, json_t *findings)
{
    const struct osb_broker *broker = state;
    const struct osb_conformance *conformance = broker->conformance;
    struct osb_findings all = osb_findings_copy(&conformance->findings);
    for (size_t i = 0; i < COUNT(conformance->models); i++)
        for (struct slot *slot = conformance->models[i].heads[0]; slot; slot = slot->next[0])
            audit_model(broker, &broker->collections[i], slot->value, slot->key, &all);
    osb_findings_publish(&all, findings);
    osb_findings_free(&all);
}
