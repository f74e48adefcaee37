variable "listener" {}

resource "aws_lb_listener_certificate" "extra" {
  listener_arn    = var.listener
  certificate_arn = "arn:aws:iam::000000000000:server-certificate/extra"
}
