variable "listener" {}
variable "priority" { default = null }

resource "aws_lb_listener_rule" "health" {
  listener_arn = var.listener
  priority     = var.priority
  condition {
    path_pattern { values = ["/health"] }
  }
  action {
    type = "fixed-response"
    fixed_response {
      content_type = "text/plain"
      status_code  = "200"
    }
  }
}
