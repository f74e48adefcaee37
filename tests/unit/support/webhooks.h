/* Plays the webhooks that a harness asks. */
#pragma once

#include "support/k8s.h"

#define WEBHOOK_URL "{url: 'https://127.0.0.1:9443//hook'}"

/* A harness that can send requests, which wait until the test answers them. */
struct harness *webhooks_start(const char *scenario);

/* How many requests are waiting. */
size_t webhooks_waiting(struct harness *harness);

/* The `request` of the oldest review that is waiting; kept until the test ends. */
json_t *webhooks_request(struct harness *harness);

/* Answers that review. `response`, which this takes over, gets the right uid. */
void webhooks_answer(struct harness *harness, json_t *response);

/* Ends it with a failure. */
void webhooks_fail(struct harness *harness, enum outbound_failure failure);
