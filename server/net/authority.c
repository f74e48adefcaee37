#include "net/authority.h"

#include <openssl/err.h>

#include "base/certificate.h"
#include "base/map.h"

#define WRONG_NAME "wrong-name.invalid"

enum {
    MAX_LEAVES = 256,
    DAY_SECONDS = 24 * 3600,
    /* The CA behind LEAF_UNKNOWN_ISSUER, which no bundle can hold. */
    STRANGER = ISSUER_COUNT,
};

/* In days from the date of issue. */
struct validity {
    int from, to;
};

/* The day back is room for clients whose clocks are behind. Each kind expired on a day of its own,
 * since the date is all that Go's error tells them apart by. A CA serves every run of the process,
 * so it is dated by the system's clock, and lasts longer than fast-forwarding can skip. */
static const struct validity current_leaf = {-1, 365}, future_leaf = {30, 365},
                             expired_leaf = {-90, -1}, current_ca = {-1, 3650},
                             expired_intermediate = {-365, -2}, expired_root = {-365, -3};

static const char *const root_names[] = {"Raceway CA", "Raceway second CA",
                                         "Raceway third CA", [STRANGER] = "Raceway unknown CA"};

/* Certificates are indexed by whether they have expired. */
struct ca {
    EVP_PKEY *key, *intermediate_key;
    X509 *roots[2], *intermediates[2];
};

struct authority {
    struct ca cas[STRANGER + 1];
    char *printed[ROOT_SETS];
    EVP_PKEY *leaf_key;
    struct map leaves; /* by chain and host name */
    SSL_CTX *context;
    /* How far the clients' clocks are ahead of the system's, and were at the last renewal. */
    time_t skipped_seconds, skipped_at_renewal;

    /* The user's own certificate, if there is one, with its key and the rest of its chain. */
    X509 *adopted;
    EVP_PKEY *adopted_key;
    STACK_OF(X509) * adopted_rest;
};

struct authority *authority_new(void)
{
    return NEW(struct authority);
}

void authority_set_skipped(struct authority *authority, int64_t skipped_us)
{
    authority->skipped_seconds = skipped_us / 1000000;
}

static EVP_PKEY *key_at(EVP_PKEY **key)
{
    if (*key == NULL)
        *key = allocated(EVP_EC_gen("P-256"));
    return *key;
}

static X509 *issue(time_t date, struct validity validity, struct certificate_order order)
{
    order.not_before = date + (time_t)validity.from * DAY_SECONDS;
    order.not_after = date + (time_t)validity.to * DAY_SECONDS;
    return certificate_issue(&order);
}

static X509 *root_of(struct authority *authority, int issuer, bool expired)
{
    struct ca *ca = &authority->cas[issuer];
    if (ca->roots[expired] == NULL)
        ca->roots[expired] = issue(time(NULL), expired ? expired_root : current_ca,
                                   (struct certificate_order){
                                       .common_name = root_names[issuer],
                                       .key = key_at(&ca->key),
                                   });
    return ca->roots[expired];
}

static int issuer_of(struct chain chain)
{
    return chain.leaf == LEAF_UNKNOWN_ISSUER ? STRANGER : (int)chain.issuer;
}

/* NULL if the chain has none. */
static X509 *intermediate_of(struct authority *authority, struct chain chain)
{
    if (chain.intermediate == INTERMEDIATE_NONE || chain.leaf == LEAF_SELF_SIGNED)
        return NULL;
    struct ca *ca = &authority->cas[issuer_of(chain)];
    bool expired = chain.intermediate == INTERMEDIATE_EXPIRED;
    if (ca->intermediates[expired] == NULL)
        ca->intermediates[expired] =
            issue(time(NULL), expired ? expired_intermediate : current_ca,
                  (struct certificate_order){
                      .common_name = "Raceway intermediate CA",
                      .key = key_at(&ca->intermediate_key),
                      .issuer = root_of(authority, issuer_of(chain), false),
                      .issuer_key = key_at(&ca->key),
                  });
    return ca->intermediates[expired];
}

static X509 *issue_leaf(struct authority *authority, struct chain chain, const char *host)
{
    struct ca *ca = &authority->cas[issuer_of(chain)];
    struct certificate_order order = {
        .common_name = "Raceway",
        .host = chain.leaf == LEAF_WRONG_NAME ? WRONG_NAME : host,
        .key = key_at(&authority->leaf_key),
        .issuer = intermediate_of(authority, chain),
    };
    if (order.issuer != NULL) {
        order.issuer_key = ca->intermediate_key;
    } else if (chain.leaf != LEAF_SELF_SIGNED) {
        order.issuer = root_of(authority, issuer_of(chain), false);
        order.issuer_key = ca->key;
    }
    return issue(time(NULL) + authority->skipped_at_renewal,
                 chain.leaf == LEAF_EXPIRED         ? expired_leaf
                 : chain.leaf == LEAF_NOT_YET_VALID ? future_leaf
                                                    : current_leaf,
                 order);
}

static void free_leaf(void *leaf)
{
    X509_free(leaf);
}

void authority_renew(struct authority *authority)
{
    if (authority->skipped_at_renewal != authority->skipped_seconds)
        map_clear(&authority->leaves, free_leaf);
    authority->skipped_at_renewal = authority->skipped_seconds;
}

static X509 *leaf_of(struct authority *authority, struct chain chain, const char *host)
{
    if (authority->leaves.count >= MAX_LEAVES)
        map_clear(&authority->leaves, free_leaf);
    char *key = xasprintf("%u %u %u %s", chain.issuer, chain.leaf, chain.intermediate, host);
    struct slot *slot = map_slot(&authority->leaves, key);
    free(key);
    if (slot->value == NULL)
        slot->value = issue_leaf(authority, chain, host);
    return slot->value;
}

