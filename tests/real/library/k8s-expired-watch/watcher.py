"""Follows the ConfigMaps, and lists them again when the client raises a 410."""

from kubernetes import client, config, watch

config.load_kube_config()
core = client.CoreV1Api()


def follow(name):
    version = core.list_namespaced_config_map("default").metadata.resource_version
    core.create_namespaced_config_map("default", {"metadata": {"name": name}})
    yield from watch.Watch().stream(
        core.list_namespaced_config_map, "default", resource_version=version
    )


try:
    for event in follow("before"):
        print(event["type"], event["object"].metadata.name)
except client.ApiException as error:
    if error.status != 410:
        raise
    print("the version has expired: listing again")
    print(next(follow("after"))["object"].metadata.name, "is seen")
