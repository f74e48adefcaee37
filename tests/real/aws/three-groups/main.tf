# Terraform makes these in parallel, in an order that differs from run to run.
provider "aws" {
  region = "eu-west-1"
}

resource "aws_lb_target_group" "g" {
  for_each    = { aint = 6443, aext = 6444, sint = 22623 }
  name        = "demo-${each.key}"
  protocol    = "TCP"
  port        = each.value
  vpc_id      = "vpc-0123456789abcdef0"
  target_type = "ip"
  tags        = { Name = "demo-${each.key}" }
}
