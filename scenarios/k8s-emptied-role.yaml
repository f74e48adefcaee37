description: Applying an aggregated ClusterRole again takes its rules away for a while.
source: https://github.com/knative/serving/issues/8562
bug:
  client: kubectl and the Knative operator
  symptom: is forbidden
  affected: "manifests with `rules: []`"
  fixed: leave `rules` out
  command: kubectl apply -f rbac.yaml
  tested: 1.34.3

faults:
  # The write stores empty rules, and the aggregation controller refills them. That takes 50 to
  # 200 ms on a real cluster. Here the gap stays open until somebody has fallen into it.
  - name: slow-aggregation
    match: [k8s.clusterroles.update, k8s.clusterroles.patch]
    times: always
    # A client that leaves an unchanged role alone has avoided the bug, and passes.
    optional: true
    settle: {until: {match: k8s.*, error: Forbidden, at: after, limit: 30s}}

expect:
  - description: Nobody loses a permission.
    match: k8s.*
    error: Forbidden
    total: 0
  # Without this, a client that has no aggregated role would pass.
  - description: An aggregated role is written.
    match: k8s.clusterroles.*
    effect: write
    except: {where: {aggregationRule: null}}
