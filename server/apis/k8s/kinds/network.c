/* Services, Ingresses and NetworkPolicies. The cluster's `allocations` maps each cluster IP and
 * node port in use to the uid of its Service. */
#include "apis/k8s/kinds/kinds.h"

#include <stdio.h>

#include "apis/k8s/controllers/task.h"
#include "apis/k8s/object.h"
#include "apis/k8s/storage.h"
#include "base/hash.h"
#include "base/text.h"

#define STATUS_NO_BALANCER "{\"loadBalancer\":{}}"

enum {
    FIRST_HOST = 257, /* within 10.96.0.0/16; those below are for Services that ask for one */
    HOSTS = 65535 - FIRST_HOST,
    FIRST_NODE_PORT = 30000,
    NODE_PORTS = 2768,
    KEY_SIZE = 24,
};

static bool has_node_ports(json_t *spec)
{
    const char *type = value_text(spec, "type");
    return text_is(type, "NodePort") || text_is(type, "LoadBalancer");
}

static bool is_external_name(json_t *spec)
{
    return text_is(value_text(spec, "type"), "ExternalName");
}

static void set_service_defaults(json_t *service)
{
    static const struct default_value defaults[] = {{"spec", "{}"},
                                                    {"spec.type", "\"ClusterIP\""},
                                                    {"spec.sessionAffinity", "\"None\""},
                                                    {"spec.ports.*.protocol", "\"TCP\""},
                                                    {0}};
    defaults_apply(service, defaults);
    json_t *spec = json_object_get(service, "spec"), *port;
    size_t index;
    json_array_foreach (json_object_get(spec, "ports"), index, port)
        if (value_integer(port, "targetPort") == 0 && !*value_text_or(port, "targetPort", ""))
            json_object_set(port, "targetPort", json_object_get(port, "port"));
    const struct default_value by_type[][2] = {{{"internalTrafficPolicy", "\"Cluster\""}},
                                               {{"externalTrafficPolicy", "\"Cluster\""}},
                                               {{"allocateLoadBalancerNodePorts", "true"}}};
    const bool applies[] = {!is_external_name(spec), has_node_ports(spec),
                            text_is(value_text(spec, "type"), "LoadBalancer")};
    for (size_t i = 0; i < COUNT(applies); i++)
        if (applies[i])
            defaults_apply(spec, by_type[i]);
}

static char *ip_key(uint64_t number, char key[KEY_SIZE])
{
    unsigned host = FIRST_HOST + (unsigned)(number % HOSTS);
    snprintf(key, KEY_SIZE, "10.96.%u.%u", host >> 8, host & 0xff);
    return key;
}

static char *port_key(json_int_t port, char key[KEY_SIZE])
{
    snprintf(key, KEY_SIZE, "%lld", (long long)port);
    return key;
}

static bool is_taken(const struct write *write, const char *key)
{
    json_t *holder = json_object_get(write->cluster->allocations, key);
    return holder != NULL && !json_equal(holder, object_meta(write->object, "uid"));
}

/* The first choice follows from the uid, so other Services matter only if they hold it. */
static void allocate_ip(const struct write *write, json_t *spec)
{
    json_t *kept = value_at(write->old, "spec.clusterIP");
    if (*value_text_or(spec, "clusterIP", "") == '\0' && kept != NULL) {
        json_object_set(spec, "clusterIP", kept);
    } else if (*value_text_or(spec, "clusterIP", "") == '\0') {
        char key[KEY_SIZE];
        uint64_t first = hash_text(0, object_text(write->object, "uid")) % HOSTS, tried = 0;
        while (is_taken(write, ip_key(first + tried, key)) && tried < HOSTS)
            tried++;
        json_object_set_new(spec, "clusterIP", json_string(key));
    }
    json_object_set_new(spec, "clusterIPs", json_pack("[O]", json_object_get(spec, "clusterIP")));
    defaults_apply(spec, (const struct default_value[]){{"ipFamilies", "[\"IPv4\"]"},
                                                        {"ipFamilyPolicy", "\"SingleStack\""},
                                                        {0}});
}

/* A port keeps the number that its name had. With none left, it gets one that validation refuses.
 */
