#include "apis/aws/aws.h"
#include "apis/aws/support/client.h"

#define SIGNED(scope)                                                                              \
    "Authorization: AWS4-HMAC-SHA256 Credential=KEY/20300101/" scope "/aws4_request"
#define FOR_ELB SIGNED("us-east-1/elasticloadbalancing")
#define WHO_AM_I "Action=GetCallerIdentity&Version=2011-06-15"
#define ELB(action) "Version=2015-12-01&Action=" action
#define CREATE ELB("CreateTargetGroup") "&Name=a&TargetType=lambda"

TEST(the_caller_and_region_come_from_the_credential_or_the_host)
{
    static const struct {
        const char *target, *header, *body, *wanted;
    } rows[] = {
        {"/", SIGNED("us-east-1/sts"), WHO_AM_I, "<Arn>arn:aws:iam::000000000000:user/KEY</Arn>"},
        {"/", SIGNED("aws-global/sts"), WHO_AM_I, "<Account>000000000000</Account>"},
        {"/", SIGNED("cn-north-1/sts"), WHO_AM_I, "<Arn>arn:aws-cn:iam::"},
        {"/?" WHO_AM_I, NULL, NULL, ":user/anonymous<"},
        {"/?" WHO_AM_I "&X-Amz-Credential=K%2F20300101%2Fus-gov-west-1%2Fsts%2Faws4_request", NULL,
         NULL, "arn:aws-us-gov:iam::000000000000:user/K<"},
        {"/", NULL, CREATE, ":us-east-1:"},
        {"/", SIGNED("eu-west-1/elasticloadbalancing"), CREATE, ":eu-west-1:"},
        {"/", "Host: elasticloadbalancing.eu-west-2.amazonaws.com:443", CREATE, ":eu-west-2:"},
        {"/", "Host: elasticloadbalancing-fips.us-west-2.api.aws", CREATE, ":us-west-2:"},
    };
    struct harness *harness = harness_start("");
    for (size_t i = 0; i < COUNT(rows); i++) {
        struct answer *answer = harness_send(harness, rows[i].body ? "POST" : "GET", rows[i].target,
                                             WORDS(rows[i].header), rows[i].body);
        CHECK_INT(answer->status, 200);
        CHECK_CONTAINS(answer_text(answer), rows[i].wanted);
        CHECK_CONTAINS(answer_text(answer), answer_header(answer, "x-amzn-RequestId"));
    }
    CHECK_FITS(json_array_get(harness_journal(harness), 0),
               "{call: sts.GetCallerIdentity, caller: KEY}");
}

TEST(what_is_not_served_is_refused_in_the_shape_of_its_protocol)
{
    static const struct {
        const char *target, *headers[3], *body, *call, *wanted;
    } rows[] = {
        {"/", {FOR_ELB}, ELB("CreateTeapot"), "elbv2.CreateTeapot", "<ErrorResponse xmlns"},
        {"/",
         {FOR_ELB},
         "Action=AddTags&Version=1999-01-01",
         "elasticloadbalancing.AddTags",
         "AddTags for version 1999-01-01"},
        {"/", {FOR_ELB}, ELB("%3Cb%3E"), "elbv2.unknown", "implement elbv2.unknown"},
        {"/",
         {SIGNED("us-east-1/ec2")},
         "Action=RunInstances&Version=2016-11-15",
         "ec2.RunInstances",
         "<Response><Errors><Error><Code>"},
        {"/", {SIGNED("us-east-1/sns")}, "Action=Publish", "sns.Publish", "<ErrorResponse><Error>"},
        {"/bucket", {SIGNED("us-east-1/s3")}, "", "s3.unknown", "<Error><Code>InvalidAction"},
        {"/",
         {SIGNED("us-east-1/kms"), "X-Amz-Target: TrentService.ListKeys"},
         "{}",
         "kms.ListKeys",
         "{\"__type\":\"InvalidAction\""},
        {"/clusters",
         {SIGNED("us-east-1/eks")},
         "{}",
         "eks.CreateCluster",
         "\"message\":\"Raceway does not"},
        {"/service/S/operation/Put",
         {SIGNED("us-east-1/monitoring"), "Smithy-Protocol: rpc-v2-cbor"},
         "",
         "cloudwatch.Put",
         "\xa2\x7a"},
    };
    struct harness *harness = harness_start("");
    for (size_t i = 0; i < COUNT(rows); i++) {
        struct answer *answer =
            harness_send(harness, "POST", rows[i].target, rows[i].headers, rows[i].body);
        CHECK_CONTAINS(answer_text(answer), rows[i].wanted);
        CHECK_FITS(json_array_get(harness_journal(harness), i),
                   test_text("{call: %s, status: 400, error: InvalidAction}", rows[i].call));
    }
}

