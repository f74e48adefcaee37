/* What a listener's description holds, and which settings go together. */
#pragma once

#include "apis/aws/elbv2/actions.h"
#include "apis/aws/elbv2/certificates.h"

extern const struct field mutual_authentication_fields[];

#define LISTENER_SETTING_FIELDS                                                                    \
    {"Protocol", .choices = PROTOCOLS}, {"Port", FIELD_INTEGER, PORT_RANGE}, {"SslPolicy"},        \
        {CERTIFICATES_FIELD}, {"AlpnPolicy", .list = 1},                                           \
    {                                                                                              \
        "MutualAuthentication", FIELD_STRUCTURE, .members = mutual_authentication_fields           \
    }

/* Sets the call's settings, and defaults for those still missing, in a description that has its
 * LoadBalancerArn and is not stored yet. Refuses the call if the outcome is not valid. */
bool listener_settings_apply(struct call *call, json_t *listener);
