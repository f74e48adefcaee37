"""Every operation of EC2 that is served, against botocore's model."""

import re
from xml.etree import ElementTree

from support.aws_model import (
    ask,
    check_scalar,
    children_by_tag,
    connect,
    judge,
    tag,
)
from support.raceway import raceway


def check_shape(element, shape):
    """EC2 has names of its own on the wire, and botocore passes over what it does not expect."""
    if shape.type_name == "structure":
        members = {each.serialization.get("name", key): each for key, each in shape.members.items()}
        for name, child in children_by_tag(element).items():
            assert name in members, f"{shape.name} has no {name}"
            check_shape(child, members[name])
    elif shape.type_name == "list":
        for child in element:
            assert tag(child) == "item", shape.name
            check_shape(child, shape.member)
    # The model's own text says that a gateway's attachment is "available", but its enum does not.
    elif (shape.name, element.text) != ("AttachmentStatus", "available"):
        assert len(element) == 0, shape.name
        check_scalar(element.text or "", shape)


def judge_ec2(http_response, model, **_):
    root = ElementTree.fromstring(http_response.content)
    if http_response.status_code != 200:
        tags = [element.tag for element in root.iter()]
        assert tags == ["Response", "Errors", "Error", "Code", "Message", "RequestID"]
        return
    assert (tag(root), tag(root[0])) == (f"{model.name}Response", "requestId")
    root.remove(root[0])
    if model.output_shape is None:
        assert [(tag(child), child.text) for child in root] == [("return", "true")]
    else:
        check_shape(root, model.output_shape)


class Ec2:
    """Calls operations by their own names, and each must succeed unless an `error` is wanted."""

    def __init__(self, server):
        self.client = connect(server, "ec2")
        self.client.meta.events.unregister("after-call", judge)
        self.client.meta.events.register("after-call", judge_ec2)

    def __getattr__(self, operation):
        def call(error=None, **parameters):
            result = ask(self.client, operation, parameters)
            assert result.get("Error") == error, operation
            return result

        return call


def tagged(kind):
    return [{"ResourceType": kind, "Tags": [{"Key": "Name", "Value": "<é>"}]}]


def where(name, value):
    return [{"Name": name, "Values": [value]}]


def look_at_the_account(ec2):
    zones = ec2.DescribeAvailabilityZones(Filters=where("state", "available"))["AvailabilityZones"]
    assert [zone["ZoneName"][-1] for zone in zones] == list("abcdef")
    assert len(ec2.DescribeRegions(RegionNames=["eu-west-1"])["Regions"]) == 1
    [default] = ec2.DescribeAccountAttributes(AttributeNames=["default-vpc"])["AccountAttributes"]
    [vpc] = ec2.DescribeVpcs()["Vpcs"]
    assert default["AttributeValues"] == [{"AttributeValue": vpc["VpcId"]}]
    pages = ec2.client.get_paginator("describe_subnets").paginate(MaxResults=5)
    assert [len(page["Subnets"]) for page in pages] == [5, 1]
    ec2.DescribeVpcClassicLink("UnsupportedOperation")
    ec2.DescribeVpcClassicLinkDnsSupport("UnsupportedOperation")


def change_attributes_and_tags(ec2, vpc, subnet):
    ec2.ModifyVpcAttribute(VpcId=vpc, EnableDnsHostnames={"Value": True})
    attribute = ec2.DescribeVpcAttribute(VpcId=vpc, Attribute="enableDnsHostnames")
    assert attribute["EnableDnsHostnames"] == {"Value": True}
    ec2.ModifySubnetAttribute(SubnetId=subnet, MapPublicIpOnLaunch={"Value": True})
    assert ec2.DescribeSubnets(SubnetIds=[subnet])["Subnets"][0]["MapPublicIpOnLaunch"]
    [acl] = ec2.DescribeNetworkAcls(Filters=where("vpc-id", vpc))["NetworkAcls"]
    assert [each["SubnetId"] for each in acl["Associations"]] == [subnet]
    ec2.CreateTags(Resources=[vpc, subnet], Tags=[{"Key": "team", "Value": ""}])
    ec2.DeleteTags(Resources=[vpc], Tags=[{"Key": "team"}])
    tags = ec2.DescribeTags(Filters=where("resource-id", vpc))["Tags"]
    assert tags == [{"ResourceId": vpc, "ResourceType": "vpc", "Key": "Name", "Value": "<é>"}]


def route_out(ec2, vpc, subnet):
    gateway = ec2.CreateInternetGateway()["InternetGateway"]["InternetGatewayId"]
    ec2.AttachInternetGateway(InternetGatewayId=gateway, VpcId=vpc)
    attached = ec2.DescribeInternetGateways(Filters=where("attachment.vpc-id", vpc))
    assert [each["InternetGatewayId"] for each in attached["InternetGateways"]] == [gateway]
    first, second = (ec2.CreateRouteTable(VpcId=vpc)["RouteTable"]["RouteTableId"] for _ in "12")
    route = {"RouteTableId": second, "DestinationIpv6CidrBlock": "::/0"}
    ec2.CreateRoute(**route, EgressOnlyInternetGatewayId="eigw-1")
    ec2.ReplaceRoute(**route, GatewayId=gateway)
    old = ec2.AssociateRouteTable(RouteTableId=first, SubnetId=subnet)["AssociationId"]
    new = ec2.ReplaceRouteTableAssociation(AssociationId=old, RouteTableId=second)
    [table] = ec2.DescribeRouteTables(Filters=where("association.subnet-id", subnet))["RouteTables"]
    assert [each["GatewayId"] for each in table["Routes"]] == ["local", "local", gateway]
    ec2.DeleteRoute(**route)
    ec2.DisassociateRouteTable(AssociationId=new["NewAssociationId"])
    for each in (first, second):
        ec2.DeleteRouteTable(RouteTableId=each)
    ec2.DetachInternetGateway(InternetGatewayId=gateway, VpcId=vpc)
    ec2.DeleteInternetGateway(InternetGatewayId=gateway)


