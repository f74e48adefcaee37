/* Converts custom resources between their versions, through the CRD's webhook if it has one. Those
 * that return a refusal may be asking that webhook: see webhook.h. */
#pragma once

#include "apis/k8s/cluster.h"

/* Whether the object is of another version than `target`, whose CRD names a webhook. */
bool conversion_needs_webhook(const struct resource *target, json_t *object);

/* Has the webhook convert an array of objects, which this takes over, to the version of `target`,
 * so that conversion_result can give them. */
json_t *conversion_fetch(struct call *call, const struct resource *target, json_t *objects);

/* The same for stored objects, and the version of the request. */
json_t *conversion_fetch_records(struct call *call, const struct record *const *records,
                                 size_t count);

/* The same for the object that the request's path names, if there is one. */
json_t *conversion_fetch_target(struct call *call);

/* As resource_convert, but with what the webhook has made of the object. */
json_t *conversion_result(const struct call *call, const struct resource *target, json_t *object);

/* Both steps at once: replaces the reference at `*object`, which may be NULL. */
json_t *conversion_convert(struct call *call, const struct resource *target, json_t **object);

/* Converts a write's object to the storage version, and fetches what the reply will need. */
json_t *conversion_to_storage(struct write *write);
