# The host name comes from TF_CLOUD_HOSTNAME, which `raceway run` sets.
terraform {
  cloud {
    organization = "acme"

    workspaces {
      name = "prod"
    }
  }
}

resource "terraform_data" "example" {}
