#include "apis/aws/models/document.h"
#include "support/upstream.h"

struct named_call {
    const char *method, *target, *headers[4], *body, *answer;
    const char *line; /* what the journal must have */
};

#define FORM(service, form) "POST", "/", {SIGNED_AS(service)}, "Action=" form
#define JSON(service, action, body)                                                                \
    "POST", "/", {SIGNED_AS(service), "X-Amz-Target: Prefix." action}, body

static const struct named_call calls[] = {
    {FORM("ec2", "CreateVpc&CidrBlock=10.0.0.0/16"),
     "<R><requestId>0123456789</requestId><vpc><vpcId>vpc-0a1b2c3d</vpcId></vpc></R>",
     "{call: ec2.CreateVpc, effect: create, object: vpc-1, kind: ec2.vpcs@us-east-1}"},
    {FORM("ec2", "CreateSubnet&VpcId=vpc-0a1b2c3d"),
     "<R><subnet><subnetId>subnet-0a1b2c3d</subnetId><vpcId>vpc-0a1b2c3d</vpcId></subnet></R>",
     "{effect: create, objects: [vpc-1, subnet-1]}"},
    {FORM("ec2", "DescribeRouteTables&Filter.1.Name=vpc-id&Filter.1.Value.1=vpc-0a1b2c3d"), "<R/>",
     "{effect: null, object: vpc-1}"},
    {FORM("ec2", "CreateTags&ResourceId.1=subnet-0a1b2c3d"), "<R/>",
     "{effect: update, object: subnet-1}"},
    {FORM("iam", "CreatePolicy&PolicyName=reader"), "<R/>", "{kind: iam.policies@us-east-1}"},
    {FORM("iam", "AttachRolePolicy&RoleName=app&PolicyArn=arn:aws:iam::1:policy/a/reader"), "<R/>",
     "{effect: update, objects: [reader, app]}"},
    {FORM("sqs", "CreateQueue&QueueName=jobs"), "<R/>", "{call: sqs.CreateQueue, object: jobs}"},
    {JSON("sqs", "GetQueueAttributes",
          "{\"AttributeNames\": [\"All\"], \"QueueUrl\": \"http://sqs/1/jobs\"}"),
     "{}", "{object: jobs, objects: null}"},
    {JSON("ssm", "PutParameter", "{\"Name\": \"/a/b\"}"), "{}", "{effect: create, object: /a/b}"},
    {JSON("ssm", "PutParameter", "{\"Name\": \"/a/b\"}"), "{}", "{effect: update, object: /a/b}"},
    {JSON("dynamodb", "BatchGetItem", "{}"), "{}", "{call: dynamodb.BatchGetItem, effect: null}"},
    {JSON("cognito-idp", "AdminSetUserPassword",
          "{\"Password\": \"secret\", \"HookUrl\": \"https://a/secret\", \"UserPoolId\": \"p\"}"),
     "{}", "{object: p, objects: null}"},
    {"PUT",
     "/a%20b/c",
     {SIGNED_AS("s3"), "Host: my.logs.s3.eu-west-1.amazonaws.com"},
     "<x>",
     "",
     "{call: s3.PutObject, effect: create, objects: [my.logs/a b/c, my.logs]}"},
    {"DELETE",
     "/my.logs?policy",
     {SIGNED_AS("s3")},
     NULL,
     "",
     "{call: s3.DeleteBucketPolicy, effect: delete, object: my.logs}"},
    {"GET", "/logs/a?AWSAccessKeyId=K", {0}, NULL, "", "{call: s3.GetObject}"},
    {"POST",
     "/2013-04-01/hostedzone",
     {SIGNED_AS("route53")},
     "<Q><Name>a.test</Name></Q>",
     "<R><HostedZone><Id>/hostedzone/Z12345678</Id></HostedZone>"
     "<ChangeInfo><Id>/change/C12345678</Id></ChangeInfo></R>",
     "{call: route53.CreateHostedZone, object: a.test}"},
    {"POST",
     "/2013-04-01/hostedzone/Z12345678/rrset",
     {SIGNED_AS("route53")},
     "<Q/>",
     "<R/>",
     "{call: route53.ChangeResourceRecordSets, effect: update, object: a.test}"},
    {"GET",
     "/2013-04-01/change/C12345678",
     {SIGNED_AS("route53")},
     NULL,
     "<R/>",
     "{call: route53.GetChange, object: C12345678}"},
    {"POST",
     "/service/GraniteServiceVersion20100801/operation/DeleteAlarms",
     {SIGNED_AS("monitoring"), "Smithy-Protocol: rpc-v2-cbor"},
     "\xbf\x6a"
     "AlarmNames\x81\x64high\xff",
     "",
     "{call: cloudwatch.DeleteAlarms, effect: delete, object: high}"},
    {"POST",
     "/",
     {0},
     "Action=AssumeRoleWithWebIdentity&Version=2011-06-15&RoleArn=arn:a:role/ci",
     "<R/>",
     "{call: sts.AssumeRoleWithWebIdentity, object: ci}"},
    {"PUT", "/arn:aws:s3:::b/k", {SIGNED_AS("s3")}, "x", "", "{call: s3.PutObject, object: k}"},
    {FORM("iam", "CreateWidget&Name=widget-1"), "<R><WidgetId>w-12345678</WidgetId></R>",
     "{object: widget-1}"},
    {FORM("iam", "CopyWidget&SourceId=w-12345678"), "<R><WidgetId>w-87654321</WidgetId></R>",
     "{objects: [widget-1, widget-2]}"},
    {"GET", "/nothing", {SIGNED_AS("brand-new")}, NULL, "", "{call: brand-new.unknown}"},
};

