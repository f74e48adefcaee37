# The network that a configuration typically makes around a balancer. `second` is the update.
variable "second" {
  default = false
}

data "aws_availability_zones" "all" {
  state = "available"
}

data "aws_vpc" "default" {
  default = true
}

data "aws_subnets" "default" {
  filter {
    name   = "vpc-id"
    values = [data.aws_vpc.default.id]
  }
}

resource "aws_vpc" "main" {
  cidr_block                       = "10.0.0.0/16"
  assign_generated_ipv6_cidr_block = true
  enable_dns_hostnames             = !var.second
  tags                             = var.second ? { Name = "main" } : { Name = "main", old = "yes" }
}

resource "aws_subnet" "public" {
  count                   = 2
  vpc_id                  = aws_vpc.main.id
  cidr_block              = cidrsubnet(aws_vpc.main.cidr_block, 8, count.index)
  ipv6_cidr_block         = cidrsubnet(aws_vpc.main.ipv6_cidr_block, 8, count.index)
  availability_zone       = data.aws_availability_zones.all.names[count.index]
  map_public_ip_on_launch = var.second && count.index == 0
}

resource "aws_internet_gateway" "main" {
  vpc_id = aws_vpc.main.id
}

resource "aws_route_table" "inline" {
  vpc_id = aws_vpc.main.id
  tags   = { Name = "inline" }

  route {
    cidr_block = var.second ? "192.0.2.0/24" : "0.0.0.0/0"
    gateway_id = aws_internet_gateway.main.id
  }
}

resource "aws_route_table" "plain" {
  vpc_id = aws_vpc.main.id
}

resource "aws_route" "out" {
  route_table_id         = aws_route_table.plain.id
  destination_cidr_block = "0.0.0.0/0"
  gateway_id             = var.second ? null : aws_internet_gateway.main.id
  nat_gateway_id         = var.second ? "nat-0123456789abcdef0" : null
}

resource "aws_route_table_association" "public" {
  subnet_id      = aws_subnet.public[0].id
  route_table_id = var.second ? aws_route_table.plain.id : aws_route_table.inline.id
}

resource "aws_eip" "spare" {
  domain = "vpc"
}

resource "aws_security_group" "front" {
  name   = "front"
  vpc_id = aws_vpc.main.id

  ingress {
    protocol         = "tcp"
    from_port        = var.second ? 8080 : 80
    to_port          = var.second ? 8080 : 80
    cidr_blocks      = ["0.0.0.0/0"]
    ipv6_cidr_blocks = ["::/0"]
  }
  ingress {
    description = "Pings from within"
    protocol    = "icmp"
    from_port   = 8
    to_port     = -1
    self        = true
  }
}

resource "aws_security_group" "back" {
  name   = "back"
  vpc_id = aws_vpc.main.id
}

resource "aws_security_group_rule" "old_style" {
  security_group_id = aws_security_group.back.id
  type              = "egress"
  protocol          = "-1"
  from_port         = 0
  to_port           = 0
  cidr_blocks       = ["10.0.0.0/8", "192.168.0.0/16"]
  description       = var.second ? "Private ranges" : null
}

resource "aws_vpc_security_group_ingress_rule" "from_front" {
  security_group_id            = aws_security_group.back.id
  referenced_security_group_id = aws_security_group.front.id
  ip_protocol                  = "tcp"
  from_port                    = 8080
  to_port                      = var.second ? 8081 : 8080
  tags                         = { stage = var.second ? "two" : "one" }
}

resource "aws_vpc_security_group_egress_rule" "anywhere" {
  security_group_id = aws_security_group.back.id
  cidr_ipv6         = "::/0"
  ip_protocol       = "-1"
}

# A group in a VPC that EC2 has never heard of, for a balancer in such a subnet.
resource "aws_security_group" "elsewhere" {
  name   = "elsewhere"
  vpc_id = "vpc-0123456789abcdef0"
}

resource "aws_elb" "web" {
  for_each = {
    own     = [slice(aws_subnet.public[*].id, 0, var.second ? 2 : 1), [aws_security_group.front.id]]
    default = [slice(sort(data.aws_subnets.default.ids), 0, 1), null]
    mixed   = [["subnet-0123456789abcdef0"], [aws_security_group.elsewhere.id]]
    literal = [["subnet-0123456789abcdef0"], ["sg-0123456789abcdef0"]]
  }
  name            = each.key
  subnets         = each.value[0]
  security_groups = each.value[1]
  depends_on      = [aws_internet_gateway.main]

  listener {
    lb_port           = 80
    lb_protocol       = "http"
    instance_port     = 8080
    instance_protocol = "http"
  }
}
