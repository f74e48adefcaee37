resource "aws_lb_target_group" "app" {
  name     = "app"
  protocol = "HTTP"
  port     = 80
  vpc_id   = "vpc-1"
}
