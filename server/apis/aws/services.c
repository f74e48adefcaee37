#include "apis/aws/ec2/ec2.h"
#include "apis/aws/elb/elb.h"
#include "apis/aws/elbv2/elbv2.h"
#include "apis/aws/iam/iam.h"
#include "apis/aws/sts.h"

const struct aws_service *const aws_services[] = {&elbv2_service, &classic_service, &ec2_service,
                                                  &iam_service,   &sts_service,     NULL};

const struct aws_operation *aws_find_operation(const struct aws_service *service, const char *name)
{
    for (const struct aws_operation *const *table = service->operations; *table != NULL; table++)
        for (const struct aws_operation *operation = *table; operation->name != NULL; operation++)
            if (strcmp(operation->name, name) == 0)
                return operation;
    return NULL;
}
