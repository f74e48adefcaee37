# The scenarios that 0.2.0 had built in, less those of 0.1.0. Never edit them.
description: Some writes show late, wherever the real service can serve stale data.

# Each run draws another seed. One that fails prints the command that replays it.
seed: random

# Every rule is optional, since a client uses only some of the APIs, and may be lucky.
faults:
  # AWS is eventually consistent throughout: any call may miss a new resource, or see an old value.
  # Counting calls keeps a replay exact, and the limit keeps the lag as short as a real one.
  - name: aws-lag
    match: [elbv2.*, elb.*, ec2.*]
    effect: write
    probability: 30%
    times: always
    optional: true
    lag: {calls: 2, limit: 10s}

  # A plain GET or list is never stale. Only caches are: watches, the authorizer, and reads with
  # resourceVersion=0. An open watch makes no calls to count, so this goes by time.
  - name: k8s-lag
    match: k8s.*
    effect: write
    probability: 30%
    times: always
    optional: true
    lag: 1s

  # A broker's polls are kept true, since the protocol rests on them. Its fetches may trail...
  - name: osb-lag
    match: osb.*
    effect: write
    probability: 30%
    times: always
    optional: true
    lag: {from: [osb.fetch_instance, osb.fetch_binding], calls: 2, limit: 10s}
  # ...and its operations may take more polls than usual.
  - name: osb-slow-operation
    match: osb.*
    effect: write
    probability: 30%
    times: always
    optional: true
    settle: {calls: 3, limit: 10s}

expect:
  - description: The client reaches Raceway.
    match: "*"
---
description: Some calls take effect, and their connection closes with no answer.

# Each run draws another seed. One that fails prints the command that replays it.
seed: random

faults:
  # The client cannot tell whether its write happened. It has to look, or to send it again and make
  # sense of "already exists" and "not found".
  - name: lost-write
    match: &apis [elbv2.*, elb.*, ec2.*, sts.*, k8s.*, osb.*]
    effect: write
    probability: 25%
    <<: &lost
      times: always
      # Three attempts, the fewest that an AWS SDK makes by default, always get through.
      in_a_row: 2
      # The client may be lucky.
      optional: true
      # A close, as from a proxy that restarts. Some SDKs never retry a reset, by design.
      cut: {at: after, how: close}

  # A watch that is picked ends after its first events, and the client has to resume it.
  - name: lost-read
    match: *apis
    effect: read
    probability: 10%
    <<: *lost

expect:
  - description: The client reaches Raceway.
    match: "*"
---
description: Some calls are throttled, each in the way of its own API.

# Each run draws another seed. One that fails prints the command that replays it.
seed: random

faults:
  # AWS sends no Retry-After, and all but EC2 throttle with a 400.
  - name: aws-throttle
    match: [elbv2.*, elb.*, sts.*]
    reply: {error: Throttling}
    <<: &now-and-then
      probability: 20%
      times: always
      # Three attempts, the fewest that an AWS SDK makes by default, always get through.
      in_a_row: 2
      # A client uses only some of the APIs, and may be lucky.
      optional: true

  - name: ec2-throttle
    match: ec2.*
    reply: {error: RequestLimitExceeded}
    <<: *now-and-then

  # Priority and fairness turns a request away in plain text, before any Status could be made. It
  # lets health checks through. It would spare a cluster's admin too, but most clients are not that.
  - name: k8s-throttle
    match: k8s.*
    except: k8s.health
    reply:
      status: 429
      headers: {Retry-After: 1, Content-Type: text/plain; charset=utf-8}
      body: "Too many requests, please try again later.\n"
    <<: *now-and-then

  # The specification has no throttling. This is what a gateway in front of a broker answers.
  - name: osb-throttle
    match: osb.*
    reply: {error: TooManyRequests, headers: {Retry-After: 1}}
    <<: *now-and-then

expect:
  - description: The client reaches Raceway.
    match: "*"
---
description: A certificate that was just added is missing from the listener's list.
source: https://github.com/hashicorp/terraform-provider-aws/pull/3493
bug:
  client: Terraform AWS provider
  symptom: The certificates are listed again
  affected: 1.x, until February 2018
  fixed: PR 3493
  command: terraform apply
  tested: 3.37.0
  stand_in: boto3 for an affected release

