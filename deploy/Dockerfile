# From the top of a clone: docker build -f deploy/Dockerfile -t opencompletion .
FROM python:3.11-slim-bookworm

RUN apt-get update \
    && apt-get install -y --no-install-recommends bubblewrap redis-server \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 1000 --create-home --home-dir /var/lib/opencompletion opencompletion

# Empty leaves out the built-in model's libraries.
ARG EXTRAS="[model]"
RUN --mount=type=bind,target=/source,rw pip install --no-cache-dir "/source${EXTRAS}"

USER opencompletion
# The home folder holds the data, and the models that are downloaded.
WORKDIR /var/lib/opencompletion
VOLUME /var/lib/opencompletion
ENV OPENCOMPLETION_DATA_DIR=/var/lib/opencompletion/data PYTHONUNBUFFERED=1

EXPOSE 8000
HEALTHCHECK --start-period=2m \
    CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"]
ENTRYPOINT ["opencompletion"]
CMD ["serve", "--host", "0.0.0.0"]
