#include "net/client_socket.h"

#include <arpa/inet.h>
#include <errno.h>
#include <netinet/tcp.h>
#include <openssl/err.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/text.h"

enum { MAX_TLS_WRITE = 1 << 20 };

bool origin_parse(const char *text, struct origin *origin)
{
    *origin = (struct origin){.tls = text_after(text, "https://") != NULL};
    origin->authority = text_after(text, origin->tls ? "https://" : "http://");
    struct host *host = &origin->host;
    if (origin->authority == NULL || !host_parse(origin->authority, host) ||
        !host_is_loopback(host->name))
        return false;
    if (host->port < 0)
        host->port = origin->tls ? 443 : 80;
    in_port_t port = htons((uint16_t)host->port);
    struct in6_addr v6;
    if (inet_pton(AF_INET6, host->name, &v6) == 1) {
        origin->address.v6 = (struct sockaddr_in6){AF_INET6, port, .sin6_addr = v6};
    } else {
        origin->address.v4 = (struct sockaddr_in){AF_INET, port, {htonl(INADDR_LOOPBACK)}};
        inet_pton(AF_INET, host->name, &origin->address.v4.sin_addr);
    }
    return true;
}

static void trust_roots(SSL_CTX *context, const char *ca_pem)
{
    if (ca_pem == NULL) {
        SSL_CTX_set_default_verify_paths(context);
        return;
    }
    BIO *text = allocated(BIO_new_mem_buf(ca_pem, -1));
    for (X509 *root; (root = PEM_read_bio_X509(text, NULL, NULL, NULL)) != NULL; X509_free(root))
        X509_STORE_add_cert(SSL_CTX_get_cert_store(context), root);
    BIO_free(text);
    ERR_clear_error();
}

static SSL *start_tls(int descriptor, const char *host, const char *ca_pem, time_t now)
{
    SSL_CTX *context = allocated(SSL_CTX_new(TLS_client_method()));
    trust_roots(context, ca_pem);
    SSL *ssl = allocated(SSL_new(context));
    SSL_CTX_free(context);
    SSL_set_options(ssl, SSL_OP_IGNORE_UNEXPECTED_EOF);
    SSL_set_mode(ssl, SSL_MODE_ENABLE_PARTIAL_WRITE);
    SSL_set_verify(ssl, SSL_VERIFY_PEER, NULL);
    /* As Go does: any certificate of the bundle is trusted, not only a root. */
    X509_VERIFY_PARAM_set_flags(SSL_get0_param(ssl), X509_V_FLAG_PARTIAL_CHAIN);
    X509_VERIFY_PARAM_set_time(SSL_get0_param(ssl), now);
    SSL_set1_host(ssl, host);
    if (text_is(host, "localhost"))
        SSL_set_tlsext_host_name(ssl, host);
    SSL_set_fd(ssl, descriptor);
    SSL_set_connect_state(ssl);
    return ssl;
}

static ssize_t fail_by_errno(struct client_socket *self)
{
    self->failure = errno == ECONNREFUSED                   ? "connection refused"
                    : errno == ECONNRESET || errno == EPIPE ? "connection reset by peer"
                                                            : strerrordesc_np(errno);
    return CLIENT_SOCKET_FAILED;
}

bool client_socket_open(struct client_socket *self, const struct origin *origin, const char *ca_pem,
                        time_t now)
{
    const union socket_address *address = &origin->address;
    *self = (struct client_socket){
        socket(address->any.sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0)};
    if (self->descriptor < 0 ||
        (connect(self->descriptor, &address->any, sizeof(*address)) != 0 && errno != EINPROGRESS)) {
        fail_by_errno(self);
        return false;
    }
    setsockopt(self->descriptor, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    if (origin->tls)
        self->ssl = start_tls(self->descriptor, origin->host.name, ca_pem, now);
    return true;
}

static ssize_t plain_result(struct client_socket *self, ssize_t result, bool writing)
{
    self->wants_write = writing;
    if (result >= 0)
        return result;
    return errno == EAGAIN || errno == EINTR ? CLIENT_SOCKET_BLOCKED : fail_by_errno(self);
}

static ssize_t tls_result(struct client_socket *self, int result, bool writing)
{
    int error = SSL_get_error(self->ssl, result);
    self->wants_write = error == SSL_ERROR_WANT_WRITE;
    if (result > 0 || (error == SSL_ERROR_ZERO_RETURN && !writing))
        return MAX(result, 0);
    if (error == SSL_ERROR_WANT_READ || error == SSL_ERROR_WANT_WRITE)
        return CLIENT_SOCKET_BLOCKED;
    long verified = SSL_get_verify_result(self->ssl);
    const char *reason = ERR_reason_error_string(ERR_peek_error());
    if (verified != X509_V_OK)
        self->failure = X509_verify_cert_error_string(verified);
    else if (error == SSL_ERROR_SYSCALL && errno != 0)
        fail_by_errno(self);
    else
        self->failure = reason != NULL ? reason : "the connection was closed";
    ERR_clear_error();
    return CLIENT_SOCKET_FAILED;
}

ssize_t client_socket_write(struct client_socket *self, const char *data, size_t length)
{
    if (self->ssl != NULL)
        return tls_result(self, SSL_write(self->ssl, data, (int)MIN(length, MAX_TLS_WRITE)), true);
    return plain_result(self, send(self->descriptor, data, length, MSG_NOSIGNAL), true);
}

ssize_t client_socket_read(struct client_socket *self, char *data, size_t size)
{
    if (self->ssl != NULL)
        return tls_result(self, SSL_read(self->ssl, data, (int)size), false);
    return plain_result(self, recv(self->descriptor, data, size, 0), false);
}

void client_socket_close(struct client_socket *self)
{
    SSL_free(self->ssl);
    if (self->descriptor >= 0)
        close(self->descriptor);
}
