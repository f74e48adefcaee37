/* A listener's certificates. The default is in its description, and the others are its children.
 * There is no ACM or IAM to ask, so any well-formed ARN will do. */
#pragma once

#include "apis/aws/elbv2/resource.h"

extern const struct field certificate_fields[];

#define CERTIFICATES_FIELD                                                                         \
    "Certificates", FIELD_STRUCTURE, .list = 100, .members = certificate_fields

/* Whether a listener with this description ends TLS. */
bool listener_ends_tls(json_t *listener);

/* The ARN of the default certificate, or NULL. */
const char *listener_default_certificate(json_t *listener);

/* Refuses the call unless each of its Certificates is well-formed. */
bool listener_check_certificates(struct call *call);