static void allocate_node_ports(const struct write *write, json_t *spec)
{
    uint64_t first = hash_text(1, object_text(write->object, "uid")) % NODE_PORTS, tried = 0;
    json_t *by_name = json_object(), *asked = json_object(), *port;
    char key[KEY_SIZE];
    size_t index;
    json_array_foreach (value_at(write->old, "spec.ports"), index, port)
        json_object_set(by_name, value_text_or(port, "name", ""),
                        json_object_get(port, "nodePort"));
    json_array_foreach (json_object_get(spec, "ports"), index, port)
        value_count(asked, port_key(value_integer(port, "nodePort"), key), 1);
    json_array_foreach (json_object_get(spec, "ports"), index, port) {
        if (value_integer(port, "nodePort") != 0)
            continue;
        json_int_t number = value_integer(by_name, value_text_or(port, "name", ""));
        bool is_free = number != 0 && json_object_get(asked, port_key(number, key)) == NULL;
        while (!is_free) {
            number = FIRST_NODE_PORT + (json_int_t)((first + tried) % NODE_PORTS);
            is_free = ++tried > NODE_PORTS || (!json_object_get(asked, port_key(number, key)) &&
                                               !json_object_get(write->cluster->allocations, key));
        }
        json_object_set_new(port, "nodePort", json_integer(number));
    }
    json_decref(by_name);
    json_decref(asked);
}

static void prepare_service(const struct write *write)
{
    json_t *spec = json_object_get(write->object, "spec"), *port;
    size_t index;
    if (!is_external_name(spec))
        allocate_ip(write, spec);
    if (has_node_ports(spec))
        allocate_node_ports(write, spec);
    else if (has_node_ports(json_object_get(write->old, "spec")))
        json_array_foreach (json_object_get(spec, "ports"), index, port)
            json_object_del(port, "nodePort");
}

static void check_ports(const struct write *write, json_t *ports, json_t *causes)
{
    size_t index;
    json_t *used = json_object(), *port;
    json_array_foreach (ports, index, port) {
        char key[KEY_SIZE];
        json_int_t node_port = value_integer(port, "nodePort");
        json_t *of_protocol = value_ensure(used, value_text_or(port, "protocol", ""), json_object);
        if (json_array_size(ports) > 1 && *value_text_or(port, "name", "") == '\0')
            cause_required(causes, NULL, "spec.ports[%zu].name", index);
        if (value_integer(port, "port") < 1 || value_integer(port, "port") > UINT16_MAX)
            cause_invalid(causes, json_object_get(port, "port"),
                          "must be between 1 and 65535, inclusive", "spec.ports[%zu].port", index);
        if (node_port != 0 &&
            (is_taken(write, port_key(node_port, key)) || value_count(of_protocol, key, 1) > 1))
            cause_invalid(causes, json_object_get(port, "nodePort"),
                          "provided port is already allocated", "spec.ports[%zu].nodePort", index);
    }
    json_decref(used);
}

static void validate_service(const struct write *write, json_t *causes)
{
    json_t *spec = json_object_get(write->object, "spec"), *ports = json_object_get(spec, "ports");
    json_t *ips = json_object_get(spec, "clusterIPs");
    const char *ip = value_text_or(spec, "clusterIP", ""), *type = value_text(spec, "type");
    const char *old_ip = value_text_at(write->old, "spec.clusterIP");
    if (old_ip != NULL && !is_external_name(spec) && !text_is(ip, old_ip))
        cause_invalid(causes, ips, "may not change once set", "spec.clusterIPs[0]");
    if (json_array_size(ports) == 0 && !is_external_name(spec) && !text_is(ip, "None"))
        cause_required(causes, NULL, "spec.ports");
    check_ports(write, ports, causes);
    if (!has_node_ports(spec) && !is_external_name(spec) && !text_is(type, "ClusterIP"))
        cause_unsupported(causes, type,
                          WORDS("ClusterIP", "ExternalName", "LoadBalancer", "NodePort"),
                          "spec.type");
    if (is_taken(write, ip)) {
        char *detail = xasprintf("failed to allocate IP %s: provided IP is already allocated", ip);
        cause_invalid(causes, ips, detail, "spec.clusterIPs");
        free(detail);
    }
}

