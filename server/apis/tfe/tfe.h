/* As much of Terraform Enterprise as `terraform init` and `terraform plan` use. */
#pragma once

#include "core/api.h"

/* Clients reach it through the proxy. A name with a port would do as well, but no variable could
 * carry its token, and a backend block could not hold it from one run to the next. */
#define TFE_HOST "tfe.raceway.test"

extern const struct api tfe_api;
