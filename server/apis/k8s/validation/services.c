/* Services, their endpoints, and their addresses. kinds/service.c checks what is allocated. */
#include "apis/k8s/validation/formats.h"
#include "apis/k8s/validation/kind_rules.h"

static void check_port_name(const struct site *port)
{
    if (site_size(port->parent, "") > 1 && !site_has(port, "name"))
        site_required(port, "name", NULL);
}

static const struct field_rule port_rules[] = {
    {"", 0, check_port_name},
    {"name", 0, valid_dns_label},
    {"port", 0, valid_port},
    {"protocol", PROTOCOLS},
    {"targetPort", 0, valid_port_or_name},
    {"appProtocol", 0, valid_qualified_name},
    {0},
};

static void check_port_numbers(const struct site *spec)
{
    json_t *seen = json_object();
    SITE_EACH (port, spec, "ports") {
        if (site_has(port, "nodePort") && site_is(spec, "type", "ClusterIP"))
            site_forbidden(port, "nodePort", "may not be used when `type` is 'ClusterIP'");
        for (const char *const *key = WORDS("nodePort", "port"); *key != NULL; key++) {
            json_t *use = json_pack("{sO* sO}", *key, site_value(port, *key), "protocol",
                                    site_value(port, "protocol"));
            if (site_has(port, *key) && site_is_repeated(seen, use))
                site_duplicate(port, text_is(*key, "port") ? "" : *key);
            json_decref(use);
        }
    }
    json_decref(seen);
}

static void check_external_name(const struct site *spec)
{
    const char *name = site_text(spec, "externalName");
    char *domain = xstrndup(name, strlen(name) - text_ends_with(name, "."));
    for (const char *const *key = WORDS("clusterIPs", "ipFamilies", "ipFamilyPolicy"); *key != NULL;
         key++)
        if (site_has(spec, *key))
            site_forbidden(spec, *key, "may not be set for ExternalName services");
    if (*domain == '\0')
        site_required(spec, "externalName", NULL);
    else
        valid_name(SITE_AT(spec, "externalName"), NAME_DNS_SUBDOMAIN, domain);
    free(domain);
}

static void check_type(const struct site *spec)
{
    bool is_headless = site_is(spec, "clusterIP", "None");
    if (site_is(spec, "type", "ExternalName"))
        check_external_name(spec);
    else if (!is_headless && !site_has(spec, "ports"))
        site_required(spec, "ports", NULL);
    if (is_headless && (site_is(spec, "type", "LoadBalancer") || site_is(spec, "type", "NodePort")))
        site_invalid(SITE_AS(spec, "clusterIPs[0]", site_value(spec, "clusterIP")), "",
                     "may not be set to 'None' for %s services", site_text(spec, "type"));
}

static void check_source_range(const struct site *at, const char *text)
{
    text += strspn(text, " ");
    char *range = xstrndup(text, strcspn(text, " "));
    if (!cidr_parse_exact(range, &(struct cidr){0}) ||
        text[strlen(range) + strspn(text + strlen(range), " ")] != '\0')
        site_invalid(at, "", "must be a valid CIDR value, (e.g. 10.9.8.0/24 or 2001:db8::/64)");
    free(range);
}

/* This older form counts only where the field is unset. */
static void check_annotated_ranges(const struct site *spec)
{
    static const char key[] = "service.beta.kubernetes.io/load-balancer-source-ranges";
    const struct site *annotations = SITE_AT(spec->parent, "metadata.annotations");
    const struct site *at = SITE_ENTRY(annotations, key, value_member(annotations->value, key));
    if (at->value == NULL || site_has(spec, "loadBalancerSourceRanges"))
        return;
    if (!site_is(spec, "type", "LoadBalancer"))
        site_forbidden(at, "", "may only be used when `type` is 'LoadBalancer'");
    char *ranges = xstrdup(site_text(at, "")), *rest = ranges + strspn(ranges, " ");
    for (const char *range; !site_is(at, "", "") && (range = strsep(&rest, ",")) != NULL;)
        check_source_range(at, range);
    free(ranges);
}