faults:
  # There is no error here to retry on: the stale answer is a 200 with the list as it was.
  - name: late-certificate
    match: elbv2.AddListenerCertificates
    lag: {from: elbv2.DescribeListenerCertificates, calls: 1}

expect:
  # A client that believes the first list forgets the certificate, and may well exit with 0.
  - description: The certificates are listed again.
    match: elbv2.DescribeListenerCertificates
    count: {min: 2}
---
description: A listener refuses a certificate that was uploaded a moment ago.
source: https://github.com/hashicorp/terraform-provider-aws/issues/2053
bug:
  client: Terraform AWS provider
  symptom: CertificateNotFound
  affected: before 1.13.0
  fixed: 1.13.0
  command: terraform apply
  tested: 3.37.0
  stand_in: boto3 for an affected release

faults:
  # The certificate lives in IAM, which Raceway does not serve, so there is no write to lag. A reply
  # plays that part. To aim at one certificate, add `where: {Certificates.CertificateArn: ARN}`.
  - name: unknown-certificate
    match: [elbv2.ModifyListener, elbv2.AddListenerCertificates]
    except: {where: {Certificates: null}}
    times: 2
    reply: {error: CertificateNotFound}

expect:
  - description: The certificate is put on the listener in the end.
    match: [elbv2.ModifyListener, elbv2.AddListenerCertificates]
    status: 200
    count: {min: 1}
---
description: A draining target is taken for a registered one, and then drops out.
source: https://github.com/ansible/ansible/issues/44149
bug:
  client: Ansible `elb_target`
  symptom: The target is registered again
  affected: 2.6.2 to 7.7 at least
  fixed: "wait with `target_status: unused`"
  command: ansible-playbook site.yml
  tested: "7.7"

faults:
  # The target is listed as `draining` for three calls on its group: enough for a client to confirm
  # its own change, look again, and confirm that. One that polls until it is gone gets through.
  - name: slow-drain
    match: elbv2.DeregisterTargets
    settle: {calls: 3}

expect:
  # For a client that registers a target, takes it out, and asks for it back. The buggy one sees
  # the target listed, sends nothing, and reports success.
  - description: The target is registered again.
    match: elbv2.RegisterTargets
    status: 200
    count: {min: 2}
---
description: Creating a target group under a taken name adopts the existing one.
source: https://github.com/hashicorp/terraform-provider-aws/issues/1842
bug:
  client: Terraform AWS provider
  symptom: No group gets a second owner
  affected: up to 4.49.0
  fixed: 4.50.0
  command: terraform apply
  tested: 4.48.0 and 4.50.0

# No fault is injected. A create with the name and settings of an existing group succeeds, and
# returns that group. Two resources then own it, and the client sees nothing amiss.
expect:
  # The fixed provider looks before it creates, and stops with "already exists".
  - description: No group gets a second owner.
    match: elbv2.CreateTargetGroup
    duplicate: true
    status: 200
    count: 0
  # Without this, a client that made no group at all would pass.
  - description: A group is created.
    match: elbv2.CreateTargetGroup
    status: 200
---
description: A target group is still in use just after its load balancer is deleted.
source: https://github.com/cloud-custodian/cloud-custodian/issues/3559
bug:
  client: Cloud Custodian
  symptom: ResourceInUse
  affected: reported in 2019
  command: custodian run
  stand_in: boto3

faults:
  # Every Describe shows that the balancer and its listeners are gone. Only the in-use check of the
  # next DeleteTargetGroup still meets a listener, so waiting for the delete to show does not help.
  - name: late-release
    match: elbv2.DeleteLoadBalancer
    lag: {from: references, calls: 1}

expect:
  # This also catches a client that swallows the error.
  - description: No target group is left behind.
    leftover: elbv2.targetgroups
---
description: Throttling after the first step leaves a load balancer with no listener.
source: https://github.com/kubernetes-sigs/cluster-api-provider-aws/issues/5002
bug:
  client: Cluster API Provider AWS
  symptom: The load balancer gets its listener
  affected: June 2024
  fixed: PR 5004 and PR 5017
  command: YOUR_CONTROLLER
  stand_in: boto3

