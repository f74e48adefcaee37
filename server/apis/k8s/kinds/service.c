/* Services. The cluster's `allocations` maps each cluster IP and node port in use to the uid of its
 * Service. The cluster has only IPv4. */
#include "apis/k8s/kinds/kinds.h"

#include <arpa/inet.h>
#include <stdio.h>

#include "apis/k8s/controllers/task.h"
#include "apis/k8s/object.h"
#include "apis/k8s/storage.h"
#include "apis/k8s/validation/formats.h"
#include "apis/k8s/validation/kind_rules.h"
#include "base/hash.h"

enum {
    FIRST_NODE_PORT = 30000,
    NODE_PORTS = 2768,
    KEY_SIZE = 24,
};

static bool is_of_type(const json_t *spec, const char *type)
{
    return text_is(value_text(spec, "type"), type);
}

static bool is_balanced(const json_t *spec)
{
    return is_of_type(spec, "LoadBalancer");
}

static bool has_node_ports(const json_t *spec)
{
    return is_of_type(spec, "NodePort") || is_balanced(spec);
}

static bool has_cluster_ip(const json_t *spec)
{
    return spec != NULL && !is_of_type(spec, "ExternalName");
}

/* Such a Service only names addresses that live elsewhere, so it may have both families. */
static bool is_headless_without_selector(const json_t *spec)
{
    return text_is(value_text(spec, "clusterIP"), "None") && !value_member(spec, "selector");
}

static void set_target_port(json_t *port)
{
    if (value_integer(port, "targetPort") == 0 && !*value_text_or(port, "targetPort", ""))
        json_object_set(port, "targetPort", json_object_get(port, "port"));
}

static void set_defaults(json_t *service)
{
    json_t *spec = json_object_get(service, "spec");
    defaults_apply(spec, DEFAULTS({"type", TEXT("ClusterIP")}, {"sessionAffinity", TEXT("None")},
                                  {"ports.*.protocol", TEXT("TCP")},
                                  {"ports.*", .set = set_target_port}));
    if (text_is(value_text(spec, "sessionAffinity"), "None"))
        json_object_del(spec, "sessionAffinityConfig");
    if (text_is(value_text(spec, "sessionAffinity"), "ClientIP"))
        defaults_apply(spec, DEFAULTS({"sessionAffinityConfig", "{}"},
                                      {"sessionAffinityConfig.clientIP", "{}"},
                                      {"sessionAffinityConfig.clientIP.timeoutSeconds", "10800"}));
    if (service_is_external(spec))
        defaults_apply(spec, DEFAULTS({"externalTrafficPolicy", TEXT("Cluster")}));
    if (has_node_ports(spec) || is_of_type(spec, "ClusterIP"))
        defaults_apply(spec, DEFAULTS({"internalTrafficPolicy", TEXT("Cluster")}));
    if (!is_balanced(spec))
        return;
    defaults_apply(spec, DEFAULTS({"allocateLoadBalancerNodePorts", "true"}));
    ITEM_EACH (ingress, value_at(service, "status.loadBalancer.ingress"))
        if (value_text(ingress, "ip") != NULL)
            defaults_apply(ingress, DEFAULTS({"ipMode", TEXT("VIP")}));
}

/* The fields that a Service has only while it is of some type. The server chooses those that are
 * allocated, so an update that leaves them out keeps them. */
static const struct {
    const char *name;
    bool (*applies)(const json_t *spec);
    bool is_allocated;
} typed_fields[] = {
    {"clusterIP", has_cluster_ip, true},
    {"clusterIPs", has_cluster_ip, true},
    {"ipFamilies", has_cluster_ip, true},
    {"ipFamilyPolicy", has_cluster_ip, true},
    {"healthCheckNodePort", service_needs_health_check, true},
    {"allocateLoadBalancerNodePorts", is_balanced},
    {"loadBalancerClass", is_balanced},
    {"externalTrafficPolicy", service_is_external},
};

static char *port_key(json_int_t port, char key[KEY_SIZE])
{
    snprintf(key, KEY_SIZE, "%lld", (long long)port);
    return key;
}

