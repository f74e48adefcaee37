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