faults:
  # The throttling has to outlast the SDK's own retries, however many those are. So it goes on until
  # the client starts over, by looking for its balancer again, or else for a minute.
  - name: throttled-group
    match: elbv2.CreateTargetGroup
    per: rule
    times: {until: {match: elbv2.DescribeLoadBalancers, limit: 1m}}
    reply: {error: Throttling}

expect:
  # A controller that finds its balancer and takes it for finished reports no error at all.
  - description: The load balancer gets its listener.
    match: elbv2.CreateListener
    status: 200
  # The first fix made the listener and its group again on each pass.
  - description: No listener is created twice.
    match: elbv2.CreateListener
    count: {max: 1}
---
description: A deleted load balancer's interfaces keep its security group in use.
source: https://github.com/hashicorp/terraform-provider-aws/issues/40
bug:
  client: Terraform AWS provider
  symptom: DependencyViolation
  affected: reported in 2015
  fixed: releases that delete the interfaces themselves
  command: terraform destroy
  tested: 4.50.0
  stand_in: boto3 for an affected release

faults:
  # The interfaces stay for longer than a client cares to wait. For one that is to get through by
  # retrying, write `settle: {calls: 2}`.
  - name: slow-release
    match: elb.DeleteLoadBalancer
    settle: 10m

expect:
  - description: No security group is left behind.
    leftover: ec2.securitygroups
---
description: A new target group is not found, so it exists but is not in the state.
source: https://github.com/hashicorp/terraform-provider-aws/issues/18633
bug:
  client: Terraform AWS provider
  symptom: Provider produced inconsistent result
  affected: up to 3.35.0
  fixed: 3.36.0
  command: terraform apply
  tested: 3.35.0 and 3.37.0

faults:
  # Only the first DescribeTargetGroups on each new group sees the time before the create. Every
  # other operation finds the group, or the client would stumble earlier, over another error.
  - name: late-group
    match: elbv2.CreateTargetGroup
    lag: {from: elbv2.DescribeTargetGroups, calls: 1}

expect:
  # A correct client does not take the first "not found" after its own create for the truth.
  - description: The group is looked up until it is found.
    match: elbv2.DescribeTargetGroups
    status: 200
---
description: Another rule takes a listener rule's priority just before it is created.
source: https://github.com/hashicorp/terraform/issues/24239
bug:
  client: Terraform AWS provider
  symptom: PriorityInUse
  affected: 2.51.0 and later, for a rule with a set priority
  fixed: leave every priority unset, or set them all
  command: terraform apply
  tested: 3.37.0

faults:
  # In the report, the other rule is a sibling in the same apply that takes "highest + 1". Here it
  # is made just before the client's request runs, with the values of that request.
  - name: sibling-rule
    match: elbv2.CreateRule
    # Once in all: a retry under another priority is another object, and would meet a sibling again.
    per: rule
    interleave:
      call: elbv2.CreateRule
      with:
        ListenerArn: ${request.ListenerArn}
        Priority: ${request.Priority}
        Conditions: {Field: path-pattern, Values: /sibling}
        Actions: {Type: fixed-response, FixedResponseConfig: {StatusCode: "200"}}

expect:
  - description: The client's rule is created.
    match: elbv2.CreateRule
    status: 200
---
description: A new listener rule can be described, but its tags cannot.
source: https://github.com/hashicorp/terraform-provider-aws/issues/20442
bug:
  client: Terraform AWS provider
  symptom: RuleNotFound
  affected: 3.52.0, and still reported in 2023
  command: terraform apply
  tested: 3.52.0
  stand_in: boto3 for a fixed client

faults:
  # Each operation catches up by itself: that DescribeRules finds the rule says nothing of what
  # DescribeTags will. So it is not enough to wait until the rule can be described.
  - name: late-tags
    match: elbv2.CreateRule
    lag: {from: elbv2.DescribeTags, calls: 1}

expect:
  # The count is for each object whose tags the client asked for.
  - description: The tags are asked for until they come.
    match: elbv2.DescribeTags
    status: 200
    count: {min: 1}
---
description: A classic load balancer is not found, since it is on the second page.
source: https://github.com/ansible/ansible/issues/25075
bug:
  client: Ansible `ec2_elb_facts`
  symptom: The next page is fetched
  affected: 2.3.0.0
  fixed: "2.4"
  command: ansible-playbook site.yml
  tested: "7.7"
  stand_in: boto3 for an affected release

