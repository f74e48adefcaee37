#include "apis/aws/traits.h"

#include <fnmatch.h>

#include "apis/aws/service.h"
#include "base/read.h"

#define EC2_FIELDS                                                                                 \
    WORDS("Description.State", "Description.Status", "Description.CidrBlock",                      \
          "Description.CidrIpv4", "Description.IpProtocol", "Description.FromPort",                \
          "Description.ToPort", "AclAssociation.NetworkAclId", "Description.TagSet")

static const struct kind_traits kinds[] = {
    {"elbv2.loadbalancers", "load balancer",
     WORDS("Description.Type", "Description.Scheme", "Description.State.Code",
           "Description.IpAddressType", "Description.SecurityGroups",
           "Description.AvailabilityZones.SubnetId", "Tags", "Attributes")},
    {"elbv2.targetgroups", "target group",
     WORDS("Description.Protocol", "Description.Port", "Description.TargetType",
           "Description.HealthCheckProtocol", "Description.HealthCheckPort",
           "Description.HealthCheckIntervalSeconds", "Description.HealthyThresholdCount",
           "Description.UnhealthyThresholdCount", "Tags", "Attributes")},
    {"elbv2.listeners", "listener",
     WORDS("Description.Protocol", "Description.Port", "Description.SslPolicy",
           "Description.DefaultActions.Type", "Description.DefaultActions.TargetGroupArn", "Tags")},
    {"elbv2.rules", "listener rule",
     WORDS("Description.Priority", "Description.Conditions.Field", "Description.Actions.Type",
           "Description.Actions.TargetGroupArn", "Tags")},
    {"elbv2.targets", "target", WORDS("TargetHealth.State", "TargetHealth.Reason")},
    {"elbv2.truststores", "trust store", WORDS("Description.Status", "Tags")},
    {"elb.loadbalancers", "load balancer",
     WORDS("Description.Scheme", "Description.Subnets", "Description.SecurityGroups",
           "Description.Instances.InstanceId", "Description.ListenerDescriptions.Listener.Protocol",
           "Description.ListenerDescriptions.Listener.LoadBalancerPort",
           "Description.ListenerDescriptions.Listener.InstancePort",
           "Description.ListenerDescriptions.PolicyNames", "Tags", "Attributes")},
    {"ec2.networkinterfaces", "network interface", EC2_FIELDS},
    {"ec2.addresses", "address", EC2_FIELDS},
    {"ec2.vpcs", "VPC",
     WORDS("Description.State", "Description.CidrBlock",
           "Description.CidrBlockAssociationSet.CidrBlock", "Description.DhcpOptionsId",
           "Description.TagSet")},
    {"ec2.subnets", "subnet", EC2_FIELDS},
    {"ec2.securitygroups", "security group", EC2_FIELDS},
    {"ec2.securitygrouprules", "security group rule", EC2_FIELDS},
    {"ec2.internetgateways", "internet gateway", EC2_FIELDS},
    {"ec2.routetables", "route table", EC2_FIELDS},
    {"ec2.networkacls", "network ACL", WORDS("Description.EntrySet", "Description.TagSet")},
    {"ec2.natgateways", "NAT gateway",
     WORDS("Description.State", "Description.ConnectivityType", "Description.FailureCode",
           "Description.TagSet")},
    {"ec2.egressonlyinternetgateways", "egress-only internet gateway", EC2_FIELDS},
    {"ec2.vpcendpoints", "VPC endpoint",
     WORDS("Description.State", "Description.VpcEndpointType", "Description.ServiceName",
           "Description.SubnetIdSet", "Description.GroupSet.GroupId",
           "Description.PrivateDnsEnabled", "Description.TagSet")},
    {"ec2.dhcpoptions", "DHCP option set",
     WORDS("Description.DhcpConfigurationSet.Key", "Description.TagSet")},
    {"iam.servercertificates", "server certificate",
     WORDS("Description.Path", "Description.Expiration", "Tags")},
    {0},
};

static bool owns(const char *name)
{
    for (const struct aws_service *const *service = aws_services; *service != NULL; service++)
        if (text_after(text_after(name, (*service)->prefix), ".") != NULL)
            return true;
    return false;
}

static bool is_idempotent(const char *operation UNUSED)
{
    return true;
}

/* Other operations concern whatever their parameters name, which may be of several kinds. */
static const char *object_form(UNUSED void *state, const char *name)
{
    static const char *const forms[][2] = {
        {"elbv2.@(CreateListener|listeners?(@*))", "BALANCER/PORT"},
        {"elbv2.@(CreateRule|rules?(@*))", "BALANCER/PORT/PRIORITY"},
        {"elbv2.@(Create@(LoadBalancer|TargetGroup)|@(loadbalancers|targetgroups)?(@*))", "NAME"},
        {"elb.*", "NAME"},
    };
    for (size_t i = 0; i < COUNT(forms); i++)
        if (fnmatch(forms[i][0], name, FNM_EXTMATCH) == 0)
            return forms[i][1];
    return NULL;
}

static unsigned effects(UNUSED void *state, const char *name)
{
    for (const struct aws_service *const *service = aws_services; *service != NULL; service++) {
        const char *action = text_after(text_after(name, (*service)->prefix), ".");
        const struct aws_operation *operation =
            action ? aws_find_operation(*service, action) : NULL;
        if (operation != NULL)
            return 1U << operation->effect;
    }
    return 0;
}

/* AWS has no version checks: the later of two writes wins, and no client can tell. */
const struct api_traits aws_traits = {
    .owns = owns,
    .kinds = kinds,
    .transient_error = API_ERROR_UNAVAILABLE,
    .is_idempotent = is_idempotent,
    .object_form = object_form,
    .effects = effects,
    .has_short_operations = true,
};
