/* A non-blocking socket that carries plain bytes or TLS, whichever its first byte says. */
#pragma once

#include "base/buffer.h"
#include "base/host.h"
#include "net/authority.h"

/* How far the TLS handshake has come. */
enum tls_state {
    TLS_STATE_NONE,
    TLS_STATE_BEGUN,
    TLS_STATE_HELLO_READ, /* it waits for transport_present or transport_withhold */
    TLS_STATE_ANSWERED,
    TLS_STATE_DONE,
    TLS_STATE_FAILED,
};

struct transport {
    int socket;
    struct authority *authority;
    SSL *ssl;
    bool decided; /* between plain and TLS */
    enum tls_state tls_state;
    int alert;            /* with which the client ended the handshake, or 0 */
    const char *failure;  /* OpenSSL's reason for a failed one; static */
    struct host tls_name; /* what the client indicates, or else has dialled */
    json_t *client_chain; /* see struct http_request */
    struct buffer input;  /* plain text that has arrived */
    struct buffer output; /* plain text to send */
    struct buffer wire;   /* what the socket has yet to take */
    size_t wire_sent;
};

/* Takes over the socket. */
void transport_open(struct transport *transport, int socket, struct authority *authority);

/* Appends what has arrived to `input`; false once the client has gone or has broken TLS. */
bool transport_read(struct transport *transport);

/* Go on with a handshake whose hello has been heard, or end it with an alert. */
void transport_present(struct transport *transport, struct chain chain);
void transport_withhold(struct transport *transport);

static inline bool transport_is_handshaking(const struct transport *transport)
{
    return transport->tls_state > TLS_STATE_NONE && transport->tls_state < TLS_STATE_DONE;
}

/* Sends as much of `output` as the socket takes; false if the client has gone. */
bool transport_write(struct transport *transport);

size_t transport_unsent(const struct transport *transport);

/* For a connection that is about to be reset: frees what has not been sent. */
void transport_discard_output(struct transport *transport);

/* On a plain transport: what follows is a tunnel to `host`, which may be plain or TLS again.
 * False if what has already arrived breaks TLS. */
bool transport_tunnel(struct transport *transport, const struct host *host);

/* Says that nothing more will be sent. Everything must have been. */
void transport_shut_down(struct transport *transport);

void transport_close(struct transport *transport, bool reset);
