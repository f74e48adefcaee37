#include "apis/aws/support/network.h"

#define CREATE(options) "ec2.CreateDhcpOptions", "{DhcpConfiguration: " options "}"
#define DELETE(name) "ec2.DeleteDhcpOptions", "{DhcpOptionsId: " name "}"
#define MAIN_HAS(options)                                                                          \
    "ec2.DescribeVpcs", "{VpcId: main}", "{vpcSet: [{dhcpOptionsId: " options "}]}"

TEST(a_set_stays_while_a_vpc_has_it)
{
    static const struct step steps[] = {
        {"ec2.DescribeDhcpOptions", "{Filter: {Name: value, Value: ec2.internal}}",
         "{dhcpOptionsSet: [{dhcpOptionsId: default}]}"},
        {DELETE("default"), "DependencyViolation: dependencies"},
        {CREATE("{Key: colour, Value: red}"), "InvalidParameterValue: colour"},
        {CREATE("{Key: domain-name}"), "InvalidParameterValue: with a value"},
        {CREATE("{ntp-servers: '10.0.0.1, 10.0.0.2'}"),
         "{dhcpOptions: {dhcpConfigurationSet: [{valueSet: [{value: 10.0.0.1}, {value: "
         "10.0.0.2}]}]}}"},
        {"ec2.AssociateDhcpOptions", "{VpcId: main, DhcpOptionsId: dopt-1}",
         "InvalidDhcpOptionsId.Malformed: did not make it"},
        {"ec2.AssociateDhcpOptions", "{VpcId: main, DhcpOptionsId: dhcp}", "{}"},
        {MAIN_HAS("dhcp")},
        {DELETE("dhcp"), "DependencyViolation: dependencies"},
        {"ec2.AssociateDhcpOptions", "{VpcId: main, DhcpOptionsId: default}", "{}"},
        {DELETE("dhcp"), "{}"},
    };
    CHECK_STEPS(harness_start(GIVEN_NETWORK), steps);
}