static bool asks_for_new_node_port(json_t *spec, json_t *old)
{
    json_t *held = json_object();
    char key[KEY_SIZE];
    bool asks = false;
    ITEM_EACH (port, json_object_get(old, "ports"))
        value_count(held, port_key(value_integer(port, "nodePort"), key), 1);
    ITEM_EACH (port, json_object_get(spec, "ports"))
        asks |= value_member(port, "nodePort") != NULL &&
                value_member(held, port_key(value_integer(port, "nodePort"), key)) == NULL;
    json_decref(held);
    return asks;
}

static void follow_update(json_t *spec, json_t *old)
{
    for (size_t i = 0; i < COUNT(typed_fields); i++) {
        const char *name = typed_fields[i].name;
        json_t *before = json_object_get(old, name), *given = json_object_get(spec, name);
        if (!typed_fields[i].applies(old))
            continue;
        if (!typed_fields[i].applies(spec) && (given == NULL || json_equal(given, before)))
            json_object_del(spec, name);
        else if (typed_fields[i].is_allocated && given == NULL)
            json_object_set(spec, name, before);
    }
    if (!values_match(json_object_get(spec, "clusterIP"), json_object_get(old, "clusterIP")) &&
        values_match(json_object_get(spec, "clusterIPs"), json_object_get(old, "clusterIPs")))
        json_object_del(spec, "clusterIPs");
    json_t *families = json_object_get(spec, "ipFamilies");
    if (text_is(value_text(spec, "ipFamilyPolicy"), "SingleStack") &&
        json_array_size(families) > 1 && json_equal(families, json_object_get(old, "ipFamilies")))
        json_object_set_new(spec, "ipFamilies", json_pack("[O]", json_array_get(families, 0)));
    if (has_node_ports(old) && !has_node_ports(spec) && !asks_for_new_node_port(spec, old))
        defaults_drop(spec, WORDS("ports.*.nodePort"));
}

static char *ip_key(uint32_t address, char key[KEY_SIZE])
{
    inet_ntop(AF_INET, &(struct in_addr){htonl(address)}, key, KEY_SIZE);
    return key;
}

static bool is_taken(const struct write *write, const char *key)
{
    json_t *holder = json_object_get(write->cluster->allocations, key);
    return holder != NULL && !json_equal(holder, object_meta(write->object, "uid"));
}

/* The first choice follows from the uid, so other Services matter only if they hold it. The start
 * of the range is left for Services that ask for an address. */
static json_t *free_ip(const struct write *write)
{
    const struct cluster *cluster = write->cluster;
    uint32_t skipped =
        cluster->service_range_size > 4096 ? 257 : cluster->service_range_size / 16 + 1;
    uint32_t hosts = cluster->service_range_size - 1 - skipped;
    uint64_t first = hash_text(0, object_text(write->object, "uid")) % hosts, tried = 0;
    char key[KEY_SIZE];
    while (
        is_taken(write, ip_key(cluster->service_range + skipped + (first + tried) % hosts, key)) &&
        tried < hosts)
        tried++;
    return json_string(key);
}

static void allocate_ip(const struct write *write, json_t *spec)
{
    bool wants_ipv6 =
        text_is(json_string_value(json_array_get(value_member(spec, "ipFamilies"), 0)), "IPv6");
    if (value_text(spec, "clusterIP") == NULL && value_member(spec, "clusterIPs") == NULL &&
        !wants_ipv6)
        json_object_set_new(spec, "clusterIP", free_ip(write));
    bool is_ipv6 = strchr(value_text_or(spec, "clusterIP", ""), ':') != NULL;
    defaults_apply(spec, DEFAULTS({"ipFamilies", is_ipv6 ? "[\"IPv6\"]" : "[\"IPv4\"]"},
                                  {"ipFamilyPolicy", is_headless_without_selector(spec)
                                                         ? TEXT("RequireDualStack")
                                                         : TEXT("SingleStack")}));
    json_t *families = json_object_get(spec, "ipFamilies");
    if (is_headless_without_selector(spec) && json_array_size(families) == 1 &&
        !text_is(value_text(spec, "ipFamilyPolicy"), "SingleStack"))
        json_object_set_new(spec, "ipFamilies",
                            json_pack("[O s]", json_array_get(families, 0),
                                      value_has_text(families, "IPv4") ? "IPv6" : "IPv4"));
}

struct port_search {
    const struct write *write;
    json_t *asked; /* the numbers that this Service has so far */
    uint64_t tried;
};

