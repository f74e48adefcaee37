# One of each sort of balancer, group, listener and target, with settings that must read back as set.
locals {
  subnets     = slice(var.subnets, 0, 2)
  certificate = "arn:aws:acm:us-east-1:000000000000:certificate/11111111-2222-3333-4444-555555555555"
}

resource "aws_lb" "web" {
  name            = "site"
  subnets         = local.subnets
  security_groups = [var.sg]
  idle_timeout    = 120
  tags            = { Name = "site" }

  access_logs {
    enabled = true
    bucket  = "logs"
  }
  ipam_pools {
    ipv4_ipam_pool_id = "ipam-pool-0123456789abcdef0"
  }
  minimum_load_balancer_capacity {
    capacity_units = 100
  }
}

resource "aws_lb" "edge" {
  name               = "edge"
  load_balancer_type = "network"
  security_groups    = [var.sg]

  enforce_security_group_inbound_rules_on_private_link_traffic = "off"

  subnet_mapping {
    subnet_id     = local.subnets[0]
    allocation_id = "eipalloc-0123456789abcdef0"
  }
  minimum_load_balancer_capacity {
    capacity_units = 2750
  }
}

resource "aws_lb" "firewall" {
  name               = "firewall"
  load_balancer_type = "gateway"
  subnets            = local.subnets
}

resource "aws_lb_target_group" "app" {
  name                          = "site"
  protocol                      = "HTTP"
  port                          = 8080
  vpc_id                        = var.vpc
  slow_start                    = 30
  deregistration_delay          = 10
  load_balancing_algorithm_type = "round_robin"

  stickiness {
    type = "lb_cookie"
  }
  health_check {
    path    = "/up"
    matcher = "200-299"
  }
}

resource "aws_lb_target_group" "grpc" {
  name             = "grpc"
  protocol         = "HTTPS"
  protocol_version = "GRPC"
  port             = 8443
  vpc_id           = var.vpc
  target_type      = "ip"
}

resource "aws_lb_target_group" "function" {
  name                               = "function"
  target_type                        = "lambda"
  lambda_multi_value_headers_enabled = true
}

resource "aws_lb_target_group" "stream" {
  for_each          = toset(["TCP", "UDP"])
  name              = lower(each.key)
  protocol          = each.key
  port              = 53
  vpc_id            = var.vpc
  proxy_protocol_v2 = true

  stickiness {
    type = "source_ip"
  }
  health_check {
    protocol = "TCP"
  }
}

resource "aws_lb_target_group" "appliance" {
  name     = "appliance"
  protocol = "GENEVE"
  port     = 6081
  vpc_id   = var.vpc
}

resource "aws_lb_listener" "redirect" {
  load_balancer_arn = aws_lb.web.arn
  port              = 80

  default_action {
    type = "redirect"
    redirect {
      protocol    = "HTTPS"
      port        = "443"
      status_code = "HTTP_301"
    }
  }
}

resource "aws_lb_listener" "weighted" {
  load_balancer_arn = aws_lb.web.arn
  port              = 81
  tags              = { Name = "weighted" }

  default_action {
    type = "forward"
    forward {
      target_group {
        arn    = aws_lb_target_group.app.arn
        weight = 9
      }
      target_group {
        arn = aws_lb_target_group.function.arn
      }
    }
  }
}

resource "aws_lb_listener" "fixed" {
  load_balancer_arn = aws_lb.web.arn
  port              = 82

  default_action {
    type = "fixed-response"
    fixed_response {
      content_type = "text/html"
      message_body = "<p>Tea & biscuits</p>\r\n"
      status_code  = "404"
    }
  }
}

resource "aws_lb_listener" "login" {
  load_balancer_arn = aws_lb.web.arn
  protocol          = "HTTPS"
  port              = 443
  certificate_arn   = local.certificate

  routing_http_response_x_frame_options_header_value = "DENY"

  mutual_authentication {
    mode            = "verify"
    trust_store_arn = aws_lb_trust_store.ca.arn
  }

  default_action {
    type = "authenticate-oidc"
    authenticate_oidc {
      issuer                 = "https://login.example.test"
      authorization_endpoint = "https://login.example.test/authorize"
      token_endpoint         = "https://login.example.test/token"
      user_info_endpoint     = "https://login.example.test/user"
      client_id              = "web"
      client_secret          = "not-a-secret"

      authentication_request_extra_params = { prompt = "login" }
    }
  }
  default_action {
    type             = "forward"
    target_group_arn = aws_lb_target_group.grpc.arn
  }
}

resource "aws_lb_listener" "tls" {
  load_balancer_arn = aws_lb.edge.arn
  protocol          = "TLS"
  port              = 853
  certificate_arn   = local.certificate
  alpn_policy       = "HTTP2Preferred"

  default_action {
    type             = "forward"
    target_group_arn = aws_lb_target_group.stream["TCP"].arn
  }
}

resource "aws_lb_listener" "udp" {
  load_balancer_arn = aws_lb.edge.arn
  protocol          = "UDP"
  port              = 53

  default_action {
    type             = "forward"
    target_group_arn = aws_lb_target_group.stream["UDP"].arn
  }
}

resource "aws_lb_listener" "gateway" {
  load_balancer_arn        = aws_lb.firewall.arn
  tcp_idle_timeout_seconds = 600

  default_action {
    type             = "forward"
    target_group_arn = aws_lb_target_group.appliance.arn
  }
}

resource "aws_lb_target_group_attachment" "instance" {
  target_group_arn = aws_lb_target_group.app.arn
  target_id        = "i-0123456789abcdef0"
  port             = 9090
}

resource "aws_lb_target_group_attachment" "function" {
  target_group_arn = aws_lb_target_group.function.arn
  target_id        = "arn:aws:lambda:us-east-1:000000000000:function:hello"
}

resource "aws_lb_target_group" "balancer" {
  name        = "balancer"
  target_type = "alb"
  protocol    = "TCP"
  port        = aws_lb_listener.fixed.port
  vpc_id      = var.vpc
}

resource "aws_lb_target_group_attachment" "balancer" {
  target_group_arn = aws_lb_target_group.balancer.arn
  target_id        = aws_lb.web.arn
}
