# The scenarios that 0.2.0 showed in its manual, less those of 0.1.0. Never edit them.
aws: {page_size: 1}     # DescribeLoadBalancers now takes two pages
given:
  - call: elb.CreateLoadBalancer
    with:
      LoadBalancerName: web
      AvailabilityZones: us-east-1a
      Listeners: {Protocol: HTTP, LoadBalancerPort: 80, InstancePort: 8080}
      Tags: {team: platform}
  - call: elb.CreateLoadBalancer
    with:
      LoadBalancerName: mail
      Subnets: subnet-1
      Listeners: {Protocol: TCP, LoadBalancerPort: 25, InstancePort: 25}
faults:
  - match: elb.RegisterInstancesWithLoadBalancer
    lag: {from: elb.DescribeLoadBalancers, calls: 1}
---
expect:
  - finding: aws.unsupported
---
faults:
  - {match: ec2.CreateVpc, per: rule, reply: {error: InternalError, commit: true}}
expect:
  - leftover: ec2.vpcs
---
given:
  - call: ec2.CreateVpc
    with: {CidrBlock: 10.0.0.0/16, Tags: {Name: main}}
  - call: ec2.CreateSubnet
    with: {VpcId: main, CidrBlock: 10.0.1.0/24, AvailabilityZone: us-east-1a, Tags: {Name: a}}
  - call: ec2.CreateSecurityGroup
    with: {VpcId: main, GroupName: web, GroupDescription: The front door}
  - call: ec2.AuthorizeSecurityGroupIngress
    with: {GroupId: main/web, IpProtocol: tcp, FromPort: 443, ToPort: 443, CidrIp: 0.0.0.0/0}
  - call: elbv2.CreateLoadBalancer
    with: {Name: edge, Type: network, Subnets: main/a, SecurityGroups: main/web}
---
faults:
  - match: ec2.CreateSecurityGroup
    lag: {from: ec2.AuthorizeSecurityGroupIngress, calls: 1}
---
faults:
  - match: ["elb.DeleteLoadBalancer", "elbv2.DeleteLoadBalancer"]
    settle: {until: {match: ec2.DeleteSecurityGroup, at: after}}
---
faults:
  - match: elbv2.CreateRule
    object: web/80/10
    interleave:
      call: elbv2.CreateRule
      with:
        ListenerArn: web/80
        Priority: 10
        Conditions: {Field: path-pattern, Values: /other}
        Actions: {Type: fixed-response, FixedResponseConfig: {StatusCode: 404}}
---
faults:
  - {match: sts.GetCallerIdentity, times: 2, reply: {error: Throttling}}
expect:
  - {match: sts.GetCallerIdentity, status: 200}
---
seed: random
faults:
  - name: five-second-outage
    match: osb.*
    per: rule
    times: {for: 5s}
    reply: {error: ServiceUnavailable}
  - name: flaky-reads
    match: k8s.*
    effect: read
    except: [k8s.health, {object: kube-system/*}]
    times: always
    probability: 10%
    in_a_row: 2
    reply: {error: InternalError}
---
tls:
  bundles: {external: first, internal: first-expired}
tfe:
  agents: {plan: external, cost_estimate: internal, policy_check: internal}
---
faults:
  - name: broken-plan
    match: tfe.runs.create
    settle: {calls: 3, outcome: failed, message: The agent has gone.}
  - name: someone-cancels
    match: tfe.runs.get
    object: acme/staging
    interleave: {call: tfe.runs.cancel}
---
tls:
  issuer: second
  intermediate: valid
  bundles:
    stale: first
    both: [first, second]
---
faults:
  - name: trust-both
    match: k8s.secrets.create
    per: rule
    cert: {bundles: {ca: [first, second]}}
  - name: switch
    match: k8s.secrets.update
    per: rule
    cert: {issuer: second, connections: drop}
---
faults:
  - {name: slow-handshake, match: tls.handshake, hold: 11s}
expect:
  - {match: tls.handshake, status: 200}
---
description: The authorizer has not yet seen a new binding.
faults:
  - name: late-grant
    match: k8s.rolebindings.create
    lag: {from: authorizer, calls: 2}
expect:
  - description: The release gets made.
    match: k8s.configmaps.create
    status: 201
---
faults:
  - &throttle {name: groups, match: elbv2.CreateTargetGroup, times: 2, reply: {error: Throttling}}
  - {<<: *throttle, name: tags, match: elbv2.AddTags}
