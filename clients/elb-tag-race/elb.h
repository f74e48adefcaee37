/* The two ELB calls that both clients make, and the steps around them. */
#pragma once

#include <stdbool.h>

/* A new string: the ARN of a new target group. Ends the program on failure. */
char *create_target_group(const char *name);

/* What AWS said of a refused call. */
struct refusal {
    char *code, *message;
};

/* On failure, fills in `refusal`, for refusal_free. */
bool add_tag(const char *arn, const char *key, const char *value, struct refusal *refusal);

void refusal_free(struct refusal *refusal);

/* Prints the refusal and ends the program. */
_Noreturn void give_up(const char *doing, const struct refusal *refusal);
