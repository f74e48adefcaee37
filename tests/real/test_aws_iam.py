"""Every operation of IAM that is served, against botocore's model."""

from support.aws_model import SESSION, connect
from support.key_pair import new_key_pair


def test_every_operation_on_server_certificates_fits_the_model(serve):
    server = serve("aws: {page_size: 1}")
    iam = connect(server, "iam")
    certificate, key = new_key_pair()
    pem = {"CertificateBody": certificate, "CertificateChain": certificate}
    tags = [{"Key": key, "Value": ""} for key in "abc"]
    uploaded = [
        iam.upload_server_certificate(ServerCertificateName=name, PrivateKey=key, **pem)
        for name in ("one", "two")
    ]
    pages = iam.get_paginator("list_server_certificates").paginate()
    assert [page["ServerCertificateMetadataList"] for page in pages] == [
        [each["ServerCertificateMetadata"]] for each in uploaded
    ]
    iam.update_server_certificate(ServerCertificateName="one", NewServerCertificateName="site")
    site = {"ServerCertificateName": "site"}
    kept = dict.fromkeys(pem, certificate.strip())
    iam.tag_server_certificate(**site, Tags=tags)
    iam.untag_server_certificate(**site, TagKeys=["c"])
    pages = iam.get_paginator("list_server_certificate_tags").paginate(**site)
    assert pages.build_full_result()["Tags"] == tags[:2]
    assert iam.get_server_certificate(**site)["ServerCertificate"].items() >= kept.items()
    iam.delete_server_certificate(**site)
    assert list(server.state()["iam.servercertificates"]) == ["two"]
    modelled = SESSION.get_service_model("iam").operation_names
    assert {line["call"] for line in server.journal(call="iam.*")} == {
        f"iam.{name}" for name in modelled if "ServerCertificate" in name
    }
