# The provider reads KUBE_CONFIG_PATH. A new edition changes each resource that can change.
terraform {
  required_providers {
    kubernetes = {
      source  = "hashicorp/kubernetes"
      version = "3.1.0"
    }
  }
}

variable "edition" {
  default = "one"
}

locals {
  namespace = kubernetes_namespace_v1.shop.metadata[0].name
  account   = kubernetes_service_account_v1.app.metadata[0].name
  labels    = { edition = var.edition }
}

resource "kubernetes_namespace_v1" "shop" {
  metadata {
    name   = "shop"
    labels = local.labels
  }
}

resource "kubernetes_service_account_v1" "app" {
  metadata {
    name      = "app"
    namespace = local.namespace
    labels    = local.labels
  }
}

resource "kubernetes_secret_v1" "app" {
  metadata {
    name      = "app"
    namespace = local.namespace
  }
  data = local.labels
}

resource "kubernetes_secret_v1" "token" {
  metadata {
    generate_name = "token-"
    namespace     = local.namespace
    annotations   = { "kubernetes.io/service-account.name" = local.account }
  }
  type = "kubernetes.io/service-account-token"
}

resource "kubernetes_config_map_v1" "app" {
  metadata {
    name      = "app"
    namespace = local.namespace
  }
  data        = local.labels
  binary_data = { bytes = "AP8=" }
}

resource "kubernetes_role_v1" "app" {
  metadata {
    name      = "app"
    namespace = local.namespace
  }
  rule {
    api_groups     = [""]
    resources      = ["configmaps"]
    resource_names = [var.edition]
    verbs          = ["get"]
  }
}

resource "kubernetes_role_binding_v1" "app" {
  metadata {
    name      = "app"
    namespace = local.namespace
  }
  role_ref {
    api_group = "rbac.authorization.k8s.io"
    kind      = "Role"
    name      = kubernetes_role_v1.app.metadata[0].name
  }
  subject {
    kind      = "ServiceAccount"
    name      = local.account
    namespace = local.namespace
  }
  subject {
    kind = "User"
    name = var.edition
  }
}

resource "kubernetes_cluster_role_v1" "app" {
  metadata {
    name = "app"
  }
  rule {
    non_resource_urls = ["/${var.edition}"]
    verbs             = ["get"]
  }
}

resource "kubernetes_cluster_role_binding_v1" "app" {
  metadata {
    name = "app"
  }
  role_ref {
    api_group = "rbac.authorization.k8s.io"
    kind      = "ClusterRole"
    name      = kubernetes_cluster_role_v1.app.metadata[0].name
  }
  subject {
    kind = "Group"
    name = var.edition
  }
}
