/* Signs the approved CertificateSigningRequests that ask for a client certificate. */
#pragma once

#include "apis/k8s/cluster.h"

void signer_notice(struct cluster *cluster, const struct resource *resource, json_t *before,
                   json_t *after);
