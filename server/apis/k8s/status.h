/* Status objects, the form of every Kubernetes error, and the field errors ("causes") inside them.
 * A function that can refuse returns a new Status, or NULL if all is well. */
#pragma once

#include "core/call.h"

/* What a Status is about. `kind` is mostly the plural resource. NULL members are empty. */
struct subject {
    const char *group, *kind, *name;
};

/* A NULL `reason` leaves it out. */
json_t *status_new(int code, const char *reason, const char *format, ...) PRINTF_LIKE(3, 4);

/* Adds the subject to the details, and returns the status. */
json_t *status_about(json_t *status, struct subject subject);

/* The status's details and its list of causes, made if there are none. */
json_t *status_details(json_t *status);
json_t *status_causes(json_t *status);

/* Asks the client to try again in a second, and returns the status. */
json_t *status_retry_soon(json_t *status);

#define status_bad_request(...) status_new(400, "BadRequest", __VA_ARGS__)

json_t *status_not_found(struct subject subject);
json_t *status_already_exists(struct subject subject);
json_t *status_being_deleted(struct subject subject); /* it exists still, but not for long */

/* The text follows "... is forbidden: " and "Operation cannot be fulfilled on ...: ". */
json_t *status_forbidden(struct subject subject, const char *format, ...) PRINTF_LIKE(2, 3);
json_t *status_conflict(struct subject subject, const char *format, ...) PRINTF_LIKE(2, 3);

/* The conflict of a write that is based on an old version. */
json_t *status_modified(struct subject subject);

/* Takes over `causes`, and returns NULL if there are none. Here `kind` is the Kind. */
json_t *status_invalid(struct subject subject, json_t *causes);

json_t *status_too_large(void);

/* The server's general wording for 404, 405, 406 and 422, with empty details. */
json_t *status_general(int code);

/* A static name for the journal: the status's reason, or the usual one for its code. */
const char *status_reason(const json_t *status);

/* Takes over the status and makes it the call's answer. With NULL it does nothing and is false. */
bool status_send(struct call *call, json_t *status);

/* The API's list_errors and refuse. */
void status_list_reasons(json_t *names);
json_t *status_for_reason(const char *name, struct subject subject, const char *message);

/* Further causes are left out, so that a refusal stays small. */
enum { MAX_CAUSES = 100 };

/* Each appends to the array `causes` an error for the field whose path the format gives. `detail`
 * may be NULL, and values are borrowed. */
void cause_add(json_t *causes, const char *reason, const char *text, const char *field, ...)
    PRINTF_LIKE(4, 5);
void cause_required(json_t *causes, const char *detail, const char *field, ...) PRINTF_LIKE(3, 4);
void cause_forbidden(json_t *causes, const char *detail, const char *field, ...) PRINTF_LIKE(3, 4);
void cause_too_long(json_t *causes, size_t max_bytes, const char *field, ...) PRINTF_LIKE(3, 4);
void cause_duplicate(json_t *causes, const char *value, const char *field, ...) PRINTF_LIKE(3, 4);
void cause_invalid(json_t *causes, const json_t *value, const char *detail, const char *field, ...)
    PRINTF_LIKE(4, 5);
void cause_invalid_text(json_t *causes, const char *value, const char *detail, const char *field,
                        ...) PRINTF_LIKE(4, 5);
void cause_unsupported(json_t *causes, const char *value, const char *const *supported,
                       const char *field, ...) PRINTF_LIKE(4, 5);

/* Appends text in double quotes, escaped as the real server's messages have it. */
void quote_text(struct buffer *out, const char *text);

/* The same for an array of strings, as in ["a" "b"]. */
void quote_texts(struct buffer *out, const json_t *texts);
