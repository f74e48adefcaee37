#include "apis/aws/elbv2/rules.h"

#include "apis/aws/elbv2/actions.h"
#include "apis/aws/elbv2/conditions.h"
#include "apis/aws/elbv2/indexes.h"
#include "apis/aws/elbv2/operations.h"
#include "apis/aws/elbv2/quotas.h"
#include "apis/aws/elbv2/transforms.h"
#include "apis/aws/tags.h"
#include "core/ids.h"

static json_t *draft(const struct call *call, const struct elbv2_resource *listener,
                     struct elbv2_number numbering, const struct elbv2_resource *rule)
{
    bool is_default = numbering.number == DEFAULT_PRIORITY;
    uint64_t id = id_of(call->world, rule->collection, rule->address.name);
    return json_pack("{so so s[] s[] sb s[]}", "RuleArn",
                     arn_for_numbered(&rule_kind, listener->arn, numbering, id), "Priority",
                     is_default ? json_string(DEFAULT_RULE) : json_sprintf("%u", numbering.number),
                     "Conditions", "Actions", "IsDefault", is_default, "Transforms");
}

void listener_rules_sync_default(struct call *call, const struct elbv2_resource *listener)
{
    struct elbv2_resource rule;
    struct elbv2_number numbering =
        elbv2_find_by_number(call, &rule_kind, listener->address.name, DEFAULT_PRIORITY, &rule);
    json_t *description = draft(call, listener, numbering, &rule);
    json_object_set(description, "Actions", actions_of(listener->description));
    if (rule.value != NULL) {
        elbv2_update(&rule, PART_DESCRIPTION, description);
        return;
    }
    elbv2_create(&rule, description, NULL);
    elbv2_index_update(call, &rule.address, NULL, description);
}

bool listener_rules_check(struct call *call, const char *listener, json_t *description)
{
    struct elbv2_prefix prefix;
    for (struct scan scan =
             children_scan(NULL, aws_collection(call, rule_kind.collection), listener, &prefix);
         scan_next(&scan);) {
        json_t *rule = json_object_get(scan.record->value, PART_DESCRIPTION);
        if (!value_is_true(rule, "IsDefault") &&
            !actions_check(call, actions_of(rule), description))
            return false;
    }
    return true;
}

static void remove_rule(const struct call *call, const struct elbv2_resource *rule)
{
    elbv2_index_update(call, &rule->address, rule->description, NULL);
    store_delete(rule->collection, rule->address.name);
}

void listener_rules_delete_all(const struct call *call, const char *listener)
{
    children_remove(call, &rule_kind, listener, remove_rule);
}

/* Sets what the call gives in a description that is not stored yet. */
static bool apply_settings(struct call *call, const struct elbv2_address *rule, json_t *description)
{
    struct elbv2_resource listener;
    elbv2_ancestor(call, rule, &listener_kind, &listener);
    bool for_http = text_after(value_text(listener.description, "Protocol"), "HTTP") != NULL;
    json_t *actions = json_object_get(call->params, "Actions");
    if (!conditions_apply(call, description, for_http) ||
        !transforms_apply(call, description, for_http))
        return false;
    if (json_array_size(actions) == 0)
        return true;
    actions = actions_accept(call, actions, listener.description);
    return json_object_set_new(description, "Actions", actions) == 0 &&
           elbv2_check_group_quota(call, rule, actions);
}

static struct elbv2_number find_by_number(const struct call *call, struct elbv2_resource *rule)
{
    struct elbv2_address listener;
    arn_parse(aws_detail(call)->region, value_text(call->params, "ListenerArn"), &listener);
    return elbv2_find_by_number(call, &rule_kind, listener.name,
                                (unsigned)value_integer(call->params, "Priority"), rule);
}

static void concern_new_rule(struct call *call)
{
    struct elbv2_resource rule;
    find_by_number(call, &rule);
    call_concerns(call, rule.collection, rule.address.name);
}

static bool check_rule_allowed(struct call *call, const struct elbv2_resource *listener)
{
    struct elbv2_resource balancer;
    elbv2_ancestor(call, &listener->address, &balancer_kind, &balancer);
    const char *type = value_text(balancer.description, "Type"), *name = balancer.address.name;
    if (text_is(type, "gateway") ||
        (text_is(type, "network") &&
         !text_is(value_text(balancer.description, "IpAddressType"), "dualstack")))
        return aws_refuse(call, "UnsupportedProtocol",
                          "Rules are supported only by application load balancers and by "
                          "dual-stack network load balancers");
    size_t defaults = children_count(call, listener_kind.collection, name);
    return quota_check(call, QUOTA_RULES,
                       children_count(call, rule_kind.collection, name) - defaults + 1);
}

