#!/bin/sh
# Grants a role with kubectl, uses it, changes it and withdraws it. Each step can be repeated.
set -eu

patiently() {
    for _ in 1 2 3 4 5; do
        "$@" && return
    done
    return 1
}

kubectl() {
    "$KUBECTL" --cache-dir=cache "$@"
}

grant() {
    kubectl apply --server-side --validate=false -f - <<'END'
{"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "Role", "metadata": {"name": "reader"},
 "rules": [{"apiGroups": [""], "resources": ["configmaps"], "verbs": ["list"]}]}
{"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "RoleBinding", "metadata": {"name": "reader"},
 "roleRef": {"kind": "Role", "name": "reader"}, "subjects": [{"kind": "User", "name": "job"}]}
END
}

# Reads again on each try, so that a conflict loses nobody's change.
widen() {
    role=$(kubectl get role reader -o json) || return
    echo "$role" | sed 's/"list"/"get"/' | kubectl replace --validate=false -f -
}

patiently grant
patiently kubectl get configmaps --as job
patiently widen
patiently kubectl delete rolebinding reader --ignore-not-found --wait=false
