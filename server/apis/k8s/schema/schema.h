/* Turning request bodies into objects, as the real server's decoding into its Go types does.
 *
 * Nothing in schema/, protobuf/, patch/, table/ or openapi/ changes a value it is given. Results
 * are new references that share unchanged parts with the inputs. An object that results from
 * decoding, patching or tracking has a top level and a `metadata` that are the caller's own to
 * change; anything deeper must be copied first. */
#pragma once

#include "apis/k8s/schema/decoding.h"

/* The object in the body of a POST, PUT or DELETE (kind "DeleteOptions"), in JSON, YAML or
 * protobuf. `content_type` is the header, or NULL. Fails with a 415 for another media type, and
 * with a 400 for bad syntax, another kind or version, a wrong type, bad base64, a bad quantity, too
 * much nesting, or an unknown field under strict validation.
 *
 * The result has `kind`, `apiVersion` and (DeleteOptions aside) `metadata`. In built-in kinds, and
 * in every `metadata`, each field is known and has its right type, no string holds a NUL (`data`
 * and `stringData` aside), quantities are canonical, and empty values are gone unless the real
 * server prints them (`rules: null`, `spec: {}`). A custom resource keeps its other fields as sent.
 * Nothing is defaulted. */
json_t *schema_decode_body(struct decoding *decoding, const char *content_type,
                           const struct buffer *body);

/* The same for a value that is parsed already. It also puts fields in the real server's order. */
json_t *schema_decode(struct decoding *decoding, json_t *value);
