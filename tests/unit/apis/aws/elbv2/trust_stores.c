#include "apis/aws/support/client.h"

#define BUNDLE(key) "CaCertificatesBundleS3Bucket: pki, CaCertificatesBundleS3Key: " key
#define CREATE(name) "CreateTrustStore", "{Name: " name ", " BUNDLE("ca.pem") "}"
#define ON(action, with) action, "{TrustStoreArn: ca, " with "}"
#define VERIFY "Mode: verify, TrustStoreArn: ca"
#define LISTEN(mutual)                                                                             \
    "CreateListener",                                                                              \
        "{LoadBalancerArn: alb, Protocol: HTTPS, Port: 443, Certificates: {CertificateArn: "       \
        "'arn::certificate/a'}, MutualAuthentication: {" mutual "}, " FORWARD("http") "}"
#define MUTUAL(fields) "{Listeners: [{MutualAuthentication: {" fields "}}]}"
#define ADD(key)                                                                                   \
    ON("AddTrustStoreRevocations", "RevocationContents: {S3Bucket: pki, S3Key: " key "}")
#define REVOCATIONS(list) "{TrustStoreRevocations: [" list "]}"

TEST(a_trust_store_is_in_use_while_a_listener_verifies_with_it)
{
    static const struct step steps[] = {
        {CREATE("ca"), "{TrustStores: [{TrustStoreArn: truststore/ca, Status: CREATING}]}"},
        {CREATE("ca"), "DuplicateTrustStoreName: 'ca'"},
        {CREATE("a--b"), "ValidationError: consecutive hyphens"},
        {ON("ModifyTrustStore", BUNDLE("''")), "CaCertificatesBundleNotFound: 'pki'"},
        {LISTEN("Mode: verify"), "ValidationError: must be specified"},
        {LISTEN("Mode: passthrough, TrustStoreArn: ca"), "ValidationError: cannot be specified"},
        {LISTEN("Mode: verify, TrustStoreArn: '" ARN_START "truststore/ca/0000000000000000'"),
         "TrustStoreNotFound: Trust store 'arn:"},
        {LISTEN(VERIFY), MUTUAL("TrustStoreArn: truststore/ca, AdvertiseTrustStoreCaNames: 'off'")},
        {"ModifyListener", "{ListenerArn: alb/443, Port: 444}", MUTUAL("Mode: verify")},
        {ON("DescribeTrustStoreAssociations", ""),
         "{TrustStoreAssociations: [{ResourceArn: listener/app/alb}]}"},
        {ON("DeleteSharedTrustStoreAssociation", "ResourceArn: alb/443"),
         "DeleteAssociationSameAccount: same account"},
        {ON("DeleteSharedTrustStoreAssociation", "ResourceArn: nlb/80"),
         "AssociationNotFound: not found"},
        {ON("DeleteTrustStore", ""), "TrustStoreInUse: in use by a listener"},
        {"ModifyListener", "{ListenerArn: alb/443, MutualAuthentication: {Mode: passthrough}}",
         MUTUAL("Mode: passthrough, TrustStoreArn: null")},
        {ON("DeleteTrustStore", ""), "{}"},
        {"DescribeTrustStores", "{Names: ca}", "TrustStoreNotFound: One or more"},
        {"GetResourcePolicy", "{ResourceArn: '" NO_GROUP "'}", "ResourceNotFound: not found"},
    };
    CHECK_STEPS(harness_start(GIVEN_SITE), steps);
}

TEST(a_trust_store_can_be_slow_to_start_and_slow_to_be_released)
{
    static const struct step steps[] = {
        {CREATE("ca"), "{}"},
        {LISTEN(VERIFY), "TrustStoreNotReady: not active"},
        {"DescribeTrustStores", "{}", "{TrustStores: [{Status: ACTIVE}]}"},
        {LISTEN(VERIFY), "{}"},
        {"DeleteListener", "{ListenerArn: alb/443}", "{}"},
        {ON("DeleteTrustStore", ""), "TrustStoreInUse: in use"},
        {ON("DeleteTrustStore", ""), "{}"},
    };
    CHECK_STEPS(harness_start(GIVEN_SITE
                              "faults:\n"
                              "- match: elbv2.CreateTrustStore\n"
                              "  settle: {until: {match: elbv2.DescribeTrustStores}}\n"
                              "- {match: elbv2.DeleteListener, lag: {from: references, calls: 1}}"),
                steps);
}

TEST(revocation_ids_are_never_given_twice)
{
    static const struct step steps[] = {
        {CREATE("ca"), "{}"},
        {ADD("a"), REVOCATIONS("{RevocationId: 1}")},
        {ADD("''"), "RevocationContentNotFound: not found"},
        {ADD("b"), REVOCATIONS("{RevocationId: 2}")},
        {ON("RemoveTrustStoreRevocations", "RevocationIds: [2, 3]"), "RevocationIdNotFound: '3'"},
        {ON("RemoveTrustStoreRevocations", "RevocationIds: 2"), "{}"},
        {ADD("c d"), REVOCATIONS("{RevocationId: 3}")},
        {ON("DescribeTrustStoreRevocations", ""),
         REVOCATIONS("{RevocationId: 1}, {RevocationId: 3}")},
        {ON("GetTrustStoreRevocationContent", "RevocationId: 3"),
         "{Location: 'https://pki.s3.us-east-1.amazonaws.com/c%20d'}"},
        {"DescribeTrustStores", "{}", "{TrustStores: [{TotalRevokedEntries: 2}]}"},
        {ON("DeleteTrustStore", ""), "{}"},
        {CREATE("ca"), "{}"},
        {ON("DescribeTrustStoreRevocations", "RevocationIds: 1"), "RevocationIdNotFound: '1'"},
    };
    CHECK_STEPS(harness_start(""), steps);
}
