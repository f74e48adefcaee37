# Cases for test_aws_operations.py, which explains the keys.
given:
  - call: CreateLoadBalancer
    with:
      LoadBalancerName: web
      Subnets: [subnet-1, subnet-2]
      SecurityGroups: [sg-1]
      Tags: [{Key: clé, Value: a+b}, {Key: team, Value: web}]
      Listeners:
        - &plain {Protocol: HTTP, LoadBalancerPort: 80, InstancePort: 8080}
        - Protocol: HTTPS
          LoadBalancerPort: 443
          InstancePort: 8080
          SSLCertificateId: "arn:aws:acm:us-east-1:000000000000:certificate/old"
  - call: CreateLoadBalancer
    with: {LoadBalancerName: zonal, AvailabilityZones: [us-east-1a, us-east-1b], Listeners: [*plain]}
  - call: RegisterInstancesWithLoadBalancer
    with: {LoadBalancerName: web, Instances: [{InstanceId: i-1}]}
  - call: CreateLBCookieStickinessPolicy
    with: {LoadBalancerName: web, PolicyName: sticky}
  - call: CreateLoadBalancerPolicy
    with:
      LoadBalancerName: web
      PolicyName: proxy
      PolicyTypeName: ProxyProtocolPolicyType
      PolicyAttributes: [{AttributeName: ProxyProtocol, AttributeValue: "true"}]

