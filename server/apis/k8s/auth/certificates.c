#include "apis/k8s/auth/certificates.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <sys/param.h>

#include "apis/k8s/auth/users.h"
#include "base/certificate.h"
#include "base/read.h"
#include "base/value.h"

enum {
    MAX_KNOWN_CHAINS = 1000,
    /* The real signer allows this much for clocks that are behind. */
    BACKDATING_SECONDS = 5 * 60,
};

#define SIGNER_LIFETIME_SECONDS (100LL * 365 * 24 * 3600)

struct client_cas {
    X509_STORE *roots; /* NULL while there are none */
    X509 *signer;      /* made for the first signing request */
    EVP_PKEY *signer_key;
    /* By chain: its "user", and "from" and "until" in seconds. Only the time is checked again. */
    json_t *known;
};

static void trust(struct client_cas *cas, X509 *root)
{
    if (cas->roots == NULL)
        cas->roots = allocated(X509_STORE_new());
    X509_STORE_add_cert(cas->roots, root);
}

struct client_cas *client_cas_new(const struct node *setting, struct problem *problem)
{
    struct client_cas *cas = NEW(struct client_cas);
    cas->known = json_object();
    const char *text = read_text(setting, problem);
    STACK_OF(X509) *roots = text != NULL ? certificates_parse(text) : NULL;
    for (int i = 0; i < sk_X509_num(roots); i++)
        trust(cas, sk_X509_value(roots, i));
    if (text != NULL && cas->roots == NULL)
        problem_at(problem, setting, "client_ca must be the text of certificates in PEM format");
    certificates_free(roots);
    return cas;
}

void client_cas_free(struct client_cas *cas)
{
    X509_STORE_free(cas->roots);
    X509_free(cas->signer);
    EVP_PKEY_free(cas->signer_key);
    json_decref(cas->known);
    free(cas);
}

/* A new array of the subject's texts of one type. */
static json_t *subject_texts(X509 *certificate, int type)
{
    const X509_NAME *subject = X509_get_subject_name(certificate);
    json_t *texts = json_array();
    for (int at = -1; (at = X509_NAME_get_index_by_NID(subject, type, at)) >= 0;) {
        unsigned char *text = NULL;
        int length =
            ASN1_STRING_to_UTF8(&text, X509_NAME_ENTRY_get_data(X509_NAME_get_entry(subject, at)));
        if (length > 0 && strlen((char *)text) == (size_t)length)
            json_array_append_new(texts, json_string((char *)text));
        OPENSSL_free(text);
    }
    return texts;
}

static int64_t seconds_of(const ASN1_TIME *time)
{
    struct tm parts;
    return ASN1_TIME_to_tm(time, &parts) == 1 ? timegm(&parts) : 0;
}

/* A chain is valid while all of its certificates are. */
static json_t *describe_chain(STACK_OF(X509) * chain)
{
    int64_t from = INT64_MIN, until = INT64_MAX;
    for (int i = 0; i < sk_X509_num(chain); i++) {
        from = MAX(from, seconds_of(X509_get0_notBefore(sk_X509_value(chain, i))));
        until = MIN(until, seconds_of(X509_get0_notAfter(sk_X509_value(chain, i))));
    }
    X509 *leaf = sk_X509_value(chain, 0);
    json_t *names = subject_texts(leaf, NID_commonName);
    const char *name = json_string_value(json_array_get(names, json_array_size(names) - 1));
    json_t *user =
        name != NULL ? user_new(name, NULL, subject_texts(leaf, NID_organizationName)) : NULL;
    json_decref(names);
    return json_pack("{so* sI sI}", "user", user, "from", (json_int_t)from, "until",
                     (json_int_t)until);
}

/* NULL if the chain is not trusted. */
static json_t *examine(const struct client_cas *cas, const char *text)
{
    STACK_OF(X509) *sent = certificates_parse(text);
    X509_STORE_CTX *check = allocated(X509_STORE_CTX_new());
    X509_STORE_CTX_init(check, cas->roots, sk_X509_value(sent, 0), sent);
    X509_STORE_CTX_set_default(check, "ssl_client");
    X509_STORE_CTX_set_flags(check, X509_V_FLAG_NO_CHECK_TIME | X509_V_FLAG_PARTIAL_CHAIN);
    json_t *known =
        X509_verify_cert(check) == 1 ? describe_chain(X509_STORE_CTX_get0_chain(check)) : NULL;
    X509_STORE_CTX_free(check);
    certificates_free(sent);
    ERR_clear_error();
    return known;
}

json_t *client_cas_identify(struct client_cas *cas, const char *chain, int64_t now_ms)
{
    json_t *known = value_member(cas->known, chain);
    if (known == NULL && cas->roots != NULL && (known = examine(cas, chain)) != NULL) {
        if (json_object_size(cas->known) >= MAX_KNOWN_CHAINS)
            json_object_clear(cas->known);
        json_object_set_new_nocheck(cas->known, chain, known);
    }
    int64_t now = now_ms / 1000;
    return now >= value_integer(known, "from") && now <= value_integer(known, "until")
               ? value_member(known, "user")
               : NULL;
}

static void make_signer(struct client_cas *cas, time_t not_before)
{
    cas->signer_key = allocated(EVP_EC_gen("P-256"));
    cas->signer = certificate_issue(&(struct certificate_order){
        .common_name = "Raceway client CA",
        .not_before = not_before,
        .not_after = not_before + SIGNER_LIFETIME_SECONDS,
        .key = cas->signer_key,
    });
    trust(cas, cas->signer);
}

char *client_cas_sign(struct client_cas *cas, const char *request, int64_t now_ms,
                      int64_t lifetime_seconds)
{
    BIO *text = allocated(BIO_new_mem_buf(request, -1));
    X509_REQ *parsed = PEM_read_bio_X509_REQ(text, NULL, NULL, "");
    BIO_free(text);
    EVP_PKEY *key = parsed != NULL ? X509_REQ_get0_pubkey(parsed) : NULL;
    struct buffer signed_text = {0};
    if (key != NULL && X509_REQ_verify(parsed, key) == 1) {
        time_t now = now_ms / 1000;
        if (cas->signer == NULL)
            make_signer(cas, now - BACKDATING_SECONDS);
        X509 *certificate = certificate_issue(&(struct certificate_order){
            .client = X509_REQ_get_subject_name(parsed),
            .not_before = now - BACKDATING_SECONDS,
            .not_after = now + lifetime_seconds,
            .key = key,
            .issuer = cas->signer,
            .issuer_key = cas->signer_key,
        });
        certificate_print(&signed_text, certificate);
        X509_free(certificate);
    }
    X509_REQ_free(parsed);
    ERR_clear_error();
    return signed_text.data;
}