static void check_balancer(const struct site *spec)
{
    const struct site *ranges =
        SITE_AS(spec, "LoadBalancerSourceRanges", site_value(spec, "loadBalancerSourceRanges"));
    bool is_balanced = site_is(spec, "type", "LoadBalancer");
    if (!is_balanced && ranges->value != NULL)
        site_forbidden(ranges, "", "may only be used when `type` is 'LoadBalancer'");
    SITE_EACH (range, ranges, "")
        check_source_range(range, site_text(range, ""));
    check_annotated_ranges(spec);
    for (const char *const *key = WORDS("allocateLoadBalancerNodePorts", "loadBalancerClass");
         !is_balanced && *key != NULL; key++)
        if (site_has(spec, *key))
            site_forbidden(spec, *key, "may only be used when `type` is 'LoadBalancer'");
    if (is_balanced && text_is(json_string_value(site_old_value(spec, "type")), "LoadBalancer") &&
        site_is_changed(spec, "loadBalancerClass"))
        site_invalid(spec, "loadBalancerClass", "may not change once set");
}

bool service_is_external(const json_t *spec)
{
    const char *type = value_text(spec, "type");
    return text_is(type, "LoadBalancer") || text_is(type, "NodePort") ||
           (text_is(type, "ClusterIP") && value_member(spec, "externalIPs") != NULL);
}

bool service_needs_health_check(const json_t *spec)
{
    return text_is(value_text(spec, "type"), "LoadBalancer") &&
           text_is(value_text(spec, "externalTrafficPolicy"), "Local");
}

static void check_external_traffic(const struct site *spec)
{
    if (service_is_external(spec->value))
        site_check(spec, RULES({"externalTrafficPolicy", ONE_OF("Cluster", "Local")}));
    else if (site_has(spec, "externalTrafficPolicy"))
        site_invalid(spec, "externalTrafficPolicy",
                     "may only be set for externally-accessible services");
    if (!service_needs_health_check(spec->value) && site_has(spec, "healthCheckNodePort"))
        site_invalid(spec, "healthCheckNodePort",
                     "may only be set when `type` is 'LoadBalancer' and `externalTrafficPolicy` is "
                     "'Local'");
    if (service_needs_health_check(spec->value) &&
        service_needs_health_check(site_old_value(spec, "")) &&
        site_is_changed(spec, "healthCheckNodePort"))
        site_forbidden(spec, "healthCheckNodePort", "field is immutable");
}

const struct field_rule service_rules[] = {
    {"spec",
     MEMBERS({"", 0, check_type}, {"ports[]", .members = port_rules}, {"ports", .unique = "name"},
             {"selector", 0, valid_labels}, {"sessionAffinity", ONE_OF("ClientIP", "None")},
             {"sessionAffinityConfig.clientIP.timeoutSeconds", BETWEEN(1, 86400)},
             {"externalIPs[]", 0, valid_routable_ip},
             {"type", ONE_OF("ClusterIP", "ExternalName", "LoadBalancer", "NodePort")},
             {"", 0, check_port_numbers}, {"", 0, check_balancer},
             {"loadBalancerClass", 0, valid_qualified_name}, {"", 0, check_external_traffic},
             {"healthCheckNodePort", 0, valid_port},
             {"internalTrafficPolicy", ONE_OF("Cluster", "Local")},
             {"trafficDistribution", ONE_OF("PreferClose", "PreferSameZone", "PreferSameNode")})},
    {0},
};

static const struct field_rule address_rules[] = {
    {"ip", 0, valid_routable_ip},
    {"hostname", 0, valid_dns_label},
    {"nodeName", 0, valid_dns_subdomain},
    {0},
};

static void check_subset(const struct site *at)
{
    if (site_count_set(at, WORDS("addresses", "notReadyAddresses")) == 0)
        site_required(at, "", "must specify `addresses` or `notReadyAddresses`");
}

const struct field_rule endpoints_rules[] = {
    {"subsets[]", 0, check_subset,
     MEMBERS({"addresses[]", .members = address_rules},
             {"notReadyAddresses[]", .members = address_rules},
             {"ports[]", .members = port_rules})},
    {0},
};

static void check_slice_address(const struct site *at)
{
    const char *type = value_text(at->write->object, "addressType");
    struct cidr address;
    if (text_is(type, "FQDN")) {
        valid_dns_subdomain(at);
        if (strchr(site_text(at, ""), '.') == NULL)
            site_invalid(at, "", "should be a domain with at least two segments separated by dots");
    } else if (text_is(type, "IPv4") || text_is(type, "IPv6")) {
        valid_routable_ip(at);
        if (cidr_parse_address(site_text(at, ""), &address) &&
            (address.family == AF_INET) != text_is(type, "IPv4"))
            site_invalid(SITE_AS(at->parent, "", at->value), "", "must be an %s address", type);
    }
}

