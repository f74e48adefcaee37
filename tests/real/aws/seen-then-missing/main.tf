resource "aws_lb_target_group" "api" {
  name     = "api"
  protocol = "TCP"
  port     = 6443
  vpc_id   = "vpc-0123456789abcdef0"
}
