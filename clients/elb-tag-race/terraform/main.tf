# One tagged target group. Nothing here knows of Raceway: there is no endpoints block.
#
#   terraform init
#   raceway run elb-tag-race --scratch -- terraform apply -auto-approve
#
# Provider 3.28.0 fails. Change the version to 3.29.0, run `terraform init -upgrade`, and it passes.
terraform {
  required_providers {
    aws = {
      source  = "hashicorp/aws"
      version = "3.28.0"
    }
  }
}

provider "aws" {
  region = "us-east-1"
}

resource "aws_lb_target_group" "api" {
  name        = "demo-aint"
  protocol    = "TCP"
  port        = 6443
  vpc_id      = "vpc-0123456789abcdef0"
  target_type = "ip"
  tags        = { Name = "demo-aint" }

  health_check {
    healthy_threshold   = 2
    unhealthy_threshold = 2
    interval            = 10
    port                = 6443
    protocol            = "HTTPS"
    path                = "/readyz"
  }
}
