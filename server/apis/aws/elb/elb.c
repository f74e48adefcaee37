#include "apis/aws/elb/elb.h"

#include "apis/aws/elb/stored.h"

static const struct aws_error errors[] = {
    {"CertificateNotFound", 400, "Server Certificate not found"},
    {"DependencyThrottle", 400, "A request to another service was throttled"},
    {"DuplicateListener", 400, "A listener already exists on this port with different settings"},
    {"DuplicateLoadBalancerName", 400, "A load balancer with the same name exists"},
    {"DuplicatePolicyName", 400, "A policy with the same name exists for this load balancer"},
    {"DuplicateTagKeys", 400, "A tag key was specified more than once"},
    {"InvalidConfigurationRequest", 409, "The requested configuration change is not valid"},
    {"InvalidInstance", 400, "One or more instances are invalid"},
    {"InvalidScheme", 400, "The requested scheme is not valid"},
    {"InvalidSecurityGroup", 400, "One or more security groups are invalid"},
    {"InvalidSubnet", 400, "The VPC has no internet gateway"},
    {"ListenerNotFound", 400, "There is no listener on this port"},
    {"LoadBalancerAttributeNotFound", 400, "The load balancer attribute does not exist"},
    {"LoadBalancerNotFound", 400, "One or more load balancers not found"},
    {"OperationNotPermitted", 400, "This operation is not permitted"},
    {"PolicyNotFound", 400, "One or more policies not found"},
    {"PolicyTypeNotFound", 400, "One or more policy types not found"},
    {"SubnetNotFound", 400, "One or more subnets not found"},
    {"TooManyLoadBalancers", 400, "Exceeded quota of account " AWS_ACCOUNT},
    {"TooManyPolicies", 400, "The maximum number of policies has been reached"},
    {"TooManyTags", 400, "The maximum number of tags has been reached"},
    {"UnsupportedProtocol", 400, "The protocol is not supported"},
    {0},
};

static bool concern_named(void *context, UNUSED const struct field *field, const char *name,
                          UNUSED bool nested)
{
    struct call *call = context;
    const char *problem = balancing_name_problem(name, call->effect == EFFECT_CREATE);
    if (problem != NULL)
        return aws_invalid(call, "LoadBalancer name '%s' %s", name, problem);
    call_concerns(call, classic_collection(call), name);
    return true;
}

static void concern(struct call *call)
{
    const struct aws_operation *operation = aws_detail(call)->operation;
    if (!aws_shape_each_resource(operation->input, call->params, concern_named, call))
        return;
    if (operation->concern != NULL)
        operation->concern(call);
    if (call->object_count == 0 && operation->kind != NULL)
        call_concerns(call, classic_collection(call), "");
}

static bool refuse(struct call *call, const char *code)
{
    const char *name = call->objects[0].name;
    if (*name != '\0' && text_is(code, classic_kind.missing))
        return !classic_refuse_missing(call, name);
    if (*name != '\0' && text_is(code, classic_kind.duplicate))
        return !classic_refuse_duplicate(call, name);
    return false;
}

const struct aws_service classic_service = {
    .prefix = "elb",
    .signing_name = "elasticloadbalancing",
    .version = "2012-06-01",
    .xml_namespace = "http://elasticloadbalancing.amazonaws.com/doc/2012-06-01/",
    .cached = true,
    .operations =
        (const struct aws_operation *const[]){
            classic_balancer_operations,
            classic_listener_operations,
            classic_instance_operations,
            classic_setting_operations,
            classic_network_operations,
            classic_policy_operations,
            classic_policy_type_operations,
            classic_tag_operations,
            NULL,
        },
    .errors = errors,
    .kinds = (const struct aws_kind *const[]){&classic_kind, NULL},
    .paging = &balancing_paging,
    .concern = concern,
    .refuse = refuse,
};
