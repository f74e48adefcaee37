# shellcheck shell=sh source=tests/real/library/osb.sh disable=SC2034,SC2154
# Retries a failed provision. The naive platform would never stop, so it is stopped after ten.
. ../osb.sh

for attempt in $(seq 10); do
    create "db-$attempt"
    if await "db-$attempt"; then exit; fi
    delete "db-$attempt"
    await "db-$attempt"
    if fixed && [ "$attempt" = 3 ]; then break; fi
done
