# Each target does its own set-up: the toolchain goes into .env/, and everything built into build/.
PRESET ?= release
ENV := $(CURDIR)/.env
BUILD := build/$(PRESET)
CONDA ?= $(or $(shell command -v micromamba || command -v mamba || command -v conda),$(MAMBA_EXE),$(CONDA_EXE))
JOBS ?= $(shell nproc)
# Tests spend much of their time waiting, so more of them run at once than there are cores. 0 runs them in turn.
TEST_JOBS ?= $(shell echo $$(( $(JOBS) < 8 ? $(JOBS) * 2 : 16 )))
# Each of these workers starts a Kafka broker and a MariaDB server of its own.
SERVICE_JOBS ?= 3
UNIT_FILTER ?= *
FUZZ_SECONDS ?= 600
COMPRESSION ?= 6
CXX_FILES = $(shell find src tests bench python -name '*.cpp' -o -name '*.h')
JAVA_FILES = $(shell find jvm -name '*.java')
# With a sanitizer, a report from any process fails the tests.
WATCH = $(if $(filter asan tsan,$(PRESET)),$(ENV)/bin/python tests/sanitizers/watch.py $(BUILD)/reports)
PYTEST = $(WATCH) $(ENV)/bin/python -m pytest $(PYTEST_FLAGS)
SERVICE_TESTS = tests/services tests/contracts

export PATH := $(ENV)/bin:$(PATH)
export LOGSMELT := $(CURDIR)/$(BUILD)/bin/logsmelt
# So that a checkout in another folder finds the same objects in the cache.
export CCACHE_BASEDIR := $(CURDIR)
export CCACHE_NOHASHDIR := true
export CCACHE_COMPILERCHECK := content

.PHONY: build build-unit demo test test-web test-services unit soak fuzz conformance bench lint format clean
.PHONY: python jar package test-hadoop test-python test-cluster test-packages
.PHONY: test-faults toolchain build-faulty test-asan test-tsan test-sanitized lint-quick lint-tidy
.NOTPARALLEL:

build: $(BUILD)/build.ninja ## build/release/bin/logsmelt; PRESET=debug, asan or tsan for the others
	$(ENV)/bin/cmake --build $(BUILD) -j $(JOBS)

toolchain: $(ENV)/.installed

demo: build ## Fill a lake from the simulators, and print the command that serves it
	@rm -rf build/demo-lake
	@examples/demo.sh build/demo-lake

test: unit build-faulty build/otel/.installed ## Unit tests, then the binary against outside servers and readers, and the manual's examples
	$(PYTEST) -n $(TEST_JOBS) tests/e2e tests/docs

test-faults: build-faulty ## Every disk fault at every step, of which `make test` tries one in five
	FAULT_STRIDE=1 $(PYTEST) -n $(JOBS) tests/e2e/test_faults.py tests/e2e/test_recovery_faults.py

test-web: build ## The dashboard, in the chromium and the firefox that are on PATH
	cd web && $(ENV)/bin/npm test --silent

test-services: build-faulty build/kafka/.installed ## Against real Kafka, Redis and MariaDB. They need java, mvn and mariadbd
	$(PYTEST) -n $(SERVICE_JOBS) $(SERVICE_TESTS)

test-asan: ## Unit tests and the tests marked `sanitizers`, under ASan and UBSan. They need java and mvn
	$(MAKE) PRESET=asan unit test-sanitized

test-tsan: ## The same under TSan, with only the unit tests that use threads
	$(MAKE) PRESET=tsan UNIT_FILTER='*Threads*' unit test-sanitized

# Tests that share an xdist_group run in one worker, so only one Kafka broker starts.
test-sanitized: build build/kafka/.installed
	$(PYTEST) -n $(SERVICE_JOBS) --dist loadgroup -m sanitizers tests/e2e $(SERVICE_TESTS)

test-hadoop: build jar build/hadoop/.installed ## Under Hadoop Streaming, Hive and Spark SQL. They need java and mvn
	$(PYTEST) tests/hadoop

jar: ## build/jvm/logsmelt-udf.jar: ip_parse for Hive and MaxCompute. It needs java and mvn alone
	mvn -q -B -f jvm/pom.xml package

build-unit: $(BUILD)/build.ninja
	$(ENV)/bin/cmake --build $(BUILD) -j $(JOBS) --target unit_tests fuzz_targets

build-faulty: $(BUILD)/build.ninja ## The command, and a variant whose disk fails on demand. They share their objects
	$(ENV)/bin/cmake --build $(BUILD) -j $(JOBS) --target logsmelt logsmelt_faulty

unit: build-unit ## UNIT_FILTER is a GoogleTest filter
	GTEST_FILTER='$(UNIT_FILTER)' $(WATCH) $(ENV)/bin/ctest --test-dir $(BUILD) -j $(JOBS) --output-on-failure --no-tests=error

python: $(BUILD)/build.ninja ## The Python package, for PYTHONPATH=build/release/python
	$(ENV)/bin/cmake --build $(BUILD) -j $(JOBS) --target installable

