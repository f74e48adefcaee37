/* The line for one of a verdict's findings. */
#pragma once

#include "report/colour.h"

void finding_write(const struct colour_writer *out, json_t *finding);
