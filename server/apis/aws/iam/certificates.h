/* How server certificates are stored, and what load balancers ask of them. A stored one is
 * {Description, Tags, CertificateBody, CertificateChain}, under its name. */
#pragma once

#include "apis/aws/service.h"

#define IAM_DESCRIPTION "Description"

extern const struct aws_kind server_certificate_kind;

struct collection *iam_certificates(const struct call *call);

/* False for a certificate that was uploaded here, and is gone or hidden from the call. Any other is
 * assumed to exist. */
bool iam_sees_certificate(struct call *call, const char *arn);

/* Records that `user`, a part of a balancer in the call's region, changes from one certificate to
 * another. Either ARN may be NULL, or one of another service. */
void iam_change_certificate_use(const struct call *call, const char *user, const char *balancer_arn,
                                const char *old_arn, const char *new_arn);

/* The in-use check: the ARN of a balancer in any region that uses the certificate, in truth or as
 * the observer `references` sees it. Or NULL. */
const char *iam_certificate_user(struct call *call, const char *name);
