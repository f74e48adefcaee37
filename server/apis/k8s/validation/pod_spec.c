/* The spec of a Pod or of a template, and the template around it. */
#include "apis/k8s/validation/pod_rules.h"

static void check_resource_claim(const struct site *at)
{
    size_t sources = site_count_set(at, WORDS("resourceClaimName", "resourceClaimTemplateName"));
    if (sources != 1)
        site_invalid(at, "", "%s: `resourceClaimName`, `resourceClaimTemplateName`",
                     sources == 0 ? "must specify one of" : "may have at most one of");
}

static void check_search_domain(const struct site *at)
{
    char *domain = xstrdup(site_text(at, ""));
    if (text_ends_with(domain, "."))
        domain[strlen(domain) - 1] = '\0';
    for (char *letter = domain; (letter = strchr(letter, '_')) != NULL;)
        *letter = 'a';
    if (!site_is(at, "", "."))
        valid_name(at, NAME_DNS_SUBDOMAIN, domain);
    free(domain);
}

static void check_option(const struct site *at)
{
    if (!site_has(at, "name"))
        site_required(at, "", "must not be empty");
}

static void check_dns(const struct site *spec)
{
    if (!site_is(spec, "dnsPolicy", "None"))
        return;
    if (!site_has(spec, "dnsConfig"))
        site_required(spec, "dnsConfig", "must provide `dnsConfig` when `dnsPolicy` is None");
    else if (!site_has(spec, "dnsConfig.nameservers"))
        site_required(spec, "dnsConfig.nameservers",
                      "must provide at least one DNS nameserver when `dnsPolicy` is None");
}

static void check_host_network(const struct site *spec)
{
    if (!site_is_true(spec, "hostNetwork"))
        return;
    SITE_EACH (container, spec, "containers")
        SITE_EACH (port, container, "ports")
            if (site_has(port, "hostPort") &&
                site_integer(port, "hostPort") != site_integer(port, "containerPort"))
                site_invalid(port, "hostPort",
                             "must match `containerPort` when `hostNetwork` is true");
}

static void check_gates(const struct site *at)
{
    json_t *seen = json_object();
    SITE_EACH (gate, at, "") {
        const struct site *name = SITE_AS(gate, "", site_value(gate, "name"));
        valid_qualified_name(name);
        if (site_is_repeated(seen, name->value))
            site_duplicate(name, "");
    }
    json_decref(seen);
}

static const struct field_rule spec_rules[] = {
    {"resourceClaims[]", 0, check_resource_claim,
     MEMBERS({"name", RULE_REQUIRED, valid_dns_label},
             {"resourceClaimName", 0, valid_dns_subdomain},
             {"resourceClaimTemplateName", 0, valid_dns_subdomain})},
    {"resourceClaims", .unique = "name"},
    {"", 0, valid_claim_uses},
    {"", 0, check_host_network},
    {"restartPolicy", ONE_OF("Always", "OnFailure", "Never")},
    {"dnsPolicy", ONE_OF("ClusterFirstWithHostNet", "ClusterFirst", "Default", "None")},
    {"nodeSelector", 0, valid_labels},
    {"", 0, valid_pod_security},
    {"affinity", .members = affinity_rules},
    {"", 0, check_dns},
    {"dnsConfig", MEMBERS({"nameservers", .max_size = 3}, {"nameservers[]", 0, valid_ip},
                          {"searches", .max_size = 32}, {"searches[]", 0, check_search_domain},
                          {"options[]", 0, check_option})},
    {"readinessGates[]", MEMBERS({"conditionType", 0, valid_qualified_name})},
    {"schedulingGates", 0, check_gates},
    {"topologySpreadConstraints", 0, valid_spread_constraints},
    {"serviceAccountName", 0, valid_dns_subdomain},
    {"nodeName", 0, valid_dns_subdomain},
    {"activeDeadlineSeconds", BETWEEN(1, INT32_MAX)},
    {"hostname", 0, valid_dns_label},
    {"subdomain", 0, valid_dns_label},
    {"tolerations[]", 0, valid_toleration},
    {"hostAliases[]", MEMBERS({"ip", 0, valid_ip}, {"hostnames[]", 0, valid_dns_subdomain})},
    {"priorityClassName", 0, valid_dns_subdomain},
    {"runtimeClassName", 0, valid_dns_subdomain},
    {"preemptionPolicy", ONE_OF("PreemptLowerPriority", "Never")},
    {"overhead", 0, valid_overhead},
    {"resources", 0, valid_pod_resources},
    {0},
};

void valid_pod_spec(const struct site *spec)
{
    json_t *volumes = valid_volumes(spec);
    valid_containers(spec, volumes);
    site_check(spec, spec_rules);
    json_decref(volumes);
}

static void check_app_armor(const struct site *annotations)
{
    json_t *containers = json_object();
    for (const char *const *list = CONTAINER_LISTS; *list != NULL; list++)
        ITEM_EACH (container, value_member(site_value(annotations->parent, "spec"), *list))
            value_count(containers, value_text_or(container, "name", ""), 1);
    SITE_EACH_ENTRY (entry, annotations, "") {
        const char *container = text_after(entry->name, APP_ARMOR_ANNOTATION),
                   *profile = site_text(entry, "");
        if (container != NULL && json_object_get(containers, container) == NULL)
            site_invalid(entry, "", "container not found");
        if (container != NULL && text_after(profile, "localhost/") == NULL &&
            !text_is_among(profile, WORDS("", "runtime/default", "unconfined")))
            site_invalid(entry, "", "invalid AppArmor profile name");
    }
    json_decref(containers);
}

void valid_pod_annotations(const struct site *annotations)
{
    static const char key[] = "controller.kubernetes.io/pod-deletion-cost";
    json_t *cost = json_object_get(annotations->value, key);
    const char *text = json_string_value(cost);
    int64_t number;
    if (cost != NULL && (!text_to_integer(text, &number) || number != (int32_t)number ||
                         *text == '+' || (*text == '0' && text[1] != '\0')))
        site_invalid(SITE_ENTRY(annotations, key, cost), "", "must be a 32bit integer");
    check_app_armor(annotations);
}

const struct field_rule pod_template_rules[] = {
    {"metadata.labels", 0, valid_labels, .shown_as = "labels"},
    {"metadata.annotations", 0, valid_annotations, .shown_as = "annotations"},
    {"metadata.annotations", 0, valid_pod_annotations, .shown_as = "annotations"},
    {"spec", RULE_IF_UNSET, valid_pod_spec},
    {"spec.ephemeralContainers", RULE_FORBIDDEN,
     .detail = "ephemeral containers not allowed in pod template"},
    {0},
};
