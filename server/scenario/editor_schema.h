/* The JSON Schema of scenario files: keys.yaml, and the names that the APIs list. */
#pragma once

#include "scenario/scenario.h"

/* A new value, for the APIs of `setup`. */
json_t *editor_schema(const struct setup *setup);
