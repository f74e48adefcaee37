- hosts: localhost
  gather_facts: false
  tasks:
    - community.aws.elb_classic_lb_info:
      register: found
    - assert:
        that: "'web' in found.elbs | map(attribute='load_balancer_name')"
