/* A non-blocking connection from the client to loopback, plain or TLS. */
#pragma once

#include <netinet/in.h>
#include <openssl/ssl.h>

#include "base/host.h"

union socket_address {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
};

struct origin {
    bool tls;
    const char *authority; /* borrowed */
    struct host host;
    union socket_address address;
};

/* False unless it is http://HOST[:PORT] or https://HOST[:PORT] with a loopback host. No name is
 * ever looked up: localhost means 127.0.0.1. */
bool origin_parse(const char *text, struct origin *origin);

struct client_socket {
    int descriptor;
    SSL *ssl;
    bool wants_write;    /* what to wait for after CLIENT_SOCKET_BLOCKED */
    const char *failure; /* after CLIENT_SOCKET_FAILED; static */
};

enum {
    CLIENT_SOCKET_BLOCKED = -1,
    CLIENT_SOCKET_FAILED = -2,
};

/* Starts to connect; a refusal shows at the first write. Close it even if this returns false.
 * Certificates must be valid at `now`. */
bool client_socket_open(struct client_socket *self, const struct origin *origin, const char *ca_pem,
                        time_t now);

/* Both return a count of bytes, or one of the two values above. A read of 0 is the end. */
ssize_t client_socket_write(struct client_socket *self, const char *data, size_t length);
ssize_t client_socket_read(struct client_socket *self, char *data, size_t size);

void client_socket_close(struct client_socket *self);
