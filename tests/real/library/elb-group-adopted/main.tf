resource "aws_lb_target_group" "blue" {
  name     = "app"
  protocol = "HTTP"
  port     = 80
  vpc_id   = "vpc-1"
}

# A copy whose author forgot to change the name.
resource "aws_lb_target_group" "green" {
  name       = "app"
  protocol   = "HTTP"
  port       = 80
  vpc_id     = "vpc-1"
  depends_on = [aws_lb_target_group.blue]
}
