#include <openssl/pem.h>

#include "apis/aws/support/client.h"

#define ARN "'arn:aws:iam::000000000000:server-certificate/site'"
#define ON_SITE(action, with) "iam." action, "{ServerCertificateName: site, " with "}"
#define DELETE ON_SITE("DeleteServerCertificate", "")
#define IN_USE "DeleteConflict: currently in use by arn:aws:elasticloadbalancing:"
#define LISTEN(port, arn)                                                                          \
    "CreateListener", "{LoadBalancerArn: alb, Protocol: HTTPS, Port: " #port                       \
                      ", Certificates: {CertificateArn: " arn "}, " FORWARD("http") "}"
#define CLASSIC(region)                                                                            \
    "elb.CreateLoadBalancer",                                                                      \
        "{Region: " region                                                                         \
        ", LoadBalancerName: old, Subnets: subnet-1, Listeners: {Protocol: SSL,"                   \
        " LoadBalancerPort: 1, InstancePort: 1, SSLCertificateId: " ARN "}}"

/* PEM texts, each as a JSON string. */
struct key_pair {
    const char *certificate, *key, *encrypted_key;
};

static const char *take_quoted(BIO *output)
{
    char *text;
    long length = BIO_get_mem_data(output, &text);
    char *quoted = json_dumps(test_keep(json_stringn(text, (size_t)length)), JSON_ENCODE_ANY);
    const char *kept = test_text("%s", quoted);
    free(quoted);
    CHECK(BIO_reset(output) == 1);
    return kept;
}

/* Its certificate ends at the start of 2040. */
static struct key_pair new_key_pair(void)
{
    EVP_PKEY *key = EVP_EC_gen("P-256");
    X509 *certificate = X509_new();
    ASN1_TIME_set_string(X509_getm_notBefore(certificate), "200101000000Z");
    ASN1_TIME_set_string(X509_getm_notAfter(certificate), "400101000000Z");
    X509_set_pubkey(certificate, key);
    X509_sign(certificate, key, EVP_sha256());
    BIO *output = BIO_new(BIO_s_mem());
    struct key_pair pair;
    PEM_write_bio_X509(output, certificate);
    pair.certificate = take_quoted(output);
    PEM_write_bio_PrivateKey(output, key, NULL, NULL, 0, NULL, NULL);
    pair.key = take_quoted(output);
    PEM_write_bio_PrivateKey(output, key, EVP_aes_128_cbc(), NULL, 0, NULL, "secret");
    pair.encrypted_key = take_quoted(output);
    BIO_free(output);
    X509_free(certificate);
    EVP_PKEY_free(key);
    return pair;
}

static struct step upload(const char *name, const char *certificate, const char *key,
                          const char *wanted)
{
    return (struct step){
        "iam.UploadServerCertificate",
        test_text("{ServerCertificateName: %s, CertificateBody: %s, PrivateKey: %s}", name,
                  certificate, key),
        wanted};
}

TEST(an_upload_needs_a_certificate_and_its_own_key_which_is_not_kept)
{
    struct key_pair pair = new_key_pair();
    const struct step steps[] = {
        upload("site", "x", pair.key, "MalformedCertificate: parse certificate"),
        upload("site", pair.certificate, "x", "MalformedCertificate: parse private key"),
        upload("site", pair.certificate, pair.encrypted_key, "MalformedCertificate: private key"),
        upload("site", pair.certificate, new_key_pair().key, "KeyPairMismatch: did not match"),
        upload("a/b", pair.certificate, pair.key, "ValidationError: serverCertificateName"),
        upload("site, Path: x", pair.certificate, pair.key, "ValidationError: path"),
        upload("site", pair.certificate, pair.key,
               "{ServerCertificateMetadata: {Arn: " ARN ", Expiration: '2040-01-01T00:00:00Z'}}"),
        upload("site", pair.certificate, pair.key, "EntityAlreadyExists: site"),
    };
    struct harness *harness = harness_start("");
    CHECK_STEPS(harness, steps);
    char *state = json_dumps(harness_state(harness), 0);
    CHECK(strstr(state, "BEGIN CERTIFICATE") != NULL && strstr(state, "PRIVATE") == NULL);
    free(state);
    for (int i = 2; i <= 21; i++)
        elb_check(harness, upload(test_text("c%d", i), pair.certificate, pair.key,
                                  i <= 20 ? "{}" : "LimitExceeded: 20"));
}

