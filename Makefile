PREFIX ?= /usr/local
DESTDIR ?=
# Where each service looks for its files. The bus and polkit read only /usr, whatever the prefix.
LIBEXECDIR ?= $(PREFIX)/libexec
SYSTEMDIR ?= $(PREFIX)/lib/systemd/system
USERDIR ?= $(PREFIX)/lib/systemd/user
SYSUSERSDIR ?= $(PREFIX)/lib/sysusers.d
DBUSDIR ?= /usr/share/dbus-1
POLKITDIR ?= /usr/share/polkit-1

BIN := .build/release
STAGE := .build/stage
LAB_PYTHON := $(or $(NIGH_LAB_HOME),$(HOME)/.cache/nigh-lab)/venv/bin
SOURCES := Package.swift $(shell find Sources -type f)
PACKAGES := dbus-daemon libcsv-dev libdbus-1-dev libinih-dev libsodium-dev libsystemd-dev pkgconf

# Installs those of these Debian packages that are missing. On other systems that is up to the user.
need = @missing=$$(for package in $(1); do \
		dpkg-query -W -f '$${db:Status-Status}' $$package 2> /dev/null | grep -qx installed || echo $$package; done); \
	if [ -n "$$missing" ] && command -v apt-get > /dev/null; then \
		echo Installing $$missing; [ "$$(id -u)" = 0 ] || sudo=sudo; \
		$$sudo apt-get update -qq && \
		$$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends $$missing > /dev/null; \
	fi

# SOURCE:TARGET
FILES := \
	units/nighd.service:$(SYSTEMDIR)/nighd.service \
	units/nigh-agent.service:$(USERDIR)/nigh-agent.service \
	units/nigh.sysusers:$(SYSUSERSDIR)/nigh.conf \
	units/org.nigh.Nigh1.service:$(DBUSDIR)/system-services/org.nigh.Nigh1.service \
	dbus-policy/org.nigh.Nigh1.conf:$(DBUSDIR)/system.d/org.nigh.Nigh1.conf \
	dbus-policy/org.nigh.Nigh1.policy:$(POLKITDIR)/actions/org.nigh.Nigh1.policy \
	dbus-policy/org.nigh.Nigh1.rules:$(POLKITDIR)/rules.d/org.nigh.Nigh1.rules

.PHONY: build run test test-broker test-desktop lab lint fuzz stage install uninstall
.PHONY: bench bench-simulator bench-host bench-lab bench-ranging
.NOTPARALLEL:

build: $(BIN)/built

# A file, so that `sudo make install` needs no Swift once `make` has run.
$(BIN)/built: $(SOURCES)
	$(call need,$(PACKAGES))
	swift build --configuration release --static-swift-stdlib
	touch $@

run: build
	@$(BIN)/nigh-sim run

test:
	$(call need,$(PACKAGES) systemd)
	swift test

test-broker:
	$(call need,$(PACKAGES) systemd dbus-broker)
	Tests/with-broker.sh swift test --filter BusTests

test-desktop:
	$(call need,$(PACKAGES) dunst xauth xvfb)
	NIGH_TEST_DESKTOP=yes xvfb-run --auto-servernum swift test --filter DesktopTests

lab: stage
	Tests/Lab/run.sh $(STAGE) $(STAGE).bin $(ARGS)

lint:
	$(call need,shellcheck)
	Tests/Lab/setup.sh
	swift format lint --strict --recursive Package.swift Sources Tests
	$(LAB_PYTHON)/ruff check --no-cache Tests
	$(LAB_PYTHON)/ruff format --no-cache --check Tests
	cd Tests && $(LAB_PYTHON)/mypy --cache-dir ../.build/mypy
	git grep -lE '^#!/bin/(ba)?sh' -- ':!*.md' ':!*.swift' | xargs shellcheck

fuzz:
	$(call need,$(PACKAGES))
	Tests/Fuzz/run.sh $(ARGS)

bench: bench-simulator bench-host bench-lab

bench-simulator: build
	$(BIN)/nigh-sim bench

bench-host: build
	Tests/Lab/setup.sh
	$(LAB_PYTHON)/python Tests/Benchmarks/host.py $(BIN)

bench-lab: stage
	Tests/Lab/bench.sh $(STAGE) $(ARGS)

bench-ranging: build
	$(if $(RECORDINGS),,$(error Give the folder of recordings: make bench-ranging RECORDINGS=DIR))
	Tests/Benchmarks/ranging/score.py $(RECORDINGS) --cmd '$(BIN)/nighctl replay --zones 0.5,3 {}'

stage: build
	rm -rf $(STAGE) $(STAGE).bin
	$(MAKE) --silent install DESTDIR=$(STAGE) PREFIX=/usr
	install -D -s -t $(STAGE).bin $(BIN)/nighd $(BIN)/nighctl $(BIN)/nigh-sim

install: build
	install -D -s $(BIN)/nighd $(DESTDIR)$(LIBEXECDIR)/nighd
	install -D -s $(BIN)/nighctl $(DESTDIR)$(PREFIX)/bin/nighctl
	install -d $(DESTDIR)$(PREFIX)/sbin
	ln -sfr $(DESTDIR)$(LIBEXECDIR)/nighd $(DESTDIR)$(PREFIX)/sbin/nighd
	@set -e; for file in $(FILES); do \
		sed 's|@LIBEXECDIR@|$(LIBEXECDIR)|; s|@BINDIR@|$(PREFIX)/bin|' $${file%%:*} | \
			install -D -m 644 /dev/stdin $(DESTDIR)$${file#*:}; \
	done
ifeq ($(DESTDIR),)
	systemd-sysusers $(SYSUSERSDIR)/nigh.conf
	systemctl daemon-reload
	systemctl reload dbus
	systemctl enable nighd
	systemctl restart nighd
	systemctl --global enable nigh-agent
	@echo "Nigh is installed, and stays off the air until you run: nighctl start"
endif

uninstall:
ifeq ($(DESTDIR),)
	-systemctl disable --now nighd
	-$(PREFIX)/bin/nighctl doctor --undo
	-systemctl --global disable nigh-agent
endif
	rm -f $(DESTDIR)$(LIBEXECDIR)/nighd $(DESTDIR)$(PREFIX)/bin/nighctl $(DESTDIR)$(PREFIX)/sbin/nighd
	rm -f $(foreach file,$(FILES),$(DESTDIR)$(lastword $(subst :, ,$(file))))
ifeq ($(DESTDIR),)
	systemctl daemon-reload
	systemctl reload dbus
	@echo "The key, your friends and your choices are kept in /var/lib/nigh, and the configuration in /etc/nigh."
endif
