/* Making and checking X.509 certificates. */
#pragma once

#include <openssl/x509.h>

#include "base/buffer.h"

/* In days from now, on the system's clock, since that is the one that clients check against.
 * Fast-forwarding puts a client's clock ahead by less than any of the periods that are used. */
struct validity {
    int from, to;
};

struct certificate_order {
    const char *common_name;
    const char *host; /* NULL for a CA */
    struct validity validity;
    EVP_PKEY *key;
    X509 *issuer; /* NULL to sign it with its own key */
    EVP_PKEY *issuer_key;
};

X509 *certificate_issue(const struct certificate_order *order);

/* Appends it in PEM. */
void certificate_print(struct buffer *out, X509 *certificate);

/* See authority_verify. `intermediates` may be NULL. */
char *certificate_verify(X509 *leaf, STACK_OF(X509) * intermediates, const char *host,
                         const struct buffer *bundle);
