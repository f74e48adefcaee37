#include "apis/k8s/rbac/aggregation.h"

#include "apis/k8s/object.h"
#include "apis/k8s/patch/patch.h"
#include "apis/k8s/rbac/authorizer.h"
#include "apis/k8s/request.h"
#include "apis/k8s/selector.h"
#include "apis/k8s/storage.h"
#include "base/hash.h"
#include "base/text.h"
#include "core/work.h"

/* Refilling takes time in step with an aggregate's size. So a large one is refilled once for a
 * whole series of new ClusterRoles: before the next call of any other kind, or after a pause. */
enum {
    MAX_RULES_REFILLED_AT_ONCE = 100,
    PAUSE_MS = 50,
};

static json_t *selectors_of(const json_t *role)
{
    return value_at(role, "aggregationRule.clusterRoleSelectors");
}

static json_t *cluster_role(const struct rbac *rbac, const char *name)
{
    return record_value(store_get(rbac->cluster_roles->collection, name));
}

static void add_new_rules(json_t *rules, json_t *seen, const json_t *source)
{
    json_t *given = json_object_get(source, "rules"), *rule;
    size_t index;
    json_array_foreach (given, index, rule) {
        uint64_t hash = hash_json(0, rule);
        json_object_setn_new_nocheck(seen, (const char *)&hash, sizeof(hash), json_null());
        if (json_object_size(seen) > json_array_size(rules))
            json_array_append(rules, rule);
    }
}

/* A new array: by selector, then by the sources' names, without repeats. */
static json_t *gather_rules(const struct rbac *rbac, const json_t *aggregate)
{
    json_t *rules = json_array(), *seen = json_object(), *selector;
    size_t index;
    json_array_foreach (selectors_of(aggregate), index, selector) {
        struct scan scan = view_scan(NULL, rbac->cluster_roles->collection, "");
        while (scan_next(&scan)) {
            const json_t *source = scan.record->value;
            if (source != aggregate &&
                label_selector_admits(selector, object_meta(source, "labels")))
                add_new_rules(rules, seen, source);
        }
    }
    json_decref(seen);
    return rules;
}

/* The real controller applies the rules by force, so a later server-side apply conflicts with it.
 * They are owned as a whole and have been checked in their sources, so the apply is made with a
 * stand-in that no role can hold, which spares it a pass over thousands of rules. */
static void apply_rules(struct cluster *cluster, json_t *aggregate, json_t *rules)
{
    struct decoding decoding = {.api_version = RBAC_GROUP "/v1", .kind = cluster_role_kind.name};
    struct field_manager manager = {.name = "clusterrole-aggregation-controller",
                                    .force = true,
                                    .now_ms = clock_now_ms(&cluster->world->clock)};
    json_t *wanted = json_pack("{sssss{sO}so*}", "apiVersion", decoding.api_version, "kind",
                               decoding.kind, "metadata", "name", object_meta(aggregate, "name"),
                               "rules", json_array_size(rules) > 0 ? json_pack("[{}]") : NULL);
    json_t *result = patch_apply_value(&decoding, &manager, aggregate, wanted);
    if (json_array_size(rules) > 0)
        json_object_set(result, "rules", rules);
    if (result != NULL && !managed_fields_is_noop(aggregate, result))
        storage_put(cluster, cluster->rbac->cluster_roles, json_incref(result));
    json_decref(result);
    json_decref(wanted);
    decoding_free(&decoding);
}

static void refill(struct cluster *cluster, const char *name)
{
    json_t *aggregate = cluster_role(cluster->rbac, name);
    if (selectors_of(aggregate) == NULL)
        return;
    json_t *rules = gather_rules(cluster->rbac, aggregate);
    json_t *held = json_object_get(aggregate, "rules");
    if (json_array_size(rules) + json_array_size(held) > 0 && !json_equal(rules, held))
        apply_rules(cluster, aggregate, rules);
    json_decref(rules);
}

/* Aggregates that draw on the refilled ones follow in further rounds. No chain is longer than there
 * are aggregates, and the limit stops a ring of them from passing rules around for ever. */
static void refill_due(void *context)
{
    struct cluster *cluster = context;
    struct rbac *rbac = cluster->rbac;
    timer_stop(&rbac->refill);
    rbac->unfilled = rbac->due;
    rbac->due = json_object();
    for (size_t round = 0; round <= json_object_size(rbac->aggregates); round++) {
        json_t *due = rbac->unfilled, *unused;
        const char *name;
        rbac->unfilled = json_object();
        json_object_foreach (due, name, unused)
            refill(cluster, name);
        json_decref(due);
    }
    json_decref(rbac->unfilled);
    rbac->unfilled = NULL;
}

static bool can_wait(const struct rbac *rbac)
{
    const char *name;
    json_t *unused;
    json_object_foreach (rbac->due, name, unused)
        if (json_array_size(json_object_get(cluster_role(rbac, name), "rules")) <=
            MAX_RULES_REFILLED_AT_ONCE)
            return false;
    return rbac->cluster_roles->collection->feeds.count == 0;
}

static void finish_work(void *state, json_t *names, const struct work_outcome *outcome)
{
    struct cluster *cluster = state;
    struct rbac *rbac = cluster->rbac;
    if (outcome->failed)
        return;
    json_object_update(rbac->due, names);
    if (can_wait(rbac))
        timer_start_wall(&cluster->world->clock, &rbac->refill, PAUSE_MS, refill_due, cluster);
    else
        refill_due(cluster);
}

void aggregation_catch_up(const struct call *call)
{
    const struct request *request = request_of(call);
    struct rbac *rbac = cluster_of(call)->rbac;
    if (json_object_size(rbac->due) > 0 &&
        (request->resource != rbac->cluster_roles || !text_is(request->verb, "create") ||
         !user_is_master(request->user.info)))
        timer_start(&call->world->clock, &rbac->refill, 0, refill_due, cluster_of(call));
}

static bool selects(const json_t *aggregate, const json_t *role)
{
    json_t *selector;
    size_t index;
    json_array_foreach (selectors_of(aggregate), index, selector)
        if (role != NULL && label_selector_admits(selector, object_meta(role, "labels")))
            return true;
    return false;
}

void aggregation_notice(struct cluster *cluster, UNUSED const struct resource *resource,
                        json_t *before, json_t *after)
{
    struct rbac *rbac = cluster->rbac;
    const char *changed = object_text(after != NULL ? after : before, "name"), *name;
    if (selectors_of(after) != NULL)
        json_object_set(rbac->aggregates, changed, json_null());
    else
        json_object_del(rbac->aggregates, changed);

    bool by_controller = rbac->unfilled != NULL;
    json_t *affected = by_controller ? json_incref(rbac->unfilled) : json_object(), *unused;
    json_object_foreach (rbac->aggregates, name, unused) {
        const json_t *aggregate = cluster_role(rbac, name);
        if (text_is(name, changed) ? !by_controller
                                   : selects(aggregate, before) || selects(aggregate, after))
            json_object_set(affected, name, json_null());
    }
    if (!by_controller && cluster->runs_controllers && json_object_size(affected) > 0)
        work_start(cluster->world, finish_work, cluster, json_incref(affected), 0);
    json_decref(affected);
}
