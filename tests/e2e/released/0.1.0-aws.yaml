# Scenarios that 0.1.0 loaded, though its manual did not show them. Never edit them.
# Security policies and trust stores that do not exist.
given:
  - {call: elbv2.CreateLoadBalancer, with: {Name: alb, Subnets: [subnet-1, subnet-2]}}
  - {call: elbv2.CreateLoadBalancer, with: {Name: nlb, Type: network, Subnets: subnet-1}}
  - {call: elbv2.CreateTargetGroup, with: {Name: tcp, Protocol: TCP, Port: 80, VpcId: vpc-1}}
  - call: elbv2.CreateListener
    with:
      LoadBalancerArn: alb
      Protocol: HTTPS
      Port: 1
      Certificates: {CertificateArn: "arn:aws:acm:us-east-1:123456789012:certificate/a"}
      DefaultActions: {Type: fixed-response, FixedResponseConfig: {StatusCode: 404}}
      SslPolicy: ELBSecurityPolicy-Custom
  - call: elbv2.CreateListener
    with:
      LoadBalancerArn: alb
      Protocol: HTTPS
      Port: 2
      Certificates: {CertificateArn: "arn:aws:acm:us-east-1:123456789012:certificate/a"}
      DefaultActions: {Type: fixed-response, FixedResponseConfig: {StatusCode: 404}}
      MutualAuthentication:
        Mode: verify
        TrustStoreArn: arn:aws:elasticloadbalancing:us-east-1:000000000000:truststore/ca/0123456789abcdef
  - call: elbv2.CreateListener
    with:
      LoadBalancerArn: alb
      Protocol: HTTPS
      Port: 3
      Certificates: {CertificateArn: "arn:aws:acm:us-east-1:123456789012:certificate/a"}
      DefaultActions: {Type: fixed-response, FixedResponseConfig: {StatusCode: 404}}
      MutualAuthentication:
        Mode: verify
        TrustStoreArn: arn:aws:elasticloadbalancing:us-east-1:123456789012:truststore/ca/0123456789abcdef
  - call: elbv2.CreateListener
    with:
      LoadBalancerArn: alb
      Protocol: HTTPS
      Port: 4
      Certificates: {CertificateArn: "arn:aws:acm:us-east-1:123456789012:certificate/a"}
      DefaultActions: {Type: fixed-response, FixedResponseConfig: {StatusCode: 404}}
      MutualAuthentication: {Mode: verify, TrustStoreArn: ca}
  - call: elbv2.CreateListener
    with:
      LoadBalancerArn: alb
      Protocol: HTTPS
      Port: 5
      Certificates: {CertificateArn: "arn:aws:acm:us-east-1:123456789012:certificate/a"}
      DefaultActions: {Type: fixed-response, FixedResponseConfig: {StatusCode: 404}}
      MutualAuthentication: {Mode: verify}
  - call: elbv2.CreateListener
    with:
      LoadBalancerArn: alb
      Protocol: HTTPS
      Port: 6
      Certificates: {CertificateArn: "arn:aws:acm:us-east-1:123456789012:certificate/a"}
      DefaultActions: {Type: fixed-response, FixedResponseConfig: {StatusCode: 404}}
      MutualAuthentication: {Mode: passthrough, TrustStoreArn: ca}
  - call: elbv2.CreateListener
    with:
      LoadBalancerArn: alb
      Protocol: HTTPS
      Port: 7
      Certificates: {CertificateArn: "arn:aws:acm:us-east-1:123456789012:certificate/a"}
      DefaultActions: {Type: fixed-response, FixedResponseConfig: {StatusCode: 404}}
      MutualAuthentication: {TrustStoreArn: ""}
  - call: elbv2.CreateListener
    with:
      LoadBalancerArn: alb
      Protocol: HTTP
      Port: 8
      DefaultActions: {Type: fixed-response, FixedResponseConfig: {StatusCode: 404}}
      MutualAuthentication: {Mode: passthrough}
  - call: elbv2.CreateListener
    with:
      LoadBalancerArn: nlb
      Protocol: TLS
      Port: 1
      Certificates: {CertificateArn: "arn:aws:acm:us-east-1:123456789012:certificate/a"}
      DefaultActions: {Type: forward, TargetGroupArn: tcp}
      MutualAuthentication: {Mode: verify, TrustStoreArn: ca}
  - {call: elbv2.ModifyListener, with: {ListenerArn: alb/2, Port: 9}}
  - {call: elbv2.DeleteLoadBalancer, with: {LoadBalancerArn: alb}}
