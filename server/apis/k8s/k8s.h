/* The Kubernetes API: one generic handler over a table of kinds. It comes last among the APIs. */
#pragma once

#include "core/api.h"

extern const struct api k8s_api;
