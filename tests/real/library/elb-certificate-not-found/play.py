"""Swaps a listener's certificate, and tries only once."""

from elb import CERTIFICATE, create_balancer, create_listener, elbv2

elbv2.modify_listener(
    ListenerArn=create_listener(create_balancer()),
    Certificates=[{"CertificateArn": CERTIFICATE + "new"}],
)
