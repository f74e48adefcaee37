# The fixtures and one of everything, as modules of one root: each start of the provider takes
# seconds, and its minute of sleep for a balancer is spent once.
data "aws_availability_zones" "all" {}

resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_subnet" "main" {
  count             = 3
  vpc_id            = aws_vpc.main.id
  cidr_block        = "10.0.${count.index}.0/24"
  availability_zone = data.aws_availability_zones.all.names[count.index]
}

resource "aws_security_group" "main" {
  name   = "main"
  vpc_id = aws_vpc.main.id
}

module "alb" {
  source  = "./alb"
  vpc     = aws_vpc.main.id
  subnets = slice(aws_subnet.main[*].id, 0, 2)
  sg      = aws_security_group.main.id
}

module "classic" {
  source  = "./classic"
  subnets = slice(aws_subnet.main[*].id, 0, 2)
  sg      = aws_security_group.main.id
}

module "everything" {
  source  = "./everything"
  vpc     = aws_vpc.main.id
  subnets = aws_subnet.main[*].id
  sg      = aws_security_group.main.id
}

module "vpc" {
  source = "./vpc"
}

# These two name a network that EC2 has never heard of.
module "nlb" {
  source  = "./nlb"
  vpc     = "vpc-0123456789abcdef0"
  subnets = ["subnet-0123456789abcdef0", "subnet-0123456789abcdef1"]
}

module "tg" {
  source = "./tg"
  vpc    = "vpc-0123456789abcdef0"
}
