/* Checks of the PEM texts in an upload. Nothing is kept of the private key. */
#pragma once

#include "apis/aws/service.h"

/* Refuses the call unless its CertificateBody, PrivateKey and CertificateChain can be read, and the
 * key is the certificate's. Sets the certificate's end, in seconds since 1970. */
bool iam_check_pem(struct call *call, int64_t *expiration);
