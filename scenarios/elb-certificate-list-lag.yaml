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
