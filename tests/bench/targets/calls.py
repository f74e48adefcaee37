"""The requests that are measured, which are the same for Raceway and for its peers."""

from bench.common import INSTANCE, MERGE_PATCH, RBAC, binding, broker
from bench.targets.wrk import NUMBER, SERIAL
from bench.wire import request
from support.k8s_protobuf import MEDIA_TYPE, PREFIX, field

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


def deployment_message():
    """A Deployment with one container that has a port, a variable, requests and a probe."""
    label = field(1, "app") + field(2, "web")
    requests = (
        field(2, field(1, key) + field(2, field(1, amount)))
        for key, amount in (("cpu", "100m"), ("memory", "64Mi"))
    )
    probe = field(1, field(2, field(1, "/healthz") + field(2, field(2, 8080))))
    container = (
        field(1, "web")
        + field(2, "registry.example.com/web:1.2")
        + field(6, field(1, "http") + field(3, 8080))
        + field(7, field(1, "MODE") + field(2, "fast"))
        + field(8, b"".join(requests))
        + field(11, probe)
    )
    template = field(1, field(11, label)) + field(2, field(2, container))
    spec = field(1, 2) + field(2, field(1, label)) + field(3, template)
    message = field(1, field(1, f"d{SERIAL}") + field(11, label)) + field(2, spec)
    return PREFIX + field(1, field(1, "apps/v1") + field(2, "Deployment")) + field(2, message)


def deployments(namespace):
    return f"/apis/apps/v1/namespaces/{namespace}/deployments"


# As a typed Go client sends them.
PROTOBUF = BEARER | {"Content-Type": MEDIA_TYPE, "Accept": f"{MEDIA_TYPE},application/json"}
LISTED = 5000
DEPLOYMENT = deployment_message()
DEPLOYMENT_CREATE = request("POST", deployments("default"), DEPLOYMENT, PROTOBUF)
LISTED_CREATE = request("POST", deployments("kube-public"), DEPLOYMENT, PROTOBUF)
DEPLOYMENT_LIST = request("GET", deployments("kube-public"), "", PROTOBUF)

# A cluster-wide grant that includes `bind` spares the real authorizer a scan of the namespace,
# which would slow it down as the created bindings pile up.
RULE = {
    "apiGroups": ["rbac.authorization.k8s.io", "apps"],
    "resources": ["rolebindings", "clusterroles", "deployments"],
    "verbs": ["get", "list", "create", "patch", "bind"],
}
GRANT = binding("tester", USER["name"])
GRANT["roleRef"]["name"] = "tester"
GRANTS = {
    f"{RBAC}/clusterroles": {"metadata": {"name": "tester"}, "rules": [RULE]},
    f"{RBAC}/clusterrolebindings": GRANT,
}