/* Unlike the other creates, this one is never taken for a repeat. */
static void create_rule(struct call *call)
{
    struct elbv2_resource listener, rule;
    if (!elbv2_open(call, value_text(call->params, "ListenerArn"), &listener))
        return;
    struct elbv2_number numbering = find_by_number(call, &rule);
    if (rule.value != NULL) {
        elbv2_refuse_priority(call, numbering.number);
        return;
    }
    json_t *description = draft(call, &listener, numbering, &rule);
    if (check_rule_allowed(call, &listener) && tags_check(call) &&
        apply_settings(call, &rule.address, description)) {
        elbv2_create(&rule, json_incref(description), json_object_get(call->params, "Tags"));
        elbv2_index_update(call, &rule.address, NULL, description);
        elbv2_reply(call, json_incref(description));
    }
    json_decref(description);
}

static bool open_custom(struct call *call, const char *arn, const char *deed,
                        struct elbv2_resource *rule)
{
    return elbv2_open(call, arn, rule) &&
           (!value_is_true(rule->description, "IsDefault") ||
            aws_refuse(call, "OperationNotPermitted", "Default rule '%s' cannot be %s", arn, deed));
}

/* Takes over `description`. */
static void store_description(const struct call *call, struct elbv2_resource *rule,
                              json_t *description)
{
    elbv2_index_update(call, &rule->address, rule->description, description);
    elbv2_update(rule, PART_DESCRIPTION, description);
}

static void modify_rule(struct call *call)
{
    struct elbv2_resource rule;
    if (!open_custom(call, elbv2_subject(call), "modified", &rule))
        return;
    json_t *description = json_copy(rule.description);
    if (apply_settings(call, &rule.address, description)) {
        store_description(call, &rule, json_incref(description));
        elbv2_reply(call, json_incref(description));
    }
    json_decref(description);
}

static void delete_rule(struct call *call)
{
    struct elbv2_resource rule;
    if (open_custom(call, elbv2_subject(call), "deleted", &rule))
        remove_rule(call, &rule);
}

/* Fills `moves` with each rule's name and new priority. */
static bool read_moves(struct call *call, json_t *pairs, json_t *moves)
{
    struct elbv2_resource rule;
    size_t index;
    json_t *pair;
    /* All are looked up first, lest one rule's absence shorten or stretch another's lag. */
    json_array_foreach (pairs, index, pair)
        elbv2_try_open(call, value_text(pair, "RuleArn"), &rule);
    json_array_foreach (pairs, index, pair) {
        if (!open_custom(call, value_text(pair, "RuleArn"), "given a priority", &rule))
            return false;
        if (json_object_get(moves, rule.address.name) != NULL)
            return aws_invalid(call, "Rule '%s' was provided multiple times", rule.arn);
        json_object_set(moves, rule.address.name, json_object_get(pair, "Priority"));
    }
    return true;
}

/* A priority is free if its owner moves too, and no other rule of the call has taken it. */
static bool check_moves(struct call *call, json_t *moves)
{
    json_t *taken = json_object(), *priority;
    const char *name;
    bool fit = true;
    json_object_foreach (moves, name, priority) {
        struct elbv2_resource rule;
        elbv2_by_name(call, NULL, &rule_kind, name, &rule);
        struct elbv2_address listener = elbv2_parent(&rule.address);
        unsigned number = (unsigned)json_integer_value(priority);
        const char *owner = elbv2_index_owner(call, &rule_kind, listener.name, number);
        char key[ELB_NAME_SIZE];
        elbv2_index_key(&rule_kind, listener.name, number, key);
        if (fit && (value_count(taken, key, 1) > 1 ||
                    (owner != NULL && json_object_get(moves, owner) == NULL)))
            fit = elbv2_refuse_priority(call, number);
    }
    json_decref(taken);
    return fit;
}

static void set_rule_priorities(struct call *call)
{
    json_t *moves = json_object(), *priority;
    if (read_moves(call, json_object_get(call->params, "RulePriorities"), moves) &&
        check_moves(call, moves)) {
        json_t *descriptions = json_array();
        const char *name;
        json_object_foreach (moves, name, priority) {
            struct elbv2_resource rule;
            elbv2_by_name(call, NULL, &rule_kind, name, &rule);
            json_t *description = json_copy(rule.description);
            json_object_set_new(description, "Priority",
                                json_sprintf("%lld", json_integer_value(priority)));
            json_array_append(descriptions, description);
            store_description(call, &rule, description);
        }
        aws_reply_with(call, rule_kind.list_key, descriptions);
    }
    json_decref(moves);
}

