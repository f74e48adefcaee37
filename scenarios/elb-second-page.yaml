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
