#include "net/transport.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <openssl/err.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/certificate.h"
#include "base/text.h"

enum {
    TLS_HANDSHAKE_RECORD = 0x16,
    READ_SIZE = 64 << 10,
    /* A buffer that has grown beyond this is freed once it is empty. */
    KEPT_CAPACITY = 16 << 10,
};

void transport_open(struct transport *transport, int socket, struct authority *authority)
{
    *transport = (struct transport){.socket = socket, .authority = authority};
    setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
}

/* Clients indicate no name when they dial an address, so the certificate must hold that address. */
static void name_after_socket(struct transport *transport)
{
    struct sockaddr_storage address;
    socklen_t size = sizeof(address);
    char text[NI_MAXHOST] = "localhost";
    if (getsockname(transport->socket, (struct sockaddr *)&address, &size) == 0)
        getnameinfo((struct sockaddr *)&address, size, text, sizeof(text), NULL, 0, NI_NUMERICHOST);
    const char *mapped = strchr(text, '.') != NULL ? text_after(text, "::ffff:") : NULL;
    const char *name = mapped != NULL ? mapped : text;
    snprintf(transport->tls_name.name, sizeof(transport->tls_name.name), "%.*s",
             (int)strcspn(name, "%") % 256, name);
}

static void collect_ciphertext(struct transport *transport)
{
    BIO *pending = SSL_get_wbio(transport->ssl);
    char *data;
    long length = BIO_get_mem_data(pending, &data);
    buffer_append(&transport->wire, data, (size_t)length);
    (void)BIO_reset(pending);
}

static void note_indicated_name(struct transport *transport)
{
    const char *indicated = SSL_get_servername(transport->ssl, TLSEXT_NAMETYPE_host_name);
    struct host host;
    if (indicated != NULL && host_parse(indicated, &host) && host.name[0] != '\0')
        transport->tls_name = host;
}

static void note_failure(struct transport *transport)
{
    unsigned long error = ERR_peek_error();
    const char *reason = ERR_reason_error_string(error);
    int alert = ERR_GET_REASON(error) - SSL_AD_REASON_OFFSET;
    if (ERR_GET_LIB(error) == ERR_LIB_SSL && alert > 0 && alert <= UINT8_MAX)
        transport->alert = alert;
    transport->failure = reason != NULL ? reason : "closed by the client";
    transport->tls_state = TLS_STATE_FAILED;
}

static void note_client_chain(struct transport *transport)
{
    X509 *leaf = SSL_get0_peer_certificate(transport->ssl);
    if (leaf == NULL)
        return;
    struct buffer text = {0};
    certificate_print(&text, leaf);
    STACK_OF(X509) *rest = SSL_get_peer_cert_chain(transport->ssl);
    for (int i = 0; i < sk_X509_num(rest); i++)
        certificate_print(&text, sk_X509_value(rest, i));
    transport->client_chain = json_string_nocheck(text.data);
    buffer_free(&text);
}

static void shake_hands(struct transport *transport)
{
    int waits_for = SSL_get_error(transport->ssl, SSL_do_handshake(transport->ssl));
    if (waits_for == SSL_ERROR_NONE) {
        note_client_chain(transport);
        transport->tls_state = TLS_STATE_DONE;
    } else if (waits_for == SSL_ERROR_WANT_X509_LOOKUP) {
        note_indicated_name(transport);
        transport->tls_state = TLS_STATE_HELLO_READ;
    } else if (waits_for != SSL_ERROR_WANT_READ) {
        note_failure(transport);
    }
}

/* Works through the ciphertext that has arrived; false once TLS is over. */
static bool decrypt(struct transport *transport)
{
    if (transport_is_handshaking(transport))
        shake_hands(transport);
    bool open = transport->tls_state != TLS_STATE_FAILED;
    if (transport->tls_state == TLS_STATE_DONE) {
        char plain[16 << 10];
        int result;
        while ((result = SSL_read(transport->ssl, plain, sizeof(plain))) > 0)
            buffer_append(&transport->input, plain, (size_t)result);
        open = SSL_get_error(transport->ssl, result) == SSL_ERROR_WANT_READ;
    }
    collect_ciphertext(transport);
    if (!open)
        ERR_clear_error();
    return open;
}