static void check_slice_ports(const struct site *at)
{
    json_t *seen = json_object();
    SITE_EACH (port, at, "") {
        if (!site_is(port, "name", ""))
            valid_dns_label(SITE_AT(port, "name"));
        if (site_is_repeated(seen, site_value(port, "name")))
            site_duplicate(port, "name");
        site_check(port, RULES({"protocol", PROTOCOLS}, {"appProtocol", 0, valid_qualified_name}));
    }
    json_decref(seen);
}

static const struct field_rule endpoint_rules[] = {
    {"addresses", RULE_REQUIRED, .max_size = 100, .detail = "must contain at least 1 address"},
    {"addresses[]", 0, check_slice_address},
    {"nodeName", 0, valid_dns_subdomain},
    {"hostname", 0, valid_dns_label},
    {"hints", MEMBERS({"forZones", .max_size = 8, .unique = "name"},
                      {"forZones[]", MEMBERS({"name", 0, valid_label_value})},
                      {"forNodes", .max_size = 8, .unique = "name"},
                      {"forNodes[]", MEMBERS({"name", 0, valid_dns_subdomain})})},
    {0},
};

static void check_endpoints(const struct site *at)
{
    if (at->write->old == NULL || site_is_changed(at, ""))
        site_check(at, RULES({"[]", .members = endpoint_rules}));
}

const struct field_rule endpoint_slice_rules[] = {
    {"addressType", RULE_REQUIRED | RULE_IMMUTABLE, ONE_OF("FQDN", "IPv4", "IPv6")},
    {"endpoints", 0, check_endpoints, .max_size = 1000},
    {"ports", 0, check_slice_ports},
    {0},
};

static void check_parent_group(const struct site *at)
{
    if (!site_is(at, "", ""))
        valid_dns_subdomain(at);
}

static void check_address_name(const struct site *at)
{
    struct cidr address;
    char usual[INET6_ADDRSTRLEN];
    if (!cidr_parse_address(site_text(at, ""), &address))
        valid_ip(at);
    else if (!site_is(at, "", cidr_address_text(&address, usual)))
        site_invalid(at, "", "must be in canonical form (\"%s\")", usual);
}

const struct field_rule ip_address_rules[] = {
    {"metadata.generateName", 0, check_address_name},
    {"metadata.name", 0, check_address_name},
    {"spec", MEMBERS({"parentRef", RULE_REQUIRED | RULE_IMMUTABLE,
                      MEMBERS({"group", 0, check_parent_group},
                              {"resource", RULE_REQUIRED, valid_path_segment},
                              {"name", RULE_REQUIRED, valid_path_segment},
                              {"namespace", 0, valid_path_segment})})},
    {0},
};

static void check_network(const struct site *at)
{
    struct cidr given;
    if (!cidr_parse_exact(site_text(at, ""), &given))
        valid_cidr(at);
    else if (memcmp(cidr_masked(given).bytes, given.bytes, sizeof(given.bytes)) != 0)
        site_invalid(at, "", "must not have bits set beyond the prefix length");
}

static void check_ranges(const struct site *at)
{
    size_t known = json_array_size(at->causes);
    if (site_size(at, "") > 2)
        site_invalid(at, "", "may only hold up to 2 values");
    else
        site_check(at, RULES({"[]", 0, check_network}));
    if (json_array_size(at->causes) == known)
        valid_families(at);
}

/* An update may only add a second range. */
static void check_service_ranges(const struct site *at)
{
    size_t before = json_array_size(site_old_value(at, ""));
    if (site_size(at, "") < before ||
        (site_size(at, "") > before && site_size(at, "") > 2 && before)) {
        site_invalid(at, "", "field is immutable");
        return;
    }
    SITE_EACH (range, at, "")
        if (range->index < before && site_is_changed(range, ""))
            site_invalid(range, "", "field is immutable");
    if (site_size(at, "") > before)
        check_ranges(at);
}

const struct field_rule service_cidr_rules[] = {
    {"spec", MEMBERS({"cidrs", RULE_REQUIRED, check_service_ranges,
                      .detail = "at least one CIDR required"})},
    {0},
};
