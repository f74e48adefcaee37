#!/bin/sh
# Small clients with curl, chosen by name. Each is correct in a way of its own.
maps=/api/v1/namespaces/default/configmaps

kube() {
    path=$1
    shift
    curl -s --fail-with-body "$RACEWAY_URL$path" "$@"
}

# Until the answer is a success, or says that an earlier attempt was.
surely() {
    until answer=$(kube "$@"); do
        case $answer in *AlreadyExists* | *NotFound*) break ;; esac
    done
}

aws() {
    curl -sf -d "Version=2015-12-01&Action=$1" "$AWS_ENDPOINT_URL"
}

broker() {
    curl -sf -u "$OSB_USERNAME:$OSB_PASSWORD" -H 'X-Broker-API-Version: 2.17' "$@"
}

reconciles() {
    until aws DescribeTargetGroups | grep -q '>web<'; do
        aws 'CreateTargetGroup&Name=web&TargetType=lambda' || :
    done
}

provision() {
    url=$OSB_URL/v2/service_instances/db
    answer=$(broker -X PUT "$url?accepts_incomplete=true" --json '{"organization_guid": "o",
        "space_guid": "s", "service_id": "demo-service-id", "plan_id": "async-plan-id"}') || return
    case $answer in *'"operation"'*) operation=${answer##*\"operation\":\"} ;; *) return ;; esac
    while answer=$(broker "$url/last_operation?operation=${operation%%\"*}"); do
        case $answer in *succeeded*) return ;; esac
    done
    return 1
}

starts_over() {
    provision || provision || provision
}

fill_new_map() {
    name=job-$1
    kube $maps --json "{\"metadata\": {\"name\": \"$name\"}}" &&
        kube "$maps/$name" -X PUT --json "{\"metadata\": {\"name\": \"$name\"}, \"data\": {\"a\": \"1\"}}" &&
        kube "$maps/$name" -X PUT --json "{\"metadata\": {\"name\": \"$name\"}, \"data\": {\"a\": \"2\"}}" &&
        return
    surely "$maps/$name" -X DELETE
    return 1
}

starts_over_under_new_names() {
    fill_new_map "$$1" || fill_new_map "$$2" || fill_new_map "$$3"
}

refers_to_its_second_try() {
    for name in db-1 db-2 db-3; do
        kube $maps --json "{\"metadata\": {\"name\": \"$name\"}}" && break
        surely $maps/$name -X DELETE
    done
    surely $maps --json "{\"metadata\": {\"name\": \"index\"}, \"data\": {\"db\": \"$name\"}}"
}

# The second service has another address.
tears_down_and_rebuilds() {
    services=/api/v1/namespaces/default/services
    until kube $services --json '{"metadata": {"name": "web"},
        "spec": {"type": "LoadBalancer", "ports": [{"port": 80}]}}'; do
        surely $services/web -X DELETE
    done
}

watches_after_writing() {
    surely $maps --json '{"metadata": {"name": "a"}}'
    until kube "$maps?watch=1&timeoutSeconds=1" | grep -q '"name":"a"'; do :; done
}

"$1"
