/* Seeded tests of what must hold for any sequence of calls on a network and its balancers. */
#include "apis/aws/ec2/filter.h"
#include "apis/aws/support/network.h"

enum {
    SITES = 2,
    STEPS = 200,
    IDS_KEPT = 2,
};

/* In `with`, @ is the site's name, # a digit, and $ with a letter one of the last ids of a kind. */
static const char *const moves[][2] = {
    {"ec2.CreateSubnet", "{VpcId: @, CidrBlock: 10.0.#.0/24}"},
    {"ec2.CreateSubnet", "{VpcId: @, CidrBlock: 10.0.#.0/24, Tags: {Name: same}}"},
    {"ec2.CreateSecurityGroup", "{VpcId: @, GroupName: g#, GroupDescription: x}"},
    {"ec2.CreateRouteTable", "{VpcId: @}"},
    {"ec2.AssociateRouteTable", "{RouteTableId: $r, SubnetId: $s}"},
    {"ec2.AuthorizeSecurityGroupIngress",
     "{GroupId: $g, IpPermissions: {IpProtocol: -1, Groups: {GroupId: $g}}}"},
    {"ec2.RevokeSecurityGroupIngress",
     "{GroupId: $g, IpPermissions: {IpProtocol: -1, Groups: {GroupId: $g}}}"},
    {"ec2.CreateNetworkAcl", "{VpcId: @}"},
    {"ec2.DeleteNetworkAcl", "{NetworkAclId: $a}"},
    {"ec2.CreateNatGateway", "{SubnetId: $s, ConnectivityType: private}"},
    {"ec2.DeleteNatGateway", "{NatGatewayId: $n}"},
    {"ec2.CreateVpcEndpoint",
     "{VpcId: @, ServiceName: com.amazonaws.us-east-1.s3, RouteTableId: $r}"},
    {"ec2.CreateVpcEndpoint",
     "{VpcId: @, ServiceName: com.amazonaws.us-east-1.sqs, VpcEndpointType: Interface, "
     "PrivateDnsEnabled: false, SubnetId: $s}"},
    {"ec2.ModifyVpcEndpoint", "{VpcEndpointId: $e, AddSubnetId: $s, RemoveSubnetId: $s}"},
    {"ec2.ModifyVpcEndpoint", "{VpcEndpointId: $e, AddRouteTableId: $r, RemoveRouteTableId: $r}"},
    {"ec2.DeleteVpcEndpoints", "{VpcEndpointId: $e}"},
    {"ec2.CreateTags", "{ResourceId: [$s, $g], Tags: {k: #}}"},
    {"ec2.DescribeSubnets", "{SubnetId: $s}"},
    {"ec2.DescribeSecurityGroups", "{GroupId: $g}"},
    {"ec2.DeleteSubnet", "{SubnetId: $s}"},
    {"ec2.DeleteSecurityGroup", "{GroupId: $g}"},
    {"ec2.DeleteRouteTable", "{RouteTableId: $r}"},
    {"elb.CreateLoadBalancer",
     "{LoadBalancerName: @, Subnets: $s, SecurityGroups: $g, Listeners: " HTTP_80 "}"},
    {"elb.CreateLoadBalancer", "{LoadBalancerName: @, Subnets: $s, Listeners: " HTTP_80 "}"},
    {"elb.AttachLoadBalancerToSubnets", "{LoadBalancerName: @, Subnets: $s}"},
    {"elb.DetachLoadBalancerFromSubnets", "{LoadBalancerName: @, Subnets: $s}"},
    {"elb.ApplySecurityGroupsToLoadBalancer", "{LoadBalancerName: @, SecurityGroups: $g}"},
    {"elb.RegisterInstancesWithLoadBalancer",
     "{LoadBalancerName: @, Instances: {InstanceId: i-#}}"},
    {"elb.DeregisterInstancesFromLoadBalancer",
     "{LoadBalancerName: @, Instances: {InstanceId: i-#}}"},
    {"elb.DescribeInstanceHealth", "{LoadBalancerName: @}"},
    {"elb.DeleteLoadBalancer", "{LoadBalancerName: @}"},
};

static const struct {
    char letter;
    const char *path, *missing;
} kept_kinds[] = {
    {'s', "subnet.subnetId", "subnet-8ace3000000000000"},
    {'a', "networkAcl.networkAclId", "acl-8ace3000000000000"},
    {'n', "natGateway.natGatewayId", "nat-8ace3000000000000"},
    {'e', "vpcEndpoint.vpcEndpointId", "vpce-8ace3000000000000"},
    {'g', "groupId", "sg-8ace3000000000000"},
    {'r', "routeTable.routeTableId", "rtb-8ace3000000000000"},
};

static const char scenario[] =
    "clock: manual\naws: {quotas: false}\ngiven:\n"
    "- {call: ec2.CreateVpc, with: {CidrBlock: 10.0.0.0/16, Tags: {Name: one}}}\n"
    "- {call: ec2.CreateVpc, with: {CidrBlock: 10.0.0.0/16, Tags: {Name: two}}}\n"
    "faults:\n"
    "- {match: [ec2.*, elb.*], effect: write, times: always, probability: 0.3, lag: {calls: 1}}\n"
    "- {match: [elb.De*, elb.Register*], times: always, settle: {calls: 2}}\n";

