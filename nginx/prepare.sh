#!/bin/sh
# Before the first start: a stand-in certificate, since Nginx must run for certbot to get a real one.
set -eu
mkdir -p run certificates/challenges
if [ ! -f certificates/site.pem ]; then
    umask 077
    openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 30 \
        -subj "/CN=$FITMOTION_DOMAIN" -addext "subjectAltName=DNS:$FITMOTION_DOMAIN" \
        -keyout - -out - 2>/dev/null >certificates/new.pem
    mv certificates/new.pem certificates/site.pem
fi
