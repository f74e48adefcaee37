resource "aws_elb" "old" {
  name                = "old"
  subnets             = local.subnets
  security_groups     = [var.sg]
  connection_draining = true

  dynamic "listener" {
    for_each = { 25 = "tcp", 80 = "http", 81 = "http", 443 = "https", 444 = "https" }
    content {
      lb_port            = listener.key
      lb_protocol        = listener.value
      instance_port      = 8000 + listener.key
      instance_protocol  = listener.value
      ssl_certificate_id = listener.value == "https" ? local.certificate : null
    }
  }
}

resource "aws_elb_attachment" "instance" {
  elb      = aws_elb.old.id
  instance = "i-0123456789abcdef0"
}

resource "aws_lb_cookie_stickiness_policy" "cookie" {
  name                     = "cookie"
  load_balancer            = aws_elb.old.id
  lb_port                  = 80
  cookie_expiration_period = 600
}

resource "aws_app_cookie_stickiness_policy" "session" {
  name          = "session"
  load_balancer = aws_elb.old.id
  lb_port       = 81
  cookie_name   = "SESSION"
}

resource "aws_lb_ssl_negotiation_policy" "tls" {
  name          = "tls"
  load_balancer = aws_elb.old.id
  lb_port       = 443

  attribute {
    name  = "Protocol-TLSv1.2"
    value = "true"
  }
  attribute {
    name  = "ECDHE-RSA-AES128-GCM-SHA256"
    value = "true"
  }
}

resource "aws_load_balancer_policy" "reference" {
  load_balancer_name = aws_elb.old.name
  policy_name        = "reference"
  policy_type_name   = "SSLNegotiationPolicyType"

  policy_attribute {
    name  = "Reference-Security-Policy"
    value = "ELBSecurityPolicy-TLS-1-2-2017-01"
  }
}

resource "aws_load_balancer_listener_policy" "reference" {
  load_balancer_name = aws_elb.old.name
  load_balancer_port = 444
  policy_names       = [aws_load_balancer_policy.reference.policy_name]
}

resource "aws_load_balancer_policy" "proxy" {
  load_balancer_name = aws_elb.old.name
  policy_name        = "proxy"
  policy_type_name   = "ProxyProtocolPolicyType"

  policy_attribute {
    name  = "ProxyProtocol"
    value = "true"
  }
}

resource "aws_load_balancer_backend_server_policy" "proxy" {
  load_balancer_name = aws_elb.old.name
  instance_port      = 8025
  policy_names       = [aws_load_balancer_policy.proxy.policy_name]
}

# This resource takes every backend port of its balancer for its own.
resource "aws_elb" "mail" {
  name               = "mail"
  availability_zones = ["us-east-1a"]

  listener {
    lb_port           = 25
    lb_protocol       = "tcp"
    instance_port     = 25
    instance_protocol = "tcp"
  }
}

resource "aws_proxy_protocol_policy" "mail" {
  load_balancer  = aws_elb.mail.name
  instance_ports = ["25"]
}