/* With a NULL holder, gives back what the Service has. */
static void record_allocations(struct cluster *cluster, json_t *service, json_t *holder)
{
    json_t *keys = json_object(), *port;
    const char *ip = value_text_at(service, "spec.clusterIP");
    if (ip != NULL && strchr(ip, '.') != NULL)
        json_object_set(keys, ip, json_true());
    size_t index;
    char text[KEY_SIZE];
    json_array_foreach (value_at(service, "spec.ports"), index, port)
        if (value_integer(port, "nodePort") != 0)
            json_object_set(keys, port_key(value_integer(port, "nodePort"), text), json_true());
    const char *key;
    json_object_foreach (keys, key, port) {
        if (holder != NULL)
            json_object_set(cluster->allocations, key, holder);
        else
            json_object_del(cluster->allocations, key);
    }
    json_decref(keys);
}

static void service_changed(struct cluster *cluster, UNUSED const struct resource *resource,
                            json_t *before, json_t *after)
{
    record_allocations(cluster, before, NULL);
    record_allocations(cluster, after, object_meta(after, "uid"));
}

/* The address is from a range kept for documentation, so it leads nowhere. */
static json_t *balancer_status(const struct task_run *run)
{
    if (run->outcome->failed)
        return NULL;
    unsigned host = 1 + (unsigned)(hash_text(0, object_text(run->object, "uid")) % 254);
    return json_pack("{s{s[{so}]}}", "loadBalancer", "ingress", "ip",
                     json_sprintf("192.0.2.%u", host));
}

static json_t *service_status(const struct task_run *run)
{
    bool is_balanced = text_is(value_text_at(run->object, "spec.type"), "LoadBalancer");
    return is_balanced ? balancer_status(run) : json_pack("{s{}}", "loadBalancer");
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
    .first_status = STATUS_NO_BALANCER,
    .create_on_update = true,
    .delete_returns_object = true,
    .set_defaults = set_service_defaults,
    .prepare = prepare_service,
    .validate = validate_service,
    .settled_status = service_status,
    .changed = service_changed,
};

void kubernetes_service_add(struct cluster *cluster)
{
    json_t *service =
        json_pack("{s{ss ss s{ss ss}} s{s[{ss si}] ss} s{s{}}}", "metadata", "name", "kubernetes",
                  "namespace", "default", "labels", "component", "apiserver", "provider",
                  "kubernetes", "spec", "ports", "name", "https", "port", 443, "clusterIP",
                  "10.96.0.1", "status", "loadBalancer");
    set_service_defaults(service);
    prepare_service(&(struct write){.cluster = cluster, .object = service});
    storage_put(cluster, cluster_find(cluster, "", "v1", "services"), service);
}

const struct kind ingress_kind = {
    "networking.k8s.io",
    "v1",
    "Ingress",
    "ingresses",
    .short_names = WORDS("ing"),
    .namespaced = true,
    .subresources = SUBRESOURCES(SUBRESOURCE_STATUS),
    .counts_generations = true,
    .first_status = STATUS_NO_BALANCER,
    .settled_status = balancer_status,
};

static void set_policy_defaults(json_t *policy)
{
    bool has_egress = json_array_size(value_at(policy, "spec.egress")) > 0;
    const struct default_value defaults[] = {
        {"spec", "{}"},
        {"spec.podSelector", "{}"},
        {"spec.ingress.*.ports.*.protocol", "\"TCP\""},
        {"spec.egress.*.ports.*.protocol", "\"TCP\""},
        {"spec.policyTypes", has_egress ? "[\"Ingress\",\"Egress\"]" : "[\"Ingress\"]"},
        {0},
    };
    defaults_apply(policy, defaults);
}

const struct kind network_policy_kind = {
    "networking.k8s.io",
    "v1",
    "NetworkPolicy",
    "networkpolicies",
    .short_names = WORDS("netpol"),
    .namespaced = true,
    .counts_generations = true,
    .set_defaults = set_policy_defaults,
};
