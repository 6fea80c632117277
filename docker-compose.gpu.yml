# Embeds and trains on an NVIDIA GPU. The host needs the NVIDIA Container Toolkit.
x-gpu: &gpu
  build:
    context: .
    args: {TORCH: cu132}
  deploy:
    resources:
      reservations:
        devices:
          - {driver: nvidia, count: 1, capabilities: [gpu]}

services:
  embed:
    <<: *gpu
    image: spangraph-embed:cuda
  train:
    <<: *gpu
    image: spangraph-train:cuda
