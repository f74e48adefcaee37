#include "apis/apis.h"

#include "apis/aws/aws.h"

const struct api *const all_apis[] = {&aws_api, NULL};
