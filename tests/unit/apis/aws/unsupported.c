#include "apis/aws/support/client.h"

#define SIGNED_FOR(service)                                                                        \
    WORDS("Authorization: AWS4-HMAC-SHA256 Credential=K/20300101/us-east-1/" service               \
          "/aws4_request")

TEST(the_verdict_lists_what_is_not_served_and_an_expectation_can_forbid_it)
{
    struct harness *harness = harness_start("expect: [{finding: aws.unsupported, object: s3.*}]");
    for (int i = 0; i < 2; i++)
        harness_send(harness, "POST", "/", SIGNED_FOR("ec2"),
                     "Action=RunInstances&Version=2016-11-15");
    harness_send(harness, "POST", "/", SIGNED_FOR("ec2"), "Action=DeleteVpc&Version=2016-11-15");
    CHECK_FITS(harness_verdict(harness),
               "{passed: true, findings: [{object: ec2.RunInstances,"
               " message: 'Raceway does not implement this, and refused 2 calls. To use any service"
               " of AWS, add --upstream aws=moto'}]}");
    CHECK_CONTAINS(answer_text(harness_send(harness, "PUT", "/bucket/<key>", SIGNED_FOR("s3"), "")),
                   "does not implement s3.PutObject,");
    CHECK_FITS(harness_verdict(harness), "{passed: false, findings: [{}, {object: s3.PutObject}]}");
}

TEST(made_up_names_do_not_grow_the_verdict_without_bound)
{
    struct harness *harness = harness_start("");
    for (int i = 0; i < 120; i++)
        harness_send(harness, "POST", "/", SIGNED_FOR("sns"), test_text("Action=A%d", i));
    CHECK_INT(json_array_size(json_object_get(harness_verdict(harness), "findings")), 100);
}
