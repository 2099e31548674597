FROM python:3.11.13-bookworm AS build
ARG EXTRAS=production,wifi,video
RUN python -m venv /opt/fitmotion
COPY . /source
RUN /opt/fitmotion/bin/pip install --no-cache-dir --constraint /source/requirements.lock "/source[$EXTRAS]"

FROM python:3.11.13-slim-bookworm
# uWSGI links to these where it finds them at build time.
RUN apt-get update \
    && apt-get install -y --no-install-recommends libexpat1 libpcre2-8-0 libxml2 openssl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --home-dir /srv/home fitmotion \
    && install -d -o fitmotion -g fitmotion /srv/home /srv/models /srv/run /srv/certificates
COPY --from=build /opt/fitmotion /opt/fitmotion
COPY nginx /srv/nginx
ENV PATH=/opt/fitmotion/bin:$PATH FITMOTION_HOME=/srv/home
USER 10001:10001
WORKDIR /srv
CMD ["uwsgi", "--ini", "nginx/uwsgi.ini"]