---
# Actions that AWS turns down.
given:
  - {call: elbv2.CreateLoadBalancer, with: {Name: alb, Subnets: [subnet-1, subnet-2]}}
  - {call: elbv2.CreateTargetGroup, with: {Name: web, Protocol: HTTP, Port: 80, VpcId: vpc-1}}
  - call: elbv2.CreateTargetGroup
    with: {Name: grpc, Protocol: HTTP, Port: 80, VpcId: vpc-1, ProtocolVersion: GRPC}
  - call: elbv2.CreateListener
    with:
      LoadBalancerArn: alb
      Protocol: HTTP
      Port: 1
      DefaultActions:
        {Type: fixed-response, FixedResponseConfig: {StatusCode: 200, ContentType: text/xml}}
  - call: elbv2.CreateListener
    with:
      LoadBalancerArn: alb
      Protocol: HTTP
      Port: 2
      DefaultActions:
        {Type: redirect, RedirectConfig: {StatusCode: HTTP_301}}
  - call: elbv2.CreateListener
    with:
      LoadBalancerArn: alb
      Protocol: HTTP
      Port: 3
      DefaultActions:
        {Type: redirect, RedirectConfig: {StatusCode: HTTP_301, Port: 0}}
  - call: elbv2.CreateListener
    with:
      LoadBalancerArn: alb
      Protocol: HTTP
      Port: 4
      DefaultActions:
        {Type: redirect, RedirectConfig: {StatusCode: HTTP_301, Path: elsewhere}}
  - call: elbv2.CreateListener
    with:
      LoadBalancerArn: alb
      Protocol: HTTPS
      Port: 5
      Certificates: {CertificateArn: "arn:aws:acm:us-east-1:123456789012:certificate/a"}
      DefaultActions:
        {Type: redirect, RedirectConfig: {StatusCode: HTTP_301, Protocol: HTTP}}
  - call: elbv2.CreateListener
    with:
      LoadBalancerArn: alb
      Protocol: HTTPS
      Port: 6
      Certificates: {CertificateArn: "arn:aws:acm:us-east-1:123456789012:certificate/a"}
      DefaultActions:
        - Type: authenticate-oidc
          AuthenticateOidcConfig: {Issuer: i, AuthorizationEndpoint: a, TokenEndpoint: t,
            UserInfoEndpoint: u, ClientId: c}
        - {Type: fixed-response, FixedResponseConfig: {StatusCode: 404}}
  - call: elbv2.CreateListener
    with:
      LoadBalancerArn: alb
      Protocol: HTTPS
      Port: 7
      Certificates: {CertificateArn: "arn:aws:acm:us-east-1:123456789012:certificate/a"}
      DefaultActions:
        - Type: authenticate-oidc
          AuthenticateOidcConfig: {Issuer: i, AuthorizationEndpoint: a, TokenEndpoint: t,
            UserInfoEndpoint: u, ClientId: c, ClientSecret: s, UseExistingClientSecret: true}
        - {Type: fixed-response, FixedResponseConfig: {StatusCode: 404}}
  - call: elbv2.CreateListener
    with:
      LoadBalancerArn: alb
      Protocol: HTTP
      Port: 8
      DefaultActions: {Type: forward, TargetGroupArn: grpc}
  - call: elbv2.CreateListener
    with:
      LoadBalancerArn: alb
      Protocol: HTTP
      Port: 9
      DefaultActions:
        Type: forward
        ForwardConfig:
          TargetGroups: [{TargetGroupArn: web}, {TargetGroupArn: web}]
          TargetGroupStickinessConfig: {Enabled: true}
  - {call: elbv2.ModifyListener, with: {ListenerArn: alb/2, Port: 10}}
---
# Attributes that conflict.
given:
  - {call: elbv2.CreateTargetGroup, with: {Name: web, Protocol: HTTP, Port: 80, VpcId: vpc-1}}
  - {call: elbv2.CreateTargetGroup, with: {Name: gate, Protocol: GENEVE, Port: 6081, VpcId: vpc-1}}
  - call: elbv2.ModifyTargetGroupAttributes
    with:
      TargetGroupArn: web
      Attributes:
        load_balancing.algorithm.type: least_outstanding_requests
        load_balancing.algorithm.anomaly_mitigation: "on"
        slow_start.duration_seconds: 30
  - call: elbv2.ModifyTargetGroupAttributes
    with: {TargetGroupArn: gate, Attributes: {target_failover.on_unhealthy: rebalance}}
