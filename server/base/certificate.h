/* Making and checking X.509 certificates. */
#pragma once

#include <openssl/x509.h>

#include "base/buffer.h"

/* Without a `host` or a `client`, it is for a CA. */
struct certificate_order {
    const char *common_name;
    const char *host;        /* for a server's certificate */
    const X509_NAME *client; /* for a client's: its whole subject, in place of `common_name` */
    time_t not_before, not_after;
    EVP_PKEY *key;
    X509 *issuer; /* NULL to sign it with its own key */
    EVP_PKEY *issuer_key;
};

X509 *certificate_issue(const struct certificate_order *order);

/* Appends it in PEM. */
void certificate_print(struct buffer *out, X509 *certificate);

/* The certificates in PEM text, as far as they can be read. There may be none. */
STACK_OF(X509) * certificates_parse(const char *text);

/* Accepts NULL. */
void certificates_free(STACK_OF(X509) * certificates);

/* Judges a server's certificate as a client of `host` would that trusts only `bundle`, a PEM file's
 * contents. `intermediates` may be NULL. Returns NULL, or the reason for the caller to free. */
char *certificate_verify(X509 *leaf, STACK_OF(X509) * intermediates, const char *host,
                         const struct buffer *bundle, time_t now);