def change_rules(ec2, group, direction):
    peers = {
        "IpRanges": [{"CidrIp": "10.0.0.0/8", "Description": "near"}],
        "Ipv6Ranges": [{"CidrIpv6": "2001:db8::/32"}],
        "PrefixListIds": [{"PrefixListId": "pl-1"}],
        "UserIdGroupPairs": [{"GroupId": group, "UserId": "000000000000"}],
    }
    permission = {"IpProtocol": "udp", "FromPort": 53, "ToPort": 53, **peers}
    request = {"GroupId": group, "IpPermissions": [permission]}
    rules = getattr(ec2, f"AuthorizeSecurityGroup{direction}")(**request)["SecurityGroupRules"]
    [described] = ec2.DescribeSecurityGroups(GroupIds=[group])["SecurityGroups"]
    assert permission in described["IpPermissions" + direction.replace("Ingress", "")]
    rule = {"SecurityGroupRuleId": rules[0]["SecurityGroupRuleId"]}
    change = {"IpProtocol": "udp", "FromPort": 53, "ToPort": 53, "CidrIpv4": "10.0.0.0/8"}
    ec2.ModifySecurityGroupRules(
        GroupId=group, SecurityGroupRules=[{**rule, "SecurityGroupRule": change}]
    )
    getattr(ec2, f"UpdateSecurityGroupRuleDescriptions{direction}")(
        GroupId=group, SecurityGroupRuleDescriptions=[{**rule, "Description": "new"}]
    )
    found = ec2.DescribeSecurityGroupRules(SecurityGroupRuleIds=list(rule.values()))
    assert found["SecurityGroupRules"] == [{**rules[0], "Description": "new"}]
    revoked = getattr(ec2, f"RevokeSecurityGroup{direction}")(**request)
    assert len(revoked["RevokedSecurityGroupRules"]) == len(peers)


def hold_an_address(ec2, elbv2, subnet):
    address = ec2.AllocateAddress(TagSpecifications=tagged("elastic-ip"))["AllocationId"]
    mappings = [{"SubnetId": subnet, "AllocationId": address}]
    created = elbv2.create_load_balancer(Name="edge", Type="network", SubnetMappings=mappings)
    [held] = ec2.DescribeAddresses(AllocationIds=[address])["Addresses"]
    [interface] = ec2.DescribeNetworkInterfaces()["NetworkInterfaces"]
    assert interface["Association"]["PublicIp"] == held["PublicIp"]
    ec2.DescribeAddressesAttribute(AllocationIds=[address], Attribute="domain-name")
    ec2.DisassociateAddress("AuthFailure", AssociationId=held["AssociationId"])
    elbv2.delete_load_balancer(LoadBalancerArn=created["LoadBalancers"][0]["LoadBalancerArn"])
    ec2.ReleaseAddress(AllocationId=address)


def clear_away_an_interface(ec2, elb, subnet, group):
    listeners = [{"Protocol": "TCP", "LoadBalancerPort": 1, "InstancePort": 1}]
    elb.create_load_balancer(
        LoadBalancerName="web", Listeners=listeners, Subnets=[subnet], SecurityGroups=[group]
    )
    elb.delete_load_balancer(LoadBalancerName="web")
    ec2.DeleteSecurityGroup("DependencyViolation", GroupId=group)
    [left] = ec2.DescribeNetworkInterfaces(Filters=where("group-id", group))["NetworkInterfaces"]
    attachment = left["Attachment"]["AttachmentId"]
    ec2.DetachNetworkInterface(AttachmentId=attachment)
    watched = ec2.DescribeNetworkInterfaces(Filters=where("attachment.attachment-id", attachment))
    assert watched["NetworkInterfaces"][0]["Attachment"]["Status"] == "detached"
    ec2.DeleteNetworkInterface(NetworkInterfaceId=left["NetworkInterfaceId"])


def test_every_operation_fits_the_model_and_shows_its_effect(serve):
    server = serve("faults: [{match: elb.DeleteLoadBalancer, settle: failed}]")
    ec2 = Ec2(server)
    look_at_the_account(ec2)
    before = server.state()
    vpc = ec2.CreateVpc(
        CidrBlock="10.0.0.0/16", AmazonProvidedIpv6CidrBlock=True, TagSpecifications=tagged("vpc")
    )["Vpc"]["VpcId"]
    subnet = ec2.CreateSubnet(VpcId=vpc, CidrBlock="10.0.0.0/24")["Subnet"]["SubnetId"]
    group = ec2.CreateSecurityGroup(VpcId=vpc, GroupName="web", Description="Web")["GroupId"]
    change_attributes_and_tags(ec2, vpc, subnet)
    route_out(ec2, vpc, subnet)
    for direction in ("Ingress", "Egress"):
        change_rules(ec2, group, direction)
    hold_an_address(ec2, connect(server, "elbv2"), subnet)
    clear_away_an_interface(ec2, connect(server, "elb"), subnet, group)
    ec2.DeleteSecurityGroup(GroupId=group)
    ec2.DeleteSubnet(SubnetId=subnet)
    ec2.DeleteVpc(VpcId=vpc)
    assert server.state() == before
    served = set(re.findall(r'"(ec2\.[A-Z]\w+)"', raceway("schema").stdout))
    assert {line["call"] for line in server.journal(call="ec2.*")} == served
