#include "support/k8s.h"

#define SERVICES K8S_CORE "/services"

TEST(no_two_services_share_an_address_or_a_node_port)
{
    struct harness *harness = harness_start("");
    json_t *seen = test_keep(json_object());
    for (int i = 0; i < 400; i++) {
        json_t *service = k8s_must(harness, "POST " SERVICES,
                                   "{metadata: {generateName: s-}, spec: {type: NodePort, ports: "
                                   "[{name: a, port: 1}, {name: b, port: 2}]}}");
        value_count(seen, value_text_at(service, "spec.clusterIP"), 1);
        for (size_t port = 0; port < 2; port++)
            value_count(seen,
                        test_text("%d", (int)value_integer(
                                            json_array_get(value_at(service, "spec.ports"), port),
                                            "nodePort")),
                        1);
    }
    CHECK_INT(json_object_size(seen), 3 * 400);
}

TEST(what_a_service_held_is_free_once_it_has_gone)
{
    const char *wanted = "{metadata: {generateName: s-}, spec: {type: NodePort, clusterIP: "
                         "10.96.0.9, ports: [{port: 1, nodePort: 30001}]}}";
    K8S_STEPS(harness_start(""), {"POST " SERVICES "?dryRun=All", wanted, 201},
              {"POST " SERVICES, wanted, 201},
              {"POST " SERVICES, wanted, 422, "{details: {causes: [{field: spec.clusterIPs}]}}"},
              {"DELETE " SERVICES "?fieldSelector=spec.type=NodePort", NULL, 200},
              {"POST " SERVICES, wanted, 201});
}

TEST(a_node_port_stays_with_its_name)
{
    K8S_STEPS(harness_start(""),
              {"POST " SERVICES,
               "{metadata: {name: s}, spec: {type: NodePort, ports: [{name: a, port: 1, nodePort: "
               "30001}]}}",
               201},
              {"PATCH " SERVICES "/s", "{spec: {ports: [{name: b, port: 2}, {name: a, port: 1}]}}",
               200, "{spec: {ports: [{}, {nodePort: 30001}]}}"},
              {"PATCH " SERVICES "/s",
               "{spec: {ports: [{name: b, port: 2, nodePort: 30001}, {name: a, port: 1, nodePort: "
               "30001}]}}",
               422});
}
