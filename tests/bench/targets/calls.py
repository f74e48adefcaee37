"""The requests that are measured, which are the same for Raceway and for its peers."""

from bench.common import INSTANCE, MERGE_PATCH, RBAC, binding, broker
from bench.targets.wrk import NUMBER, SERIAL
from bench.wire import request

# More than there are connections, so that the real server has no conflicts between patches.
USUAL_OBJECTS = 50
USER = {"name": "tester", "token": "tester-token", "groups": []}
BEARER = {"Authorization": f"Bearer {USER['token']}"}
BINDINGS = f"{RBAC}/namespaces/default/rolebindings"


def signed(service, form):
    """With the headers of a signed request, by which moto routes."""
    signature = (
        f"AWS4-HMAC-SHA256 Credential=raceway/20300101/us-east-1/{service}/aws4_request, "
        f"SignedHeaders=content-type;host;x-amz-date, Signature={'0' * 64}"
    )
    return request(
        "POST", "/", form, {"Authorization": signature, "X-Amz-Date": "20300101T000000Z"}
    )


def elb(action):
    return signed("elasticloadbalancing", f"Version=2015-12-01&Action={action}")


def group_create(vpc):
    return elb(f"CreateTargetGroup&Name=g{SERIAL}&Protocol=TCP&Port=80&VpcId={vpc}")


GROUP_CREATE = group_create("vpc-0123abcd")
GROUP_READ = elb(f"DescribeTargetGroups&Names.member.1=g{NUMBER}")

INSTANCE_CREATE = broker("PUT", f"service_instances/i{SERIAL}", INSTANCE)
INSTANCE_READ = broker("GET", f"service_instances/i{NUMBER}")

BINDING = binding(f"b{SERIAL}", f"user-{SERIAL}")
BINDING_CREATE = request("POST", BINDINGS, BINDING, BEARER)
BINDING_READ = request("GET", f"{BINDINGS}/b{NUMBER}", "", BEARER)
BINDING_PATCH = request(
    "PATCH",
    f"{BINDINGS}/b{NUMBER}",
    {"metadata": {"labels": {"n": SERIAL}}},
    BEARER | MERGE_PATCH,
)

# A cluster-wide grant that includes `bind` spares the real authorizer a scan of the namespace,
# which would slow it down as the created bindings pile up.
RULE = {
    "apiGroups": ["rbac.authorization.k8s.io"],
    "resources": ["rolebindings", "clusterroles"],
    "verbs": ["get", "list", "create", "patch", "bind"],
}
GRANT = binding("tester", USER["name"])
GRANT["roleRef"]["name"] = "tester"
GRANTS = {
    f"{RBAC}/clusterroles": {"metadata": {"name": "tester"}, "rules": [RULE]},
    f"{RBAC}/clusterrolebindings": GRANT,
}
