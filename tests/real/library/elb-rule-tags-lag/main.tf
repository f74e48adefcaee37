variable "listener" {}

resource "aws_lb_listener_rule" "old" {
  listener_arn = var.listener
  condition {
    path_pattern { values = ["/old"] }
  }
  action {
    type = "redirect"
    redirect {
      path        = "/new"
      status_code = "HTTP_301"
    }
  }
}
