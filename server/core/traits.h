/* What `explore` and the reports need to know of a real service. Each API has one of these in its
 * descriptor, so that nothing outside apis/ names an API. Every member may be left zeroed. */
#pragma once

#include "base/buffer.h"

struct api;

/* What may be said in public of one kind of object. Reports end up in CI artifacts, and this is the
 * only way by which stored values reach one. */
struct kind_traits {
    const char *kind; /* a glob, without the scope */
    const char *noun; /* as in a sentence; NULL to make it from the kind */
    /* Dotted paths, which pass through lists. All that lies below one is published, so name leaves,
     * and no free text: it may quote a secret. NULL for what the API keeps for its own use. */
    const char *const *reportable_fields;
};

/* Bookkeeping, which tells how an object came to its state and is no part of that state. Both are
 * extended globs. A path of "*" ignores the objects altogether. */
struct ignored_field {
    const char *kind, *path;
};

/* For an operation that concerns no object. Rules pick its calls by their path, and the journal
 * shows that path, so it must hold no secret. */
#define OBJECT_FORM_PATH "/PATH"

struct api_traits {
    /* Whether an operation, a kind or a finding is this API's. By default, those are whose first
     * part is the API's name. */
    bool (*owns)(const char *name);

    /* Both tables end in a zeroed row. Of the kinds, the first that fits counts. */
    const struct kind_traits *kinds;
    const struct ignored_field *ignored_fields;

    /* The code of an error that any call can get now and then. Without one, `explore` leaves the
     * API alone. */
    const char *transient_error;
    /* A new action, as in a rule, by which another writer gets in the operation's way; or NULL. */
    json_t *(*competing_write)(const char *operation);
    /* Whether the service promises that the same write, sent again, does nothing more. */
    bool (*is_idempotent)(const char *operation);
    /* Its specification allows no stale answer, so `explore` tries none. */
    bool is_never_stale;
    /* The ids of the warnings that show harm done, ending in NULL. Every breach does. */
    const char *const *harmful_warnings;

    /* What a matcher is checked against, so that one which can never match is refused. `state` is
     * what the API's start returned.
     *
     * For an operation or a kind, the form of its objects' names, as users see it: "NAME",
     * "NAMESPACE/NAME", or OBJECT_FORM_PATH. Only the slashes are compared. NULL if it varies. */
    const char *(*object_form)(void *state, const char *name);
    /* For an operation, a bit for each enum effect that its calls can have; 0 if unknown. */
    unsigned (*effects)(void *state, const char *name);

    /* Users know operations without their first part: "AddTags". */
    bool has_short_operations;
    /* An operation's name tells its kind, so a sentence needs no noun: "k8s.secrets.get". */
    bool operations_name_kinds;

    /* Whether a journal line with this status and `detail` shows a failure that the scenario's
     * settings cause with no rule; and the sentence for such a line, with no full stop. */
    bool (*is_setup_failure)(int status, json_t *detail);
    void (*explain_setup_failure)(json_t *line, struct buffer *out);
};

/* `apis` ends in NULL. Never NULL: a name that no API owns gets zeroed traits. */
const struct api_traits *traits_of(const struct api *const *apis, const char *name);

/* NULL for an unknown kind, and for one that its API keeps for its own use. */
const struct kind_traits *traits_of_kind(const struct api *const *apis, const char *kind);

/* Appends "target group" for "elbv2.targetgroups@us-east-1". False, and nothing, if unknown. */
bool traits_add_noun(const struct api *const *apis, const char *kind, struct buffer *out);

/* Whether the field at `path`, or with "" the object itself, is ignored. `key` is "KIND NAME". */
bool traits_ignore(const struct api *const *apis, const char *key, const char *path);
