#include "apis/aws/page.h"

#include "apis/aws/reply.h"

bool aws_page_open(struct aws_page *page, struct call *call)
{
    const struct aws_paging *paging = aws_detail(call)->service->paging;
    *page = (struct aws_page){.after = "", .call = call, .size = aws_settings(call)->page_size};
    size_t asked = (size_t)value_integer(call->params, paging->size);
    if (asked > 0 && asked < page->size)
        page->size = asked;
    else if (asked == 0 && paging->only_if_asked)
        page->size = SIZE_MAX;
    const char *marker = value_text_or(call->params, paging->marker, "");
    if (*marker != '\0') {
        base64_decode(&page->marker, marker);
        page->after = text_after(text_after(buffer_text(&page->marker), call->operation), " ");
    }
    if (page->after == NULL) {
        buffer_free(&page->marker);
        return aws_refuse(call, paging->error, "The marker '%s' is not valid", marker);
    }
    page->items = json_array();
    return true;
}

bool aws_page_admit(struct aws_page *page, const char *name)
{
    page->overflows = page->count == page->size;
    if (page->overflows)
        return false;
    page->last = name;
    page->count++;
    return true;
}

void aws_page_reply(struct aws_page *page, const char *key)
{
    const struct aws_paging *paging = aws_detail(page->call)->service->paging;
    json_t *result = json_object();
    bool has_xml = page->xml.length > 0;
    if (!has_xml)
        json_object_set_nocheck(result, key, page->items);
    if (paging->truncated != NULL)
        json_object_set_new(result, paging->truncated, json_boolean(page->overflows));
    if (page->overflows) {
        char *position = xasprintf("%s %s", page->call->operation, page->last);
        buffer_truncate(&page->marker, 0);
        base64_encode(&page->marker, position, strlen(position));
        json_object_set_new(result, paging->next_marker, json_string(buffer_text(&page->marker)));
        free(position);
    }
    buffer_free(&page->marker);
    aws_reply_items(page->call, key, has_xml ? &page->xml : NULL, result);
    buffer_free(&page->xml);
    json_decref(page->items);
}
