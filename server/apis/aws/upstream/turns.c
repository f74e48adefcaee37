#include "apis/aws/upstream/turns.h"

static bool admit(struct proxy *proxy, struct proxy_call *detail)
{
    if (proxy->one_is_alone || (detail->alone && proxy->under_way > 0))
        return false;
    detail->turn = TURN_TAKEN;
    proxy->under_way++;
    proxy->one_is_alone = detail->alone;
    return true;
}

void turn_take(struct call *call, bool alone, call_continuation *next)
{
    struct proxy *proxy = proxy_of(call);
    struct proxy_call *detail = proxy_detail(call);
    detail->alone = alone;
    if (proxy->waiting.count == 0 && admit(proxy, detail)) {
        next(call, &(struct outbound_answer){0});
        return;
    }
    detail->turn = TURN_WAITING;
    list_append(&proxy->waiting, &detail->link);
    call_wait(call, next);
}

void turn_end(struct call *call)
{
    struct proxy *proxy = proxy_of(call);
    struct proxy_call *detail = proxy_detail(call);
    if (detail->turn == TURN_WAITING) {
        list_remove(&proxy->waiting, &detail->link);
    } else if (detail->turn == TURN_TAKEN) {
        proxy->under_way--;
        proxy->one_is_alone = false;
    }
    detail->turn = TURN_NONE;
    LIST_EACH (struct proxy_call, waiting, &proxy->waiting) {
        if (!admit(proxy, waiting))
            break;
        list_remove(&proxy->waiting, &waiting->link);
        call_resume(waiting->call);
    }
}
