variable "subnet" {}

data "aws_subnet" "given" {
  id = var.subnet
}

resource "aws_security_group" "web" {
  name   = "web"
  vpc_id = data.aws_subnet.given.vpc_id
  timeouts { delete = "30s" }
}

resource "aws_elb" "web" {
  name            = "web"
  internal        = true
  subnets         = [var.subnet]
  security_groups = [aws_security_group.web.id]
  listener {
    lb_protocol       = "http"
    lb_port           = 80
    instance_protocol = "http"
    instance_port     = 80
  }
}
