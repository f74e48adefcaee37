resource "aws_vpc" "v" {
  enable_dns_hostnames = true
  tags                 = { Team = "network" }
}

resource "aws_subnet" "s" {
  map_public_ip_on_launch = true
}

resource "aws_security_group" "g" {
  ingress {
    protocol    = "tcp"
    from_port   = 443
    to_port     = 443
    cidr_blocks = ["10.0.0.0/8"]
  }
}