/* A client that works in one VPC, with one balancer. */
struct site {
    const char *name;
    uint64_t seed;
    const char *ids[COUNT(kept_kinds)][IDS_KEPT];
    size_t taken;
    struct buffer transcript;
};

static void fill_in(struct site *site, const char *pattern, struct buffer *with)
{
    for (const char *at = pattern; *at != '\0'; at++) {
        size_t kind = 0;
        while (*at == '$' && kept_kinds[kind].letter != at[1])
            kind++;
        const char *id = site->ids[kind][test_random(&site->seed, IDS_KEPT)];
        if (*at == '@')
            buffer_add(with, site->name);
        else if (*at == '#')
            buffer_add_number(with, (long long)test_random(&site->seed, 10));
        else if (*at == '$')
            buffer_add(with, id != NULL ? id : kept_kinds[kind].missing);
        else
            buffer_append(with, at, 1);
        at += *at == '$';
    }
}

static void take_step(struct harness *harness, struct site *site)
{
    const struct store *store = &harness->simulator.engine->scenario.world.store;
    const char *const *move = moves[test_random(&site->seed, COUNT(moves))];
    struct buffer with = {0};
    fill_in(site, move[1], &with);
    size_t works = harness->simulator.engine->scenario.world.works.count;
    uint64_t revision = store->revision;
    struct answer *answer = elb_send(harness, move[0], with.data);
    buffer_free(&with);
    /* Even a refused call can close the window that some work was waiting for. */
    if (answer->status != 200 && works == harness->simulator.engine->scenario.world.works.count)
        CHECK_INT(store->revision, revision);
    json_t *result = aws_result(answer);
    buffer_add_json(&site->transcript, result);
    for (size_t kind = 0; strstr(move[0], "Create") != NULL && kind < COUNT(kept_kinds); kind++)
        if (value_text_at(result, kept_kinds[kind].path) != NULL)
            site->ids[kind][test_random(&site->seed, IDS_KEPT)] =
                value_text_at(result, kept_kinds[kind].path);
    site->taken++;
}

/* Adds each of EC2's ids in `value` to the keys of `ids`. */
static void gather_ids(json_t *value, json_t *ids)
{
    const char *key, *text = json_string_value(value);
    size_t index;
    json_t *member;
    json_object_foreach (value, key, member)
        gather_ids(member, ids);
    json_array_foreach (value, index, member)
        gather_ids(member, ids);
    if (text != NULL && ec2_id_is_own(text) && ec2_kind_of_id(text) != &any_ec2_kind)
        json_object_set(ids, text, json_true());
}

static bool count_value(void *count, UNUSED const char *text)
{
    ++*(size_t *)count;
    return false;
}

/* Nothing refers to a resource that is gone, and the index has a row for each value and no more. */
static void check_integrity(json_t *state)
{
    json_t *mentioned = test_keep(json_object()), *stored;
    gather_ids(state, mentioned);
    size_t rows = 0;
    const char *name;
    for (const struct aws_kind *const *kind = ec2_kinds; *kind != NULL; kind++) {
        json_object_foreach (json_object_get(state, test_text("%s@us-east-1", (*kind)->collection)),
                             name, stored) {
            json_t *description = json_object_get(stored, ENTITY_DESCRIPTION);
            CHECK(json_object_del(mentioned, value_text(description, (*kind)->arn_key)) == 0);
            for (const struct ec2_filter *filter = ec2_kind_from(*kind)->filters; filter->name;
                 filter++)
                if (filter->indexed)
                    ec2_path_has(description, filter->path, count_value, &rows);
        }
    }
    CHECK_JSON(mentioned, "{}");
    CHECK_INT(json_object_size(json_object_get(state, "ec2.index@us-east-1")), rows);
}

static const char *play(uint64_t seed, uint64_t order)
{
    struct harness *harness = harness_start(scenario);
    struct site sites[SITES] = {{"one", seed}, {"two", seed + 1000}};
    for (size_t left = SITES * STEPS; left > 0; left--) {
        size_t i = test_random(&order, SITES);
        take_step(harness, &sites[sites[i].taken < STEPS ? i : 1 - i]);
        if (left % 50 == 1)
            check_integrity(harness_state(harness));
    }
    const char *transcript = test_text("%s%s", sites[0].transcript.data, sites[1].transcript.data);
    for (size_t i = 0; i < SITES; i++)
        buffer_free(&sites[i].transcript);
    harness_stop(harness);
    return transcript;
}

TEST(the_network_stays_whole_and_calls_in_another_vpc_change_no_outcome_and_no_id)
{
    size_t with_violations = 0, with_balancers = 0;
    for (uint64_t seed = 1; seed <= 8; seed++) {
        test_context("seed %d", (int)seed);
        const char *transcript = play(seed, 1);
        CHECK_TEXT(play(seed, 2), transcript);
        with_violations += strstr(transcript, "DependencyViolation") != NULL;
        with_balancers += strstr(transcript, "InService") != NULL;
    }
    CHECK(with_violations > 4 && with_balancers > 4);
}