TEST(a_request_that_makes_no_sense_is_told_why)
{
    static const struct {
        const char *header, *body, *code, *message;
    } rows[] = {
        {FOR_ELB, "Version=2015-12-01", "MissingAction", "Action"},
        {FOR_ELB, "Action=AddTags", "MissingParameter", "Version"},
        {FOR_ELB, CREATE "&Name=b", "MalformedInput", "'Name' is given more than once"},
        {"Authorization: AWS4-HMAC-SHA256 Credential=KEY", CREATE, "IncompleteSignature",
         "KEY/DATE"},
        {SIGNED("mars/elasticloadbalancing"), CREATE, "SignatureDoesNotMatch", "not 'mars'"},
        {FOR_ELB, ELB("CreateTargetGroup"), "ValidationError",
         "1 validation error detected: Value null at 'name' failed to satisfy constraint: Member "
         "must not be null"},
        {FOR_ELB, CREATE "&Port=65536", "ValidationError", "less than or equal to 65535"},
        {FOR_ELB, CREATE "&Port=0", "ValidationError", "value greater than or equal to 1"},
        {FOR_ELB, CREATE "&Port=99999999999999999999", "ValidationError", "must be an integer"},
        {FOR_ELB, CREATE "&Port.a=1", "ValidationError", "must be an integer"},
        {FOR_ELB, CREATE "&HealthCheckEnabled=yes", "ValidationError", "be true or false"},
        {FOR_ELB, CREATE "&IpAddressType=x", "ValidationError", "enum value set: [ipv4, ipv6]"},
        {FOR_ELB, CREATE "&VpcId.member.1=x", "ValidationError", "must be a string"},
        {FOR_ELB, CREATE "&Matcher=x", "ValidationError", "must be a structure"},
        {FOR_ELB, CREATE "&Tags=x", "ValidationError", "must be a list"},
        {FOR_ELB, CREATE "&Tags.member.1.Key=%3C", "ValidationError",
         "Value '<' at 'tags.1.member.key' failed"},
    };
    struct harness *harness = harness_start("");
    for (size_t i = 0; i < COUNT(rows); i++) {
        json_t *error =
            aws_result(harness_send(harness, "POST", "/", WORDS(rows[i].header), rows[i].body));
        CHECK_TEXT(value_text(error, "Code"), rows[i].code);
        CHECK_CONTAINS(value_text(error, "Message"), rows[i].message);
    }
    struct http_request huge = {.method = "POST", .oversized = true};
    http_set_target(&huge, "/");
    CHECK_INT(harness_submit(harness, &huge)->status, 413);
    CHECK(json_object_get(harness_state(harness), "elbv2.targetgroups@us-east-1") == NULL);
}

TEST(unknown_parameters_and_empty_choices_are_ignored)
{
    struct answer *answer =
        harness_send(harness_start(""), "POST", "/", NULL,
                     CREATE "&ProtocolVersion=&Tags=&Matcher.HttpCode=200&Matcher.%3Cb%3E=x&New=1");
    CHECK_CONTAINS(answer_text(answer), "<Matcher><HttpCode>200</HttpCode></Matcher>");
}

TEST(only_aws_host_names_are_served)
{
    CHECK(aws_api.serves_host("sts.amazonaws.com"));
    CHECK(aws_api.serves_host("ec2.cn-north-1.amazonaws.com.cn"));
    CHECK(!aws_api.serves_host("notamazonaws.com"));
    CHECK(!aws_api.serves_host("sts.amazonaws.com.example.test"));
}
