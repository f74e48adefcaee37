/* Ingresses, their classes, and NetworkPolicies. */
#include "apis/k8s/validation/formats.h"
#include "apis/k8s/validation/kind_rules.h"

static const struct field_rule reference_rules[] = {
    {"apiGroup", 0, valid_dns_subdomain},
    {"kind", RULE_REQUIRED, valid_path_segment},
    {"name", RULE_REQUIRED, valid_path_segment},
    {0},
};

static void check_service_backend(const struct site *backend)
{
    const struct site *service = SITE_AT(backend, "service"), *port = SITE_AT(service, "port");
    if (site_is(service, "name", ""))
        site_required(service, "name", NULL);
    else
        valid_name(SITE_AT(service, "name"), NAME_DNS_1035_LABEL, site_text(service, "name"));
    if (site_size(port, "") == 2)
        site_invalid(SITE_AS(backend, "", NULL), "", "cannot set both port name & port number");
    else if (site_size(port, "") == 0)
        site_required(backend, "", "port name or number is required");
    else
        site_check(port, RULES({"name", 0, valid_port_name}, {"number", 0, valid_port}));
}

static void check_backend(const struct site *at)
{
    if (site_size(at, "") == 2)
        site_invalid(at, "", "cannot set both resource and service backends");
    else if (site_has(at, "resource"))
        site_check(SITE_AT(at, "resource"), reference_rules);
    else if (site_has(at, "service"))
        check_service_backend(at);
    else
        site_invalid(at, "", "resource or service backend is required");
}

static void check_path(const struct site *at)
{
    const char *path = site_text(at, "path");
    bool is_matched = site_is(at, "pathType", "Exact") || site_is(at, "pathType", "Prefix");
    if (!site_has(at, "pathType")) {
        site_required(at, "pathType", "pathType must be specified");
        return;
    }
    if (!is_matched && !site_is(at, "pathType", "ImplementationSpecific"))
        site_unsupported(at, "pathType", WORDS("Exact", "ImplementationSpecific", "Prefix"));
    else if (*path != '/' && (is_matched || *path != '\0'))
        site_invalid(at, "path", "must be an absolute path");
    for (const char *const *part = WORDS("//", "/./", "/../", "%2f", "%2F"); *part != NULL; part++)
        if (is_matched && strstr(path, *part) != NULL)
            site_invalid(at, "path", "must not contain '%s'", *part);
    for (const char *const *end = WORDS("/..", "/."); *end != NULL; end++)
        if (is_matched && text_ends_with(path, *end))
            site_invalid(at, "path", "cannot end with '%s'", *end);
    check_backend(SITE_AT(at, "backend"));
}

static void check_domain(const struct site *at)
{
    const char *host = site_text(at, ""), *rest = text_after(host, "*.");
    if (strchr(host, '*') == NULL)
        valid_dns_subdomain(at);
    else if (rest == NULL || !name_is_valid(NAME_DNS_SUBDOMAIN, rest))
        site_invalid(at, "",
                     "a wildcard DNS-1123 subdomain must start with '*.', followed by a valid DNS "
                     "subdomain");
}

static void check_host(const struct site *at)
{
    if (cidr_parse_address(site_text(at, ""), &(struct cidr){0}))
        site_invalid(at, "", "must be a DNS name, not an IP address");
    check_domain(at);
}

static void check_ingress(const struct site *spec)
{
    static const char key[] = "kubernetes.io/ingress.class";
    json_t *annotated = json_object_get(site_value(spec->parent, "metadata.annotations"), key);
    if (site_count_set(spec, WORDS("defaultBackend", "rules")) == 0)
        site_invalid(spec, "", "either `defaultBackend` or `rules` must be specified");
    if (spec->write->old == NULL && annotated != NULL && site_has(spec, "ingressClassName") &&
        !json_equal(annotated, site_value(spec, "ingressClassName")))
        site_invalid(SITE_AS(spec->parent, "annotations.kubernetes.io/ingress.class", annotated),
                     "", "must match `ingressClassName` when both are specified");
}

