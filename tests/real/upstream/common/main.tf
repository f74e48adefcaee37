# Common resources over every protocol. Apply with v=1, then v=2 (updates in place), then destroy.
variable "v" {
  type    = number
  default = 1
}
locals {
  tags  = { rev = "v${var.v}" }
  trust = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "lambda.amazonaws.com" } }] })
  allow = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "s3:GetObject", Resource = "arn:aws:s3:::v${var.v}/*" }] })
}
resource "aws_iam_role" "x" {
  name               = "demo-role"
  description        = "v${var.v}"
  assume_role_policy = local.trust
  tags               = local.tags
}
resource "aws_iam_policy" "x" {
  name   = "demo-policy"
  policy = local.allow
}
resource "aws_iam_role_policy_attachment" "x" {
  role       = aws_iam_role.x.name
  policy_arn = aws_iam_policy.x.arn
}
resource "aws_iam_instance_profile" "x" {
  name = "demo-profile"
  role = aws_iam_role.x.name
  tags = local.tags
}
resource "aws_s3_bucket" "x" {
  bucket = "demo-bucket"
}
resource "aws_s3_bucket_policy" "x" {
  bucket = aws_s3_bucket.x.id
  policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Principal = { AWS = aws_iam_role.x.arn }, Action = "s3:GetObject", Resource = "${aws_s3_bucket.x.arn}/v${var.v}/*" }] })
}
resource "aws_sqs_queue" "x" {
  name          = "demo-queue"
  delay_seconds = var.v
  tags          = local.tags
}
resource "aws_sns_topic" "x" {
  name         = "demo-topic"
  display_name = "v${var.v}"
  tags         = local.tags
}
resource "aws_acm_certificate" "x" {
  domain_name       = "www.demo.test"
  validation_method = "DNS"
  tags              = local.tags
}
resource "aws_route53_zone" "x" {
  name    = "demo.test"
  comment = "v${var.v}"
}
resource "aws_route53_record" "x" {
  zone_id = aws_route53_zone.x.zone_id
  name    = "www.demo.test"
  type    = "A"
  ttl     = 60 * var.v
  records = ["192.0.2.1"]
}
resource "aws_lambda_function" "x" {
  function_name = "demo-function"
  role          = aws_iam_role.x.arn
  filename      = "f.zip" # the test makes it
  handler       = "f.h"
  runtime       = "python3.12"
  timeout       = 10 + var.v
}
resource "aws_cloudwatch_log_group" "x" {
  name              = "/demo/logs"
  retention_in_days = var.v == 1 ? 1 : 3
  tags              = local.tags
}
resource "aws_dynamodb_table" "x" {
  name           = "demo-table"
  hash_key       = "id"
  read_capacity  = var.v
  write_capacity = 1
  attribute {
    name = "id"
    type = "S"
  }
}
resource "aws_security_group" "x" {
  name = "demo-group"
  tags = local.tags
}
resource "aws_security_group_rule" "x" {
  security_group_id = aws_security_group.x.id
  type              = "ingress"
  protocol          = "tcp"
  from_port         = 80 + var.v
  to_port           = 80 + var.v
  cidr_blocks       = ["10.0.0.0/8"]
}
resource "aws_kms_key" "x" {
  description = "v${var.v}"
}
resource "aws_ssm_parameter" "x" {
  name  = "/demo/param"
  type  = "String"
  value = "v${var.v}"
}
