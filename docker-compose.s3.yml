# Files in your S3 bucket: docker compose -f docker-compose.yml -f docker-compose.s3.yml up
x-bucket: &bucket
  SHOTCALLER_S3_BUCKET: ${SHOTCALLER_S3_BUCKET:?name an existing bucket in .env}
  SHOTCALLER_S3_ENDPOINT: ${SHOTCALLER_S3_ENDPOINT:-}
  AWS_ACCESS_KEY_ID: ${AWS_ACCESS_KEY_ID:-}
  AWS_SECRET_ACCESS_KEY: ${AWS_SECRET_ACCESS_KEY:-}
  AWS_DEFAULT_REGION: ${AWS_DEFAULT_REGION:-us-east-1}

services:
  web:
    environment: *bucket

  worker:
    environment: *bucket
    # Each has scratch of its own and shares no disk, so it may as well be on another machine.
    volumes: !override [/data, /cache]
