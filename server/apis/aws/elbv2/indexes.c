#include "apis/aws/elbv2/indexes.h"

#include <stdio.h>

#include "apis/aws/elbv2/actions.h"
#include "apis/aws/elbv2/certificates.h"
#include "apis/aws/elbv2/quotas.h"
#include "apis/aws/iam/certificates.h"

static const char *number_index(const struct aws_kind *kind)
{
    return kind == &rule_kind ? PRIORITIES : PORTS;
}

/* Priorities are padded, so that name order is the order in which rules apply. */
void elbv2_index_key(const struct aws_kind *kind, const char *parent, unsigned number,
                     char name[ELB_NAME_SIZE])
{
    if (kind == &rule_kind && number != DEFAULT_PRIORITY)
        snprintf(stpcpy(name, parent), sizeof("/65535"), "/%05u", (uint16_t)number);
    else
        elbv2_numbered_name((struct elbv2_number){number}, parent, name);
}

const char *elbv2_index_owner(const struct call *call, const struct aws_kind *kind,
                              const char *parent, unsigned number)
{
    char key[ELB_NAME_SIZE];
    elbv2_index_key(kind, parent, number, key);
    return json_string_value(
        record_value(store_get(aws_collection(call, number_index(kind)), key)));
}

struct elbv2_number elbv2_find_by_number(const struct call *call, const struct aws_kind *kind,
                                         const char *parent, unsigned number,
                                         struct elbv2_resource *resource)
{
    struct elbv2_number numbering = {number};
    const char *owner = elbv2_index_owner(call, kind, parent, number);
    if (owner != NULL) {
        elbv2_by_name(call, NULL, kind, owner, resource);
        return numbering;
    }
    for (char name[ELB_NAME_SIZE];; numbering.namesakes++) {
        elbv2_numbered_name(numbering, parent, name);
        if (!elbv2_by_name(call, NULL, kind, name, resource))
            return numbering;
    }
}

/* A gateway's listener has no port, and goes by the port of its traffic. */
unsigned elbv2_number_of(const struct aws_kind *kind, json_t *description)
{
    if (kind == &rule_kind)
        return (unsigned)strtoul(value_text(description, "Priority"), NULL, 10);
    unsigned port = (unsigned)value_integer(description, "Port");
    return port > 0 ? port : GENEVE_PORT;
}

/* Adds to `rows`, by index, what a description calls for. Takes over `name`. */
static void add_row(json_t *rows, const char *index, char *name, const char *value)
{
    json_object_set_new(value_ensure(rows, index, json_object), name, json_string(value));
    free(name);
}

static void add_group_rows(const struct call *call, const struct elbv2_address *user,
                           json_t *description, json_t *rows)
{
    struct elbv2_resource balancer;
    struct map groups = {0};
    elbv2_ancestor(call, user, &balancer_kind, &balancer);
    actions_collect_groups(call, actions_of(description), &groups);
    for (const struct slot *slot = groups.heads[0]; slot != NULL; slot = slot->next[0]) {
        add_row(rows, REFERENCES, xasprintf("%s/%s", slot->key, user->name), balancer.arn);
        add_row(rows, USES, xasprintf("%s/%s/%s", balancer.address.name, slot->key, user->name),
                slot->value);
    }
    map_clear(&groups, NULL);
}

static json_t *rows_of(const struct call *call, const struct elbv2_address *user,
                       json_t *description)
{
    json_t *rows = json_object();
    if (description == NULL)
        return rows;
    char key[ELB_NAME_SIZE];
    elbv2_index_key(user->kind, elbv2_parent(user).name, elbv2_number_of(user->kind, description),
                    key);
    add_row(rows, number_index(user->kind), xstrdup(key), user->name);
    const char *trust_store = value_text_at(description, "MutualAuthentication.TrustStoreArn");
    struct elbv2_resource store;
    if (arn_parse(aws_detail(call)->region, trust_store, &store.address) &&
        store.address.kind == &trust_store_kind && elbv2_by_arn(call, NULL, trust_store, &store))
        add_row(rows, ASSOCIATIONS, xasprintf("%s/%s", store.address.name, user->name),
                value_text(description, "ListenerArn"));
    /* A default rule's groups are its listener's. */
    if (!value_is_true(description, "IsDefault"))
        add_group_rows(call, user, description, rows);
    return rows;
}

/* What stays is not written, so that no lag covers it. A number that another has taken since, as in
 * a swap of priorities, is left alone. */
void elbv2_index_update(const struct call *call, const struct elbv2_address *user, json_t *before,
                        json_t *after)
{
    json_t *old = rows_of(call, user, before), *new = rows_of(call, user, after);
    json_t *rows, *value;
    const char *index, *name;
    json_object_foreach (old, index, rows) {
        struct collection *collection = aws_collection(call, index);
        json_object_foreach (rows, name, value)
            if (json_object_get(json_object_get(new, index), name) == NULL &&
                json_equal(value, record_value(store_get(collection, name))))
                store_delete(collection, name);
    }
    json_object_foreach (new, index, rows)
        json_object_foreach (rows, name, value)
            if (json_object_get(json_object_get(old, index), name) == NULL)
                store_put(aws_collection(call, index), name, json_incref(value));
    iam_change_certificate_use(call, user->name, value_text(after, "LoadBalancerArn"),
                               listener_default_certificate(before),
                               listener_default_certificate(after));
    json_decref(old);
    json_decref(new);
}

bool elbv2_check_group_quota(struct call *call, const struct elbv2_address *user, json_t *actions)
{
    struct elbv2_resource balancer;
    elbv2_ancestor(call, user, &balancer_kind, &balancer);
    if (!aws_quotas_apply(call) ||
        !text_is(value_text(balancer.description, "Type"), "application"))
        return true;
    struct map groups = {0};
    actions_collect_groups(call, actions, &groups);
    struct elbv2_prefix prefix;
    for (struct scan scan =
             children_scan(NULL, aws_collection(call, USES), balancer.address.name, &prefix);
         scan_next(&scan);) {
        const char *group = scan.name + scan.prefix_length, *other = strchr(group, '/') + 1;
        char *name = xstrndup(group, (size_t)(other - 1 - group));
        if (!text_is(other, user->name))
            map_slot(&groups, name);
        free(name);
    }
    size_t count = groups.count;
    map_clear(&groups, NULL);
    return quota_check(call, QUOTA_GROUPS_OF_ALB, count);
}