/* With none left, the result is one that validation refuses. */
static json_t *free_port(struct port_search *search)
{
    uint64_t first = hash_text(1, object_text(search->write->object, "uid")) % NODE_PORTS;
    char key[KEY_SIZE];
    json_int_t number;
    do
        port_key(number = FIRST_NODE_PORT + (json_int_t)((first + search->tried) % NODE_PORTS),
                 key);
    while (++search->tried <= NODE_PORTS &&
           (json_object_get(search->asked, key) != NULL ||
            json_object_get(search->write->cluster->allocations, key) != NULL));
    return json_integer(number);
}

/* A port keeps the number that its name had. Two protocols on one port share a number. */
static void allocate_node_ports(const struct write *write, json_t *spec)
{
    struct port_search search = {write, json_object()};
    json_t *by_name = json_object(), *by_port = json_object();
    bool allocates = !json_is_false(json_object_get(spec, "allocateLoadBalancerNodePorts"));
    char key[KEY_SIZE];
    ITEM_EACH (port, value_at(write->old, "spec.ports"))
        json_object_set(by_name, value_text_or(port, "name", ""), value_member(port, "nodePort"));
    ITEM_EACH (port, json_object_get(spec, "ports")) {
        value_count(search.asked, port_key(value_integer(port, "nodePort"), key), 1);
        json_object_set(by_port, port_key(value_integer(port, "port"), key),
                        value_member(port, "nodePort"));
    }
    ITEM_EACH (port, json_object_get(spec, "ports")) {
        json_t *kept = json_object_get(by_name, value_text_or(port, "name", ""));
        if (value_member(port, "nodePort") != NULL)
            continue;
        if (kept != NULL && !json_object_get(search.asked, port_key(json_integer_value(kept), key)))
            json_object_set(port, "nodePort", kept);
        else if (allocates && !json_object_get(by_port, port_key(value_integer(port, "port"), key)))
            json_object_set_new(by_port, key, free_port(&search));
        if (allocates && value_member(port, "nodePort") == NULL)
            json_object_set(port, "nodePort", json_object_get(by_port, key));
    }
    if (service_needs_health_check(spec) && value_member(spec, "healthCheckNodePort") == NULL)
        json_object_set_new(spec, "healthCheckNodePort", free_port(&search));
    json_decref(by_name);
    json_decref(by_port);
    json_decref(search.asked);
}

static void prepare(const struct write *write)
{
    json_t *spec = json_object_get(write->object, "spec");
    if (write->old != NULL)
        follow_update(spec, json_object_get(write->old, "spec"));
    if (has_cluster_ip(spec))
        allocate_ip(write, spec);
    else
        json_object_del(spec, "internalTrafficPolicy");
    if (value_member(spec, "clusterIPs") == NULL && value_text(spec, "clusterIP") != NULL)
        json_object_set_new(spec, "clusterIPs", json_pack("[O]", value_member(spec, "clusterIP")));
    if (has_node_ports(spec))
        allocate_node_ports(write, spec);
    if (write->old != NULL && write->subresource == NULL && !is_balanced(spec))
        object_set_new_at(write->object, "status.loadBalancer", json_object());
}

static void check_ip_list(const struct site *spec)
{
    const char *first = site_text(spec, "clusterIP");
    json_t *ips = site_value(spec, "clusterIPs");
    if (ips != NULL && !text_is(json_string_value(json_array_get(ips, 0)), first))
        site_invalid(spec, "clusterIPs", "%s",
                     *first == '\0' ? "must be empty when `clusterIP` is not specified"
                                    : "first value must match `clusterIP`");
    if (json_array_size(ips) > (text_is(first, "None") ? 1U : 2U))
        site_invalid(spec, "clusterIPs", "may hold 'None' alone, or up to 2 addresses");
    SITE_EACH (ip, spec, "clusterIPs") {
        const char *family =
            json_string_value(json_array_get(site_value(spec, "ipFamilies"), ip->index));
        struct cidr address;
        if (ip->index == 0 && site_is(ip, "", "None"))
            continue;
        if (!cidr_parse_address(site_text(ip, ""), &address))
            valid_ip(ip);
        else if (text_is(family, address.family == AF_INET ? "IPv6" : "IPv4"))
            site_invalid(ip, "", "expected an %s value as indicated by `ipFamilies[%zu]`", family,
                         ip->index);
    }
    valid_families(SITE_AT(spec, "clusterIPs"));
    site_check(spec, RULES({"ipFamilies[]", ONE_OF("IPv4", "IPv6")}, {"ipFamilies", .unique = ""},
                           {"ipFamilyPolicy",
                            ONE_OF("PreferDualStack", "RequireDualStack", "SingleStack")}));
}

