/* The kinds of resource.k8s.io, for dynamic resource allocation. */
#include <ctype.h>

#include "apis/k8s/cluster.h"
#include "apis/k8s/object.h"
#include "apis/k8s/validation/expression.h"
#include "apis/k8s/validation/kind_rules.h"
#include "apis/k8s/validation/pod_rules.h"

#define ADMIN_LABEL "resource.kubernetes.io/admin-access"

enum { MAX_REQUESTS = 32, MAX_CHOICES = 8 };

static void check_parameters(const struct site *at)
{
    if (!json_is_object(at->value))
        site_invalid(at, "", "must be a valid JSON object");
}

static const struct field_rule configuration_rules[] = {
    {"opaque", RULE_REQUIRED,
     MEMBERS({"driver", 0, valid_csi_driver}, {"parameters", RULE_REQUIRED, check_parameters})},
    {0},
};

static const struct field_rule selector_rules[] = {
    {"selectors", .max_size = 32},
    {"selectors[]",
     MEMBERS({"cel", RULE_REQUIRED, MEMBERS({"expression", 0, valid_device_expression})})},
    {0},
};

const struct field_rule device_class_rules[] = {
    {"spec", MEMBERS({"", .members = selector_rules}, {"config", .max_size = 32},
                     {"config[]", .members = configuration_rules})},
    {0},
};

static void check_count(const struct site *at)
{
    if (site_is(at, "allocationMode", "ExactCount"))
        valid_positive(SITE_AT(at, "count"));
    else if (!site_is(at, "allocationMode", "All"))
        site_unsupported(at, "allocationMode", WORDS("All", "ExactCount"));
    else if (site_has(at, "count"))
        site_invalid(at, "count", "must not be specified when allocationMode is 'All'");
}

static const struct field_rule demand_rules[] = {
    {"deviceClassName", RULE_REQUIRED, valid_dns_subdomain},
    {"", 0, check_count, selector_rules},
    {"tolerations[]",
     MEMBERS({"key", 0, valid_qualified_name}, {"operator", ONE_OF("Equal", "Exists")},
             {"value", 0, valid_label_value}, {"effect", ONE_OF("NoExecute", "NoSchedule")})},
    {0},
};

/* The real server names the field as if it were that of a claim, and outside `exactly`. */
static void check_admin_access(const struct site *request)
{
    const struct write *write = request->write;
    json_t *namespace = resource_get(write->cluster->namespaces, NULL, "", write->namespace);
    if (write->old == NULL && site_is_true(request, "exactly.adminAccess") &&
        !text_is(value_text(object_meta(namespace, "labels"), ADMIN_LABEL), "true"))
        cause_forbidden(request->causes,
                        "admin access to devices requires the `" ADMIN_LABEL
                        ": true` label on the containing namespace",
                        "spec.devices.requests[%zu].adminAccess", request->index);
}

static void check_request(const struct site *at)
{
    size_t ways = site_count_set(at, WORDS("exactly", "firstAvailable"));
    check_admin_access(at);
    valid_dns_label(SITE_AT(at, "name"));
    if (ways == 0)
        site_required(at, "", "exactly one of `exactly` or `firstAvailable` is required");
    else if (ways == 2)
        site_invalid(at, "", "exactly one of `exactly` or `firstAvailable` is required");
    site_check(at, RULES({"exactly", .members = demand_rules},
                         {"firstAvailable[]",
                          MEMBERS({"name", 0, valid_dns_label}, {"", .members = demand_rules})},
                         {"firstAvailable", .max_size = MAX_CHOICES, .unique = "name"}));
}

/* It names a request, or with "REQUEST/CHOICE" one of its choices. */
static void check_request_name(const struct site *at)
{
    const char *name = site_text(at, "");
    bool is_known = false;
    SITE_EACH (request, site_above(at, "devices"), "requests") {
        const char *rest = text_after(name, site_text(request, "name"));
        is_known |= text_is(rest, "");
        /* Such a claim is refused anyway, and a search of it could take long. */
        if (request->index == MAX_REQUESTS || site_size(request, "firstAvailable") > MAX_CHOICES)
            return;
        SITE_EACH (choice, request, "firstAvailable")
            is_known |= text_is(text_after(rest, "/"), site_text(choice, "name"));
    }
    if (!is_known)
        site_invalid(at, "", "must be the name of a request in the claim");
}

