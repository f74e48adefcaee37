/* The rules for where a webhook is: the clientConfig of an admission or a conversion webhook. */
#pragma once

#include "jsonschema/place.h"

void client_config_validate(json_t *causes, const struct json_place *place, json_t *config);