# No fault is injected. A real page holds 400, which few test accounts ever fill.
aws:
  page_size: 2

# These two fill the first page, so whatever the client creates is on a later one.
given:
  - call: elb.CreateLoadBalancer
    with: &filler
      LoadBalancerName: 0-first
      AvailabilityZones: us-east-1a
      Listeners: {Protocol: HTTP, LoadBalancerPort: 80, InstancePort: 80}
  - call: elb.CreateLoadBalancer
    with: {<<: *filler, LoadBalancerName: 0-second}

expect:
  - description: The next page is fetched.
    match: elb.DescribeLoadBalancers
    except: {where: {Marker: null}}
---
description: Tagging a new target group fails because AddTags cannot see it yet.
source: https://github.com/hashicorp/terraform-provider-aws/issues/16860
bug:
  client: Terraform AWS provider
  symptom: error tagging resource
  affected: up to 3.28.0
  fixed: 3.29.0
  command: terraform apply
  tested: 3.28.0 and 3.29.0

faults:
  # The group is created, and every other operation finds it at once. Only the first AddTags on
  # each new group still sees the time before, and so answers TargetGroupNotFound.
  # Counting calls, not seconds, makes that so on a fast machine and a slow one alike.
  - name: late-group
    match: elbv2.CreateTargetGroup
    lag: {from: elbv2.AddTags, calls: 1}

expect:
  # A correct client tries again until the tags are on. The count is per group.
  - description: Each group gets its tags.
    match: elbv2.AddTags
    status: 200
    count: {min: 1}
---
description: A chart renders one binding twice, so Helm 3 fails, and then passes.
source: https://github.com/1Password/connect-helm-charts
bug:
  client: Helm
  symptom: No binding is created twice
  affected: Helm 3
  fixed: render each binding once
  command: helm install RELEASE CHART
  tested: 3.9.0, 3.19.0 and 4.2.0

# No fault is injected. A create that is atomic, and a cluster that keeps what a failed attempt
# left behind, are all that this bug needs. docs/helm-duplicate-binding.md walks through it.
expect:
  # Helm 3's install sends both copies, and one is refused. Its upgrade sends only the first and
  # then raises an error of its own, so there the run fails by Helm's exit status alone.
  # Helm 4 applies both with PATCH, which is harmless. So is creating a binding after deleting it.
  - description: No binding is created twice.
    match: [k8s.rolebindings.create, k8s.clusterrolebindings.create]
    error: AlreadyExists
    count: 0
  # Without this, a client that made no binding at all would pass.
  - description: A binding is made, by create or by apply.
    match: [k8s.rolebindings.*, k8s.clusterrolebindings.*]
    effect: write
    status: 201
---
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
---
description: A watch resumes from an expired version, and gets 410 as an event.
source: https://github.com/kubernetes-client/python-base/pull/199
bug:
  client: Kubernetes Python client
  symptom: Every watch is a valid request
  affected: reported in 2020
  fixed: releases that raise the 410, if the caller lists again
  command: python3 YOUR_WATCHER
  tested: "22.6"
  stand_in: curl for an affected release

faults:
  # The first watch ends, as every watch does sooner or later.
  - name: disconnect
    match: k8s.*.watch
    per: rule
    cut: after
  # By the time the client is back, its version has been compacted away. The answer is a 200 whose
  # one event is an ERROR with code 410, and it stays so until the client has listed again.
  - name: compaction
    match: k8s.*.watch
    per: rule
    # These name no version, so nothing can have expired. The last is what the buggy client sends.
    except:
      - where: {resourceVersion: null}
      - where: {resourceVersion: 0}
      - where: {resourceVersion: None}
    times: {until: k8s.*.list}
    reply: {error: Expired}

expect:
  # The buggy client reads its next version from the ERROR event, which has none.
  - description: Every watch is a valid request.
    match: k8s.*.watch
    status: [4xx, 5xx]
    total: 0
---
description: A request is forbidden just after its grant, as the authorizer is behind.
source: https://github.com/stackrox/stackrox/pull/20733
bug:
  client: A script that runs roxctl
  symptom: is forbidden
  affected: reported in 2026
  fixed: PR 20733
  command: YOUR_SCRIPT
  stand_in: kubectl, and the example clients

