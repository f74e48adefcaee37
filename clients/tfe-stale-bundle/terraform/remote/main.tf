terraform {
  backend "remote" {
    hostname     = "tfe.raceway.test"
    organization = "acme"

    workspaces {
      name = "prod"
    }
  }
}

resource "terraform_data" "example" {}