TEST(a_certificate_can_be_tagged_moved_and_listed_in_any_region)
{
    struct key_pair pair = new_key_pair();
    const struct step steps[] = {
        upload("site, Tags: {z: 1}", pair.certificate, pair.key, "{}"),
        upload("other, Region: eu-west-1", pair.certificate, pair.key, "{}"),
        {ON_SITE("TagServerCertificate", "Tags: {a: 2, b: 3}"), "{}"},
        {ON_SITE("TagServerCertificate", "Tags: {'aws:a': 2}"), "InvalidInput: reserved"},
        {ON_SITE("UntagServerCertificate", "TagKeys: b"), "{}"},
        {ON_SITE("ListServerCertificateTags", ""),
         "{Tags: [{Key: a}, {Key: z}], IsTruncated: false}"},
        {"iam.ListServerCertificates", "{MaxItems: 1}",
         "{ServerCertificateMetadataList: [{ServerCertificateName: other}], IsTruncated: true}"},
        {ON_SITE("UpdateServerCertificate", "NewServerCertificateName: other"),
         "EntityAlreadyExists: other"},
        {ON_SITE("UpdateServerCertificate", "NewServerCertificateName: new, NewPath: /web/"), "{}"},
        {ON_SITE("GetServerCertificate", ""), "NoSuchEntity: site"},
        {"iam.ListServerCertificates", "{PathPrefix: /web}",
         "{ServerCertificateMetadataList: [{Arn: "
         "'arn:aws:iam::000000000000:server-certificate/web/new'}]}"},
    };
    struct harness *harness =
        harness_start("expect: [{leftover: iam.servercertificates, object: other, total: 1}]");
    CHECK_STEPS(harness, steps);
    CHECK_FITS(harness_verdict(harness), "{passed: true}");
}

TEST(a_certificate_stays_while_any_listener_has_it_and_cannot_be_used_once_it_is_gone)
{
    struct key_pair pair = new_key_pair();
    const struct step steps[] = {
        upload("site", pair.certificate, pair.key, "{}"),
        {LISTEN(1, ARN), "{}"},
        {DELETE, IN_USE "us-east-1:000000000000:loadbalancer/app/alb"},
        {"ModifyListener",
         "{ListenerArn: alb/1, Certificates: {CertificateArn: "
         "'arn:aws:iam::000000000000:server-certificate/never-uploaded'}}",
         "{}"},
        {"AddListenerCertificates", "{ListenerArn: alb/1, Certificates: {CertificateArn: " ARN "}}",
         "{}"},
        {DELETE, IN_USE},
        {"DeleteLoadBalancer", "{LoadBalancerArn: alb}", "{}"},
        {CLASSIC("eu-west-1"), "{}"},
        {DELETE, IN_USE "eu-west-1:000000000000:loadbalancer/old"},
        {"elb.DeleteLoadBalancer", "{Region: eu-west-1, LoadBalancerName: old}", "{}"},
        {DELETE, "{}"},
        {CLASSIC("eu-west-1"), "CertificateNotFound: site"},
    };
    CHECK_STEPS(harness_start(GIVEN_SITE), steps);
}

TEST(a_lag_hides_a_new_certificate_from_listeners_and_a_deleted_listener_from_iam)
{
    struct key_pair pair = new_key_pair();
    const struct step steps[] = {
        upload("site", pair.certificate, pair.key, "{}"),
        {ON_SITE("GetServerCertificate", ""), "{}"},
        {"ec2.DescribeVpcs", "{}", "{vpcSet: [{vpcId: default}]}"},
        {LISTEN(1, ARN), "CertificateNotFound: server-certificate/site' not found"},
        {CLASSIC("us-east-1"), "CertificateNotFound: site"},
        {LISTEN(1, ARN), "{}"},
        {"DeleteListener", "{ListenerArn: alb/1}", "{}"},
        {DELETE, IN_USE},
        {DELETE, "{}"},
    };
    CHECK_STEPS(
        harness_start(GIVEN_SITE
                      "faults:\n"
                      "- {match: iam.UploadServerCertificate, lag: {from: 'elb*', calls: 2}}\n"
                      "- {match: elbv2.DeleteListener, lag: {from: references, calls: 1}}"),
        steps);
}