static void check_families(const struct site *spec)
{
    if (site_is(spec, "ipFamilyPolicy", "SingleStack") &&
        (site_size(spec, "clusterIPs") == 2 || site_size(spec, "ipFamilies") == 2))
        site_invalid(
            spec, "ipFamilyPolicy",
            "must be 'RequireDualStack' or 'PreferDualStack' when multiple 'ipFamilies' or "
            "'clusterIPs' are specified");
    if (is_headless_without_selector(spec->value))
        return;
    if (site_is(spec, "ipFamilyPolicy", "RequireDualStack"))
        site_invalid(spec, "ipFamilyPolicy",
                     "this cluster is not configured for dual-stack services");
    SITE_EACH (family, spec, "ipFamilies") {
        if (site_is(family, "", "IPv6") && strchr(site_text(spec, "clusterIP"), ':') != NULL)
            site_invalid(SITE_AS(spec, "clusterIPs[0]", site_value(spec, "clusterIPs")), "",
                         "IPv6 is not configured on this cluster");
        else if (site_is(family, "", "IPv6"))
            site_invalid(family, "", "not configured on this cluster");
    }
}

static void check_ip(const struct site *spec)
{
    const struct cluster *cluster = spec->write->cluster;
    const char *ip = site_text(spec, "clusterIP");
    struct cidr address;
    bool is_ipv4 = cidr_parse_address(ip, &address) && address.family == AF_INET;
    uint32_t host = is_ipv4 ? cidr_number(&address) - cluster->service_range : 0;
    if (site_old_value(spec, "clusterIP") != NULL) {
        if (site_is_changed(spec, "clusterIP"))
            site_invalid(SITE_AS(spec, "clusterIPs[0]", site_value(spec, "clusterIPs")), "",
                         "may not change once set");
    } else if (!text_is(ip, "None") && (host == 0 || host >= cluster->service_range_size - 1)) {
        site_invalid(
            spec, "clusterIPs",
            "failed to allocate IP %s: the provided network does not match the current range", ip);
    } else if (is_taken(spec->write, ip)) {
        site_invalid(spec, "clusterIPs",
                     "failed to allocate IP %s: provided IP is already allocated", ip);
    }
}

/* `users` maps each node port that the Service has so far to the port that it leads to. */
static void check_node_port(const struct site *at, json_t *users, json_t *port)
{
    char key[KEY_SIZE];
    json_int_t number = site_integer(at, "");
    json_t *user = json_object_get(users, port_key(number, key));
    /* In a dry run, the real server checks only that the port is free. */
    if (!at->write->dry_run && (number < FIRST_NODE_PORT || number >= FIRST_NODE_PORT + NODE_PORTS))
        site_invalid(at, "",
                     "provided port is not in the valid range. The range of valid ports is "
                     "30000-32767");
    else if (is_taken(at->write, key) ||
             (user != NULL && !json_equal(user, port) && (at->write->old == NULL || port == NULL)))
        site_invalid(at, "", "provided port is already allocated");
    json_object_set(users, key, port);
}

/* The real server allocates first. If a step of that fails, it tells of nothing else. */
static void check_service(const struct site *service)
{
    static void (*const ip_steps[])(const struct site *) = {check_ip_list, check_families,
                                                            check_ip};
    struct site apart = *service, *spec = &apart;
    json_t *causes = apart.causes = json_array(), *users = json_object();
    for (size_t i = 0; has_cluster_ip(spec->value) && i < COUNT(ip_steps); i++)
        if (json_array_size(causes) == 0)
            ip_steps[i](spec);
    SITE_EACH (port, spec, "ports")
        if (has_node_ports(spec->value) && site_has(port, "nodePort") &&
            json_array_size(causes) == 0)
            check_node_port(SITE_AT(port, "nodePort"), users, site_value(port, "port"));
    if (service_needs_health_check(spec->value) && json_array_size(causes) == 0)
        check_node_port(SITE_AT(spec, "healthCheckNodePort"), users, NULL);
    if (json_array_size(causes) > 0) {
        json_array_clear(service->causes);
        json_array_extend(service->causes, causes);
    } else {
        site_check(service->parent, service_rules);
    }
    json_decref(causes);
    json_decref(users);
}

