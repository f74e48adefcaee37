"""botocore judges how calls are named, and how their errors read, in every protocol."""

import contextlib
import os
import random
import subprocess

import pytest
from support.aws_model import SESSION, botocore
from support.raceway import ROOT
from support.upstream import stub

# RACEWAY_ALL_SERVICES=1 takes all of them, which needs some minutes.
USUAL = ["s3", "s3control", "route53", "lambda", "iam", "sqs", "cloudwatch", "elb", "elbv2", "efs"]
ALL = SESSION.get_available_services()
# Each signs as another service does, with another protocol or with routes that are nearly the same.
SIGNING_ALIKE = ["ses", "sesv2", "lexv2-models", "bedrock-agent", "bedrock-agent-runtime"]
SAMPLE = USUAL + SIGNING_ALIKE + random.Random(1).sample(ALL, 8)
SERVICES = ALL if os.environ.get("RACEWAY_ALL_SERVICES") else SAMPLE

# These have the very same request as the operation that names them.
SAME_ON_THE_WIRE = {
    "s3.GetBucketLifecycle": "s3.GetBucketLifecycleConfiguration",
    "s3.PutBucketLifecycle": "s3.PutBucketLifecycleConfiguration",
    "s3.GetBucketNotification": "s3.GetBucketNotificationConfiguration",
    "s3.PutBucketNotification": "s3.PutBucketNotificationConfiguration",
    "s3.ListDirectoryBuckets": "s3.ListBuckets",
    "lexv2-models.ListImports": "lex-models.StartImport",
}
SCALARS = {"string": "text", "blob": b"x", "boolean": True, "timestamp": 0}


def least_input(shape):
    if shape.type_name == "structure":
        return {name: least_input(shape.members[name]) for name in shape.required_members}
    if shape.type_name in ("list", "map"):
        return [] if shape.type_name == "list" else {}
    return SCALARS.get(shape.type_name, 1)


def send(server, model, operation):
    serializer = botocore.serialize.create_serializer(model.resolved_protocol, False)
    shape = operation.input_shape
    request = serializer.serialize_to_request(least_input(shape) if shape else {}, operation)
    request.pop("host_prefix", None)
    botocore.awsrequest.prepare_request_dict(request, server.url)
    prepared = botocore.awsrequest.create_request_object(request).prepare()
    scope = f"key/20300101/us-east-1/{model.signing_name}/aws4_request"
    headers = {**prepared.headers, "Authorization": f"AWS4-HMAC-SHA256 Credential={scope}"}
    server.request(prepared.method, prepared.url.removeprefix(server.url), prepared.body, headers)


def test_the_table_of_services_is_current():
    made = subprocess.check_output([ROOT / "scripts" / "aws_models.py"])
    assert made == (ROOT / "server/apis/aws/models/services.inc").read_bytes()


@pytest.mark.parametrize("service", SERVICES)
def test_every_operation_is_named(serve, service):
    model = SESSION.get_service_model(service)
    with stub(lambda *_: (200, {}, b"")) as url:
        server = serve("", "--upstream", f"aws={url}")
        for name in model.operation_names:
            send(server, model, model.operation_model(name))
    wanted = [f"{service}.{name}" for name in model.operation_names]
    named = [line["call"] for line in server.journal()]
    wrong = [(w, n) for w, n in zip(wanted, named, strict=True) if n != SAME_ON_THE_WIRE.get(w, w)]
    # Services that sign alike may share a route, and only their host names would tell them apart.
    assert [
        (w, n) for w, n in wrong if service in USUAL or w.split(".")[1] != n.split(".")[1]
    ] == []


@pytest.mark.parametrize(
    ("call", "parameters", "code", "status"),
    [
        ("iam.GetRole", {"RoleName": "app"}, "NoSuchEntity", 404),
        ("ec2.DescribeInstances", {}, "InvalidInstanceID.NotFound", 400),
        ("dynamodb.DescribeTable", {"TableName": "app"}, "ResourceNotFoundException", 400),
        ("lambda.GetFunction", {"FunctionName": "app"}, "ResourceNotFoundException", 404),
        ("route53.GetHostedZone", {"Id": "Z1"}, "NoSuchHostedZone", 404),
        ("s3.GetObject", {"Bucket": "logs", "Key": "a"}, "NoSuchKey", 404),
        ("s3.ListBuckets", {}, "SlowDown", 503),
        ("cloudwatch.DescribeAlarms", {}, "ThrottlingException", 400),
    ],
)
def test_a_reply_reads_as_that_services_error(serve, call, parameters, code, status):
    service, operation = call.split(".")
    rule = f"faults: [{{match: {call}, reply: {{error: {code}, message: '<a> \"b\"'}}}}]"
    with stub(lambda *_: b"") as url:
        client = SESSION.create_client(
            service,
            "us-east-1",
            endpoint_url=serve(rule, "--upstream", f"aws={url}").url,
            aws_access_key_id="key",
            aws_secret_access_key="secret",
            config=botocore.config.Config(retries={"total_max_attempts": 1}, proxies={}),
        )
        with contextlib.closing(client), pytest.raises(botocore.exceptions.ClientError) as caught:
            getattr(client, botocore.xform_name(operation))(**parameters)
    response = caught.value.response
    assert (response["Error"]["Code"], response["Error"]["Message"]) == (code, '<a> "b"')
    assert response["ResponseMetadata"]["HTTPStatusCode"] == status
