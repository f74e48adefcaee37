#!/bin/sh
# Provisions, binds, unbinds and deprovisions with curl. It sends each request again until it has a
# definite answer, which is right for every fault. With "hasty", it gives up on a binding at once.
set -eu
ids='"service_id": "demo-service-id", "plan_id": "async-plan-id"'
query='service_id=demo-service-id&plan_id=async-plan-id'
instance=db-$$-$(od -An -N4 -tx4 /dev/urandom | tr -d ' ')
binding=$instance/service_bindings/web

# send METHOD PATH [BODY] sets $status and $answer.
send() {
    answer=$(curl -s -w '\n%{http_code}' -u "$OSB_USERNAME:$OSB_PASSWORD" -X "$1" \
        -H 'X-Broker-API-Version: 2.17' "$OSB_URL/v2/service_instances/$2" ${3:+--json "$3"}) || :
    status=${answer##*[!0-9]}
}

# change METHOD RESOURCE [BODY]
change() {
    while send "$1" "$2?accepts_incomplete=true&$query" "${3-}"; do
        case $status/$2/${mode-} in
        20[01]/* | 410/*) return ;;
        202/*) break ;;
        */web/hasty) return ;;
        422/*) sleep 1.1 ;;
        esac
    done
    operation=${answer##*\"operation\":\"}
    while send GET "$2/last_operation?$query&operation=${operation%%\"*}"; do
        case $answer in *succeeded* | *410) return ;; esac
    done
}

mode=${1-}
change PUT "$instance" "{$ids, \"organization_guid\": \"o\", \"space_guid\": \"s\"}"
change PUT "$binding" "{$ids, \"parameters\": {\"password\": \"canary-in-parameters\"}}"
change DELETE "$binding"
change DELETE "$instance"
