/* A listener's certificates. The default is in its description, and the others are its children. */
#pragma once

#include "apis/aws/elbv2/resource.h"

extern const struct field certificate_fields[];

#define CERTIFICATES_FIELD                                                                         \
    "Certificates", FIELD_STRUCTURE, .list = 100, .members = certificate_fields

/* Whether a listener with this description ends TLS. */
bool listener_ends_tls(json_t *listener);

/* The ARN of the default certificate, or NULL. */
const char *listener_default_certificate(json_t *listener);

/* Refuses the call unless each of its Certificates is well-formed, and not known to be missing.
 */
bool listener_check_certificates(struct call *call);

/* Deletes all but the default. */
void listener_delete_certificates(const struct call *call, const struct elbv2_resource *listener);