/* What goes with the leaf, or NULL; free it with sk_X509_free. The root is never sent: Go would
 * call a renewed one unknown, where the point is that its forerunner has expired. */
static STACK_OF(X509) * rest_of(struct authority *authority, struct chain chain)
{
    X509 *intermediate = intermediate_of(authority, chain);
    if (intermediate == NULL)
        return NULL;
    STACK_OF(X509) *rest = allocated(sk_X509_new_null());
    sk_X509_push(rest, intermediate);
    return rest;
}

const char *authority_print_roots(struct authority *authority, unsigned roots)
{
    if (authority->printed[roots] != NULL)
        return authority->printed[roots];
    struct buffer text = {0};
    for (int issuer = 0; issuer < ISSUER_COUNT; issuer++)
        if (roots & ROOT_EXPIRED(issuer))
            certificate_print(&text, root_of(authority, issuer, true));
    for (int issuer = 0; issuer < ISSUER_COUNT; issuer++)
        if (roots & ROOT_CURRENT(issuer))
            certificate_print(&text, root_of(authority, issuer, false));
    return authority->printed[roots] = buffer_take(&text);
}

bool authority_adopt(struct authority *authority, const char *chain, const char *key)
{
    BIO *text = allocated(BIO_new_mem_buf(key, -1));
    authority->adopted_key = PEM_read_bio_PrivateKey(text, NULL, NULL, "");
    BIO_free(text);
    authority->adopted_rest = certificates_parse(chain);
    authority->adopted = sk_X509_shift(authority->adopted_rest);
    bool is_usable = authority->adopted != NULL && authority->adopted_key != NULL &&
                     X509_check_private_key(authority->adopted, authority->adopted_key) == 1;
    ERR_clear_error();
    return is_usable;
}

/* The handshake shows that the client has the key. Whether to trust it is for an API to say. */
static int take_any_client(UNUSED X509_STORE_CTX *chain, UNUSED void *context)
{
    return 1;
}

/* To OpenSSL, 1 means go on, 0 fail, and -1 wait. */
static int await_certificate(SSL *ssl, UNUSED void *context)
{
    if (SSL_get_certificate(ssl) != NULL)
        return 1;
    bool withheld = SSL_get_app_data(ssl) != NULL;
    return withheld ? 0 : -1;
}

SSL *authority_accept(struct authority *authority)
{
    if (authority->context == NULL) {
        SSL_CTX *context = authority->context = allocated(SSL_CTX_new(TLS_server_method()));
        SSL_CTX_set_cert_cb(context, await_certificate, NULL);
        SSL_CTX_set_verify(context, SSL_VERIFY_PEER, NULL);
        SSL_CTX_set_cert_verify_callback(context, take_any_client, NULL);
        SSL_CTX_set_mode(context, SSL_MODE_NO_AUTO_CHAIN);
        /* A resumed session would never see a changed certificate. */
        SSL_CTX_set_options(context, SSL_OP_NO_TICKET);
        SSL_CTX_set_num_tickets(context, 0);
        SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
    }
    SSL *ssl = allocated(SSL_new(authority->context));
    SSL_set_bio(ssl, allocated(BIO_new(BIO_s_mem())), allocated(BIO_new(BIO_s_mem())));
    SSL_set_accept_state(ssl);
    return ssl;
}

void authority_present(struct authority *authority, SSL *ssl, struct chain chain, const char *host)
{
    if (authority->adopted != NULL && chain.issuer == ISSUER_FIRST && chain.leaf == LEAF_VALID &&
        chain.intermediate == INTERMEDIATE_NONE) {
        if (SSL_use_cert_and_key(ssl, authority->adopted, authority->adopted_key,
                                 authority->adopted_rest, 1) != 1)
            authority_withhold(ssl);
        return;
    }
    X509 *leaf = leaf_of(authority, chain, host);
    STACK_OF(X509) *rest = rest_of(authority, chain);
    if (SSL_use_cert_and_key(ssl, leaf, authority->leaf_key, rest, 1) != 1)
        authority_withhold(ssl);
    sk_X509_free(rest);
}

void authority_withhold(SSL *ssl)
{
    SSL_set_app_data(ssl, ssl);
}

char *authority_verify(struct authority *authority, struct chain chain, const char *host,
                       const struct buffer *bundle)
{
    STACK_OF(X509) *rest = rest_of(authority, chain);
    char *failure = certificate_verify(leaf_of(authority, chain, host), rest, host, bundle,
                                       time(NULL) + authority->skipped_seconds);
    sk_X509_free(rest);
    return failure;
}

void authority_free(struct authority *authority)
{
    for (struct ca *ca = authority->cas; ca < authority->cas + COUNT(authority->cas); ca++) {
        EVP_PKEY_free(ca->key);
        EVP_PKEY_free(ca->intermediate_key);
        for (size_t i = 0; i < COUNT(ca->roots); i++) {
            X509_free(ca->roots[i]);
            X509_free(ca->intermediates[i]);
        }
    }
    for (size_t i = 0; i < COUNT(authority->printed); i++)
        free(authority->printed[i]);
    map_clear(&authority->leaves, free_leaf);
    EVP_PKEY_free(authority->leaf_key);
    X509_free(authority->adopted);
    EVP_PKEY_free(authority->adopted_key);
    certificates_free(authority->adopted_rest);
    SSL_CTX_free(authority->context);
    free(authority);
}
