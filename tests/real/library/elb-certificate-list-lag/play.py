"""Adds a certificate, and believes the first list that it then gets."""

from elb import CERTIFICATE, create_balancer, create_listener, elbv2

listener = create_listener(create_balancer())
extra = CERTIFICATE + "extra"
elbv2.add_listener_certificates(ListenerArn=listener, Certificates=[{"CertificateArn": extra}])
listed = elbv2.describe_listener_certificates(ListenerArn=listener)["Certificates"]
if extra not in [each["CertificateArn"] for each in listed]:
    raise SystemExit("the certificate is not on the listener: removing it from the state")
