# One release of the chart. Nothing here knows of Raceway: the provider reads KUBE_CONFIG_PATH.
#
#   terraform init
#   raceway run k8s-duplicate-rolebinding --scratch -- terraform apply -auto-approve
#
# That fails, with provider 2.2.0 too. Add `-var chart=../charts/fixed`, and it passes.
terraform {
  required_providers {
    helm = {
      source  = "hashicorp/helm"
      version = "3.1.2"
    }
  }
}

variable "chart" {
  default = "../charts/naive"
}

variable "operator" {
  type    = bool
  default = true
}

variable "binding_kind" {
  default = "RoleBinding"
}

resource "helm_release" "demo" {
  name      = "demo"
  namespace = "kube-system"
  chart     = var.chart
  values    = [yamlencode({ operator = { create = var.operator, bindingKind = var.binding_kind } })]
}
