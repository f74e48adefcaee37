/* The path that every client's create, update and patch takes to the store. */
#pragma once

#include "apis/k8s/patch/patch.h"
#include "apis/k8s/request.h"

void write_free(struct write *write);

/* Sets `old`; false if the call sees no such object. */
bool write_find_old(struct write *write);

/* Checks the query as CreateOptions, UpdateOptions or PatchOptions, adding to `causes`, which it
 * takes over. */
json_t *write_check_options(const struct call *call, const char *options_kind, json_t *causes);

/* Takes over the array of dryRun values. */
void write_check_dry_run(json_t *causes, json_t *values);

/* Sets `*patched` to `live`, an object of that kind or NULL, after the call's patch. */
json_t *write_patch(const struct write *write, const struct kind *kind, json_t *live,
                    json_t **patched, bool *applied);

/* Checks that an object is in the namespace that the path names, and fills that in. */
json_t *write_check_namespace(const struct write *write, json_t *object);

/* The same, and that it is the object that the path names. */
json_t *write_check_address(const struct write *write, json_t *object);

struct field_manager write_manager(const struct write *write);

/* Records that the client owns the fields that it changes. Not for an apply. */
void write_track_fields(const struct write *write);

/* Takes out of a new object the metadata that only the server sets, ahead of write_create. */
void write_drop_system_fields(const struct write *write);

/* Each checks `object`, stores it unless this is a dry run, and replaces it with the result. */
json_t *write_create(struct write *write);
json_t *write_update(struct write *write);
