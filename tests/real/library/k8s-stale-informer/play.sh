# shellcheck shell=sh
# Two passes of a controller that creates a role unless its cache, a file fed by a watch, has it.
roles=$RACEWAY_URL/apis/rbac.authorization.k8s.io/v1/namespaces/default/roles
touch opened cache
curl -sN -D opened "$roles?watch=true" >>cache &
until grep -q 200 opened; do sleep 0.05; done

reconcile() {
    if grep -q '"name":"reader"' cache; then return; fi
    curl -s --fail-with-body --json '{"metadata": {"name": "reader"}}' "$roles" >answer && return
    cat answer
    [ "$1" = fixed ] && grep -q '"reason":"AlreadyExists"' answer
}

reconcile "$1"
# The next pass comes with the role's event, or else with the periodic resync.
timeout 2 sh -c 'until grep -q ADDED cache; do sleep 0.05; done' || true
reconcile "$1"
