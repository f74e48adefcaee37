/* What check-broker prints of its verdict. */
#pragma once

#include "report/colour.h"

void checker_write(json_t *verdict, const struct colour_writer *out);
