#include "apis/aws/reply.h"

#include <arpa/inet.h>

#include "apis/aws/errors.h"
#include "apis/aws/xml.h"
#include "base/hash.h"
#include "core/ids.h"

enum {
    HEADERS_SIZE = 100,
    ENVELOPE_SIZE = 350,
    USUAL_RESULT_SIZE = 1150,
    CBOR_TEXT_32 = 0x7a, /* a string whose length follows in four bytes */
};

static inline void add_all(struct buffer *out, const char *const *texts, size_t count)
{
#pragma GCC unroll 16 /* so that the compiler measures the literals */
    for (size_t i = 0; i < count; i++)
        buffer_add(out, texts[i]);
}

#define ADD(out, ...)                                                                              \
    add_all(out, (const char *const[]){__VA_ARGS__}, COUNT(((const char *const[]){__VA_ARGS__})))

static void begin(struct call *call, int status, const char *content_type,
                  char request_id[ID_UUID_SIZE])
{
    call->response.status = status;
    id_uuid(hash_number(call->world->seed, call->number), request_id);
    /* Neither value comes from a client, so neither needs the checks of http_add_header. */
    buffer_reserve(&call->response.headers, HEADERS_SIZE);
    ADD(&call->response.headers, "Content-Type: ", content_type,
        "\r\nx-amzn-RequestId: ", request_id, "\r\n");
}

void aws_reply_items(struct call *call, const char *key, const struct buffer *items, json_t *result)
{
    const char *action = aws_detail(call)->operation->name;
    struct buffer *body = &call->response.body;
    char id[ID_UUID_SIZE];
    begin(call, 200, "text/xml", id);
    buffer_reserve(body, ENVELOPE_SIZE + (items != NULL ? items->length : USUAL_RESULT_SIZE));
    ADD(body, "<", action, "Response xmlns=\"", aws_detail(call)->service->xml_namespace, "\">");
    if (aws_detail(call)->protocol == PROTOCOL_EC2) {
        ADD(body, "<requestId>", id, "</requestId>");
        if (result != NULL)
            xml_add_ec2_value(body, result);
        else
            buffer_add(body, "<return>true</return>");
    } else {
        ADD(body, "<", action, "Result>");
        if (items != NULL) {
            ADD(body, "<", key, ">");
            buffer_append(body, items->data, items->length);
            ADD(body, "</", key, ">");
        }
        if (result != NULL)
            xml_add_value(body, result);
        ADD(body, "</", action, "Result><ResponseMetadata><RequestId>", id,
            "</RequestId></ResponseMetadata>");
    }
    ADD(body, "</", action, "Response>\n");
    json_decref(result);
}

void aws_reply(struct call *call, json_t *result)
{
    aws_reply_items(call, NULL, NULL, result);
}

void aws_reply_with(struct call *call, const char *key, json_t *value)
{
    json_t *result = json_object();
    json_object_set_new_nocheck(result, key, value);
    aws_reply(call, result);
}

json_t *aws_timestamp(const struct call *call)
{
    char text[TIME_TEXT_SIZE];
    return json_string(text_from_time(clock_now_ms(&call->world->clock) * 1000, 3, text));
}

static void write_xml_error(struct call *call, const struct aws_error *error, const char *message)
{
    const struct aws_call *detail = aws_detail(call);
    struct buffer *body = &call->response.body, cause = {0};
    char id[ID_UUID_SIZE];
    begin(call, error->status, "text/xml", id);
    xml_add_element(&cause, "Code", error->code);
    xml_add_element(&cause, "Message", message);
    if (detail->protocol == PROTOCOL_EC2) {
        ADD(body, "<Response><Errors><Error>", cause.data, "</Error></Errors><RequestID>", id,
            "</RequestID></Response>\n");
    } else if (detail->protocol == PROTOCOL_S3) {
        ADD(body, "<Error>", cause.data, "<RequestId>", id, "</RequestId></Error>\n");
    } else {
        buffer_add(body, "<ErrorResponse");
        if (detail->service != NULL)
            ADD(body, " xmlns=\"", detail->service->xml_namespace, "\"");
        ADD(body, "><Error><Type>", error->status < 500 ? "Sender" : "Receiver", "</Type>",
            cause.data, "</Error><RequestId>", id, "</RequestId></ErrorResponse>\n");
    }
    buffer_free(&cause);
}

static void write_json_error(struct call *call, const struct aws_error *error, const char *message)
{
    char id[ID_UUID_SIZE];
    begin(call, error->status, "application/x-amz-json-1.1", id);
    http_add_header(&call->response, "x-amzn-ErrorType", error->code);
    json_t *body =
        json_pack("{ss so}", "__type", error->code, "message", value_from_bytes(message));
    buffer_add_json(&call->response.body, body);
    json_decref(body);
}

static void write_cbor_error(struct call *call, const struct aws_error *error, const char *message)
{
    struct buffer *body = &call->response.body;
    char id[ID_UUID_SIZE];
    begin(call, error->status, "application/cbor", id);
    http_add_header(&call->response, "Smithy-Protocol", "rpc-v2-cbor");
    const char *texts[] = {"__type", error->code, "message", message};
    buffer_add(body, "\xa2"); /* a map of two pairs */
    for (size_t i = 0; i < COUNT(texts); i++) {
        uint32_t length = htonl((uint32_t)strlen(texts[i]));
        buffer_append(body, &(char){CBOR_TEXT_32}, 1);
        buffer_append(body, &length, sizeof(length));
        buffer_add(body, texts[i]);
    }
}

void aws_reply_error(struct call *call, const struct aws_error *error, const char *message)
{
    enum aws_protocol protocol = aws_detail(call)->protocol;
    call->error = error->code;
    if (protocol == PROTOCOL_JSON || protocol == PROTOCOL_REST_JSON)
        write_json_error(call, error, message);
    else if (protocol == PROTOCOL_CBOR)
        write_cbor_error(call, error, message);
    else
        write_xml_error(call, error, message);
}

bool aws_refuse(struct call *call, const char *code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *message = xvasprintf(format, arguments);
    va_end(arguments);
    aws_reply_error(call, aws_error_named(aws_detail(call)->service, code), message);
    free(message);
    return false;
}

bool aws_refuse_plainly(struct call *call, const char *code)
{
    return aws_refuse(call, code, "%s", aws_error_named(aws_detail(call)->service, code)->message);
}
