"""Two clients for the tests of reports: one whose names try to get out of their text, and one that
sends every kind of secret. Each has its scenario, and runs as `command(client)`."""

import base64
import contextlib
import http.client
import json
import os
import sys
import urllib.parse
from xml.etree import ElementTree

HOSTILE = "</script><!--<img src=x onerror=alert(1)>\"'&amp;]]>{{script}}\n\x1b[2J\x9b\u202e\uffff"
HOSTILE_SCENARIO = json.dumps(
    {
        "description": HOSTILE,
        "faults": [
            {"match": "*", "effect": "create", "lag": {"from": ["*.get", "*.fetch_*"], "for": "1h"}}
        ],
        "expect": [{"description": HOSTILE, "match": "osb.fetch_instance", "status": 200}],
    }
)

CANARY = "canary"
SECRETS_SCENARIO = """
k8s:
  users: [{name: alice, groups: ["system:masters"], token: canary-user-token}]
osb:
  password: canary-broker-password
  catalog:
    services:
      - {id: s, name: s, description: S., bindable: true, bindings_retrievable: true,
         instances_retrievable: true, plan_updateable: true, plans: [
          {id: p, name: p, description: P., raceway: {credentials: {uri: canary-credential}}}]}
given:
  - {call: k8s.secrets.create, with: {metadata: {name: given}, stringData: {a: canary-given}}}
faults:
  - match: "*"
    effect: write
    times: always
    lag: {from: [watch, "*.get", "osb.fetch_*", "*.Describe*"], for: 1h}
  - {match: k8s.secrets.patch, where: {stringData.a: canary-second}, hold: 1ms}
  - {match: k8s.secrets.patch, where: {stringData.a: canary-never}, cut: after}
  - {match: k8s.secrets.list, reply: {status: 500, body: canary-reply}}
expect:
  - {match: osb.provision, where: {parameters.password: canary-wanted}}
"""


def command(client):
    return [sys.executable, "-B", __file__, client.__name__]


def send(status, method, path, body=None, **headers):
    address = urllib.parse.urlsplit(os.environ["RACEWAY_URL"]).netloc
    if isinstance(body, dict):
        body = json.dumps(body)
        headers.setdefault("Content_Type", "application/json")
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    with contextlib.closing(http.client.HTTPConnection(address, timeout=60)) as connection:
        connection.request(method, path, body, headers)
        response = connection.getresponse()
        text = response.read().decode()
    assert response.status == status, (method, path, response.status, text)
    return text


def broker(status, method, path, body=None, login=b"platform:raceway"):
    if body is not None:
        body = {"organization_guid": "o", "space_guid": "s", **body}
    basic = "Basic " + base64.b64encode(login).decode()
    path = "/v2/service_instances/" + path
    return send(status, method, path, body, Authorization=basic, X_Broker_API_Version="2.17")


def elb(status, action, **parameters):
    """In a name, "_" stands for "." and "__" for ".member.". Returns the reply's texts by tag."""
    form = {k.replace("__", ".member.").replace("_", "."): v for k, v in parameters.items()}
    text = send(
        status,
        "POST",
        "/",
        urllib.parse.urlencode({"Action": action, "Version": "2015-12-01", **form}),
        Content_Type="application/x-www-form-urlencoded",
        Authorization="AWS4-HMAC-SHA256 Credential=key/20300101/us-east-1/elasticloadbalancing"
        "/aws4_request, SignedHeaders=host, Signature=canary-signature",
        X_Amz_Security_Token="canary-session-token",
    )
    return {each.tag.split("}")[1]: each.text for each in ElementTree.fromstring(text).iter()}


def hostile_client():
    instance = urllib.parse.quote(HOSTILE, safe="")
    broker(201, "PUT", instance, {"service_id": "demo-service-id", "plan_id": "sync-plan-id"})
    broker(404, "GET", instance)
    roles = "/apis/rbac.authorization.k8s.io/v1/clusterroles"
    rule = {"apiGroups": [""], "resources": ["pods"], "verbs": [HOSTILE]}
    send(201, "POST", roles, {"metadata": {"name": "role"}, "rules": [rule]})
    send(404, "GET", roles + "/role")
    # As in AWS, such a tag gets no further than the error that quotes it.
    tag = {"Tags__1_Key": "note", "Tags__1_Value": HOSTILE}
    elb(400, "CreateTargetGroup", Name="web", TargetType="lambda", **tag)
    send(403, "GET", roles, Impersonate_User="\xff<")  # goes out as Latin-1


