- hosts: localhost
  gather_facts: false
  module_defaults:
    community.aws.elb_target: {target_group_name: app, target_id: i-0123456789abcdef0}
  tasks:
    - community.aws.elb_target: {state: present}
    - name: Take the target out for maintenance
      community.aws.elb_target:
        state: absent
        deregister_unused: true
        target_status: "{{ wait_for | default(omit) }}"
    - name: Put it back
      community.aws.elb_target: {state: present}
