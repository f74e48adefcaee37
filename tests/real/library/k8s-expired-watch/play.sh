# shellcheck shell=sh
# Resumes each watch from the version of the last event, whatever its type.
services=$RACEWAY_URL/api/v1/namespaces/default/services

version_in() {
    sed -n 's/.*"resourceVersion":"\([0-9]*\)".*/\1/p' "$1" | tail -n 1 | grep . || echo None
}

curl -sf "$services/kubernetes" >events
for _ in 1 2 3; do
    curl -s --fail-with-body "$services?watch=1&timeoutSeconds=1&resourceVersion=$(version_in events)" \
        >new || { cat new; exit 1; }
    [ ! -s new ] || mv new events
done
