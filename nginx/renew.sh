#!/bin/sh
# Gets the certificate, and then asks twice a day whether it needs renewing.
# Any arguments go to certbot, such as the --server of another authority.
set -u
umask 077
trap exit TERM
while true; do
    pause=900  # Let's Encrypt allows five failures an hour.
    if certbot certonly --non-interactive --agree-tos --register-unsafely-without-email \
        --keep-until-expiring --webroot --webroot-path certificates/challenges \
        --config-dir certificates/certbot --work-dir certificates/certbot/work \
        --logs-dir certificates/certbot/logs --max-log-backups 20 \
        --cert-name site --domain "$FITMOTION_DOMAIN" "$@"; then
        live=certificates/certbot/live/site
        cat "$live/privkey.pem" "$live/fullchain.pem" >certificates/new.pem &&
            mv certificates/new.pem certificates/site.pem
        pause=43200
    fi
    sleep "$pause" &
    wait
done
