#!/bin/sh
# Small controllers with curl, chosen by name.
token=$(sed -n 's/.*"token": "\(.*controller.*\)".*/\1/p' "$KUBECONFIG")
maps=$RACEWAY_URL/api/v1/namespaces/default/configmaps

kube() {
    curl -sf -o /dev/null -H "Authorization: Bearer $token" "$@"
}

create() {
    kube "$maps" --json "{\"metadata\": {\"name\": \"$1\"}}"
}

flaps() {
    while create flap; kube -X DELETE "$maps/flap"; do sleep 100; done
}

flaps_after_an_error() {
    kube "$maps" || flaps
    sleep infinity
}

only_renews_a_lease() {
    leases=$RACEWAY_URL/apis/coordination.k8s.io/v1/namespaces/default/leases
    while kube "$leases" --json '{"metadata": {"generateName": "beat-"}}'; do sleep 20; done
}

# It waits for longer than it takes to come to rest.
retries_after_five_minutes() {
    until kube "$maps/child"; do create child || sleep 300; done
    sleep infinity
}

exits_after_an_error() {
    create child || kube "$maps/child" || exit
    sleep infinity
}

keeps_exiting() {
    kube "$maps"
}

"$1"
