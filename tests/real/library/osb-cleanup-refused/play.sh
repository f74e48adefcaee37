# shellcheck shell=sh source=tests/real/library/osb.sh disable=SC2034,SC2154
# Gives up on a slow provision, and cleans up. The naive platform tries that only once.
. ../osb.sh

patience=2
create db
patience=60
if [ "$status" = 202 ]; then
    await db
    exit
fi

delete db
while fixed && [ "$status" = 422 ]; do delete db; done
[ "$status" != 202 ] || await db
