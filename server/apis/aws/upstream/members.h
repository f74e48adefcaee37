/* The texts among a call's parameters, each with what its member's name says of it. */
#pragma once

#include "apis/aws/upstream/state.h"
#include "apis/aws/upstream/words.h"

/* Valid during the visit. */
struct member_text {
    const char *stem, *value;
    enum member_form form;
    bool is_nested, is_in_path;
    size_t start; /* of the part that the request has in one piece: the key of "BUCKET/KEY" */
};

typedef void member_visitor(struct call *call, const struct member_text *text, void *context);

void members_each(struct call *call, member_visitor *visit, void *context);