/* Under lag, a rule can be seen at two priorities. The one that its description has wins. */
static bool is_listed_elsewhere(struct call *call, const struct elbv2_resource *rule,
                                const char *key)
{
    char own[ELB_NAME_SIZE];
    elbv2_index_key(&rule_kind, elbv2_parent(&rule->address).name,
                    elbv2_number_of(&rule_kind, rule->description), own);
    if (text_is(own, key))
        return false;
    json_t *owner = record_value(view_get(&call->view, aws_collection(call, PRIORITIES), own));
    return text_is(json_string_value(owner), rule->address.name);
}

static void describe_rules_of(struct call *call, const char *listener_arn)
{
    struct elbv2_resource listener, rule;
    struct aws_page page;
    if (!elbv2_read(call, listener_arn, &listener) || !aws_page_open(&page, call))
        return;
    struct elbv2_prefix prefix;
    const struct collection *priorities = aws_collection(call, PRIORITIES);
    for (struct scan scan = view_scan_after(
             &call->view, priorities, children_prefix(listener.address.name, &prefix), page.after);
         scan_next(&scan);) {
        const char *name = json_string_value(scan.record->value);
        if (!elbv2_by_name(call, &call->view, &rule_kind, name, &rule) ||
            is_listed_elsewhere(call, &rule, scan.name))
            continue;
        if (!aws_page_admit(&page, scan.name))
            break;
        json_array_append(page.items, rule.description);
    }
    aws_page_reply(&page, rule_kind.list_key);
}

static void describe_rules(struct call *call)
{
    json_t *arns = json_object_get(call->params, "RuleArns");
    const char *listener = value_text(call->params, "ListenerArn");
    if ((json_array_size(arns) > 0) == (listener != NULL))
        aws_invalid(call, "You must specify either listener rule ARNs or a listener ARN");
    else if (listener == NULL)
        elbv2_reply_chosen(call, arns, true, elbv2_as_stored);
    else
        describe_rules_of(call, listener);
}

#define RULE_FIELD                                                                                 \
    {                                                                                              \
        "RuleArn", FIELD_ARN, .required = true, .kind = &rule_kind                                 \
    }
#define PRIORITY_FIELD                                                                             \
    {                                                                                              \
        "Priority", FIELD_INTEGER, .required = true, .min = 1, .max = 50000                        \
    }

static const struct field create_input[] = {
    LISTENER_FIELD,
    PRIORITY_FIELD,
    {CONDITIONS_FIELD, .required = true, .filled = true},
    {"Actions", ACTION_LIST, .required = true, .filled = true},
    {TRANSFORMS_FIELD},
    {TAGS_FIELD},
    {0},
};

static const struct field modify_input[] = {
    RULE_FIELD,
    {CONDITIONS_FIELD},
    {"Actions", ACTION_LIST},
    {TRANSFORMS_FIELD},
    {"ResetTransforms", FIELD_BOOLEAN},
    {0},
};

static const struct field describe_input[] = {
    {"ListenerArn", FIELD_ARN, .kind = &listener_kind},
    {"RuleArns", FIELD_ARN, .list = MAX_RESOURCES_A_CALL, .kind = &rule_kind},
    PAGE_FIELDS,
    {0},
};

static const struct field pair_fields[] = {RULE_FIELD, PRIORITY_FIELD, {0}};

static const struct field priorities_input[] = {
    {"RulePriorities", FIELD_STRUCTURE, .required = true, .list = AWS_MAX_PAGE_SIZE, .filled = true,
     .members = pair_fields},
    {0},
};

const struct aws_operation elbv2_rule_operations[] = {
    {"DescribeRules", EFFECT_READ, &rule_kind, describe_input, describe_rules},
    {"CreateRule", EFFECT_CREATE, &rule_kind, create_input, create_rule, concern_new_rule},
    {"ModifyRule", EFFECT_UPDATE, &rule_kind, modify_input, modify_rule},
    {"SetRulePriorities", EFFECT_UPDATE, &rule_kind, priorities_input, set_rule_priorities},
    {"DeleteRule", EFFECT_DELETE, &rule_kind, INPUT(RULE_FIELD), delete_rule},
    {0},
};
