#include "apis/aws/upstream/answer.h"

#include <ctype.h>

#include "apis/aws/models/document.h"
#include "base/hash.h"
#include "base/read.h"
#include "base/text.h"

enum { MAX_CODE_LENGTH = 100 };

/* A code may come as "NAMESPACE#CODE:DETAIL". */
static char *plain_code(const char *text)
{
    if (text == NULL)
        return NULL;
    const char *mark = strchr(text, '#'), *code = mark != NULL ? mark + 1 : text;
    size_t length = 0;
    while (isalnum((unsigned char)code[length]) || code[length] == '.' || code[length] == '_')
        length++;
    return length > 0 && length <= MAX_CODE_LENGTH ? xstrndup(code, length) : NULL;
}

char *answer_error_code(const struct http_response *answer)
{
    if (answer->status < 400)
        return NULL;
    char *header = http_response_header(answer, "x-amzn-ErrorType");
    json_t *body = header == NULL ? document_read(&answer->body) : NULL;
    char *code =
        plain_code(header ? header : document_find_text(body, WORDS("__type", "Code", "code")));
    json_decref(body);
    free(header);
    return code;
}

static bool is_well_formed_refusal(const struct http_response *answer)
{
    char *code = answer_error_code(answer);
    json_t *body = code == NULL ? document_read(&answer->body) : NULL;
    bool well_formed = code != NULL || (answer->status < 500 && (body || answer->body.length == 0));
    json_decref(body);
    free(code);
    return well_formed;
}

/* Only its ends are looked at, since nearly every answer comes this way. */
static bool looks_like_a_document(const struct buffer *body)
{
    const char *start = buffer_text(body), *end = start + body->length;
    while (start < end && isspace((unsigned char)*start))
        start++;
    while (start < end && isspace((unsigned char)end[-1]))
        end--;
    if (*start == '<')
        return end[-1] == '>' && strncasecmp(start, "<!doctype", strlen("<!doctype")) != 0 &&
               strncasecmp(start, "<html", strlen("<html")) != 0;
    /* SDKs take an empty string or a null for an empty result. */
    return start == end || (*start == '{' && end[-1] == '}') || text_after(start, "null") ||
           text_after(start, "\"\"");
}

bool answer_is_well_formed(const struct http_response *answer, enum aws_protocol protocol)
{
    if (answer->status >= 400)
        return is_well_formed_refusal(answer);
    /* A REST call may fetch any data at all. */
    bool is_text =
        protocol == PROTOCOL_QUERY || protocol == PROTOCOL_EC2 || protocol == PROTOCOL_JSON;
    return !is_text || looks_like_a_document(&answer->body);
}

static bool differs_each_time(const char *name, size_t length)
{
    for (const char *const *each =
             WORDS("RequestId", "HostId", "ResponseMetadata", "Date", "x-amzn-RequestId",
                   "x-amz-request-id", "x-amz-id-2", "x-amz-crc32");
         *each != NULL; each++)
        if (strlen(*each) == length && strncasecmp(name, *each, length) == 0)
            return true;
    return false;
}

static void drop_request_ids(json_t *document)
{
    const char *key;
    json_t *member;
    void *next;
    json_object_foreach_safe (document, next, key, member)
        if (differs_each_time(key, strlen(key)))
            json_object_del(document, key);
        else if (text_is(key, "Error"))
            drop_request_ids(member);
}

uint64_t answer_checksum(const struct http_response *answer)
{
    json_t *body = document_read(&answer->body);
    drop_request_ids(body);
    uint64_t hash = body != NULL ? hash_json(0, body)
                                 : hash_bytes(0, buffer_text(&answer->body), answer->body.length);
    json_decref(body);
    for (const char *line = buffer_text(&answer->headers); *line != '\0';) {
        size_t length = strcspn(line, "\n");
        if (!differs_each_time(line, strcspn(line, ":")))
            hash = hash_bytes(hash, line, length);
        line += length + (line[length] != '\0');
    }
    return hash_number(hash, (uint64_t)answer->status);
}