static void record_allocation(struct cluster *cluster, const char *key, json_t *holder)
{
    if (holder != NULL)
        json_object_set(cluster->allocations, key, holder);
    else
        json_object_del(cluster->allocations, key);
}

/* With a NULL holder, gives back what the Service has. */
static void record_allocations(struct cluster *cluster, json_t *service, json_t *holder)
{
    json_t *spec = json_object_get(service, "spec");
    char key[KEY_SIZE];
    if (strchr(value_text_or(spec, "clusterIP", ""), '.') != NULL)
        record_allocation(cluster, value_text(spec, "clusterIP"), holder);
    if (value_member(spec, "healthCheckNodePort") != NULL)
        record_allocation(cluster, port_key(value_integer(spec, "healthCheckNodePort"), key),
                          holder);
    ITEM_EACH (port, json_object_get(spec, "ports"))
        if (value_member(port, "nodePort") != NULL)
            record_allocation(cluster, port_key(value_integer(port, "nodePort"), key), holder);
}

static void service_changed(struct cluster *cluster, UNUSED const struct resource *resource,
                            json_t *before, json_t *after)
{
    record_allocations(cluster, before, NULL);
    record_allocations(cluster, after, object_meta(after, "uid"));
}

/* The address is from a range kept for documentation, so it leads nowhere. */
json_t *balancer_status(const struct task_run *run)
{
    if (run->outcome->failed)
        return NULL;
    unsigned host = 1 + (unsigned)(hash_text(0, object_text(run->object, "uid")) % 254);
    return json_pack("{s{s[{so ss*}]}}", "loadBalancer", "ingress", "ip",
                     json_sprintf("192.0.2.%u", host), "ipMode",
                     run->resource->kind == &service_kind ? "VIP" : NULL);
}

static json_t *service_status(const struct task_run *run)
{
    return is_balanced(json_object_get(run->object, "spec")) ? balancer_status(run)
                                                             : json_pack("{s{}}", "loadBalancer");
}

const struct kind service_kind = {
    "",
    "v1",
    "Service",
    "services",
    .short_names = WORDS("svc"),
    .categories = WORDS("all"),
    .namespaced = true,
    .name_rule = NAME_DNS_1035_LABEL,
    .subresources = SUBRESOURCES(SUBRESOURCE_STATUS),
    .selectable_fields = WORDS("spec.clusterIP", "spec.type"),
    .create_on_update = true,
    .delete_returns_object = true,
    .set_defaults = set_defaults,
    .prepare = prepare,
    .rules = RULES({"spec", 0, check_service}),
    .settled_status = service_status,
    .changed = service_changed,
};

/* A cluster with both families lists two ranges, of which Raceway takes the IPv4 one. */
static void read_range(struct cluster *cluster, const struct node *setting, struct problem *problem)
{
    const char *text = read_text(setting, problem);
    char *ranges = xstrdup(text != NULL ? text : "10.96.0.0/16"), *rest = ranges;
    struct cidr range = {0};
    while (rest != NULL && !cidr_parse(strsep(&rest, ","), AF_INET, &range))
        continue;
    free(ranges);
    if (range.length < 8 || range.length > 28) {
        problem_at(problem, setting,
                   "service_cidr must be an IPv4 range from /8 to /28, such as 10.96.0.0/16");
        range.length = 16;
    }
    cluster->service_range = cidr_number(&range);
    cluster->service_range_size = cidr_size(&range);
}

void kubernetes_service_add(struct cluster *cluster, const struct node *range,
                            struct problem *problem)
{
    char key[KEY_SIZE];
    read_range(cluster, range, problem);
    json_t *service =
        json_pack("{s{ss ss s{ss ss}} s{s[{ss si}] ss} s{s{}}}", "metadata", "name", "kubernetes",
                  "namespace", "default", "labels", "component", "apiserver", "provider",
                  "kubernetes", "spec", "ports", "name", "https", "port", 443, "clusterIP",
                  ip_key(cluster->service_range + 1, key), "status", "loadBalancer");
    set_defaults(service);
    prepare(&(struct write){.cluster = cluster, .object = service});
    storage_put(cluster, cluster_find(cluster, "", "v1", "services"), service);
}
