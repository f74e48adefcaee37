resource "aws_lb" "web" {
  idle_timeout = 30
  tags         = { Team = "web" }
}

resource "aws_lb_listener" "http" {
  port = 8080
}

resource "aws_lb_listener_rule" "api" {
  priority = 5
  condition {
    path_pattern { values = ["/v2/*"] }
  }
}
