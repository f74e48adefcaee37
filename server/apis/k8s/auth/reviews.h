/* The kinds that ask who someone is, or what they may do. */
#pragma once

#include "apis/k8s/kind.h"

extern const struct kind token_review_kind, self_review_kind;
extern const struct kind access_review_kind, local_access_review_kind, self_access_review_kind,
    self_rules_review_kind;
