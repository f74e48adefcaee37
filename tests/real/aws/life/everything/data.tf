data "aws_lb" "web" {
  name = aws_lb.web.name
}

data "aws_lbs" "web" {
  tags       = { Name = "site" }
  depends_on = [aws_lb.web]
}

data "aws_lb_listener" "login" {
  load_balancer_arn = aws_lb_listener.login.load_balancer_arn
  port              = 443
}

data "aws_lb_listener_rule" "cognito" {
  listener_arn = aws_lb_listener_rule.cognito.listener_arn
  priority     = aws_lb_listener_rule.cognito.priority
}

data "aws_lb_target_group" "app" {
  name = aws_lb_target_group.app.name
}

data "aws_lb_trust_store" "ca" {
  name = aws_lb_trust_store.ca.name
}

data "aws_elb" "old" {
  name = aws_elb.old.name
}

# The provider answers these three from tables of its own.
data "aws_lb_hosted_zone_id" "region" {}
data "aws_elb_hosted_zone_id" "region" {}
data "aws_elb_service_account" "region" {}

output "found" {
  value = true
  precondition {
    condition = alltrue([
      data.aws_lb.web.arn == aws_lb.web.arn,
      data.aws_lb.web.vpc_id == var.vpc,
      data.aws_lbs.web.arns == toset([aws_lb.web.arn]),
      data.aws_lb_listener.login.arn == aws_lb_listener.login.arn,
      data.aws_lb_listener_rule.cognito.arn == aws_lb_listener_rule.cognito.arn,
      data.aws_lb_target_group.app.arn == aws_lb_target_group.app.arn,
      data.aws_lb_trust_store.ca.arn == aws_lb_trust_store.ca.arn,
      data.aws_elb.old.dns_name == aws_elb.old.dns_name,
    ])
    error_message = "A data source did not find its resource."
  }
}
