resource "aws_lb" "web" {
  subnets         = var.subnets
  ip_address_type = "dualstack"
  ipam_pools {
    ipv4_ipam_pool_id = "ipam-pool-0123456789abcdef1"
  }
  minimum_load_balancer_capacity {
    capacity_units = 300
  }
}

# An override removes a block by making none of it.
resource "aws_lb" "edge" {
  dynamic "minimum_load_balancer_capacity" {
    for_each = []
    content {
      capacity_units = 0
    }
  }
}

resource "aws_lb_target_group" "app" {
  slow_start                    = 0
  load_balancing_algorithm_type = "least_outstanding_requests"
}

resource "aws_lb_listener" "login" {
  ssl_policy = "ELBSecurityPolicy-TLS13-1-2-2021-06"
  mutual_authentication {
    mode = "passthrough"
  }
}

resource "aws_lb_listener_rule" "conditions" {
  transform {
    type = "host-header-rewrite"
    host_header_rewrite_config {
      rewrite {
        regex   = "^www\\.(.*)"
        replace = "$1"
      }
    }
  }
}

resource "aws_lb_listener_certificate" "extra" {
  certificate_arn = "arn:aws:iam::000000000000:server-certificate/renewed"
}

resource "aws_lb_trust_store" "ca" {
  ca_certificates_bundle_s3_key = "renewed.pem"
}

resource "aws_elb" "old" {
  subnets = slice(var.subnets, 1, 3)
}

resource "aws_lb_cookie_stickiness_policy" "cookie" {
  cookie_expiration_period = 60
}
