resource "aws_lb" "api" {
  enable_cross_zone_load_balancing = false
}

resource "aws_lb_target_group" "g" {
  deregistration_delay = 30
}

resource "aws_lb_target_group_attachment" "a" {
  target_id = "10.0.1.11"
}
