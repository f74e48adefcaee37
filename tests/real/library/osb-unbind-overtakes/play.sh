# shellcheck shell=sh source=tests/real/library/osb.sh disable=SC2034,SC2154
# Cleans up after a failed bind. The fixed platform does not trust the first 410.
. ../osb.sh

plan=sync-plan-id
create db
create db/service_bindings/web
[ "$status" != 201 ] || exit 0

delete db/service_bindings/web
if fixed && [ "$status" = 410 ]; then delete db/service_bindings/web; fi