TEST(a_call_is_named_with_its_effect_and_objects_in_every_protocol)
{
    struct played_upstream *played = played_start("", "aws=http://127.0.0.1:5000");
    for (size_t i = 0; i < COUNT(calls); i++) {
        const struct named_call *call = &calls[i];
        harness_send(played->harness, call->method, call->target, call->headers, call->body);
        played_answer(played, 200, call->answer);
        CHECK_FITS(json_array_get(harness_journal(played->harness), i), call->line);
    }
}

static void garble(char *text, uint64_t *random)
{
    for (size_t length = strlen(text), n = test_random(random, 4); length > 0 && n > 0; n--)
        text[test_random(random, length)] = (char)(1 + test_random(random, 255));
}

TEST(any_request_gets_one_answer_whatever_the_upstream_says_under_lag)
{
    uint64_t random = 1;
    struct played_upstream *played =
        played_start("faults: [{match: '*', effect: write, times: always, lag: {calls: 2}}]",
                     "aws=http://127.0.0.1:5000");
    for (int i = 0; i < 1500; i++) {
        test_context("call %d", i);
        const struct named_call *call = &calls[test_random(&random, COUNT(calls))];
        char *target = xstrdup(call->target), *body = xstrdup(call->body ? call->body : "");
        garble(test_random(&random, 4) == 0 ? target + 1 : body, &random);
        struct answer *answer =
            harness_send(played->harness, call->method, target, call->headers, body);
        while (played->asked.count > 0)
            played_answer(played, test_random(&random, 8) ? 200 : 404,
                          calls[test_random(&random, COUNT(calls))].answer);
        CHECK(answer->status != 0);
        free(target);
        free(body);
    }
}

TEST(a_document_that_is_too_deep_or_expands_is_not_read)
{
    static const char *const units[][3] = {
        {"", "<a>", "</a>"}, {"", "{\"a\":", "}"}, {"\xa1\x61k", "\x81", ""}};
    for (size_t i = 0; i < COUNT(units); i++) {
        for (int depth = 10; depth <= 1000; depth *= 100) {
            struct buffer body = {0};
            buffer_add(&body, units[i][0]);
            for (int level = 0; level < depth; level++)
                buffer_add(&body, units[i][1]);
            buffer_add(&body, "1");
            for (int level = 0; level < depth; level++)
                buffer_add(&body, units[i][2]);
            CHECK_INT(test_keep(document_read(&body)) != NULL, depth == 10);
            buffer_free(&body);
        }
    }
    struct buffer body = {0};
    buffer_add(&body, "<!DOCTYPE a [<!ENTITY b 'c'>]><a><d>&b;</d></a>");
    CHECK(document_read(&body) == NULL);
    buffer_free(&body);
}
