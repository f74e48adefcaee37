/* A target group's health check settings, which are members of its description. */
#pragma once

#include "apis/aws/elbv2/resource.h"

extern const struct field matcher_fields[];

#define HEALTH_CHECK_FIELDS                                                                        \
    {"HealthCheckEnabled", FIELD_BOOLEAN}, {"HealthCheckProtocol", .choices = PROTOCOLS},          \
        {"HealthCheckPort"}, {"HealthCheckPath", .min = 1, .max = 1024},                           \
        {"HealthCheckIntervalSeconds", FIELD_INTEGER, .min = 5, .max = 300},                       \
        {"HealthCheckTimeoutSeconds", FIELD_INTEGER, .min = 2, .max = 120},                        \
        {"HealthyThresholdCount", FIELD_INTEGER, .min = 2, .max = 10},                             \
        {"UnhealthyThresholdCount", FIELD_INTEGER, .min = 2, .max = 10},                           \
    {                                                                                              \
        "Matcher", FIELD_STRUCTURE, .members = matcher_fields                                      \
    }

/* Sets the call's settings, and defaults for those still missing, in a description that is not
 * stored yet. Refuses the call if the outcome is not valid. */
bool health_check_apply(struct call *call, json_t *group);
