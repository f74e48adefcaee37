# How each scenario of the library is played. A case is a shell command, run in the folder that has
# the scenario's name, which either `fails` with the scenario's symptom or `passes`. One that fails
# must pass with no scenario.
#
#   client   the real client under test, as in clients.txt; without it, the case is a stand-in
#   tool     a real client that only plays a stand-in
#   shows    more text that the run must print

ec2-new-route-absent:
  - {client: terraform-provider-aws 3.28.0, fails: terraform apply -auto-approve, shows: aws_route.out}
  - {client: terraform-provider-aws 4.50.0, passes: terraform apply -auto-approve}

elb-certificate-list-lag:
  - {fails: python3 play.py, shows: removing it from the state}
  - client: terraform-provider-aws 3.37.0
    passes: &apply-on-listener terraform apply -auto-approve -var listener=$(python3 -m elb listener)

elb-certificate-not-found:
  - fails: python3 play.py
  - client: terraform-provider-aws 3.37.0
    passes: |
      export TF_VAR_balancer=$(python3 -m elb balancer)
      terraform apply -auto-approve -var certificate=old
      terraform apply -auto-approve -var certificate=new

elb-draining-target:
  - client: ansible 7.7
    fails: python3 -m elb group; ansible-playbook site.yml
    shows: ok=3 changed=2
  - client: ansible 7.7
    passes: python3 -m elb group; ansible-playbook site.yml -e wait_for=unused
    shows: ok=3 changed=3

elb-group-adopted:
  - {client: terraform-provider-aws 4.48.0, fails: terraform apply -auto-approve, shows: 2 added}
  - client: terraform-provider-aws 4.50.0
    passes: "! terraform apply -auto-approve"
    shows: ELBv2 Target Group (app) already exists

elb-group-still-in-use:
  - {fails: python3 play.py, shows: No target group is left behind}
  - passes: python3 play.py fixed

elb-half-built-balancer:
  - {fails: python3 play.py, shows: Rate exceeded}
  - passes: python3 play.py fixed

elb-lingering-interfaces:
  - {fails: python3 play.py, shows: No security group is left behind}
  - client: terraform-provider-aws 4.50.0
    passes: |
      export TF_VAR_subnet=$(python3 -m elb subnet)
      terraform apply -auto-approve
      terraform destroy -auto-approve

elb-new-group-absent:
  - {client: terraform-provider-aws 3.35.0, fails: terraform apply -auto-approve}
  - {client: terraform-provider-aws 3.37.0, passes: terraform apply -auto-approve}

elb-rule-priority-taken:
  - client: terraform-provider-aws 3.37.0
    fails: terraform apply -auto-approve -var listener=$(python3 -m elb listener) -var priority=7
  - {client: terraform-provider-aws 3.37.0, passes: *apply-on-listener}

elb-rule-tags-lag:
  - {client: terraform-provider-aws 3.52.0, fails: *apply-on-listener, shows: error listing tags}
  - passes: python3 play.py fixed

elb-second-page:
  - {fails: python3 create.py; python3 play.py, shows: no load balancer named web}
  - {client: ansible 7.7, passes: python3 create.py; ansible-playbook site.yml}

iam-attachment-lag:
  - {client: terraform-provider-aws 3.31.0, fails: terraform apply -auto-approve}
  - {client: terraform-provider-aws 3.35.0, passes: terraform apply -auto-approve}

iam-new-role-absent:
  - {client: terraform-provider-aws 3.31.0, fails: terraform apply -auto-approve}
  - {client: terraform-provider-aws 3.35.0, passes: terraform apply -auto-approve}

s3-new-object-absent:
  - {client: terraform-provider-aws 3.31.0, fails: terraform apply -auto-approve}
  - {client: terraform-provider-aws 3.35.0, passes: terraform apply -auto-approve}

k8s-crd-not-established:
  - {client: kubernetes-helm 4.2.0, fails: helm install web ./chart}
  - {client: kubernetes-helm 3.19.0, passes: helm install web ./chart}

k8s-emptied-role:
  - client: kubernetes-client 1.34.3
    fails: kubectl apply -f rbac.yaml; kubectl apply -f rbac.yaml; kubectl --as controller get pods
  - client: kubernetes-client 1.34.3
    passes: |
      sed -i '/^rules: \[\]/d' rbac.yaml
      kubectl apply -f rbac.yaml; kubectl apply -f rbac.yaml; kubectl --as controller get pods

k8s-expired-watch:
  - {fails: sh -e play.sh, shows: None}
  - {client: python3-kubernetes 22.6, passes: python3 watcher.py, shows: after is seen}

k8s-grant-lag:
  - {tool: kubernetes-client 1.34.3, fails: sh -e play.sh naive}
  - {tool: kubernetes-client 1.34.3, passes: sh -e play.sh fixed}

k8s-quota-conflict:
  - {client: kubernetes-helm 3.16.4, fails: helm install web ./chart}
  - {client: kubernetes-helm 3.17.1, passes: helm install web ./chart}
  - {client: kubernetes-helm 4.2.0, fails: helm install web ./chart}
  - {client: kubernetes-helm 4.2.0, passes: helm install web ./chart --server-side=false}

k8s-reconcile-conflict:
  - client: kubernetes-client 1.34.3
    fails: kubectl create role reader --verb get --resource pods; kubectl auth reconcile -f rbac.yaml
  - tool: kubernetes-client 1.34.3
    passes: |
      kubectl create role reader --verb get --resource pods
      reconcile() { kubectl auth reconcile -f rbac.yaml; }
      reconcile || reconcile || reconcile

k8s-stale-informer:
  - fails: sh -e play.sh naive
  - {passes: sh -e play.sh fixed, shows: already exists}

k8s-terminating-hook:
  - {client: kubernetes-helm 3.9.0, fails: helm install web ./chart; helm upgrade web ./chart}
  - {client: kubernetes-helm 3.14.4, passes: helm install web ./chart; helm upgrade web ./chart}

osb-cleanup-refused:
  - {fails: sh -e play.sh naive, shows: -> 422}
  - passes: sh -e play.sh fixed

osb-gone-as-404:
  - fails: sh -e play.sh naive
  - {passes: sh -e play.sh fixed, shows: -> 404}

osb-provision-loop:
  - fails: sh -e play.sh naive
  - passes: sh -e play.sh fixed

osb-unbind-overtakes:
  - {fails: sh -e play.sh naive, shows: -> 410}
  - passes: sh -e play.sh fixed
