# shellcheck shell=sh
# What the stand-ins for a platform share. Each request leaves its answer in $status and ./answer.
fixed() { [ "$form" = fixed ]; }
form=$1
plan=async-plan-id
patience=60

# Usage: ask METHOD PATH [QUERY [CURL_OPTION...]]. The status is 000 if no answer came in time.
ask() {
    method=$1 url="$OSB_URL/v2/service_instances/$2?accepts_incomplete=true${3:+&$3}"
    shift $(($# < 3 ? $# : 3))
    status=$(curl -s -o answer -w '%{http_code}' -m "$patience" -X "$method" "$url" "$@" \
        -u "$OSB_USERNAME:$OSB_PASSWORD" -H 'X-Broker-API-Version: 2.17') || true
    echo "$method ${url#"$OSB_URL"} -> $status"
}

create() {
    ask PUT "$1" '' --json "{\"service_id\": \"demo-service-id\", \"plan_id\": \"$plan\",
        \"organization_guid\": \"org\", \"space_guid\": \"space\"}"
}

delete() {
    ask DELETE "$1" "service_id=demo-service-id&plan_id=$plan"
}

# Usage: await PATH [MOST_POLLS]. After a 202, polls until the operation ends; true if it succeeded.
await() {
    operation=$(sed 's/.*"operation":"\([^"]*\)".*/\1/' answer)
    for _ in $(seq "${2-10}"); do
        ask GET "$1/last_operation" "service_id=demo-service-id&plan_id=$plan&operation=$operation"
        if [ "$status" = 410 ] || grep -q '"state":"succeeded"' answer; then return 0; fi
        if grep -q '"state":"failed"' answer; then return 1; fi
    done
    return 1
}
