/* FlowSchemas and PriorityLevelConfigurations. Raceway stores them, and limits no request by them.
 */
#include <math.h>

#include "apis/k8s/validation/formats.h"
#include "apis/k8s/validation/kind_rules.h"

static void check_account_name(const struct site *at)
{
    if (!site_is(at, "", "*"))
        valid_dns_subdomain(at);
}

static void check_subject(const struct site *at)
{
    static const char *const kinds[][2] = {
        {"ServiceAccount", "serviceAccount"}, {"User", "user"}, {"Group", "group"}};
    if (!text_is_among(site_text(at, "kind"), WORDS("Group", "ServiceAccount", "User"))) {
        site_unsupported(at, "kind", WORDS("Group", "ServiceAccount", "User"));
        return;
    }
    for (size_t i = 0; i < COUNT(kinds); i++) {
        if (site_is(at, "kind", kinds[i][0]))
            site_check(at, RULES({kinds[i][1], RULE_REQUIRED, MEMBERS({"name", RULE_REQUIRED})}));
        else if (site_has(at, kinds[i][1]))
            site_forbidden(at, kinds[i][1], "is forbidden when subject kind is not '%s'",
                           kinds[i][0]);
    }
    if (site_is(at, "kind", "ServiceAccount") && site_has(at, "serviceAccount"))
        site_check(SITE_AT(at, "serviceAccount"),
                   RULES({"name", RULE_REQUIRED, check_account_name},
                         {"namespace", RULE_REQUIRED, valid_dns_label}));
}

/* False if the list holds '*', which must then be alone. */
static bool lists_names(const struct site *at)
{
    if (value_has_text(at->value, "*") && site_size(at, "") > 1)
        site_invalid(at, "", "if '*' is present, must not specify other %s", at->name);
    return !value_has_text(at->value, "*");
}

static void check_names(const struct site *at)
{
    lists_names(at);
}

static void check_verbs(const struct site *at)
{
    const char *const *verbs = WORDS("create", "delete", "deletecollection", "get", "list", "patch",
                                     "proxy", "update", "watch");
    if (lists_names(at))
        SITE_EACH (verb, at, "")
            site_check(SITE_AS(at, "", verb->value), RULES({"", .values = verbs}));
}

static void check_urls(const struct site *at)
{
    if (!lists_names(at))
        return;
    SITE_EACH (url, at, "") {
        const char *path = site_text(url, ""), *star = strchr(path, '*');
        if (*path != '/' || strchr(path, ' ') != NULL || strstr(path, "//") != NULL ||
            (star != NULL && (star[1] != '\0' || star[-1] != '/')))
            site_invalid(url, "", "must be a path that starts with a slash and may end in '/*'");
    }
}

static void check_namespaces(const struct site *at)
{
    if (at->value == NULL && !site_is_true(at->parent, "clusterScope"))
        site_required(
            at, "",
            "resource rules that are not cluster scoped must supply at least one namespace");
    if (lists_names(at))
        site_check(at, RULES({"[]", 0, valid_dns_label}));
}

static void check_policy_rule(const struct site *at)
{
    if (site_count_set(at, WORDS("resourceRules", "nonResourceRules")) == 0)
        site_required(at, "",
                      "at least one of resourceRules and nonResourceRules has to be non-empty");
}

const struct field_rule flow_schema_rules[] = {
    {"spec",
     MEMBERS({"matchingPrecedence", BETWEEN(2, 10000)},
             {"distinguisherMethod.type", ONE_OF("ByNamespace", "ByUser")},
             {"priorityLevelConfiguration.name", RULE_REQUIRED, valid_dns_subdomain},
             {"rules[]", 0, check_policy_rule,
              MEMBERS({"subjects", RULE_REQUIRED}, {"subjects[]", 0, check_subject},
                      {"resourceRules[]", MEMBERS({"verbs", RULE_REQUIRED, check_verbs},
                                                  {"apiGroups", RULE_REQUIRED, check_names},
                                                  {"resources", RULE_REQUIRED, check_names},
                                                  {"namespaces", RULE_IF_UNSET, check_namespaces})},
                      {"nonResourceRules[]",
                       MEMBERS({"verbs", RULE_REQUIRED, check_verbs},
                               {"nonResourceURLs", RULE_REQUIRED, check_urls})})})},
    {0},
};

static void check_hand(const struct site *at)
{
    if (site_integer(at, "handSize") > site_integer(at, "queues"))
        site_invalid(at, "handSize", "should not be greater than queues (%lld)",
                     site_integer(at, "queues"));
    else if (site_integer(at, "handSize") > 0 &&
             log2((double)site_integer(at, "queues")) * (double)site_integer(at, "handSize") > 60)
        site_invalid(at, "handSize",
                     "required entropy bits of deckSize %lld and handSize %lld should not be "
                     "greater than 60",
                     site_integer(at, "queues"), site_integer(at, "handSize"));
}

static const struct field_rule queuing_rules[] = {
    {"queueLengthLimit", 0, valid_positive},
    {"queues", BETWEEN(1, 10000000)},
    {"handSize", 0, valid_positive},
    {"", 0, check_hand},
    {0},
};

static void check_limit_response(const struct site *at)
{
    if (site_is(at, "type", "Queue"))
        site_check(at, RULES({"queuing", RULE_REQUIRED, .members = queuing_rules}));
    else if (!site_is(at, "type", "Reject"))
        site_unsupported(at, "type", WORDS("Queue", "Reject"));
    else if (site_has(at, "queuing"))
        site_forbidden(at, "queuing", "must be nil if limited.limitResponse.type is not Limited");
}

static const struct field_rule share_rules[] = {
    {"nominalConcurrencyShares", 0, valid_not_negative},
    {"lendablePercent", BETWEEN(0, 100)},
    {"borrowingLimitPercent", 0, valid_not_negative},
    {"limitResponse", 0, check_limit_response},
    {0},
};

static void check_level(const struct site *spec)
{
    bool is_exempt = site_is(spec, "type", "Exempt");
    if (is_exempt != site_is(spec->parent, "metadata.name", "exempt"))
        site_invalid(spec, "type", "type must be 'Exempt' if and only if name is 'exempt'");
    if (!is_exempt && !site_is(spec, "type", "Limited")) {
        site_unsupported(spec, "type", WORDS("Exempt", "Limited"));
        return;
    }
    site_check(spec, RULES({is_exempt ? "limited" : "exempt", RULE_FORBIDDEN,
                            .detail = "must be nil for this type"},
                           {is_exempt ? "exempt" : "limited", is_exempt ? 0 : RULE_REQUIRED,
                            .members = share_rules}));
}

const struct field_rule priority_level_rules[] = {{"spec", 0, check_level}, {0}};
