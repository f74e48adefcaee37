#include "net/authority.h"

#include <arpa/inet.h>
#include <openssl/rand.h>
#include <openssl/x509v3.h>

#include "base/alloc.h"
#include "base/host.h"
#include "base/map.h"

enum {
    /* Room for clients whose clocks are behind. */
    BACKDATED_DAYS = 1,
    VALID_DAYS = 365,
    MOST_LEAVES = 256,
};

struct authority {
    EVP_PKEY *key;
    X509 *certificate;
    char *pem;
    /* Made at the first handshake, since many runs have none and the start should be quick. */
    SSL_CTX *context;
    EVP_PKEY *leaf_key;
    struct map leaves; /* by host name */
};

struct extension {
    int nid;
    const char *value;
};

static EVP_PKEY *new_key(void)
{
    return allocated(EVP_EC_gen("P-256"));
}

/* Self-signed while the authority has no certificate yet. `extensions` ends with a zero nid. */
static X509 *issue(const struct authority *authority, const char *common_name, EVP_PKEY *key,
                   const struct extension *extensions)
{
    X509 *certificate = allocated(X509_new());
    X509 *issuer = authority->certificate != NULL ? authority->certificate : certificate;
    uint64_t serial = 0;
    RAND_bytes((unsigned char *)&serial, sizeof(serial));
    X509_set_version(certificate, X509_VERSION_3);
    ASN1_INTEGER_set_uint64(X509_get_serialNumber(certificate), serial | 1);
    X509_time_adj_ex(X509_getm_notBefore(certificate), -BACKDATED_DAYS, 0, NULL);
    X509_time_adj_ex(X509_getm_notAfter(certificate), VALID_DAYS, 0, NULL);
    X509_NAME_add_entry_by_txt(X509_get_subject_name(certificate), "CN", MBSTRING_ASC,
                               (const unsigned char *)common_name, -1, -1, 0);
    X509_set_issuer_name(certificate, X509_get_subject_name(issuer));
    X509_set_pubkey(certificate, key);

    X509V3_CTX context;
    X509V3_set_ctx(&context, issuer, certificate, NULL, NULL, 0);
    for (; extensions->nid != 0; extensions++) {
        X509_EXTENSION *extension =
            allocated(X509V3_EXT_nconf_nid(NULL, &context, extensions->nid, extensions->value));
        X509_add_ext(certificate, extension, -1);
        X509_EXTENSION_free(extension);
    }
    X509_sign(certificate, authority->key, EVP_sha256());
    return certificate;
}

struct authority *authority_new(void)
{
    struct authority *authority = NEW(struct authority);
    authority->key = new_key();
    authority->certificate = issue(authority, "Raceway CA", authority->key,
                                   (const struct extension[]){
                                       {NID_basic_constraints, "critical,CA:TRUE"},
                                       {NID_key_usage, "critical,keyCertSign,cRLSign"},
                                       {NID_subject_key_identifier, "hash"},
                                       {0},
                                   });
    BIO *text = allocated(BIO_new(BIO_s_mem()));
    PEM_write_bio_X509(text, authority->certificate);
    char *data;
    long length = BIO_get_mem_data(text, &data);
    authority->pem = xstrndup(data, (size_t)length);
    BIO_free(text);
    return authority;
}

static void free_leaf(void *leaf)
{
    X509_free(leaf);
}

static X509 *leaf_for(struct authority *authority, const char *host)
{
    if (authority->leaves.count >= MOST_LEAVES)
        map_clear(&authority->leaves, free_leaf);
    struct slot *slot = map_slot(&authority->leaves, host);
    if (slot->value != NULL)
        return slot->value;
    struct in6_addr address;
    bool numeric =
        inet_pton(AF_INET, host, &address) == 1 || inet_pton(AF_INET6, host, &address) == 1;
    char *name = xasprintf("%s:%s", numeric ? "IP" : "DNS", host);
    slot->value = issue(authority, "Raceway", authority->leaf_key,
                        (const struct extension[]){
                            {NID_subject_alt_name, name},
                            {NID_key_usage, "critical,digitalSignature"},
                            {NID_ext_key_usage, "serverAuth"},
                            {NID_authority_key_identifier, "keyid"},
                            {0},
                        });
    free(name);
    return slot->value;
}

static int choose_certificate(SSL *ssl, void *context)
{
    struct authority *authority = context;
    const char *indicated = SSL_get_servername(ssl, TLSEXT_NAMETYPE_host_name);
    struct host host;
    bool named = indicated != NULL && host_parse(indicated, &host) && host.name[0] != '\0';
    X509 *leaf = leaf_for(authority, named ? host.name : SSL_get_app_data(ssl));
    return SSL_use_cert_and_key(ssl, leaf, authority->leaf_key, NULL, 1);
}

SSL *authority_accept(struct authority *authority, const char *host)
{
    if (authority->context == NULL) {
        authority->leaf_key = new_key();
        authority->context = allocated(SSL_CTX_new(TLS_server_method()));
        SSL_CTX_set_cert_cb(authority->context, choose_certificate, authority);
        SSL_CTX_set_num_tickets(authority->context, 0);
        SSL_CTX_set_session_cache_mode(authority->context, SSL_SESS_CACHE_OFF);
    }
    SSL *ssl = allocated(SSL_new(authority->context));
    SSL_set_app_data(ssl, host);
    SSL_set_bio(ssl, allocated(BIO_new(BIO_s_mem())), allocated(BIO_new(BIO_s_mem())));
    SSL_set_accept_state(ssl);
    return ssl;
}

const char *authority_pem(const struct authority *authority)
{
    return authority->pem;
}

void authority_free(struct authority *authority)
{
    map_clear(&authority->leaves, free_leaf);
    SSL_CTX_free(authority->context);
    EVP_PKEY_free(authority->leaf_key);
    EVP_PKEY_free(authority->key);
    X509_free(authority->certificate);
    free(authority->pem);
    free(authority);
}
