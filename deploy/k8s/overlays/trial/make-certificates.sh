#!/usr/bin/env bash
# Usage: make-certificates.sh DIR [MORE_NAMES], as in `make-certificates.sh secrets IP:10.0.0.5`.
# Makes a CA, and with it a year's certificates for the hosts `postgres` and `nats`.
set -euo pipefail
cd "$1"
umask 077

new_key=(-x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 365)
trap 'rm -f ca.key' EXIT
openssl req "${new_key[@]}" -subj '/CN=Handfast trial CA' -keyout ca.key -out ca.crt
for host in postgres nats; do
  openssl req "${new_key[@]}" -CA ca.crt -CAkey ca.key -subj "/CN=$host" \
    -addext 'basicConstraints=critical,CA:FALSE' \
    -addext "subjectAltName=DNS:$host,DNS:$host.handfast.svc${2:+,$2}" \
    -keyout "$host.key" -out "$host.crt"
done
