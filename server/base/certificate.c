#include "base/certificate.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/rand.h>
#include <openssl/x509v3.h>

#include "base/cidr.h"
#include "base/host.h"

/* Some clients, such as `openssl s_client`, dial localhost without indicating that name. */
static char *alternative_names(const char *host)
{
    if (!cidr_parse_address(host, &(struct cidr){0}))
        return xasprintf("DNS:%s", host);
    return xasprintf("IP:%s%s", host, host_is_loopback(host) ? ",DNS:localhost" : "");
}

static void extend(X509V3_CTX *context, X509 *certificate, int nid, const char *value)
{
    X509_EXTENSION *extension = allocated(X509V3_EXT_nconf_nid(NULL, context, nid, value));
    X509_add_ext(certificate, extension, -1);
    X509_EXTENSION_free(extension);
}

static void add_extensions(X509 *certificate, X509 *issuer, const struct certificate_order *order)
{
    X509V3_CTX context;
    X509V3_set_ctx(&context, issuer, certificate, NULL, NULL, 0);
    if (order->client != NULL) {
        extend(&context, certificate, NID_key_usage, "critical,digitalSignature");
        extend(&context, certificate, NID_ext_key_usage, "clientAuth");
    } else if (order->host == NULL) {
        extend(&context, certificate, NID_basic_constraints, "critical,CA:TRUE");
        extend(&context, certificate, NID_key_usage, "critical,keyCertSign,cRLSign");
        extend(&context, certificate, NID_subject_key_identifier, "hash");
    } else {
        char *name = alternative_names(order->host);
        extend(&context, certificate, NID_subject_alt_name, name);
        extend(&context, certificate, NID_key_usage, "critical,digitalSignature");
        extend(&context, certificate, NID_ext_key_usage, "serverAuth");
        free(name);
    }
    /* With the issuer's serial as well, OpenSSL would call a renewed root's forerunner unknown
     * rather than expired. */
    if (issuer != certificate)
        extend(&context, certificate, NID_authority_key_identifier, "keyid");
}

X509 *certificate_issue(const struct certificate_order *order)
{
    X509 *certificate = allocated(X509_new());
    X509 *issuer = order->issuer != NULL ? order->issuer : certificate;
    uint64_t serial = 0;
    RAND_bytes((unsigned char *)&serial, sizeof(serial));
    X509_set_version(certificate, X509_VERSION_3);
    ASN1_INTEGER_set_uint64(X509_get_serialNumber(certificate), serial | 1);
    ASN1_TIME_set(X509_getm_notBefore(certificate), order->not_before);
    ASN1_TIME_set(X509_getm_notAfter(certificate), order->not_after);
    if (order->client != NULL)
        X509_set_subject_name(certificate, order->client);
    else
        X509_NAME_add_entry_by_txt(X509_get_subject_name(certificate), "CN", MBSTRING_ASC,
                                   (const unsigned char *)order->common_name, -1, -1, 0);
    X509_set_issuer_name(certificate, X509_get_subject_name(issuer));
    X509_set_pubkey(certificate, order->key);
    add_extensions(certificate, issuer, order);
    X509_sign(certificate, order->issuer != NULL ? order->issuer_key : order->key, EVP_sha256());
    return certificate;
}

void certificate_print(struct buffer *out, X509 *certificate)
{
    BIO *text = allocated(BIO_new(BIO_s_mem()));
    PEM_write_bio_X509(text, certificate);
    char *data;
    long length = BIO_get_mem_data(text, &data);
    buffer_append(out, data, (size_t)length);
    BIO_free(text);
}

STACK_OF(X509) * certificates_parse(const char *text)
{
    STACK_OF(X509) *certificates = allocated(sk_X509_new_null());
    BIO *source = allocated(BIO_new_mem_buf(text, -1));
    for (X509 *next; (next = PEM_read_bio_X509(source, NULL, NULL, "")) != NULL;)
        sk_X509_push(certificates, next);
    BIO_free(source);
    ERR_clear_error();
    return certificates;
}

void certificates_free(STACK_OF(X509) * certificates)
{
    sk_X509_pop_free(certificates, X509_free);
}

/* Reads it as OpenSSL reads a CA file: one bad block spoils all. Returns NULL, or why not. */
static char *load_bundle(X509_STORE *store, const struct buffer *bundle)
{
    if (bundle->length == 0)
        return xstrdup("the bundle is empty");
    BIO *text = allocated(BIO_new_mem_buf(bundle->data, (int)bundle->length));
    /* The empty passphrase keeps OpenSSL from asking the terminal for one. */
    STACK_OF(X509_INFO) *items = PEM_X509_INFO_read_bio(text, NULL, NULL, "");
    BIO_free(text);
    if (items == NULL) {
        const char *reason = ERR_reason_error_string(ERR_peek_error());
        return xasprintf("the bundle is malformed (%s)", reason != NULL ? reason : "not PEM");
    }
    int loaded = 0;
    for (int i = 0; i < sk_X509_INFO_num(items); i++) {
        X509 *certificate = sk_X509_INFO_value(items, i)->x509;
        loaded += certificate != NULL && X509_STORE_add_cert(store, certificate) == 1;
    }
    sk_X509_INFO_pop_free(items, X509_INFO_free);
    return loaded > 0 ? NULL : xstrdup("the bundle is malformed (no certificate found)");
}

char *certificate_verify(X509 *leaf, STACK_OF(X509) * intermediates, const char *host,
                         const struct buffer *bundle, time_t now)
{
    X509_STORE *store = allocated(X509_STORE_new());
    char *failure = load_bundle(store, bundle);
    if (failure == NULL) {
        X509_STORE_CTX *check = allocated(X509_STORE_CTX_new());
        X509_STORE_CTX_init(check, store, leaf, intermediates);
        X509_STORE_CTX_set_default(check, "ssl_server");
        X509_VERIFY_PARAM_set1_host(X509_STORE_CTX_get0_param(check), host, 0);
        X509_STORE_CTX_set_time(check, 0, now);
        if (X509_verify_cert(check) != 1)
            failure = xasprintf("certificate verify failed (%s)",
                                X509_verify_cert_error_string(X509_STORE_CTX_get_error(check)));
        X509_STORE_CTX_free(check);
    }
    X509_STORE_free(store);
    ERR_clear_error();
    return failure;
}
