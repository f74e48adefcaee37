resource "aws_lb_listener_rule" "conditions" {
  listener_arn = aws_lb_listener.login.arn
  priority     = 10

  condition {
    host_header { regex_values = ["^a.*"] }
  }
  condition {
    http_header {
      http_header_name = "X-Team"
      values           = ["web"]
    }
  }
  condition {
    http_request_method { values = ["GET"] }
  }
  condition {
    query_string { value = "beta" }
  }
  condition {
    source_ip { values = ["10.0.0.0/8"] }
  }
  transform {
    type = "url-rewrite"
    url_rewrite_config {
      rewrite {
        regex   = "^/(.*)"
        replace = "/v2/$1"
      }
    }
  }
  action {
    type = "jwt-validation"
    jwt_validation {
      issuer        = "https://login.example.test"
      jwks_endpoint = "https://login.example.test/keys"
    }
  }
  action {
    type = "forward"
    forward {
      target_group {
        arn = aws_lb_target_group.app.arn
      }
      target_group {
        arn = aws_lb_target_group.function.arn
      }
      stickiness {
        enabled  = true
        duration = 60
      }
    }
  }
}

resource "aws_lb_listener_rule" "cognito" {
  listener_arn = aws_lb_listener.login.arn
  priority     = 20

  condition {
    path_pattern { values = ["/admin", "/admin/*"] }
  }
  action {
    type = "authenticate-cognito"
    authenticate_cognito {
      user_pool_arn       = "arn:aws:cognito-idp:us-east-1:000000000000:userpool/us-east-1_a"
      user_pool_client_id = "web"
      user_pool_domain    = "login"
    }
  }
  action {
    type             = "forward"
    target_group_arn = aws_lb_target_group.app.arn
  }
}

resource "aws_lb_listener_certificate" "extra" {
  listener_arn    = aws_lb_listener.login.arn
  certificate_arn = "arn:aws:iam::000000000000:server-certificate/extra"
}

resource "aws_lb_trust_store" "ca" {
  name                             = "ca"
  ca_certificates_bundle_s3_bucket = "pki"
  ca_certificates_bundle_s3_key    = "ca.pem"
  tags                             = { Name = "ca" }
}

resource "aws_lb_trust_store_revocation" "list" {
  trust_store_arn       = aws_lb_trust_store.ca.arn
  revocations_s3_bucket = "pki"
  revocations_s3_key    = "ca.crl"
}
