# shellcheck shell=sh
# Grants a permission, and uses it. The fixed script first waits until the authorizer agrees.
kubectl create rolebinding tester --clusterrole view --user tester
if [ "$1" = fixed ]; then
    until kubectl --as tester auth can-i list pods; do sleep 0.1; done
fi
kubectl --as tester get pods