cases:
  # Load balancers
  - call: DescribeLoadBalancers
    gets:
      LoadBalancerDescriptions:
        - {LoadBalancerName: web, Scheme: internet-facing, HealthCheck: {Target: "TCP:8080"}}
        - {LoadBalancerName: zonal, SourceSecurityGroup: {GroupName: default}}
  - call: CreateLoadBalancer
    with:
      LoadBalancerName: inner
      Scheme: internal
      AvailabilityZones: [us-east-1c]
      Listeners: [*plain]
      Tags: [{Key: a, Value: b}]
    then:
      - call: DescribeLoadBalancers
        with: {LoadBalancerNames: [inner]}
        gets: {LoadBalancerDescriptions: [{Scheme: internal, CanonicalHostedZoneName: null}]}
      - call: DescribeTags
        with: {LoadBalancerNames: [inner]}
        gets: {TagDescriptions: [{Tags: [{Key: a, Value: b}]}]}
  - call: DeleteLoadBalancer
    with: &name {LoadBalancerName: web}
    then:
      - &web {call: DescribeLoadBalancers, with: {LoadBalancerNames: [web]}, gets: {Error: LoadBalancerNotFound}}
  - call: DescribeAccountLimits
    gets: {Limits: {has: {Name: classic-load-balancers, Max: "20"}}}
    constant: true

  # Listeners
  - call: CreateLoadBalancerListeners
    with: {<<: *name, Listeners: [{Protocol: tcp, LoadBalancerPort: 25, InstancePort: 25}]}
    then:
      - <<: *web
        gets:
          LoadBalancerDescriptions:
            - ListenerDescriptions: {has: {Listener: {Protocol: TCP, InstanceProtocol: TCP}}}
  - call: DeleteLoadBalancerListeners
    with: {<<: *name, LoadBalancerPorts: [443]}
    then:
      - {<<: *web, gets: {LoadBalancerDescriptions: [{ListenerDescriptions: [{Listener: *plain}]}]}}
  - call: SetLoadBalancerListenerSSLCertificate
    with:
      <<: *name
      LoadBalancerPort: 443
      SSLCertificateId: &new "arn:aws:iam::000000000000:server-certificate/new"
    then:
      - <<: *web
        gets:
          LoadBalancerDescriptions:
            - ListenerDescriptions: {has: {Listener: {SSLCertificateId: *new}}}

  # Instances
  - call: DescribeInstanceHealth
    with: *name
    gets: {InstanceStates: [{InstanceId: i-1, State: InService}]}
  - call: RegisterInstancesWithLoadBalancer
    with: {<<: *name, Instances: [{InstanceId: i-2}]}
    gets: &both {Instances: [{InstanceId: i-1}, {InstanceId: i-2}]}
    then:
      - {<<: *web, gets: {LoadBalancerDescriptions: [*both]}}
      - call: DescribeInstanceHealth
        with: {<<: *name, Instances: [{InstanceId: i-2}]}
        gets: {InstanceStates: [{State: InService}]}
  - call: DeregisterInstancesFromLoadBalancer
    with: {<<: *name, Instances: [{InstanceId: i-1}]}
    gets: {Instances: []}
    then:
      - {<<: *web, gets: {LoadBalancerDescriptions: [{Instances: []}]}}
      - {call: DescribeInstanceHealth, with: *name, gets: {InstanceStates: []}}
  - call: ConfigureHealthCheck
    with:
      <<: *name
      HealthCheck: &check
        {Target: "HTTP:8080/up", Interval: 10, Timeout: 3, HealthyThreshold: 2, UnhealthyThreshold: 3}
    gets: {HealthCheck: *check}
    then:
      - {<<: *web, gets: {LoadBalancerDescriptions: [{HealthCheck: *check}]}}

  # Attributes and tags
  - call: DescribeLoadBalancerAttributes
    with: *name
    gets: {LoadBalancerAttributes: {ConnectionSettings: {IdleTimeout: 60}}}
  - call: ModifyLoadBalancerAttributes
    with:
      <<: *name
      LoadBalancerAttributes: &attributes
        AccessLog: {Enabled: true, S3BucketName: logs, S3BucketPrefix: web, EmitInterval: 5}
        AdditionalAttributes: [{Key: elb.http.desyncmitigationmode, Value: strictest}]
        ConnectionDraining: {Enabled: true, Timeout: 20}
        ConnectionSettings: {IdleTimeout: 90}
        CrossZoneLoadBalancing: {Enabled: true}
    gets: {<<: *name, LoadBalancerAttributes: *attributes}
    then:
      - {call: DescribeLoadBalancerAttributes, with: *name, gets: {LoadBalancerAttributes: *attributes}}
  - &tags
    call: DescribeTags
    with: {LoadBalancerNames: [web]}
    gets: {TagDescriptions: [{<<: *name, Tags: [{Key: clé, Value: a+b}, {Key: team}]}]}
  - call: AddTags
    with: {LoadBalancerNames: [web], Tags: [{Key: team, Value: edge}]}
    then:
      - {<<: *tags, gets: {TagDescriptions: [{Tags: [{Key: clé}, {Value: edge}]}]}}
  - call: RemoveTags
    with: {LoadBalancerNames: [web], Tags: [{Key: clé}]}
    then:
      - {<<: *tags, gets: {TagDescriptions: [{Tags: [{Key: team}]}]}}

  # The network
  - call: AttachLoadBalancerToSubnets
    with: {<<: *name, Subnets: [subnet-3]}
    gets: &three {Subnets: [subnet-1, subnet-2, subnet-3]}
    then:
      - {<<: *web, gets: {LoadBalancerDescriptions: [*three]}}
  - call: DetachLoadBalancerFromSubnets
    with: {<<: *name, Subnets: [subnet-1]}
    gets: {Subnets: [subnet-2]}
    then:
      - {<<: *web, gets: {LoadBalancerDescriptions: [{AvailabilityZones: [us-east-1b]}]}}
  - call: ApplySecurityGroupsToLoadBalancer
    with: {<<: *name, SecurityGroups: [sg-2]}
    gets: {SecurityGroups: [sg-2]}
    then:
      - {<<: *web, gets: {LoadBalancerDescriptions: [{SecurityGroups: [sg-2]}]}}
  - call: EnableAvailabilityZonesForLoadBalancer
    with: {LoadBalancerName: zonal, AvailabilityZones: [us-east-1c]}
    gets: &wider {AvailabilityZones: [us-east-1a, us-east-1b, us-east-1c]}
    then:
      - &zonal
        call: DescribeLoadBalancers
        with: {LoadBalancerNames: [zonal]}
        gets: {LoadBalancerDescriptions: [*wider]}
  - call: DisableAvailabilityZonesForLoadBalancer
    with: {LoadBalancerName: zonal, AvailabilityZones: [us-east-1a]}
    gets: &narrower {AvailabilityZones: [us-east-1b]}
    then:
      - {<<: *zonal, gets: {LoadBalancerDescriptions: [*narrower]}}

  # Policies
  - call: DescribeLoadBalancerPolicyTypes
    gets: {PolicyTypeDescriptions: {has: {PolicyTypeName: SSLNegotiationPolicyType}}}
    constant: true
  - call: DescribeLoadBalancerPolicies
    gets: {PolicyDescriptions: {has: {PolicyName: ELBSecurityPolicy-TLS-1-2-2017-01}}}
    constant: true
  - &policies
    call: DescribeLoadBalancerPolicies
    with: *name
    gets:
      PolicyDescriptions:
        [{PolicyName: ELBSecurityPolicy-2016-08}, {PolicyName: sticky}, {PolicyName: proxy}]
  - call: CreateLoadBalancerPolicy
    with:
      <<: *name
      PolicyName: key
      PolicyTypeName: PublicKeyPolicyType
      PolicyAttributes: &key [{AttributeName: PublicKey, AttributeValue: MIIB}]
    then:
      - {<<: *policies, gets: {PolicyDescriptions: {has: {PolicyAttributeDescriptions: *key}}}}
      - {<<: *web, gets: {LoadBalancerDescriptions: [{Policies: {OtherPolicies: {has: key}}}]}}
  - call: CreateAppCookieStickinessPolicy
    with: {<<: *name, PolicyName: session, CookieName: SESSION}
    then:
      - <<: *web
        gets:
          LoadBalancerDescriptions:
            - Policies: {AppCookieStickinessPolicies: [{PolicyName: session, CookieName: SESSION}]}
  - call: CreateLBCookieStickinessPolicy
    with: {<<: *name, PolicyName: hour, CookieExpirationPeriod: 3600}
    then:
      - <<: *web
        gets:
          LoadBalancerDescriptions:
            - Policies:
                LBCookieStickinessPolicies:
                  - {PolicyName: sticky, CookieExpirationPeriod: null}
                  - {PolicyName: hour, CookieExpirationPeriod: 3600}
  - call: DeleteLoadBalancerPolicy
    with: {<<: *name, PolicyName: sticky}
    then:
      - {<<: *policies, with: {<<: *name, PolicyNames: [sticky]}, gets: {Error: PolicyNotFound}}
  - call: SetLoadBalancerPoliciesOfListener
    with: {<<: *name, LoadBalancerPort: 80, PolicyNames: [sticky]}
    then:
      - <<: *web
        gets: {LoadBalancerDescriptions: [{ListenerDescriptions: {has: {PolicyNames: [sticky]}}}]}
  - call: SetLoadBalancerPoliciesForBackendServer
    with: {<<: *name, InstancePort: 8080, PolicyNames: [proxy]}
    then:
      - <<: *web
        gets:
          LoadBalancerDescriptions:
            - BackendServerDescriptions: [{InstancePort: 8080, PolicyNames: [proxy]}]
