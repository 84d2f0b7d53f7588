# On an NVIDIA GPU: docker compose -f docker-compose.yml -f docker-compose.gpu.yml up
services:
  models:
    command: [shotcaller, models, --triton, /triton, --gpu]

  # For NVDEC and NVENC.
  worker:
    deploy:
      resources:
        reservations:
          devices: [{driver: nvidia, count: all, capabilities: [gpu, compute, utility, video]}]

  triton:
    build: !override {context: ., dockerfile: docker/Dockerfile.gpu}
    # Under the CPU image's name, an earlier build of that one would be used.
    image: shotcaller-triton-gpu
    pull_policy: build
    deploy:
      resources:
        reservations:
          devices: [{driver: nvidia, count: all, capabilities: [gpu]}]
