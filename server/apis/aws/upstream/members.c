#include "apis/aws/upstream/members.h"

struct member_walk {
    struct call *call;
    member_visitor *visit;
    void *context;
};

static void walk_value(const struct member_walk *walk, json_t *value, struct member_text text)
{
    if (json_string_length(value) > 0) {
        text.value = json_string_value(value);
        walk->visit(walk->call, &text, walk->context);
    }
    ITEM_EACH (item, value)
        walk_value(walk, item, text);
    const char *key;
    json_t *member;
    json_object_foreach (value, key, member) {
        char stem[MODEL_NAME_SIZE];
        enum member_form form = words_split_member(key, stem);
        walk_value(walk, member, (struct member_text){stem, NULL, form, .is_nested = true});
    }
}

/* An object of S3 goes by its bucket and its key together. */
static void visit_s3_object(const struct member_walk *walk, const char *bucket, const char *key)
{
    char *name = xasprintf("%s/%s", bucket, key);
    walk->visit(walk->call,
                &(struct member_text){"object", name, MEMBER_NAME, .start = strlen(bucket) + 1},
                walk->context);
    free(name);
}

void members_each(struct call *call, member_visitor *visit, void *context)
{
    const struct member_walk walk = {call, visit, context};
    const struct aws_request *request = &proxy_detail(call)->request;
    const char *key, *bucket = value_text(request->labels, "Bucket");
    json_t *member;
    json_object_foreach (request->params, key, member) {
        char stem[MODEL_NAME_SIZE];
        enum member_form form = words_split_member(key, stem);
        bool is_label = json_object_get(request->labels, key) != NULL;
        if (is_label && bucket != NULL && text_is(key, "Key"))
            visit_s3_object(&walk, bucket, json_string_value(member));
        else
            walk_value(&walk, member,
                       (struct member_text){stem, NULL, is_label ? MEMBER_NAME : form,
                                            .is_in_path = is_label});
    }
}
