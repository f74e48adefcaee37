#include "apis/aws/elbv2/rules.h"

#include "apis/aws/elbv2/actions.h"
#include "apis/aws/elbv2/conditions.h"
#include "apis/aws/elbv2/elbv2.h"
#include "apis/aws/elbv2/holds.h"
#include "apis/aws/elbv2/quotas.h"
#include "apis/aws/elbv2/transforms.h"
#include "apis/aws/tags.h"
#include "core/ids.h"

static json_t *draft(const struct call *call, const struct elbv2_resource *listener,
                     struct slot_number slot_number, const struct elbv2_resource *rule)
{
    bool is_default = slot_number.number == DEFAULT_PRIORITY;
    uint64_t id = id_of(call->world, rule->collection, rule->address.name);
    return json_pack("{so so s[] s[] sb s[]}", "RuleArn",
                     arn_for_seat(&rule_kind, listener->arn, slot_number, id), "Priority",
                     is_default ? json_string(DEFAULT_RULE)
                                : json_sprintf("%u", slot_number.number),
                     "Conditions", "Actions", "IsDefault", is_default, "Transforms");
}

void rules_mirror_default(struct call *call, const struct elbv2_resource *listener)
{
    struct elbv2_resource rule;
    struct slot_number slot_number =
        holds_find_seat(call, &rule_kind, listener->address.name, DEFAULT_PRIORITY, &rule);
    json_t *description = draft(call, listener, slot_number, &rule);
    json_object_set(description, "Actions", actions_of(listener->description));
    if (rule.value != NULL) {
        elbv2_update(&rule, PART_DESCRIPTION, description);
        return;
    }
    elbv2_create(&rule, description, NULL);
    holds_record(call, &rule.address, NULL, description);
}

bool rules_suit(struct call *call, const char *listener, json_t *description)
{
    struct prefix prefix;
    for (struct scan scan =
             children_scan(NULL, aws_collection(call, rule_kind.collection), listener, &prefix);
         scan_next(&scan);) {
        json_t *rule = json_object_get(scan.record->value, PART_DESCRIPTION);
        if (!value_is_true(rule, "IsDefault") && !actions_suit(call, actions_of(rule), description))
            return false;
    }
    return true;
}

static void remove_rule(const struct call *call, const struct elbv2_resource *rule)
{
    holds_record(call, &rule->address, rule->description, NULL);
    store_delete(rule->collection, rule->address.name);
}

void rules_delete_all(const struct call *call, const char *listener)
{
    children_remove(call, &rule_kind, listener, remove_rule);
}

/* Sets what the call gives in a description that is not stored yet. */
static bool apply_settings(struct call *call, const struct address *rule, json_t *description)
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
           holds_admit_groups(call, rule, actions);
}

static struct slot_number find_seat(const struct call *call, struct elbv2_resource *rule)
{
    struct address listener;
    arn_parse(aws_detail(call)->region, value_text(call->params, "ListenerArn"), &listener);
    return holds_find_seat(call, &rule_kind, listener.name,
                           (unsigned)value_integer(call->params, "Priority"), rule);
}

static void concern_new_rule(struct call *call)
{
    struct elbv2_resource rule;
    find_seat(call, &rule);
    call_concerns(call, rule.collection, rule.address.name);
}

static bool admit_rule(struct call *call, const struct elbv2_resource *listener)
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
    return quota_admit(call, QUOTA_RULES,
                       children_count(call, rule_kind.collection, name) - defaults + 1);
}

/* Unlike the other creates, this one is never taken for a repeat. */
static void create_rule(struct call *call)
{
    struct elbv2_resource listener, rule;
    if (!elbv2_open(call, value_text(call->params, "ListenerArn"), &listener))
        return;
    struct slot_number slot_number = find_seat(call, &rule);
    if (rule.value != NULL) {
        elbv2_refuse_priority(call, slot_number.number);
        return;
    }
    json_t *description = draft(call, &listener, slot_number, &rule);
    if (admit_rule(call, &listener) && tags_check(call) &&
        apply_settings(call, &rule.address, description)) {
        elbv2_create(&rule, json_incref(description), json_object_get(call->params, "Tags"));
        holds_record(call, &rule.address, NULL, description);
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
static void redescribe(const struct call *call, struct elbv2_resource *rule, json_t *description)
{
    holds_record(call, &rule->address, rule->description, description);
    elbv2_update(rule, PART_DESCRIPTION, description);
}

static void modify_rule(struct call *call)
{
    struct elbv2_resource rule;
    if (!open_custom(call, elbv2_subject(call), "modified", &rule))
        return;
    json_t *description = json_copy(rule.description);
    if (apply_settings(call, &rule.address, description)) {
        redescribe(call, &rule, json_incref(description));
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

/* A priority is free if its occupant moves too, and no other rule of the call has taken it. */
static bool check_moves(struct call *call, json_t *moves)
{
    json_t *taken = json_object(), *priority;
    const char *name;
    bool fit = true;
    json_object_foreach (moves, name, priority) {
        struct elbv2_resource rule;
        elbv2_by_name(call, NULL, &rule_kind, name, &rule);
        struct address listener = address_parent(&rule.address);
        unsigned number = (unsigned)json_integer_value(priority);
        const char *occupant = holds_occupant(call, &rule_kind, listener.name, number);
        char slot_number[ELB_NAME_SIZE];
        holds_name_seat(&rule_kind, listener.name, number, slot_number);
        if (fit && (value_count(taken, slot_number, 1) > 1 ||
                    (occupant != NULL && json_object_get(moves, occupant) == NULL)))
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
            redescribe(call, &rule, description);
        }
        aws_reply_with(call, rule_kind.list_key, descriptions);
    }
    json_decref(moves);
}

/* Under lag, a rule can be seen at two priorities. The one that its description has wins. */
static bool is_listed_elsewhere(struct call *call, const struct elbv2_resource *rule,
                                const char *slot_number)
{
    char own[ELB_NAME_SIZE];
    holds_name_seat(&rule_kind, address_parent(&rule->address).name,
                    holds_number(&rule_kind, rule->description), own);
    if (text_is(own, slot_number))
        return false;
    json_t *occupant = record_value(view_get(&call->view, aws_collection(call, PRIORITIES), own));
    return text_is(json_string_value(occupant), rule->address.name);
}

static void describe_rules_of(struct call *call, const char *listener_arn)
{
    struct elbv2_resource listener, rule;
    struct aws_page page;
    if (!elbv2_read(call, listener_arn, &listener) || !aws_page_open(&page, call))
        return;
    struct prefix prefix;
    const struct collection *priorities = aws_collection(call, PRIORITIES);
    for (struct scan scan = view_scan_after(
             &call->view, priorities, children_prefix(listener.address.name, &prefix), page.after);
         scan_next(&scan);) {
        const char *name = json_string_value(scan.record->value);
        if (!elbv2_by_name(call, &call->view, &rule_kind, name, &rule) ||
            (priorities->stale_windows > 0 && is_listed_elsewhere(call, &rule, scan.name)))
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

const struct aws_operation elb_rule_operations[] = {
    {"DescribeRules", EFFECT_READ, &rule_kind, describe_input, describe_rules},
    {"CreateRule", EFFECT_CREATE, &rule_kind, create_input, create_rule, concern_new_rule},
    {"ModifyRule", EFFECT_UPDATE, &rule_kind, modify_input, modify_rule},
    {"SetRulePriorities", EFFECT_UPDATE, &rule_kind, priorities_input, set_rule_priorities},
    {"DeleteRule", EFFECT_DELETE, &rule_kind, INPUT(RULE_FIELD), delete_rule},
    {0},
};
