resource "aws_elb" "c" {
  idle_timeout = 30
  tags         = { Team = "classic" }
  listener {
    instance_port     = 8081
    instance_protocol = "tcp"
    lb_port           = 81
    lb_protocol       = "tcp"
  }
}
