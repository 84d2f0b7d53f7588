# `app` runs the web server, the workers and every command. `triton` is the same with a CPU Triton.
FROM python:3.11-slim-bookworm AS base
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ffmpeg \
    && rm -rf /var/lib/apt/lists/*
# New volumes take their owner from these folders.
RUN useradd --create-home --uid 1000 shotcaller \
    && install --directory --owner shotcaller /data /cache /models /triton /backups
ENV PIP_NO_CACHE_DIR=1 PYTHONUNBUFFERED=1
WORKDIR /opt/shotcaller

# PyTorch's index of CPU builds here makes the image several gigabytes smaller.
ARG PIP_EXTRA_INDEX_URL
# The dependencies come first, so that a change of code does not install them again.
COPY pyproject.toml .
RUN python -c 'import tomllib; print(*tomllib.load(open("pyproject.toml", "rb"))["project"]["dependencies"], sep="\n")' >requirements.txt \
    && pip install --requirement requirements.txt
COPY . .
RUN pip install --no-deps .
WORKDIR /home/shotcaller

FROM base AS triton
RUN /opt/shotcaller/docker/install-triton python /opt/triton \
    && ln --symbolic /opt/triton/bin/tritonserver /usr/local/bin/
USER shotcaller

FROM base AS app
USER shotcaller
CMD ["shotcaller", "serve"]