const struct field_rule ingress_rules[] = {
    {"spec", 0, check_ingress,
     MEMBERS(
         {"defaultBackend", 0, check_backend},
         {"rules[]",
          MEMBERS({"host", 0, check_host},
                  {"http", MEMBERS({"paths", RULE_REQUIRED}, {"paths[]", 0, check_path})})},
         {"tls[]", MEMBERS({"hosts[]", 0, check_domain}, {"secretName", 0, valid_dns_subdomain})},
         {"ingressClassName", 0, valid_dns_subdomain})},
    {0},
};

static void check_parameters_scope(const struct site *at)
{
    if (site_is(at, "scope", "Namespace") && !site_has(at, "namespace"))
        site_required(at, "namespace", "`parameters.scope` is set to 'Namespace'");
    else if (site_is(at, "scope", "Namespace"))
        valid_dns_label(SITE_AT(at, "namespace"));
    else if (!site_is(at, "scope", "Cluster"))
        site_unsupported(at, "scope", WORDS("Cluster", "Namespace"));
    else if (site_has(at, "namespace"))
        site_forbidden(at, "namespace", "`parameters.scope` is set to 'Cluster'");
}

const struct field_rule ingress_class_rules[] = {
    {"spec",
     MEMBERS({"controller", RULE_REQUIRED | RULE_IMMUTABLE, valid_prefixed_path, .max_size = 250},
             {"parameters", 0, check_parameters_scope, reference_rules})},
    {0},
};

static void check_end_port(const struct site *at)
{
    const struct site *port = at->parent;
    if (!json_is_integer(site_value(port, "port"))) {
        site_invalid(at, "", "may not be specified when `port` is %s",
                     site_has(port, "port") ? "non-numeric" : "not specified");
        return;
    }
    if (site_integer(at, "") < site_integer(port, "port"))
        site_invalid(at, "", "must be greater than or equal to `port`");
    valid_port(at);
}

static void check_block(const struct site *at)
{
    struct cidr block, part;
    site_check(at, RULES({"cidr", RULE_REQUIRED, valid_cidr}));
    if (!cidr_parse_exact(site_text(at, "cidr"), &block))
        return;
    SITE_EACH (exception, at, "except") {
        if (!cidr_parse_exact(site_text(exception, ""), &part))
            valid_cidr(exception);
        else if (!cidr_contains(&block, &part) || part.length == block.length)
            site_invalid(exception, "", "must be a strict subset of `cidr`");
    }
}

static void check_peer(const struct site *at)
{
    site_check(at,
               RULES({"podSelector", 0, valid_label_selector},
                     {"namespaceSelector", 0, valid_label_selector}, {"ipBlock", 0, check_block}));
    if (site_size(at, "") == 0)
        site_required(at, "", "must specify a peer");
    else if (site_size(at, "") > 1 && site_has(at, "ipBlock"))
        site_forbidden(at, "", "may not specify both ipBlock and another peer");
}

static void check_policy_types(const struct site *at)
{
    if (site_size(at, "") > 2)
        site_invalid(at, "", "may not specify more than two policyTypes");
    else
        site_check(at, RULES({"[]", ONE_OF("Ingress", "Egress")}));
}

static const struct field_rule traffic_rules[] = {
    {"ports[]", MEMBERS({"protocol", ONE_OF("TCP", "UDP", "SCTP")}, {"port", 0, valid_port_or_name},
                        {"endPort", 0, check_end_port})},
    {"from[]", 0, check_peer},
    {"to[]", 0, check_peer},
    {0},
};

const struct field_rule network_policy_rules[] = {
    {"spec",
     MEMBERS({"podSelector", 0, valid_label_selector}, {"ingress[]", .members = traffic_rules},
             {"egress[]", .members = traffic_rules}, {"policyTypes", 0, check_policy_types})},
    {0},
};
