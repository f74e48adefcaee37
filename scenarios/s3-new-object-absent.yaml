description: A new S3 object is not found. Needs --upstream aws=moto.
source: https://github.com/hashicorp/terraform-provider-aws/issues/17236
bug:
  client: Terraform AWS provider
  symptom: Provider produced inconsistent result
  affected: 3.31.0
  fixed: 3.35.0
  command: terraform apply
  tested: 3.31.0 and 3.35.0

faults:
  # Only the first HeadObject on each new object sees the time before the upload.
  - name: late-object
    match: s3.PutObject
    lag: {from: s3.HeadObject, calls: 1}

expect:
  - description: The object is looked up until it is found.
    match: s3.HeadObject
    status: 200
