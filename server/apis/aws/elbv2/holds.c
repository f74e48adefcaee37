#include "apis/aws/elbv2/holds.h"

#include <stdio.h>

#include "apis/aws/elbv2/actions.h"
#include "apis/aws/elbv2/quotas.h"

static const char *seats_of(const struct aws_kind *kind)
{
    return kind == &rule_kind ? PRIORITIES : PORTS;
}

/* Priorities are padded, so that name order is the order in which rules apply. */
void holds_name_seat(const struct aws_kind *kind, const char *parent, unsigned number,
                     char name[ELB_NAME_SIZE])
{
    if (kind == &rule_kind && number != DEFAULT_PRIORITY)
        snprintf(stpcpy(name, parent), sizeof("/65535"), "/%05u", (uint16_t)number);
    else
        seat_name((struct slot_number){number}, parent, name);
}

const char *holds_occupant(const struct call *call, const struct aws_kind *kind, const char *parent,
                           unsigned number)
{
    char slot_number[ELB_NAME_SIZE];
    holds_name_seat(kind, parent, number, slot_number);
    return json_string_value(
        record_value(store_get(aws_collection(call, seats_of(kind)), slot_number)));
}

struct slot_number holds_find_seat(const struct call *call, const struct aws_kind *kind,
                                   const char *parent, unsigned number,
                                   struct elbv2_resource *resource)
{
    struct slot_number slot_number = {number};
    const char *occupant = holds_occupant(call, kind, parent, number);
    if (occupant != NULL) {
        elbv2_by_name(call, NULL, kind, occupant, resource);
        return slot_number;
    }
    for (char name[ELB_NAME_SIZE];; slot_number.namesakes++) {
        seat_name(slot_number, parent, name);
        if (!elbv2_by_name(call, NULL, kind, name, resource))
            return slot_number;
    }
}

/* A gateway's listener has no port, and goes by the port of its traffic. */
unsigned holds_number(const struct aws_kind *kind, json_t *description)
{
    if (kind == &rule_kind)
        return (unsigned)strtoul(value_text(description, "Priority"), NULL, 10);
    unsigned port = (unsigned)value_integer(description, "Port");
    return port > 0 ? port : GENEVE_PORT;
}

/* Adds to `holds`, by index, what a description calls for. Takes over `name`. */
static void hold(json_t *holds, const char *index, char *name, const char *value)
{
    json_object_set_new(value_ensure(holds, index, json_object), name, json_string(value));
    free(name);
}

static void hold_groups(const struct call *call, const struct address *holder, json_t *description,
                        json_t *holds)
{
    struct elbv2_resource balancer;
    struct map groups = {0};
    elbv2_ancestor(call, holder, &balancer_kind, &balancer);
    actions_collect_groups(call, actions_of(description), &groups);
    for (const struct slot *slot = groups.heads[0]; slot != NULL; slot = slot->next[0]) {
        hold(holds, REFERENCES, xasprintf("%s/%s", slot->key, holder->name), balancer.arn);
        hold(holds, USES, xasprintf("%s/%s/%s", balancer.address.name, slot->key, holder->name),
             slot->value);
    }
    map_clear(&groups, NULL);
}

static json_t *holds_of(const struct call *call, const struct address *holder, json_t *description)
{
    json_t *holds = json_object();
    if (description == NULL)
        return holds;
    char slot_number[ELB_NAME_SIZE];
    holds_name_seat(holder->kind, address_parent(holder).name,
                    holds_number(holder->kind, description), slot_number);
    hold(holds, seats_of(holder->kind), xstrdup(slot_number), holder->name);
    const char *trust_store = value_text_at(description, "MutualAuthentication.TrustStoreArn");
    struct elbv2_resource store;
    if (arn_parse(aws_detail(call)->region, trust_store, &store.address) &&
        store.address.kind == &trust_store_kind && elbv2_by_arn(call, NULL, trust_store, &store))
        hold(holds, ASSOCIATIONS, xasprintf("%s/%s", store.address.name, holder->name),
             value_text(description, "ListenerArn"));
    /* A default rule's groups are its listener's. */
    if (!value_is_true(description, "IsDefault"))
        hold_groups(call, holder, description, holds);
    return holds;
}

/* What stays is not written, so that no lag covers it. A seat that another has taken since, as in
 * a swap of priorities, is left alone. */
void holds_record(const struct call *call, const struct address *holder, json_t *before,
                  json_t *after)
{
    json_t *old = holds_of(call, holder, before), *new = holds_of(call, holder, after);
    json_t *holds, *value;
    const char *index, *name;
    json_object_foreach (old, index, holds) {
        struct collection *collection = aws_collection(call, index);
        json_object_foreach (holds, name, value)
            if (json_object_get(json_object_get(new, index), name) == NULL &&
                json_equal(value, record_value(store_get(collection, name))))
                store_delete(collection, name);
    }
    json_object_foreach (new, index, holds)
        json_object_foreach (holds, name, value)
            if (json_object_get(json_object_get(old, index), name) == NULL)
                store_put(aws_collection(call, index), name, json_incref(value));
    json_decref(old);
    json_decref(new);
}

bool holds_admit_groups(struct call *call, const struct address *holder, json_t *actions)
{
    struct elbv2_resource balancer;
    elbv2_ancestor(call, holder, &balancer_kind, &balancer);
    if (!aws_quotas_hold(call) || !text_is(value_text(balancer.description, "Type"), "application"))
        return true;
    struct map groups = {0};
    actions_collect_groups(call, actions, &groups);
    struct prefix prefix;
    for (struct scan scan =
             children_scan(NULL, aws_collection(call, USES), balancer.address.name, &prefix);
         scan_next(&scan);) {
        const char *group = scan.name + scan.prefix_length, *user = strchr(group, '/') + 1;
        char *name = xstrndup(group, (size_t)(user - 1 - group));
        if (!text_is(user, holder->name))
            map_slot(&groups, name);
        free(name);
    }
    size_t count = groups.count;
    map_clear(&groups, NULL);
    return quota_admit(call, QUOTA_GROUPS_OF_ALB, count);
}
