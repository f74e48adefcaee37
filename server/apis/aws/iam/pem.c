#include "apis/aws/iam/pem.h"

#include <openssl/err.h>
#include <openssl/pem.h>

#include "apis/aws/reply.h"

/* With a passphrase in hand, OpenSSL does not ask the terminal for one. */
#define NO_PASSPHRASE ((void *)"")

static X509 *read_certificate(const char *text)
{
    BIO *input = allocated(BIO_new_mem_buf(text, -1));
    X509 *certificate = PEM_read_bio_X509(input, NULL, NULL, NO_PASSPHRASE);
    BIO_free(input);
    return certificate;
}

static EVP_PKEY *read_key(const char *text)
{
    BIO *input = allocated(BIO_new_mem_buf(text, -1));
    EVP_PKEY *key = PEM_read_bio_PrivateKey(input, NULL, NULL, NO_PASSPHRASE);
    BIO_free(input);
    return key;
}

static bool refuse_unreadable(struct call *call, const char *what)
{
    return aws_refuse(call, "MalformedCertificate",
                      "Unable to parse %s. Please ensure that it is in PEM format, and not "
                      "encrypted.",
                      what);
}

bool iam_check_pem(struct call *call, int64_t *expiration)
{
    const char *chain_text = value_text(call->params, "CertificateChain");
    X509 *certificate = read_certificate(value_text(call->params, "CertificateBody"));
    X509 *issuer = chain_text != NULL ? read_certificate(chain_text) : NULL;
    EVP_PKEY *key = read_key(value_text(call->params, "PrivateKey"));
    struct tm end;
    if (certificate == NULL || ASN1_TIME_to_tm(X509_get0_notAfter(certificate), &end) != 1)
        refuse_unreadable(call, "certificate");
    else if (key == NULL)
        refuse_unreadable(call, "private key");
    else if (chain_text != NULL && issuer == NULL)
        refuse_unreadable(call, "certificate chain");
    else if (X509_check_private_key(certificate, key) != 1)
        aws_refuse_plainly(call, "KeyPairMismatch");
    else
        *expiration = timegm(&end);
    X509_free(certificate);
    X509_free(issuer);
    EVP_PKEY_free(key);
    /* What is left in the queue would be taken for an error of the next TLS connection. */
    ERR_clear_error();
    return call->error == NULL;
}
