/* Trust stores, for mutual TLS. With no S3 to read, their files are assumed to exist: each counts
 * as one certificate, or as one revoked entry. */
#pragma once

#include "apis/aws/elbv2/resource.h"

#define TRUST_STORE_FIELD                                                                          \
    {                                                                                              \
        "TrustStoreArn", FIELD_ARN, .required = true, .kind = &trust_store_kind                    \
    }

/* A new string with the URL of an object in S3, whose `version` may be NULL. If no object could
 * have this place, the result is NULL and the call is refused with the code `missing`. */
json_t *elbv2_locate_in_s3(struct call *call, const char *bucket, const char *key,
                           const char *version, const char *missing);

/* Refuses the call unless a listener can use the trust store. */
bool elbv2_check_trust_store(struct call *call, const char *arn);
