# Every build and test dependency. `make` installs these into .env/.
name: logsmelt
channels: [conda-forge]
dependencies:
  # Build and lint
  - cxx-compiler=2.0
  - sysroot_linux-64=2.28
  - binutils=2.46
  - cmake=4.4
  - ninja=1.13
  - ccache=4
  - mold=2
  - pkg-config=0.29
  - clang-tools=22.1.0
  - clang-22=22.1.0
  - compiler-rt22=22.1.0
  - nodejs=24
  # Lake and SQL
  - libarrow=25
  - libparquet=25
  - libsqlite>=3.50,<4
  - libduckdb=1.5.1
  # Parsing and masking
  - libhwy=1.4
  - re2=2025.11.05
  - libabseil=20260526
  - xxhash=0.8
  - zlib=1.3
  - libarchive=3.8.*=lgpl_*  # the other build links the GPL library lzo
  - zstd=1.5
  - isa-l=2.32
  - openssl=3
  - tzdata
  - libutf8proc=2.11
  - libmaxminddb=1.12
  - simdjson=4.6
  - pugixml=1.15
  # Network
  - libboost-headers=1.91
  - librdkafka=2.14
  - libhiredis=1.3
  - mariadb-connector-c=3.4
  - libcurl=8
  - aws-sdk-cpp=1.11
  - libprotobuf=7.35
  - libopentelemetry-cpp=1.27
  # Command line
  - cli11=2.7
  - tomlplusplus=3.3
  - fmt=12.1
  # Tests, and the outside servers and readers that they use
  - gtest=1.17
  - python=3.12
  - pytest=9
  - pytest-xdist=3
  - pyarrow=25
  - duckdb-cli=1.5.1
  - nginx=1.31
  - caddy=2.11
  - traefik=3.7
  - redis-server=8.8
  - wrk=4.2
  - python-confluent-kafka=2.14
  - minio-server=2025.01
  - deltalake=1.5
  - ruff=0.16
  - mypy=1.20
  # The Python package, Spark, and packaging
  - nanobind=2.12
  - scikit-build-core
  - pip
  - pyspark=4.1
  - pandas
  - polars
  - python-duckdb=1.5.1
  - rattler-build=0.63
  - patchelf
