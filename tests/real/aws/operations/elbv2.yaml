# Cases for test_aws_operations.py, which explains the keys.
given:
  - call: CreateLoadBalancer
    with: {Name: web, Subnets: [subnet-1, subnet-2], SecurityGroups: [sg-1]}
  - call: CreateTargetGroup
    with:
      Name: app
      Protocol: HTTP
      Port: 80
      VpcId: vpc-1
      Tags: [{Key: clé, Value: a+b}, {Key: team, Value: web}]
  - call: CreateTargetGroup
    with: {Name: spare, TargetType: lambda}
  - call: RegisterTargets
    with: {TargetGroupArn: $app, Targets: [{Id: i-1}]}
  - call: CreateTrustStore
    with: {Name: ca, CaCertificatesBundleS3Bucket: pki, CaCertificatesBundleS3Key: ca.pem}
  - call: CreateTrustStore
    with: {Name: old, CaCertificatesBundleS3Bucket: pki, CaCertificatesBundleS3Key: old.pem}
  - call: AddTrustStoreRevocations
    with: {TrustStoreArn: $ca, RevocationContents: [{S3Bucket: pki, S3Key: a.crl}]}
  - call: CreateListener
    with:
      LoadBalancerArn: $web
      Protocol: HTTPS
      Port: 443
      Certificates: [&main {CertificateArn: "arn:aws:acm:us-east-1:000000000000:certificate/main"}]
      MutualAuthentication: {Mode: verify, TrustStoreArn: $ca}
      DefaultActions: [&forward {Type: forward, TargetGroupArn: $app}]
  - call: AddListenerCertificates
    with:
      ListenerArn: $web/443
      Certificates: [&extra {CertificateArn: "arn:aws:acm:us-east-1:000000000000:certificate/extra"}]
  - call: CreateRule
    with:
      ListenerArn: $web/443
      Priority: 10
      Conditions: [{Field: path-pattern, Values: [/api/*]}]
      Actions: [*forward]

cases:
  # Load balancers
  - call: DescribeLoadBalancers
    gets: {LoadBalancers: [{LoadBalancerArn: $web, Type: application, State: {Code: active}}]}
  - call: CreateLoadBalancer
    with:
      Name: edge
      Type: network
      SubnetMappings: [{SubnetId: subnet-1, AllocationId: eipalloc-1}]
      Tags: [{Key: a, Value: b}]
    gets: {LoadBalancers: [{Scheme: internet-facing, State: {Code: provisioning}}]}
    then:
      - call: DescribeLoadBalancers
        with: {Names: [edge]}
        gets: {LoadBalancers: [{AvailabilityZones: [{SubnetId: subnet-1}]}]}
      - call: DescribeTags
        with: {ResourceArns: [$edge]}
        gets: {TagDescriptions: [{Tags: [{Key: a, Value: b}]}]}
  - call: CreateLoadBalancer
    with: {Name: firewall, Type: gateway, Subnets: [subnet-1]}
    then:
      - {call: DescribeLoadBalancers, gets: {LoadBalancers: [{Type: gateway, Scheme: null}, {}]}}
  - call: DeleteLoadBalancer
    with: &web {LoadBalancerArn: $web}
    then:
      - {call: DescribeLoadBalancers, gets: {LoadBalancers: []}}
      - {call: DescribeRules, with: {RuleArns: [$web/443/10]}, gets: {Error: RuleNotFound}}
  - call: SetSubnets
    with: {<<: *web, Subnets: [subnet-1, subnet-3]}
    gets: &zones {AvailabilityZones: [{SubnetId: subnet-1}, {SubnetId: subnet-3}]}
    then: [{call: DescribeLoadBalancers, gets: {LoadBalancers: [*zones]}}]
  - call: SetSecurityGroups
    with: {<<: *web, SecurityGroups: [sg-2]}
    gets: {SecurityGroupIds: [sg-2]}
    then: [{call: DescribeLoadBalancers, gets: {LoadBalancers: [{SecurityGroups: [sg-2]}]}}]
  - call: SetIpAddressType
    with: {<<: *web, IpAddressType: dualstack}
    gets: &dualstack {IpAddressType: dualstack}
    then: [{call: DescribeLoadBalancers, gets: {LoadBalancers: [*dualstack]}}]
  - call: ModifyIpPools
    with: {<<: *web, IpamPools: &pool {Ipv4IpamPoolId: ipam-pool-1}}
    gets: {IpamPools: *pool}
    then: [{call: DescribeLoadBalancers, gets: {LoadBalancers: [{IpamPools: *pool}]}}]
  - call: DescribeLoadBalancerAttributes
    with: *web
    gets: {Attributes: {has: {Key: idle_timeout.timeout_seconds, Value: "60"}}}
  - call: ModifyLoadBalancerAttributes
    with: {<<: *web, Attributes: [&idle {Key: idle_timeout.timeout_seconds, Value: "5"}]}
    gets: {Attributes: {has: *idle}}
    then: [{call: DescribeLoadBalancerAttributes, with: *web, gets: {Attributes: {has: *idle}}}]
  - call: DescribeCapacityReservation
    with: *web
    gets: {DecreaseRequestsRemaining: 2, CapacityReservationState: []}
  - call: ModifyCapacityReservation
    with: {<<: *web, MinimumLoadBalancerCapacity: {CapacityUnits: 101}}
    gets: {CapacityReservationState: {has: {State: {Code: pending}}}}
    then:
      - call: DescribeCapacityReservation
        with: *web
        gets:
          MinimumLoadBalancerCapacity: {CapacityUnits: 101}
          CapacityReservationState: {has: {State: {Code: provisioned}, EffectiveCapacityUnits: 50.5}}

  # Target groups and targets
  - call: DescribeTargetGroups
    with: *web
    gets: {TargetGroups: [{TargetGroupName: app, LoadBalancerArns: [$web]}]}
  - call: CreateTargetGroup
    with: {Name: rpc, Protocol: HTTPS, ProtocolVersion: GRPC, Port: 443, VpcId: vpc-1}
    gets: &rpc {TargetGroups: [{TargetGroupArn: $rpc, Matcher: {GrpcCode: "12"}}]}
    then: [{call: DescribeTargetGroups, with: {Names: [rpc]}, gets: *rpc}]
  - call: ModifyTargetGroup
    with: {TargetGroupArn: $app, HealthCheckPath: "/up?a=1&b=<2>"}
    gets: &checked {TargetGroups: [{HealthCheckPath: "/up?a=1&b=<2>", Port: 80}]}
    then: [{call: DescribeTargetGroups, with: {TargetGroupArns: [$app]}, gets: *checked}]
  - call: DeleteTargetGroup
    with: {TargetGroupArn: $spare}
    then: [{call: DescribeTargetGroups, with: {Names: [spare]}, gets: {Error: TargetGroupNotFound}}]
  - call: DescribeTargetGroupAttributes
    with: &app {TargetGroupArn: $app}
    gets: {Attributes: {has: {Key: deregistration_delay.timeout_seconds, Value: "300"}}}
  - call: ModifyTargetGroupAttributes
    with: {<<: *app, Attributes: [&sticky {Key: stickiness.enabled, Value: "true"}]}
    gets: {Attributes: {has: *sticky}}
    then: [{call: DescribeTargetGroupAttributes, with: *app, gets: {Attributes: {has: *sticky}}}]
  - call: DescribeTargetHealth
    with: {<<: *app, Include: [All]}
    gets:
      TargetHealthDescriptions:
        - Target: {Id: i-1, Port: 80}
          TargetHealth: {State: healthy}
          AnomalyDetection: {Result: normal}
  - call: RegisterTargets
    with: {<<: *app, Targets: [&second {Id: i-2, Port: 81}]}
    then:
      - call: DescribeTargetHealth
        with: *app
        gets: {TargetHealthDescriptions: [{}, {Target: *second, HealthCheckPort: "81"}]}
  - call: DeregisterTargets
    with: {<<: *app, Targets: [{Id: i-1}]}
    then: [{call: DescribeTargetHealth, with: *app, gets: {TargetHealthDescriptions: []}}]

  # Listeners and their certificates
  - call: DescribeListeners
    with: *web
    gets: {Listeners: [{Certificates: [*main], SslPolicy: ELBSecurityPolicy-2016-08}]}
  - call: CreateListener
    with:
      <<: *web
      Protocol: HTTP
      Port: 80
      DefaultActions: [{Type: redirect, RedirectConfig: {Protocol: HTTPS, StatusCode: HTTP_301}}]
    gets: &plain {Listeners: [{DefaultActions: [{RedirectConfig: {Host: "#{host}"}}]}]}
    then:
      - {call: DescribeListeners, with: {ListenerArns: [$web/80]}, gets: *plain}
      - {call: DescribeRules, with: {ListenerArn: $web/80}, gets: {Rules: [{IsDefault: true}]}}
  - call: ModifyListener
    with: {ListenerArn: $web/443, Port: 8443, MutualAuthentication: {Mode: passthrough}}
    gets: &moved {Listeners: [{Port: 8443}]}
    then:
      - {call: DescribeListeners, with: *web, gets: *moved}
      - call: DescribeTrustStoreAssociations
        with: &ca {TrustStoreArn: $ca}
        gets: {TrustStoreAssociations: []}
  - call: DeleteListener
    with: &listener {ListenerArn: $web/443}
    then:
      - {call: DescribeListeners, with: *web, gets: {Listeners: []}}
      - {call: DescribeTargetGroups, with: *web, gets: {TargetGroups: []}}
  - call: DescribeListenerAttributes
    with: *listener
    gets: {Attributes: {has: {Key: routing.http.response.server.enabled, Value: "true"}}}
  - call: ModifyListenerAttributes
    with:
      <<: *listener
      Attributes: [&quiet {Key: routing.http.response.server.enabled, Value: "false"}]
    gets: {Attributes: {has: *quiet}}
    then: [{call: DescribeListenerAttributes, with: *listener, gets: {Attributes: {has: *quiet}}}]
  - call: DescribeListenerCertificates
    with: *listener
    gets: {Certificates: [{<<: *main, IsDefault: true}, {<<: *extra, IsDefault: false}]}
  - call: AddListenerCertificates
    with:
      <<: *listener
      Certificates: [&third {CertificateArn: "arn:aws:iam::000000000000:server-certificate/third"}]
    gets: {Certificates: [*third]}
    then: [{call: DescribeListenerCertificates, with: *listener, gets: {Certificates: {has: *third}}}]
  - call: RemoveListenerCertificates
    with: {<<: *listener, Certificates: [*extra]}
    then: [{call: DescribeListenerCertificates, with: *listener, gets: {Certificates: [*main]}}]

  # Rules
  - call: DescribeRules
    with: *listener
    gets: {Rules: [{Priority: "10", IsDefault: false}, {Priority: default, Actions: [*forward]}]}
  - call: CreateRule
    with:
      <<: *listener
      Priority: 5
      Conditions: &conditions
        - {Field: host-header, HostHeaderConfig: {RegexValues: ["^a.*"]}}
        - {Field: http-header, HttpHeaderConfig: {HttpHeaderName: X-Team, Values: [web]}}
        - {Field: http-request-method, HttpRequestMethodConfig: {Values: [GET]}}
        - {Field: query-string, QueryStringConfig: {Values: [{Key: a, Value: b}]}}
        - {Field: source-ip, SourceIpConfig: {Values: [10.0.0.0/8]}}
      Transforms: &transforms
        - {Type: url-rewrite, UrlRewriteConfig: {Rewrites: [{Regex: "^/(.*)", Replace: /v2/$1}]}}
      Actions: &actions
        - Type: authenticate-cognito
          Order: 1
          AuthenticateCognitoConfig:
            UserPoolArn: arn:aws:cognito-idp:us-east-1:000000000000:userpool/a
            UserPoolClientId: web
            UserPoolDomain: login
            AuthenticationRequestExtraParams: {prompt: login}
        - Type: forward
          Order: 2
          ForwardConfig:
            TargetGroups: [{TargetGroupArn: $app, Weight: 9}, {TargetGroupArn: $spare, Weight: 1}]
    gets: {Rules: [&rule {Conditions: *conditions, Transforms: *transforms, Actions: *actions}]}
    then:
      - {call: DescribeRules, with: *listener, gets: {Rules: [*rule, {}, {}]}}
      - {call: DescribeTargetGroups, with: *web, gets: {TargetGroups: [{}, {TargetGroupArn: $spare}]}}
  - call: ModifyRule
    with:
      RuleArn: $web/443/10
      Actions: &teapot
        - {Type: fixed-response, FixedResponseConfig: {StatusCode: "418", MessageBody: "<p>&</p>"}}
    gets: &modified {Rules: [{Actions: *teapot, Conditions: [{Values: [/api/*]}]}]}
    then: [{call: DescribeRules, with: {RuleArns: [$web/443/10]}, gets: *modified}]
  - call: SetRulePriorities
    with: {RulePriorities: [{RuleArn: $web/443/10, Priority: 20}]}
    gets: {Rules: [&twenty {RuleArn: $web/443/10, Priority: "20"}]}
    then: [{call: DescribeRules, with: *listener, gets: {Rules: [*twenty, {}]}}]
  - call: DeleteRule
    with: {RuleArn: $web/443/10}
    then: [{call: DescribeRules, with: *listener, gets: {Rules: [{IsDefault: true}]}}]

  # Trust stores
  - call: DescribeTrustStores
    gets: {TrustStores: [{Name: ca, Status: ACTIVE, TotalRevokedEntries: 1}, {Name: old}]}
  - call: CreateTrustStore
    with: {Name: new, CaCertificatesBundleS3Bucket: pki, CaCertificatesBundleS3Key: new.pem}
    gets: {TrustStores: [{Status: CREATING}]}
    then:
      - {call: DescribeTrustStores, with: {Names: [new]}, gets: {TrustStores: [{Status: ACTIVE}]}}
  - call: ModifyTrustStore
    with:
      <<: *ca
      CaCertificatesBundleS3Bucket: pki
      CaCertificatesBundleS3Key: ca.pem
      CaCertificatesBundleS3ObjectVersion: v2
    gets: {TrustStores: [{TrustStoreArn: $ca}]}
    then:
      - call: GetTrustStoreCaCertificatesBundle
        with: *ca
        gets: {Location: "https://pki.s3.us-east-1.amazonaws.com/ca.pem?versionId=v2"}
  - call: DeleteTrustStore
    with: {TrustStoreArn: $old}
    then:
      - {call: DescribeTrustStores, with: {TrustStoreArns: [$old]}, gets: {Error: TrustStoreNotFound}}
      - {call: GetResourcePolicy, with: {ResourceArn: $old}, gets: {Error: ResourceNotFound}}
  - call: GetTrustStoreCaCertificatesBundle
    with: *ca
    gets: {Location: "https://pki.s3.us-east-1.amazonaws.com/ca.pem"}
  - call: DescribeTrustStoreAssociations
    with: *ca
    gets: {TrustStoreAssociations: [{ResourceArn: $web/443}]}
  - call: DeleteSharedTrustStoreAssociation # succeeds only between two accounts
    with: {<<: *ca, ResourceArn: $web/443}
    gets: {Error: DeleteAssociationSameAccount}
  - call: GetResourcePolicy
    with: {ResourceArn: $ca}
    gets: {Policy: null}
  - call: DescribeTrustStoreRevocations
    with: *ca
    gets: {TrustStoreRevocations: [{TrustStoreArn: $ca, RevocationId: 1, RevocationType: CRL}]}
  - call: GetTrustStoreRevocationContent
    with: &revocation {<<: *ca, RevocationId: 1}
    gets: {Location: "https://pki.s3.us-east-1.amazonaws.com/a.crl"}
  - call: AddTrustStoreRevocations
    with: {<<: *ca, RevocationContents: [{S3Bucket: pki, S3Key: b.crl, RevocationType: CRL}]}
    gets: &added {TrustStoreRevocations: [{RevocationId: 2}]}
    then: [{call: DescribeTrustStoreRevocations, with: {<<: *ca, RevocationIds: [2]}, gets: *added}]
  - call: RemoveTrustStoreRevocations
    with: {<<: *ca, RevocationIds: [1]}
    then:
      - {call: DescribeTrustStoreRevocations, with: *ca, gets: {TrustStoreRevocations: []}}
      - {call: GetTrustStoreRevocationContent, with: *revocation, gets: {Error: RevocationIdNotFound}}

  # Tags, and the account
  - call: DescribeTags
    with: &tagged {ResourceArns: [$app]}
    gets: {TagDescriptions: [{ResourceArn: $app, Tags: [{Key: clé, Value: a+b}, {Key: team}]}]}
  - call: AddTags
    with: {ResourceArns: &all [$web, $spare, $web/443, $web/443/10, $ca], Tags: [{Key: k, Value: v}]}
    then:
      - call: DescribeTags
        with: {ResourceArns: *all}
        gets: {TagDescriptions: [&one {Tags: [{Key: k, Value: v}]}, *one, *one, *one, *one]}
  - call: RemoveTags
    with: {<<: *tagged, TagKeys: [clé]}
    then: [{call: DescribeTags, with: *tagged, gets: {TagDescriptions: [{Tags: [{Key: team}]}]}}]
  - call: DescribeAccountLimits
    constant: true
    gets: {Limits: {has: {Name: application-load-balancers, Max: "50"}}}
  - call: DescribeSSLPolicies
    constant: true
    gets:
      SslPolicies:
        has:
          Name: ELBSecurityPolicy-TLS13-1-3-2021-06
          SslProtocols: [TLSv1.3]
          Ciphers: [{Name: TLS_AES_128_GCM_SHA256, Priority: 1}, {}, {}]
