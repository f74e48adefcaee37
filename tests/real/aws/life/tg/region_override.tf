# The nlb fixture has a group of the same name.
resource "aws_lb_target_group" "g" {
  region = "eu-west-1"
}
