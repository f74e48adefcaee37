"""What Raceway does not serve is refused in a way that botocore understands, in each protocol."""

import pytest
from support.aws_model import SESSION, botocore


@pytest.mark.parametrize(
    ("service", "operation", "parameters", "name"),
    [
        ("ec2", "DescribeInstances", {}, "ec2.DescribeInstances"),
        ("sts", "GetSessionToken", {}, "sts.GetSessionToken"),
        ("iam", "ListUsers", {}, "iam.ListUsers"),
        ("acm", "ListCertificates", {}, "acm.ListCertificates"),
        ("sqs", "ListQueues", {}, "sqs.ListQueues"),
        ("cloudwatch", "ListMetrics", {}, "cloudwatch.ListMetrics"),
        ("eks", "ListClusters", {}, "eks.ListClusters"),
        ("route53", "ListHostedZones", {}, "route53.ListHostedZones"),
        ("s3", "PutObject", {"Bucket": "logs", "Key": "a", "Body": b"x"}, "s3.PutObject"),
    ],
)
def test_any_other_action_is_refused_by_name_and_not_retried(
    serve, service, operation, parameters, name
):
    server = serve()
    client = SESSION.create_client(
        service,
        region_name="us-east-1",
        endpoint_url=server.url,
        aws_access_key_id="key",
        aws_secret_access_key="secret",
        config=botocore.config.Config(retries={"mode": "standard"}, proxies={}),
    )
    with pytest.raises(botocore.exceptions.ClientError) as caught:
        getattr(client, botocore.xform_name(operation))(**parameters)
    error = caught.value.response["Error"]
    assert error["Code"] == "InvalidAction"
    assert f"does not implement {name}" in error["Message"]
    verdict = server.verdict()
    assert verdict["calls"] == 1
    assert [finding["object"] for finding in verdict["findings"]] == [name]
    assert "--upstream aws=moto" in verdict["findings"][0]["message"]
