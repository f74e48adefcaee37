# shellcheck shell=sh source=tests/real/library/osb.sh disable=SC2034,SC2154
# Deprovisions, and polls for as long as it may. The fixed platform soon asks in another way.
. ../osb.sh

create db
await db

delete db
if fixed; then
    await db 3 || { delete db && [ "$status" = 410 ]; }
else
    await db 20
fi
