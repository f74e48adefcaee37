variable "balancer" {}
variable "certificate" {}

resource "aws_lb_listener" "https" {
  load_balancer_arn = var.balancer
  protocol          = "HTTPS"
  port              = 443
  certificate_arn   = "arn:aws:iam::000000000000:server-certificate/${var.certificate}"
  default_action {
    type = "fixed-response"
    fixed_response {
      content_type = "text/plain"
      status_code  = "404"
    }
  }
}