---
# Targets that do not suit their group.
given:
  - {call: elbv2.CreateTargetGroup, with: {Name: vms, Protocol: TCP, Port: 80, VpcId: vpc-1}}
  - call: elbv2.CreateTargetGroup
    with: {Name: ips, Protocol: TCP, Port: 80, VpcId: vpc-1, TargetType: ip}
  - {call: elbv2.CreateTargetGroup, with: {Name: quic, Protocol: QUIC, Port: 80, VpcId: vpc-1}}
  - {call: elbv2.CreateTargetGroup, with: {Name: gate, Protocol: GENEVE, Port: 6081, VpcId: vpc-1}}
  - call: elbv2.RegisterTargets
    with: {TargetGroupArn: vms, Targets: {Id: i-1, AvailabilityZone: us-east-1a}}
  - call: elbv2.RegisterTargets
    with: {TargetGroupArn: vms, Targets: {Id: i-2, QuicServerId: one}}
  - call: elbv2.RegisterTargets
    with: {TargetGroupArn: ips, Targets: {Id: 10.0.0.1, AvailabilityZone: eu-west-1a}}
  - {call: elbv2.RegisterTargets, with: {TargetGroupArn: quic, Targets: {Id: i-1}}}
  - {call: elbv2.RegisterTargets, with: {TargetGroupArn: gate, Targets: {Id: i-1, Port: 80}}}
---
# A balancer as a target, under the ARN that it has with the default seed.
given:
  - {call: elbv2.CreateLoadBalancer, with: {Name: alb, Subnets: [subnet-1, subnet-2]}}
  - call: elbv2.CreateTargetGroup
    with: {Name: front, Protocol: TCP, Port: 80, VpcId: vpc-1, TargetType: alb}
  - call: elbv2.RegisterTargets
    with:
      TargetGroupArn: front
      Targets:
        Id: arn:aws:elasticloadbalancing:us-east-1:000000000000:loadbalancer/app/alb/7732abe4065a80c1
  - call: elbv2.CreateListener
    with:
      LoadBalancerArn: alb
      Protocol: HTTP
      Port: 80
      DefaultActions: {Type: fixed-response, FixedResponseConfig: {StatusCode: 404}}
  - {call: elbv2.ModifyListener, with: {ListenerArn: alb/80, Port: 81}}
  - call: elbv2.CreateListener
    with:
      LoadBalancerArn: alb
      Protocol: HTTP
      Port: 80
      DefaultActions: {Type: fixed-response, FixedResponseConfig: {StatusCode: 404}}
  - {call: elbv2.DeleteListener, with: {ListenerArn: alb/80~2}}
  - {call: elbv2.DeleteLoadBalancer, with: {LoadBalancerArn: alb}}
---
# Literal ids, and elastic addresses where AWS takes none.
given:
  - call: elbv2.CreateLoadBalancer
    with:
      Name: alb
      Scheme: internal
      SecurityGroups: [sg-1, sg-0123456789abcdef0, sg-1]
      SubnetMappings:
        - {SubnetId: subnet-8ace3, AllocationId: eipalloc-1}
        - {SubnetId: subnet-0123456789abcdef0, AllocationId: eipalloc-1}
  - {call: elbv2.SetSubnets, with: {LoadBalancerArn: alb, Subnets: [subnet-1, subnet-2]}}
  - {call: elbv2.SetSecurityGroups, with: {LoadBalancerArn: alb, SecurityGroups: sg-2}}
---
# Globs that match more operations and kinds now.
faults:
  - {match: "elb*", reply: {error: TargetGroupNotFound}}
  - {match: "*.DescribeTags", reply: {error: duplicate}}
  - {match: "*Create*Listener*", lag: {from: "*.Describe*", calls: 1}}
  - {match: "e*", settle: failed}
expect:
  - {match: "elb*", error: "*NotFound", total: 0}
  - {leftover: "elb*"}
  - {leftover: "*@eu-west-1"}
---
# Empty values in the place of ids.
given:
  - call: elbv2.CreateLoadBalancer
    with: {Name: nlb, Type: network, Subnets: [subnet-1, null], SecurityGroups: {}}
