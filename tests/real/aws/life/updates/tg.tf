resource "aws_lb_target_group" "g" {
  tags = { Name = "renamed" }
  health_check {
    protocol = "HTTP"
    path     = "/livez"
  }
}