static bool take_in(struct transport *transport, const char *data, size_t length)
{
    if (!transport->decided && length > 0) {
        transport->decided = true;
        if (data[0] == TLS_HANDSHAKE_RECORD) {
            if (transport->tls_name.name[0] == '\0')
                name_after_socket(transport);
            transport->ssl = authority_accept(transport->authority);
            transport->tls_state = TLS_STATE_BEGUN;
        }
    }
    if (transport->ssl == NULL) {
        buffer_append(&transport->input, data, length);
        return true;
    }
    BIO *arrived = SSL_get_rbio(transport->ssl);
    BIO_write(arrived, data, (int)length);
    /* A client has next to nothing to say between its hello and the answer. */
    if (transport->tls_state == TLS_STATE_HELLO_READ)
        return BIO_pending(arrived) <= READ_SIZE;
    return decrypt(transport);
}

void transport_present(struct transport *transport, struct chain chain)
{
    authority_present(transport->authority, transport->ssl, chain, transport->tls_name.name);
    transport->tls_state = TLS_STATE_ANSWERED;
    decrypt(transport);
}

void transport_withhold(struct transport *transport)
{
    authority_withhold(transport->ssl);
    decrypt(transport);
}

bool transport_read(struct transport *transport)
{
    char data[READ_SIZE];
    ssize_t length = recv(transport->socket, data, sizeof(data), 0);
    if (length < 0)
        return errno == EAGAIN || errno == EINTR;
    return length > 0 && take_in(transport, data, (size_t)length);
}

static void recycle(struct buffer *buffer)
{
    if (buffer->capacity > KEPT_CAPACITY)
        buffer_free(buffer);
    buffer_truncate(buffer, 0);
}

static void seal_output(struct transport *transport)
{
    struct buffer *output = &transport->output;
    if (output->length == 0)
        return;
    if (transport->ssl != NULL) {
        /* A record at a time, since a memory BIO never gives back what it has grown to. */
        for (size_t done = 0; done < output->length; done += SSL3_RT_MAX_PLAIN_LENGTH) {
            size_t length = MIN(output->length - done, SSL3_RT_MAX_PLAIN_LENGTH);
            if (SSL_write(transport->ssl, output->data + done, (int)length) <= 0)
                ERR_clear_error();
            collect_ciphertext(transport);
        }
    } else if (transport->wire.length == 0) {
        struct buffer empty = transport->wire;
        transport->wire = *output;
        *output = empty;
    } else {
        buffer_append(&transport->wire, output->data, output->length);
    }
    recycle(output);
}

bool transport_write(struct transport *transport)
{
    struct buffer *wire = &transport->wire;
    seal_output(transport);
    if (wire->length == 0)
        return true;
    ssize_t sent = send(transport->socket, wire->data + transport->wire_sent,
                        wire->length - transport->wire_sent, MSG_NOSIGNAL);
    if (sent < 0)
        return errno == EAGAIN || errno == EINTR;
    transport->wire_sent += (size_t)sent;
    if (transport->wire_sent >= wire->length / 2) {
        buffer_drop_front(wire, transport->wire_sent);
        transport->wire_sent = 0;
    }
    if (wire->length == 0)
        recycle(wire);
    return true;
}

size_t transport_unsent(const struct transport *transport)
{
    return transport->output.length + transport->wire.length - transport->wire_sent;
}

void transport_discard_output(struct transport *transport)
{
    buffer_free(&transport->output);
    buffer_free(&transport->wire);
    transport->wire_sent = 0;
}

bool transport_tunnel(struct transport *transport, const struct host *host)
{
    seal_output(transport);
    struct buffer early = transport->input;
    transport->input = (struct buffer){0};
    transport->tls_name = *host;
    transport->decided = false;
    bool valid = take_in(transport, early.data, early.length);
    buffer_free(&early);
    return valid;
}

void transport_shut_down(struct transport *transport)
{
    if (transport->ssl != NULL) {
        SSL_shutdown(transport->ssl);
        ERR_clear_error();
        collect_ciphertext(transport);
        transport_write(transport);
    }
    shutdown(transport->socket, SHUT_WR);
}

void transport_close(struct transport *transport, bool reset)
{
    if (reset)
        setsockopt(transport->socket, SOL_SOCKET, SO_LINGER, &(struct linger){.l_onoff = 1},
                   sizeof(struct linger));
    close(transport->socket);
    SSL_free(transport->ssl);
    json_decref(transport->client_chain);
    buffer_free(&transport->input);
    buffer_free(&transport->output);
    buffer_free(&transport->wire);
}
