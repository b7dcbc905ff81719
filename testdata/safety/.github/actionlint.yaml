self-hosted-runner:
  labels: [gpu-*]
paths:
  .github/workflows/*.yml:
    ignore: [SC2086]