package: python ## A conda package, a wheel and a tarball, in build/packages/
	rm -rf build/packages
	$(ENV)/bin/python packaging/make_packages.py $(BUILD) build/packages --level $(COMPRESSION)

test-python: python ## The Python package against the command
	$(PYTEST) -n $(JOBS) tests/python

test-cluster: python build/kafka/.installed build/cluster/.installed ## On Spark, HDFS and Kafka. They need java and mvn
	$(PYTEST) tests/cluster

test-packages: package ## Install each outside the checkout. They need git, mariadbd, zsh, fish and groff
	CONDA='$(CONDA)' $(PYTEST) tests/packages

soak: build build/kafka/.installed ## The long tests. They need logrotate, java and mvn
	$(PYTEST) tests/soak

fuzz: ## Each libFuzzer target for FUZZ_SECONDS; what they find lands in build/fuzz/
	$(MAKE) PRESET=fuzz build/fuzz/build.ninja
	$(ENV)/bin/cmake --build build/fuzz -j $(JOBS) --target fuzz_targets
	cd build/fuzz && for name in $(notdir $(wildcard tests/fuzz/seeds/*)); do \
	  mkdir -p corpus/$$name && bin/fuzz_$$name -max_total_time=$(FUZZ_SECONDS) -timeout=10 corpus/$$name \
	    $(CURDIR)/tests/fuzz/seeds/$$name || exit; \
	done

conformance: build ## Tests over the outside corpus that LOGSMELT_CORPUS names. They need chromium
	$(PYTEST) -n $(JOBS) tests/conformance
	cd web && LOGSMELT_CORPUS='$(abspath $(LOGSMELT_CORPUS))' $(ENV)/bin/npm run --silent test:corpus

bench: build python build/kafka/.installed build/chdb/.installed ## Speed, beside peers. It needs GNU time, goaccess, mawk and java
	$(ENV)/bin/cmake --build $(BUILD) -j $(JOBS) --target geo_bench
	PYTHONPATH=$(CURDIR)/tests:$(CURDIR)/$(BUILD)/python:$(CURDIR)/build/chdb $(ENV)/bin/python bench/run.py $(BENCH_FLAGS)

lint: lint-quick lint-tidy

# Configuring installs eslint.
lint-quick: $(BUILD)/build.ninja ## Every linter but clang-tidy
	$(ENV)/bin/clang-format --dry-run --Werror $(CXX_FILES) $(JAVA_FILES)
	$(ENV)/bin/ruff format --check .
	$(ENV)/bin/ruff check .
	$(ENV)/bin/mypy
	cd data && $(ENV)/bin/npm exec --no -- eslint .
	cd web && $(ENV)/bin/npm run --silent lint

lint-tidy: $(ENV)/.installed ## clang-tidy. Its preset is only configured, never built
	$(ENV)/bin/cmake --preset lint --log-level=WARNING
	$(ENV)/bin/run-clang-tidy -quiet -j $(JOBS) -p build/lint -extra-arg=-isystem$(ENV)/include \
	  -extra-arg=-Wno-unknown-warning-option '^$(CURDIR)/(src|tests|bench|python|build/lint/.*/Unity)/'

format: $(ENV)/.installed
	$(ENV)/bin/clang-format -i $(CXX_FILES) $(JAVA_FILES)
	$(ENV)/bin/ruff format .

clean:
	rm -rf build

$(BUILD)/build.ninja: CMakePresets.json $(ENV)/.installed
	$(ENV)/bin/cmake --preset $(PRESET) --log-level=WARNING
	@touch $@

# The stamp is a copy of the list, so a fresh checkout of the same list installs nothing.
$(ENV)/.installed: environment.yml
	@test -n "$(CONDA)" || { \
	  echo "logsmelt gets its compiler and libraries from conda-forge, through micromamba, mamba or conda."; \
	  echo "None of them is on PATH. micromamba is one small file and needs no root:"; \
	  echo '  "$${SHELL}" <(curl -L micro.mamba.pm/install.sh)'; \
	  echo "Other ways: https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html"; \
	  exit 1; }
	@cmp -s $< $@ || { echo "Installing the toolchain into .env/ (about 3 GB)"; rm -rf "$(ENV)" && \
	  "$(CONDA)" env create --quiet --yes --prefix "$(ENV)" --file $<; }
	@cp $< $@

# conda-forge has no ClickHouse, and only the benchmark needs it.
build/chdb/.installed: $(ENV)/.installed
	$(ENV)/bin/pip install --quiet --no-deps --upgrade --target $(@D) chdb-core==26.11.1
	@touch $@

# OpenTelemetry's exporter, for the tests. conda-forge's does not solve with the toolchain.
build/otel/.installed: $(ENV)/.installed
	$(ENV)/bin/pip install --quiet --upgrade --target $(@D) opentelemetry-sdk==1.46.2 \
	  opentelemetry-exporter-otlp-proto-http==1.46.2
	@touch $@

build/%/.installed: tests/%/pom.xml
	rm -rf $(@D)
	mvn -q -B -f $< org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies -DoutputDirectory=$(CURDIR)/$(@D)
	@touch $@
