/* What points Kubernetes clients here, and away from real clusters. See core/api.h. */
#pragma once

#include <jansson.h>

void kubeconfig_describe(void *state, json_t *variables, json_t *files);
void kubeconfig_describe_controller(void *state, json_t *variables);
extern const char *const kubeconfig_sealed_variables[];
