# NOT RUN: the tests have no Docker. docs/guides/kubernetes.md says how to use it.
#   make package
#   docker build -f deploy/Dockerfile -t logsmelt build/packages
FROM debian:12-slim

# The tarball has its own libraries and time zone data, but trusts the system's certificate authorities.
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates && rm -rf /var/lib/apt/lists/*
ADD logsmelt-*-linux-x86_64.tar.gz /opt/
RUN ln -s /opt/logsmelt-*/bin/logsmelt /usr/local/bin/ && install -d -o 10001 -g 10001 /data

# Without LOGSMELT_MASK_KEY, a key is made under HOME, so it stays with the lake.
ENV HOME=/data LOGSMELT_LAKE=/data/lake SSL_CERT_FILE=/etc/ssl/certs/ca-certificates.crt
USER 10001:10001
WORKDIR /data
VOLUME /data
ENTRYPOINT ["logsmelt"]
CMD ["--help"]
