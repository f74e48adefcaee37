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
