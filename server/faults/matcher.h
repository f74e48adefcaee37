/* A matcher picks calls, for rules, windows and expectations alike. */
#pragma once

#include "core/records/write_history.h"
#include "core/services.h"

/* The keys of every matcher, and those of one that is asked after the call has been answered. */
#define MATCHER_KEYS "match", "except", "object", "where", "caller", "effect", "duplicate"
#define OUTCOME_KEYS "status", "error", "lost"

/* What reading a rule needs: the names that exist, and where to put a complaint. */
struct rule_reader {
    const struct services *services;
    struct problem *problem;
    json_t *operations;         /* of all services */
    json_t *service_operations; /* the same, as an array for each */
    unsigned named;             /* a bit for each underlying service that a matcher has asked for */
};

/* Lists the operations that exist now, which is slow, in place of any listed before. */
void rule_reader_list_operations(struct rule_reader *reader);
void rule_reader_free(struct rule_reader *reader);

enum { MATCHER_WRITES = 1 << EFFECT_CREATE | 1 << EFFECT_UPDATE | 1 << EFFECT_DELETE };

enum duplicate_test {
    DUPLICATE_IGNORED = -1,
    DUPLICATE_NO,
    DUPLICATE_YES,
    DUPLICATE_IN_PROGRESS,
};

/* Each array holds globs, and is NULL for "any". */
struct matcher {
    json_t *operations, *objects, *callers, *statuses, *errors;
    json_t *where;
    unsigned effects; /* a bit for each enum effect; 0 for any */
    enum duplicate_test duplicate;
    bool tests_loss, lost;
    bool same_object; /* `object: same`, which the matcher's owner has to check */
    struct list exceptions;
    struct link link; /* among those of another matcher */
};

/* The first test that a call failed. A later one means that the call came closer. */
enum miss {
    MISS_OPERATION,
    MISS_EFFECT,
    MISS_OBJECT,
    MISS_CALLER,
    MISS_WHERE,
    MISS_DUPLICATE,
    MISS_EXCEPT,
    MISS_OUTCOME,
    MISS_NONE,
};

/* Reads the matcher keys of a mapping whose keys the caller has checked. Text or a list is short
 * for `match`. `object: same` is refused unless the matcher is `relative` to another call. */
void matcher_read(struct matcher *matcher, const struct node *node, bool relative,
                  struct rule_reader *reader);

/* The same for a node that may have only these keys. */
void matcher_read_keyed(struct matcher *matcher, const struct node *node, const char *const *keys,
                        bool relative, struct rule_reader *reader);

void matcher_free(struct matcher *matcher);

bool matcher_tests_outcome(const struct matcher *matcher);

enum miss matcher_test(const struct matcher *matcher, const struct call *call,
                       enum repetition repetition, const struct object *object);

/* The same for a call whose operation is known to match. */
enum miss matcher_test_rest(const struct matcher *matcher, const struct call *call,
                            enum repetition repetition, const struct object *object);

/* The call's path if that is what the matcher picks it by, and else "". It tells apart calls that
 * have no object to do so. */
const char *matcher_picked_path(const struct matcher *matcher, const struct call *call);

/* Whether the matcher takes no notice of this API, which is underlying and not named. */
bool matcher_overlooks(const struct matcher *matcher, const struct api *api);

/* Whether the matcher can match any operation of the reading's service with this index. */
bool matcher_reaches(const struct matcher *matcher, const struct rule_reader *reader,
                     size_t service);

/* In matcher_check.c. These refuse a matcher that no call can meet, and `objects` that no object
 * of these `kinds` can have, as far as the APIs' traits tell. `node` has the key `object`. */
void matcher_check(const struct matcher *matcher, const struct node *node,
                   struct rule_reader *reader);
void matcher_check_kinds(json_t *kinds, const struct node *node, struct rule_reader *reader);

/* In matcher_text.c. These append words for people, and never a value from `where`. */

/* "k8s.secrets.get on demo/a by alice with status 200". `same_object` may be NULL. */
void matcher_describe(const struct matcher *matcher, const char *same_object, struct buffer *out);

/* Its parts: "k8s.secrets.get", " by alice", " with status 200", and "a or b". */
void matcher_describe_operations(const struct matcher *matcher, struct buffer *out);
void matcher_describe_conditions(const struct matcher *matcher, struct buffer *out);
void matcher_describe_outcome(const struct matcher *matcher, struct buffer *out);
void globs_describe(json_t *globs, struct buffer *out);

/* What follows the name of a call that has missed a rule: "was sent by bob, but ...". */
void matcher_explain_miss(const struct matcher *matcher, enum miss miss, const struct call *call,
                          enum repetition repetition, struct buffer *out);

/* Text that the name of every object that a matcher matches holds. */
struct prefilter {
    char *text; /* the owner frees it; NULL if none is known */
    bool whole; /* it is all of the name */
};

struct prefilter matcher_prefilter(const struct matcher *matcher);

/* False only if the matcher cannot match an object of this name. */
static inline bool prefilter_fits(const struct prefilter *prefilter, const char *name)
{
    return prefilter->whole ? strcmp(name, prefilter->text) == 0
                            : prefilter->text == NULL || strstr(name, prefilter->text) != NULL;
}

/* A new array from one glob or a list of them; NULL if the node is. */
json_t *read_globs(const struct node *node, struct problem *problem);

/* The same where each must match one of the `known` names, letter case aside. */
json_t *read_name_globs(const struct node *node, const char *what, json_t *known,
                        struct problem *problem);

/* True if `globs` is NULL. Names of operations and errors ignore letter case; other text does not.
 */
bool globs_admit_name(json_t *globs, const char *name);
bool globs_admit_text(json_t *globs, const char *text);

/* The same for a kind, which may also be named without its scope. */
bool globs_admit_kind(json_t *globs, const char *kind);