/* A C identifier, which may follow a domain and a slash. */
static void check_attribute_name(const struct site *at, const char *name)
{
    const char *slash = strchr(name, '/'), *id = slash != NULL ? slash + 1 : name, *rest = id;
    while (isalnum((unsigned char)*rest) || *rest == '_')
        rest++;
    if (*id == '\0' || *rest != '\0' || isdigit((unsigned char)*id) || rest - id > 32)
        site_invalid(at, "", "must be a C identifier of at most 32 characters");
    char *domain = xstrndup(name, (size_t)(id - name) - (slash != NULL));
    char *lower = text_lower(domain);
    if (slash != NULL)
        valid_name(at, NAME_DNS_SUBDOMAIN, lower);
    free(lower);
    free(domain);
}

static void check_matched_attribute(const struct site *at)
{
    check_attribute_name(at, site_text(at, ""));
    if (strchr(site_text(at, ""), '/') == NULL)
        site_invalid(at, "", "must include a domain");
}

static void check_constraint(const struct site *at)
{
    bool is_distinct = site_has(at, "distinctAttribute") && !site_has(at, "matchAttribute");
    site_check(at, RULES({is_distinct ? "distinctAttribute" : "matchAttribute", RULE_REQUIRED,
                          check_matched_attribute}));
}

static const struct field_rule request_name_rules[] = {
    {"requests[]", 0, check_request_name},
    {"requests", .max_size = MAX_REQUESTS, .unique = ""},
    {0},
};

static const struct field_rule claim_spec[] = {
    {"devices",
     MEMBERS(
         {"requests", .max_size = MAX_REQUESTS, .unique = "name"}, {"requests[]", 0, check_request},
         {"constraints[]", MEMBERS({"", .members = request_name_rules}, {"", 0, check_constraint})},
         {"config[]",
          MEMBERS({"", .members = request_name_rules}, {"", .members = configuration_rules})})},
    {0},
};

const struct field_rule resource_claim_rules[] = {{"spec", RULE_IMMUTABLE, .members = claim_spec},
                                                  {0}};

const struct field_rule resource_claim_template_rules[] = {
    {"spec", RULE_IMMUTABLE,
     MEMBERS({"metadata", 0, valid_template_metadata}, {"spec", .members = claim_spec})},
    {0},
};

static void check_device(const struct site *at)
{
    valid_dns_label(SITE_AT(at, "name"));
    SITE_EACH_ENTRY (attribute, at, "attributes") {
        check_attribute_name(attribute, attribute->name);
        if (site_size(attribute, "") != 1)
            site_invalid(attribute, "", "exactly one value must be specified");
        site_check(attribute, RULES({"string", .max_size = 64}));
        const char *version = site_text(attribute, "version");
        if (site_has(attribute, "version") &&
            (!isdigit((unsigned char)*version) || strchr(version, '.') == strrchr(version, '.')))
            site_invalid(attribute, "version",
                         "must be a string compatible with semver.org spec 2.0.0");
    }
    SITE_EACH_ENTRY (capacity, at, "capacity")
        check_attribute_name(capacity, capacity->name);
}

static void check_pool_name(const struct site *at)
{
    char *copy = xstrdup(site_text(at, "")), *rest = copy;
    for (char *part; (part = strsep(&rest, "/")) != NULL;)
        valid_name(at, NAME_DNS_SUBDOMAIN, part);
    free(copy);
}

static void check_nodes(const struct site *spec)
{
    size_t ways = !site_is(spec, "nodeName", "") + site_has(spec, "nodeSelector") +
                  site_is_true(spec, "allNodes");
    if (ways != 1)
        site_required(spec, "",
                      "exactly one of `nodeName`, `nodeSelector` or `allNodes` is required");
    if (site_has(spec, "allNodes") && !site_is_true(spec, "allNodes"))
        site_invalid(spec, "allNodes", "must be either unset or set to true");
    if (site_has(spec, "nodeSelector") && site_size(spec, "nodeSelector.nodeSelectorTerms") != 1)
        site_invalid(spec, "nodeSelector.nodeSelectorTerms",
                     "must have exactly one node selector term");
}

const struct field_rule resource_slice_rules[] = {
    {"spec", 0, check_nodes,
     MEMBERS({"driver", RULE_IMMUTABLE, valid_csi_driver},
             {"pool",
              MEMBERS({"name", RULE_REQUIRED | RULE_IMMUTABLE, check_pool_name, .max_size = 253},
                      {"resourceSliceCount", 0, valid_positive},
                      {"generation", 0, valid_not_negative})},
             {"nodeName", RULE_IMMUTABLE, valid_dns_subdomain},
             {"nodeSelector", .members = node_selector_rules},
             {"devices", .max_size = 128, .unique = "name"}, {"devices[]", 0, check_device})},
    {0},
};
