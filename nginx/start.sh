#!/bin/sh
# Runs Nginx, and reloads it within ten seconds of the certificate's changing.
set -eu
(
    known=$(cksum <certificates/site.pem)
    while sleep 10 && kill -0 $$; do
        now=$(cksum <certificates/site.pem)
        [ "$now" = "$known" ] || kill -HUP $$
        known=$now
    done
) 2>/dev/null &
exec nginx -p "$PWD" -e stderr -c "$PWD/nginx/nginx.conf"
