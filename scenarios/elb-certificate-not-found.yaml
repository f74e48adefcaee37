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
  # A reply works for any certificate, also one that the run does not upload. To aim at one, add
  # `where: {Certificates.CertificateArn: ARN}`. For an upload, lag iam.UploadServerCertificate.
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