faults:
  # The binding is stored, and a GET shows it. Only the authorizer is behind, for the first two
  # requests that depend on the binding. Requests by others, and discovery, do not count.
  - name: late-grant
    match: [k8s.rolebindings.create, k8s.clusterrolebindings.create]
    lag: {from: authorizer, calls: 2}

expect:
  # Whether the client then waits for its permission shows in its exit status.
  - description: A binding is created.
    match: [k8s.rolebindings.create, k8s.clusterrolebindings.create]
    status: 201
---
description: A create fails over a conflict on the namespace's ResourceQuota.
source: https://github.com/helm/helm/issues/9710
bug:
  client: Helm
  symptom: Operation cannot be fulfilled on resourcequotas
  affected: up to 3.16.4, and 4.0.0 to 4.2.3
  fixed: 3.17.0 and 4.2.4
  command: helm install RELEASE CHART
  tested: 3.16.4, 3.17.1 and 4.2.0

faults:
  # Creates that run side by side all update the quota's usage, and the loser is refused with nothing
  # stored. Helm 3 creates with POST, and Helm 4 with a server-side apply, which is a patch.
  # Secrets are left out, since Helm keeps its own record in one.
  - name: quota-conflict
    match: [k8s.services.*, k8s.configmaps.*, k8s.pods.*, k8s.persistentvolumeclaims.*]
    effect: [create, update]
    per: rule
    # The exact body matters: the conflict is about another object, and Helm 4.2.4 goes by its text.
    reply:
      status: 409
      body:
        apiVersion: v1
        kind: Status
        metadata: {}
        status: Failure
        code: 409
        reason: Conflict
        details: {kind: resourcequotas, name: quota}
        message: >-
          Operation cannot be fulfilled on resourcequotas "quota": the object has been modified;
          please apply your changes to the latest version and try again

expect:
  - description: Each object is written in the end.
    match: [k8s.services.*, k8s.configmaps.*, k8s.pods.*, k8s.persistentvolumeclaims.*]
    effect: [create, update]
    status: 2xx
    count: {min: 1}
---
description: Another writer changes a Role between a client's read and its update.
source: https://github.com/kubernetes/kubernetes/pull/133323
bug:
  client: kubectl
  symptom: the object has been modified
  affected: up to 1.34
  fixed: 1.35.0
  command: kubectl auth reconcile -f rbac.yaml
  tested: 1.34.3
  stand_in: three attempts with 1.34.3 for a fixed release

faults:
  # The other write is real, so the conflict is too: sending the same request again does not help,
  # and the client has to read the role anew. For a ClusterRole, change both operations.
  - name: another-writer
    match: k8s.roles.update
    interleave:
      call: k8s.roles.patch
      with:
        metadata:
          namespace: ${object.namespace}
          name: ${object.name}
          annotations: {example.com/seen-at: "${request.metadata.resourceVersion}"}

expect:
  - description: Each role is updated in the end.
    match: k8s.roles.update
    status: 200
    count: {min: 1}
---
description: A controller creates a Role twice, since its cache has not seen the first.
source: https://github.com/rancher/rancher/issues/23804
bug:
  client: Rancher
  symptom: already exists
  affected: 2.3.3
  fixed: PR 24436
  command: YOUR_CONTROLLER
  stand_in: curl

faults:
  # The role is stored, and a GET shows it. Its ADDED event, and every later event of that watch,
  # waits until the client has tried to create it again. An open watch makes no calls to count, so
  # the limit is what lets a client through that simply waits for its cache.
  - name: late-event
    match: k8s.roles.create
    lag:
      from: watch
      until: {match: k8s.roles.create, object: same, at: after, limit: 30s}

expect:
  # A second create is no fault in itself. Taking its AlreadyExists for a failure is, and that shows
  # in the client's exit status or its log.
  - description: The role is created.
    match: k8s.roles.create
    status: 201
---
description: A hook is created again while the old one is still terminating.
source: https://github.com/helm/helm/issues/8863
bug:
  client: Helm
  symptom: object is being deleted
  affected: up to 3.13.3
  fixed: 3.14.0
  command: helm upgrade RELEASE CHART
  tested: 3.9.0 and 3.14.4

faults:
  # A delete only marks the object, which stays until it has been looked at once. A create is no
  # look, so a client that waits for the object to go gets through, and one that does not is refused.
  - name: slow-termination
    match: k8s.*.delete
    settle: {calls: 1, limit: 30s}

