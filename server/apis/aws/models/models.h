/* Every service of AWS, with the names of its operations and errors. Nothing here is implemented:
 * the table only tells what a request is. All of it is static. */
#pragma once

#include "apis/aws/scope.h"

enum { MODEL_NAME_SIZE = 100 };

/* `operations` and `errors` are lines, each between two line feeds.
 *
 *     PutObject PUT /{Bucket}/{Key+} ?key ?key=value :header * !Code
 *
 * A REST operation has its method, its path, the query keys and headers that it requires, and a
 * star if its body is plain data. Any operation may have the error code for a repeat.
 *
 *     NoSuchKey 404 */
struct aws_model {
    const char *prefix; /* of its operations' names: botocore's name for the service */
    const char *signing_name, *version, *target_prefix;
    enum aws_protocol protocol;
    const char *operations, *errors;
};

/* The services that sign under this name are `first` up to `end`, the main one first. */
struct model_range {
    const struct aws_model *first, *end;
};

struct model_range models_all(void);
struct model_range models_signed_as(const char *signing_name);

/* Whether a dotted name, such as an operation's, starts with the prefix of a service. */
bool models_own(const char *name);

/* The line that starts with this word, or NULL. */
const char *model_find_line(const char *lines, const char *word);

/* The line after this one, or NULL. `lines` itself gives the first. */
const char *model_next_line(const char *line);

/* The word after this one on its line, or NULL. */
const char *model_next_word(const char *word);

static inline size_t model_word_length(const char *word)
{
    return strcspn(word, " \n");
}

/* What follows `mark` in the first word of the line that starts with it, or NULL. */
const char *model_marked_word(const char *line, char mark);

void models_list_operations(json_t *names);
void models_list_errors(json_t *codes);

/* The HTTP status of an error code in one service, which may be NULL, or in any. 0 if unknown. */
int model_error_status(const struct aws_model *model, const char *code);
int models_error_status(const char *code);
