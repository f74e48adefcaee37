/* The schedule and time zone of a CronJob. */
#pragma once

#include "apis/k8s/validation/site.h"

void valid_schedule(const struct site *at);

/* Checks only the form of the name: Raceway has no list of zones. */
void valid_time_zone(const struct site *at);