expect:
  - description: Nothing is created while its namesake still exists.
    match: k8s.*.create
    error: AlreadyExists
    total: 0
---
description: A controller provisions twice from its stale cache, and gets 409 and {}.
source: https://github.com/kubernetes-retired/service-catalog/issues/1639
bug:
  client: Kubernetes service catalog
  symptom: "Status: 409"
  affected: before 0.1.11
  fixed: 0.1.11
  command: YOUR_CONTROLLER
  stand_in: the example clients

k8s:
  # The warnings stay on the instance for this long, though it is ready within seconds.
  event_ttl: 1h
  # The controller of 2018 needs selfLink to record Events, and cannot parse managedFields.
  legacy_metadata: true
  # What the service catalog's own API server added to a cluster.
  resources:
    - group: servicecatalog.k8s.io
      version: v1beta1
      kind: ClusterServiceBroker
      plural: clusterservicebrokers
      namespaced: false
      subresources: [status]
    - group: servicecatalog.k8s.io
      version: v1beta1
      kind: ClusterServiceClass
      plural: clusterserviceclasses
      namespaced: false
      subresources: [status]
    - group: servicecatalog.k8s.io
      version: v1beta1
      kind: ClusterServicePlan
      plural: clusterserviceplans
      namespaced: false
      subresources: [status]
    - group: servicecatalog.k8s.io
      version: v1beta1
      kind: ServiceInstance
      plural: serviceinstances
      subresources: [status, reference]
    - group: servicecatalog.k8s.io
      version: v1beta1
      kind: ServiceBinding
      plural: servicebindings
      subresources: [status]

# Each object is written as that API server would have stored it, defaults included.
given:
  - call: k8s.namespaces.create
    with: {metadata: {name: demo}}

  # A registered broker, with a class and a plan from its catalog.
  - call: k8s.secrets.create
    with:
      metadata: {name: broker-auth, namespace: demo}
      stringData: {username: "${OSB_USERNAME}", password: "${OSB_PASSWORD}"}
  - call: k8s.clusterservicebrokers.create
    with:
      metadata: {name: demo-broker, finalizers: [kubernetes-incubator/service-catalog]}
      spec:
        url: ${OSB_URL}
        authInfo: {basic: {secretRef: {name: broker-auth, namespace: demo}}}
        # Raise relistRequests to have the catalog fetched again.
        relistBehavior: Manual
        relistRequests: 0
  - call: k8s.clusterservicebrokers/status.patch
    with:
      metadata: {name: demo-broker}
      status:
        reconciledGeneration: 1
        conditions: [{type: Ready, status: "True", reason: FetchedCatalog}]
  - call: k8s.clusterserviceclasses.create
    with:
      metadata: {name: demo-service-id}
      spec:
        clusterServiceBrokerName: demo-broker
        externalName: demo
        externalID: demo-service-id
        description: A service to try things on.
        bindable: true
        planUpdatable: true
  - call: k8s.clusterserviceplans.create
    with:
      metadata: {name: async-plan-id}
      spec:
        clusterServiceBrokerName: demo-broker
        clusterServiceClassRef: {name: demo-service-id}
        externalName: async
        externalID: async-plan-id
        description: Provisioned in the background.
        free: true

  # A new instance, which takes its parameters from a Secret.
  - call: k8s.secrets.create
    with:
      metadata: {name: orders-db-parameters, namespace: demo}
      stringData: {parameters: '{"size": "small"}'}
  - call: k8s.serviceinstances.create
    with:
      metadata:
        name: orders-db
        namespace: demo
        finalizers: [kubernetes-incubator/service-catalog]
      spec:
        clusterServiceClassExternalName: demo
        clusterServicePlanExternalName: async
        externalID: 6f1c2a9e-3b7d-4c58-9e04-d2a5b8c7f310
        parametersFrom: [{secretKeyRef: {name: orders-db-parameters, key: parameters}}]
        updateRequests: 0
  - call: k8s.serviceinstances/status.patch
    with:
      metadata: {name: orders-db, namespace: demo}
      status:
        conditions: []
        asyncOpInProgress: false
        orphanMitigationInProgress: false
        reconciledGeneration: 0
        deprovisionStatus: NotRequired