def send_kubernetes_secrets():
    alice = {"Authorization": "Bearer canary-user-token"}
    secrets = "/api/v1/namespaces/default/secrets"

    def secret(name, value):
        applied = {"kubectl.kubernetes.io/last-applied-configuration": json.dumps({"a": value})}
        data = {"canary-key": base64.b64encode(value.encode()).decode()}
        metadata = {"name": name, "annotations": applied}
        return {"metadata": metadata, "stringData": {"a": value}, "data": data}

    send(201, "POST", secrets, secret("new", "canary-first"), **alice)
    send(404, "GET", secrets + "/new", **alice)
    merge = {"Content_Type": "application/merge-patch+json"}
    send(200, "PATCH", secrets + "/given", secret("given", "canary-second"), **alice, **merge)
    send(200, "GET", secrets + "/given", **alice)
    send(500, "GET", secrets, **alice)
    send(401, "GET", secrets + "/given", Authorization="Bearer canary-wrong-token")
    review = {"spec": {"token": "canary-user-token"}}
    send(201, "POST", "/apis/authentication.k8s.io/v1/tokenreviews", review)
    send(201, "POST", "/api/v1/namespaces/default/serviceaccounts/default/token", {"spec": {}})


def send_broker_secrets():
    login = b"platform:canary-broker-password"
    ids = {"service_id": "s", "plan_id": "p", "parameters": {"canary-name": "canary-parameter"}}
    broker(201, "PUT", "db", ids, login)
    assert "canary-credential" in broker(201, "PUT", "db/service_bindings/web", ids, login)
    broker(200, "PATCH", "db", {**ids, "parameters": {"password": "canary-changed"}}, login)
    broker(404, "GET", "db", login=login)
    broker(404, "GET", "db/service_bindings/web", login=login)
    broker(401, "GET", "db", login=b"platform:canary-wrong-password")


def send_oidc_secrets():
    def actions(key):
        names = ["Issuer", "AuthorizationEndpoint", "TokenEndpoint", "UserInfoEndpoint", "ClientId"]
        oidc = {**dict.fromkeys(names, "https://login.test"), "ClientSecret": "canary-oidc"}
        return {
            f"{key}__1_Type": "authenticate-oidc",
            f"{key}__1_Order": 1,
            **{f"{key}__1_AuthenticateOidcConfig_{name}": each for name, each in oidc.items()},
            f"{key}__2_Type": "fixed-response",
            f"{key}__2_Order": 2,
            f"{key}__2_FixedResponseConfig_StatusCode": 200,
        }

    made = elb(200, "CreateLoadBalancer", Name="lb", Subnets__1="subnet-1", Subnets__2="subnet-2")
    certificate = "arn:aws:acm:us-east-1:000000000000:certificate/1"
    https = {"Protocol": "HTTPS", "Port": 443, "Certificates__1_CertificateArn": certificate}
    listener = elb(
        200,
        "CreateListener",
        LoadBalancerArn=made["LoadBalancerArn"],
        **https,
        **actions("DefaultActions"),
    )["ListenerArn"]
    path = {"Conditions__1_Field": "path-pattern", "Conditions__1_Values__1": "/"}
    made = elb(200, "CreateRule", ListenerArn=listener, Priority=1, **path, **actions("Actions"))
    elb(400, "DescribeListeners", ListenerArns__1=listener)
    elb(400, "DescribeRules", RuleArns__1=made["RuleArn"])


def secretive_client():
    send_kubernetes_secrets()
    send_broker_secrets()
    send_oidc_secrets()
    workspace = "/api/v2/organizations/demo/workspaces/app"
    send(200, "GET", workspace, Authorization="Bearer canary-tfe-token", Host="tfe.raceway.test")
    for path in ("timeline", "journal", "verdict"):
        print(send(200, "GET", "/_raceway/" + path))


if __name__ == "__main__":
    globals()[sys.argv[1]]()
