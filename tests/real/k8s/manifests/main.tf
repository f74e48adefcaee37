# kubernetes_manifest builds its types from /openapi/v2, and writes by server-side apply.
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

resource "kubernetes_manifest" "deployment" {
  manifest = {
    apiVersion = "apps/v1"
    kind       = "Deployment"
    metadata   = { name = "app", namespace = "default" }
    spec = {
      selector = { matchLabels = { app = "shop" } }
      template = {
        metadata = { labels = { app = "shop" } }
        spec = {
          containers = [{
            name           = "app"
            image          = "shop:${var.edition}"
            resources      = { limits = { memory = "64Mi" } }
            readinessProbe = { httpGet = { port = 8080 } }
          }]
        }
      }
    }
  }
}

resource "kubernetes_manifest" "service" {
  manifest = {
    apiVersion = "v1"
    kind       = "Service"
    metadata   = { name = "app", namespace = "default" }
    spec       = { selector = { app = "shop" }, ports = [{ port = 80, targetPort = "http" }] }
  }
}
