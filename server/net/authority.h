/* A certificate authority that lives in memory only, and vouches for whatever name is asked for. */
#pragma once

#include <openssl/ssl.h>

struct authority;

struct authority *authority_new(void);
void authority_free(struct authority *authority);

/* The CA's certificate; borrowed. */
const char *authority_pem(const struct authority *authority);

/* A new server-side TLS state over memory BIOs. Its certificate is for the name that the client
 * indicates, or else for `host`, which must outlive it. */
SSL *authority_accept(struct authority *authority, const char *host);
