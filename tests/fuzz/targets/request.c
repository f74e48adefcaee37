/* Request assembly: what is read from a stream of bytes does not depend on how it is split. */
#include "base/hash.h"
#include "base/value.h"
#include "fuzz.h"
#include "net/reader.h"

static json_t *describe(const struct reader *reader)
{
    const struct http_request *request = &reader->request;
    json_t *headers = json_array();
    for (const char *name = NULL, *value = NULL; http_next_header(request, &name, &value);) {
        REQUIRE(value + strlen(value) < request->headers.data + request->headers.length);
        REQUIRE(strpbrk(name, "\r\n") == NULL && strpbrk(value, "\r\n") == NULL);
        json_array_append_new(headers, value_from_bytes(name));
        json_array_append_new(headers, value_from_bytes(value));
    }
    REQUIRE(request->method != NULL);
    REQUIRE(strlen(buffer_text(&reader->target)) == reader->target.length);
    return json_pack("[s o o I b b b]", request->method,
                     value_from_bytes(buffer_text(&reader->target)), headers,
                     (json_int_t)hash_bytes(0, buffer_text(&request->body), request->body.length),
                     request->oversized, reader->keep_alive, reader->accepts_chunks);
}

/* A new array of the requests, and of the status that ends them if they go wrong. */
static json_t *read_in_pieces(const struct buffer *input, size_t longest_piece)
{
    json_t *results = json_array();
    struct reader reader = {0};
    reader_reset(&reader);
    uint64_t random = hash_bytes(0, input->data, input->length);
    for (size_t used = 0; used < input->length;) {
        size_t piece = 1 + (random = hash_number(random, 1)) % longest_piece;
        if (piece > input->length - used)
            piece = input->length - used;
        size_t taken = reader_feed(&reader, input->data + used, piece);
        REQUIRE(taken == piece || (taken < piece && reader.state != READER_WANTS_MORE));
        used += taken;
        if (reader.state == READER_FAILED) {
            REQUIRE(reader.failure != NULL && reader.failure_status >= 400);
            json_array_append_new(results, json_integer(reader.failure_status));
            break;
        }
        if (reader.state != READER_HAS_REQUEST)
            continue;
        json_array_append_new(results, describe(&reader));
        if (!reader.keep_alive)
            break;
        reader_reset(&reader);
    }
    reader_free(&reader);
    return results;
}

static void run(const struct buffer *input)
{
    json_t *whole = read_in_pieces(input, SIZE_MAX);
    static const size_t longest_pieces[] = {1, 24};
    for (size_t i = 0; i < COUNT(longest_pieces); i++) {
        json_t *split = read_in_pieces(input, longest_pieces[i]);
        REQUIRE_SAME(whole, split);
        json_decref(split);
    }
    json_decref(whole);
}

const struct target fuzz_request = {"request", run};