faults:
  # In the report, the Secret was created after the instance.
  - name: late-secret
    match: k8s.secrets.get
    object: demo/orders-db-parameters
    times: 3
    reply: {error: NotFound}

  # Keeps other races out. While one of these writes waits for its answer, its watch event arrives
  # and the retry timers of the Secret's errors run out, so exactly one pass follows it.
  - name: slow-status
    match: k8s.serviceinstances/status.update
    where:
      status.asyncOpInProgress: false
      status.conditions: [{type: Ready, status: "False"}]
    times: always
    optional: true
    hold: {at: after, for: 100ms}

  # The controller's cache gets "provision started", but not yet "the broker has accepted it".
  # The limit is for a controller that sends no duplicate. It must stay under the real one's first
  # poll, at 1 s, which would find the stale copy too.
  - name: stale-cache
    match: k8s.serviceinstances/status.update
    where: {status.asyncOpInProgress: true}
    lag:
      from: watch
      until: {match: osb.provision, duplicate: in-progress}
      limit: 500ms

  # The cache catches up while the duplicate waits, so there is no third provision.
  - name: slow-answer
    match: osb.provision
    duplicate: in-progress
    optional: true
    hold: 300ms

  # The specification asks for 202 here.
  - name: conflict-on-duplicate
    match: osb.provision
    duplicate: in-progress
    times: always
    optional: true
    reply: {status: 409, body: {}}

expect:
  - description: No provision is sent twice.
    match: osb.provision
    duplicate: true
    total: 0
  - description: The instance becomes ready.
    match: k8s.serviceinstances/status.update
    where: {status.conditions: [{type: Ready, status: "True"}]}
    status: 200
  - description: The controller keeps every duty of a platform.
    finding: "osb.*"
    level: breach
---
description: The cleanup after a timeout is refused, since the provision still runs.
source: https://github.com/cloudfoundry/cloud_controller_ng/issues/1091
bug:
  client: Cloud Foundry's Cloud Controller
  symptom: The broker is left with no orphan
  affected: reported in 2018
  command: YOUR_PLATFORM
  stand_in: curl

faults:
  # The broker accepts the provision, but its answer is held back until the platform has given up
  # and sent its cleanup. That suits any client's timeout.
  - name: late-answer
    match: osb.provision
    hold: {at: after, until: {match: osb.deprovision, object: same}}
  # On an asynchronous plan, the work goes on until that cleanup has been refused, and then succeeds.
  - name: still-running
    match: osb.provision
    settle: {until: {match: osb.deprovision, object: same, at: after}}

expect:
  # A correct platform repeats the cleanup until it goes through.
  - description: The broker is left with no orphan.
    finding: osb.orphan
---
description: A provision that is repeated while in progress gets 409 and {}, not 202.
source: https://github.com/kubernetes-retired/service-catalog/issues/1639
bug:
  client: Kubernetes service catalog
  symptom: "Status: 409"
  affected: before 0.1.11
  fixed: 0.1.11
  command: YOUR_PLATFORM
  stand_in: the example clients

faults:
  - name: conflict-on-duplicate
    match: osb.provision
    # Equal to an earlier provision of this instance whose operation has not ended.
    duplicate: in-progress
    times: always
    # A client that never sends a duplicate has avoided the bug, and passes.
    optional: true
    # The exact answer of the broker in the report: no error code and no description.
    reply: {status: 409, body: {}}

expect:
  # Without this, a client that never reached the broker would pass.
  - description: An instance is provisioned.
    match: osb.provision
    status: 2xx
  - description: The client keeps every duty of a platform.
    finding: "osb.*"
    level: breach
---
description: The poll after a finished deprovision gets 404, not 410, for ever.
source: https://github.com/cloudfoundry/brokerapi/pull/41
bug:
  client: Cloud Foundry, against brokerapi
  symptom: The platform stops polling
  affected: brokerapi until February 2017
  fixed: PR 41
  command: YOUR_PLATFORM
  stand_in: curl

# The bug is the broker's, so it is a setting and not a rule. It shows on an asynchronous plan.
osb:
  finished_delete: not-found

