"""Every operation of EC2 that is served, against botocore's model."""

import re
from xml.etree import ElementTree

from support.aws_model import (
    SESSION,
    ask,
    check_scalar,
    children_by_tag,
    connect,
    judge,
    tag,
)
from support.raceway import raceway

# What EC2 sends, by the text of its model or by what Terraform waits for, though no enum has it.
OUTSIDE_ENUMS = {
    "AttachmentStatus": ("available",),
    "NetworkInterfaceType": ("nat_gateway",),
    "State": ("pending", "available"),
}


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
    elif element.text not in OUTSIDE_ENUMS.get(shape.name, ()):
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


def filter_traffic(ec2, vpc, subnet):
    [default] = ec2.DescribeNetworkAcls(Filters=where("vpc-id", vpc))["NetworkAcls"]
    acl = ec2.CreateNetworkAcl(VpcId=vpc)["NetworkAcl"]["NetworkAclId"]
    entry = {"NetworkAclId": acl, "RuleNumber": 1, "Egress": False}
    allow = {**entry, "RuleAction": "allow", "CidrBlock": "0.0.0.0/0"}
    ec2.CreateNetworkAclEntry(**allow, Protocol="6", PortRange={"From": 1, "To": 2})
    ec2.ReplaceNetworkAclEntry(**allow, Protocol="1", IcmpTypeCode={"Type": 8, "Code": -1})
    association = default["Associations"][0]["NetworkAclAssociationId"]
    moved = ec2.ReplaceNetworkAclAssociation(AssociationId=association, NetworkAclId=acl)
    [found] = ec2.DescribeNetworkAcls(Filters=where("entry.icmp.type", "8"))["NetworkAcls"]
    assert [each["SubnetId"] for each in found["Associations"]] == [subnet]
    ec2.DeleteNetworkAclEntry(**entry)
    ec2.ReplaceNetworkAclAssociation(
        AssociationId=moved["NewAssociationId"], NetworkAclId=default["NetworkAclId"]
    )
    ec2.DeleteNetworkAcl(NetworkAclId=acl)


def change_blocks_and_options(ec2, vpc, subnet):
    added = ec2.AssociateVpcCidrBlock(VpcId=vpc, CidrBlock="10.1.0.0/16")["CidrBlockAssociation"]
    [described] = ec2.DescribeVpcs(VpcIds=[vpc])["Vpcs"]
    assert described["CidrBlockAssociationSet"][1] == added
    ec2.DisassociateVpcCidrBlock(AssociationId=added["AssociationId"])
    block = described["Ipv6CidrBlockAssociationSet"][0]["Ipv6CidrBlock"].replace("/56", "/64")
    added = ec2.AssociateSubnetCidrBlock(SubnetId=subnet, Ipv6CidrBlock=block)
    ec2.DisassociateSubnetCidrBlock(
        AssociationId=added["Ipv6CidrBlockAssociation"]["AssociationId"]
    )
    wanted = [{"Key": "domain-name", "Values": ["example.com"]}]
    options = ec2.CreateDhcpOptions(DhcpConfigurations=wanted)["DhcpOptions"]
    own = options["DhcpOptionsId"]
    assert ec2.DescribeDhcpOptions(DhcpOptionsIds=[own])["DhcpOptions"] == [options]
    for each in (own, "default"):
        ec2.AssociateDhcpOptions(VpcId=vpc, DhcpOptionsId=each)
        assert ec2.DescribeVpcs(VpcIds=[vpc])["Vpcs"][0]["DhcpOptionsId"] == each
    ec2.DeleteDhcpOptions(DhcpOptionsId=own)


def use_one_way_gateways(ec2, vpc, subnet):
    address = ec2.AllocateAddress()
    created = ec2.CreateNatGateway(SubnetId=subnet, AllocationId=address["AllocationId"])
    nat = created["NatGateway"]["NatGatewayId"]
    ec2.client.get_waiter("nat_gateway_available").wait(NatGatewayIds=[nat])
    [interface] = ec2.DescribeNetworkInterfaces()["NetworkInterfaces"]
    [held] = ec2.DescribeAddresses(PublicIps=[address["PublicIp"]])["Addresses"]
    assert held["NetworkInterfaceId"] == interface["NetworkInterfaceId"]
    ec2.DeleteNatGateway(NatGatewayId=nat)
    ec2.DescribeNatGateways("NatGatewayNotFound", NatGatewayIds=[nat])
    ec2.ReleaseAddress(AllocationId=address["AllocationId"])
    gateway = ec2.CreateEgressOnlyInternetGateway(VpcId=vpc)["EgressOnlyInternetGateway"]
    assert ec2.DescribeEgressOnlyInternetGateways()["EgressOnlyInternetGateways"] == [gateway]
    ec2.DeleteEgressOnlyInternetGateway(
        EgressOnlyInternetGatewayId=gateway["EgressOnlyInternetGatewayId"]
    )


def use_an_endpoint(ec2, vpc, subnet):
    services = ec2.DescribeVpcEndpointServices(Filters=where("service-type", "Gateway"))
    names = [each["PrefixListName"] for each in ec2.DescribePrefixLists()["PrefixLists"]]
    assert services["ServiceNames"] == names
    created = ec2.CreateVpcEndpoint(VpcId=vpc, ServiceName=names[0], VpcEndpointType="Interface")
    endpoint = created["VpcEndpoint"]["VpcEndpointId"]
    ec2.ModifyVpcEndpoint(VpcEndpointId=endpoint, AddSubnetIds=[subnet])
    assert ec2.DescribeVpcEndpoints()["VpcEndpoints"][0]["SubnetIds"] == [subnet]
    assert ec2.DeleteVpcEndpoints(VpcEndpointIds=[endpoint]) == {"Unsuccessful": []}


def served():
    return set(re.findall(r'"ec2\.([A-Z]\w+)"', raceway("schema").stdout))


def test_every_filter_that_the_model_documents_is_known(serve):
    ec2, model, tried = Ec2(serve()), SESSION.get_service_model("ec2"), 0
    for operation in served() - {"DescribeVpcClassicLink"}:
        members = model.operation_model(operation).input_shape.members
        for key in members.keys() & {"Filter", "Filters"}:
            for name in re.findall(r"<li>\s*<p>\s*<code>([^<]+)<", members[key].documentation):
                getattr(ec2, operation)(**{key: where("tag:a" if name == "tag" else name, "a")})
                tried += 1
    assert tried > 200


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
    for use in (filter_traffic, change_blocks_and_options, use_one_way_gateways, use_an_endpoint):
        use(ec2, vpc, subnet)
    hold_an_address(ec2, connect(server, "elbv2"), subnet)
    clear_away_an_interface(ec2, connect(server, "elb"), subnet, group)
    ec2.DeleteSecurityGroup(GroupId=group)
    ec2.DeleteSubnet(SubnetId=subnet)
    ec2.DeleteVpc(VpcId=vpc)
    assert server.state() == before
    assert {line["call"][4:] for line in server.journal(call="ec2.*")} == served()
