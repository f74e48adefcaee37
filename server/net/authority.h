/* Certificate authorities that live in memory only, and vouch for whatever name is asked for.
 * Each key and certificate is made when it is first needed. */
#pragma once

#include <openssl/ssl.h>

#include "base/buffer.h"
#include "core/trust.h"

struct authority;

struct authority *authority_new(void);
void authority_free(struct authority *authority);

/* Tells how far fast-forwarding has put the clients' clocks ahead. Leaves age by that much. */
void authority_set_skipped(struct authority *authority, int64_t skipped_us);

/* From now on, leaves are dated from the clients' present time. */
void authority_renew(struct authority *authority);

/* A set of roots in PEM, the expired ones first; borrowed. */
const char *authority_print_roots(struct authority *authority, unsigned roots);

/* Presents the user's own chain and key, both in PEM, in place of the first issuer's sound chain.
 * False if they cannot be read or do not belong together. */
bool authority_adopt(struct authority *authority, const char *chain, const char *key);

/* A new server-side TLS state over memory BIOs. Once it has the client's hello, it stops with
 * SSL_ERROR_WANT_X509_LOOKUP until one of the next two is called. */
SSL *authority_accept(struct authority *authority);
void authority_present(struct authority *authority, SSL *ssl, struct chain chain, const char *host);
void authority_withhold(SSL *ssl);

/* Judges the chain as a client of `host` would that trusts only `bundle`, a PEM file's contents.
 * Returns NULL, or the reason for the caller to free. */
char *authority_verify(struct authority *authority, struct chain chain, const char *host,
                       const struct buffer *bundle);