expect:
  # A 404 is no valid answer to a poll, so a platform that goes by the letter polls on until its
  # maximum duration. A sturdy one sends the DELETE again, and gets its 410 there.
  - description: The platform stops polling an instance that is gone.
    match: osb.last_operation
    status: 404
    count: {max: 3}
  - description: An instance is deprovisioned asynchronously.
    match: osb.deprovision
    status: 202
---
description: Every provision fails, and the platform cleans up and retries without end.
source: https://github.com/kubernetes-retired/service-catalog/issues/2505
bug:
  client: Kubernetes service catalog
  symptom: The platform gives up
  affected: reported in November 2018
  command: YOUR_PLATFORM
  stand_in: curl

faults:
  # On an asynchronous plan, each provision is accepted, and its poll then says `failed`.
  - name: always-fails
    match: osb.provision
    times: always
    settle: {outcome: failed, message: The region is full.}

expect:
  # `total` and not `count`, since a platform may take a new id for each attempt. For a controller
  # that never exits, add --timeout.
  - description: The platform gives up after a few attempts.
    match: osb.provision
    total: {min: 1, max: 5}
  - description: Each failed instance is cleaned up.
    finding: osb.orphan
---
description: A proxy answers 502, and the bind goes through after its cleanup.
source: https://github.com/GoogleCloudPlatform/gcp-service-broker/issues/119
bug:
  client: Cloud Foundry
  symptom: No credentials are left behind
  affected: reported in 2017
  command: YOUR_PLATFORM
  stand_in: curl

faults:
  # The answer goes out at once, and the request takes effect later: just after the first unbind has
  # been told that there is no such binding.
  - name: slow-bind
    match: osb.bind
    reply:
      error: BadGateway
      commit: {until: {match: osb.unbind, object: same, at: after}}

expect:
  # The specification lets a platform stop at the first 410. Only one that looks again is safe.
  - description: No credentials are left behind.
    finding: osb.orphan
---
description: A run hangs on cost estimation, whose CA bundle has the expired root.
bug:
  client: Terraform Enterprise
  symptom: certificate verify failed (certificate has expired)
  command: terraform plan
  tested: Terraform 1.5.7 and 1.15.5

# The root was renewed with the same key, and the server's certificate is sound. The external agents
# were given the new root. The host's own bundle still holds the old one.
tls:
  bundles:
    external: first
    internal: first-expired

# Plans run outside and pass. The later stages run on the host, and wait until its bundle is mended:
#   cat "$RACEWAY_DIR/ca.pem" >> "$RACEWAY_DIR/bundles/internal.pem"
tfe:
  agents:
    plan: external
    cost_estimate: internal
    policy_check: internal

expect:
  - description: No run is left waiting for an agent that cannot verify the server.
    finding: tfe.stage.stuck
---
description: A running client never reloads its CA file, and fails after a rotation.
source: https://github.com/kubernetes/kubernetes/issues/119483
bug:
  client: client-go
  symptom: certificate signed by unknown authority
  affected: up to 0.35
  fixed: 0.36.0
  command: kubectl get configmaps --watch
  tested: kubectl 1.34.3
  stand_in: curl, for the fixed client

faults:
  # The client has read ca.pem and connected. During its first list the server moves to a new CA,
  # and ca.pem is rewritten. The list is still answered; the next request needs a new connection.
  - name: rotation
    match: k8s.*.list
    per: rule
    cert: {issuer: second, connections: drop}

expect:
  # A correct client may be turned away first, as long as it reads the file again in the end.
  - description: The client connects under the new CA.
    match: tls.handshake
    where: {issuer: second}
    status: 200
---
description: A new certificate is not valid yet on a client whose clock is behind.
source: https://github.com/skupperproject/skupper/issues/456
bug:
  client: Skupper
  symptom: not yet valid
  command: kubectl get --raw /version
  stand_in: kubectl 1.34.3 and curl

# The certificate dates from the issuer's "now", which is still to come for the client.
tls:
  leaf: not-yet-valid

faults:
  # The client's clock catches up after it has refused two handshakes. Counting those, not seconds,
  # makes a client that gives up fail on a slow machine too. The rule is optional since such a
  # client never comes this far.
  - name: clock-catches-up
    match: tls.handshake
    per: rule
    skip: 2
    optional: true
    cert: {leaf: valid}

expect:
  - description: The client tries again until the certificate is valid.
    match: tls.handshake
    status: 200
