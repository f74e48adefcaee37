#include "kinds.h"

#define FORM "Content-Type: application/x-www-form-urlencoded\r\n"
#define ELB(parameters)                                                                            \
    {                                                                                              \
        "POST /", FORM, "Version=2015-12-01&Action=" parameters                                    \
    }

#define TARGET_GROUP                                                                               \
    {                                                                                              \
        "elbv2.targetgroups@us-east-1", false,                                                     \
            {ELB("CreateTargetGroup&Name=$N&Protocol=HTTP&Port=80&VpcId=vpc-1&HealthCheckPath=/"   \
                 "$M"),                                                                            \
             ELB("ModifyTargetGroup&TargetGroupArn=$A&HealthCheckPath=/$M"),                       \
             ELB("DeleteTargetGroup&TargetGroupArn=$A"),                                           \
             ELB("DescribeTargetGroups&Names.member.1=$N")},                                       \
            "TargetGroupNotFound"                                                                  \
    }

#define BROKER "X-Broker-API-Version: 2.17\r\nAuthorization: Basic cGxhdGZvcm06cmFjZXdheQ==\r\n"
#define JSON "Content-Type: application/json\r\n"
#define INSTANCE " /v2/service_instances/$N"
#define IDS(plan) "?accepts_incomplete=true&service_id=demo-service-id&plan_id=" plan
#define ORDER(plan)                                                                                \
    "{\"service_id\":\"demo-service-id\",\"plan_id\":\"" plan "\",\"organization_guid\":\"o\","    \
    "\"space_guid\":\"s\",\"parameters\":{\"a\":\"$M\"}}"

#define SERVICE_INSTANCE(plan)                                                                     \
    {                                                                                              \
        "osb.instances", false,                                                                    \
            {{"PUT" INSTANCE "?accepts_incomplete=true", BROKER JSON, ORDER(plan)},                \
             {"PATCH" INSTANCE "?accepts_incomplete=true", BROKER JSON,                            \
              "{\"service_id\":\"demo-service-id\",\"parameters\":{\"a\":\"$M\"}}"},               \
             {"DELETE" INSTANCE IDS(plan), BROKER, ""},                                            \
             {"GET" INSTANCE, BROKER, ""},                                                         \
             {"GET" INSTANCE "/last_operation" IDS(plan), BROKER, ""}},                            \
            "NotFound"                                                                             \
    }

#define KUBERNETES(path, plural, is_watched, content)                                              \
    {                                                                                              \
        "k8s." plural, is_watched,                                                                 \
            {{"POST " path "$S/" plural, JSON,                                                     \
              "{\"metadata\":{\"name\":\"$N\",\"labels\":{\"a\":\"$M\"}}," content "}"},           \
             {"PATCH " path "$S/" plural "/$N", "Content-Type: application/merge-patch+json\r\n",  \
              "{\"metadata\":{\"labels\":{\"a\":\"$M\"}}}"},                                       \
             {"DELETE " path "$S/" plural "/$N", "", ""},                                          \
             {"GET " path "$S/" plural "/$N", "", ""}},                                            \
            "NotFound", "AlreadyExists"                                                            \
    }

/* A third for each API. */
const struct kind kinds[KIND_COUNT] = {
    KUBERNETES(RBAC_NAMESPACES, "rolebindings", true,
               "\"roleRef\":{\"kind\":\"ClusterRole\",\"name\":\"view\"},"
               "\"subjects\":[{\"kind\":\"User\",\"name\":\"$N\"}]"),
    KUBERNETES("/api/v1/namespaces/", "configmaps", false, "\"data\":{\"a\":\"b\"}"),
    TARGET_GROUP,
    TARGET_GROUP,
    SERVICE_INSTANCE("sync-plan-id"),
    SERVICE_INSTANCE("async-plan-id"),
};
