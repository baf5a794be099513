PREFIX ?= /usr/local
DESTDIR ?=
# Where each service looks for its files. The bus and polkit read only /usr, whatever the prefix.
LIBEXECDIR ?= $(PREFIX)/libexec
SYSTEMDIR ?= $(PREFIX)/lib/systemd/system
USERDIR ?= $(PREFIX)/lib/systemd/user
SYSUSERSDIR ?= $(PREFIX)/lib/sysusers.d
DBUSDIR ?= /usr/share/dbus-1
POLKITDIR ?= /usr/share/polkit-1
SHAREDIR ?= $(PREFIX)/share
ZSHDIR ?= $(SHAREDIR)/zsh/site-functions

BIN ?= .build/release
DEB := .build/deb
STAGE := .build/stage
LAB_PYTHON := $(or $(NIGH_LAB_HOME),$(HOME)/.cache/nigh-lab)/venv/bin
SOURCES := Package.swift $(shell find Sources -type f)
PACKAGES := dbus-daemon libcsv-dev libdbus-1-dev libglib2.0-dev libinih-dev libmicrohttpd-dev libmosquitto-dev \
	libncurses-dev libsodium-dev libsystemd-dev pkgconf tzdata
TEST_PACKAGES := $(PACKAGES) curl jq mosquitto mosquitto-clients openssl python3-dbus python3-gi systemd tmux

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
	units/nigh-board.service:$(SYSTEMDIR)/nigh-board.service \
	units/nigh-reporter.service:$(USERDIR)/nigh-reporter.service \
	units/nigh.catalog:$(PREFIX)/lib/systemd/catalog/nigh.catalog \
	units/nigh-board.sysusers:$(SYSUSERSDIR)/nigh-board.conf \
	units/nigh.sysusers:$(SYSUSERSDIR)/nigh.conf \
	units/org.nigh.Nigh1.service:$(DBUSDIR)/system-services/org.nigh.Nigh1.service \
	dbus-policy/org.nigh.Nigh1.conf:$(DBUSDIR)/system.d/org.nigh.Nigh1.conf \
	dbus-policy/org.nigh.Nigh1.policy:$(POLKITDIR)/actions/org.nigh.Nigh1.policy \
	dbus-policy/org.nigh.Nigh1.rules:$(POLKITDIR)/rules.d/org.nigh.Nigh1.rules \
	dbus-policy/org.nigh.Nigh1.Manager.xml:$(DBUSDIR)/interfaces/org.nigh.Nigh1.Manager.xml \
	docs/man/nighd.8:$(SHAREDIR)/man/man8/nighd.8 \
	docs/man/nighd.conf.5:$(SHAREDIR)/man/man5/nighd.conf.5 \
	docs/man/nigh-board.conf.5:$(SHAREDIR)/man/man5/nigh-board.conf.5 \
	$(BIN)/nighctl.1:$(SHAREDIR)/man/man1/nighctl.1 \
	$(BIN)/nighctl.bash:$(SHAREDIR)/bash-completion/completions/nighctl \
	$(BIN)/nighctl.zsh:$(ZSHDIR)/_nighctl \
	$(BIN)/nighctl.fish:$(SHAREDIR)/fish/vendor_completions.d/nighctl.fish

.PHONY: build run try test test-broker test-desktop test-library lab lint lintian fuzz stage deb install uninstall
.PHONY: bench bench-simulator bench-host bench-apps bench-lab bench-ranging
.NOTPARALLEL:

build: $(BIN)/built

# A file, so that `sudo make install` needs no Swift once `make` has run.
$(BIN)/built: $(SOURCES) docs/man/nighctl.1
	$(call need,$(PACKAGES))
	swift build --configuration release --static-swift-stdlib -Xlinker -z -Xlinker relro -Xlinker -z -Xlinker now
	for shell in bash zsh fish; do $(BIN)/nighctl generate $$shell > $(BIN)/nighctl.$$shell || exit; done
	$(BIN)/nighctl generate man > $(BIN)/commands.man
	sed '/@COMMANDS@/r $(BIN)/commands.man' docs/man/nighctl.1 > $(BIN)/nighctl.1
	touch $@

run: build
	@$(BIN)/nigh-sim run

try: build
	@$(BIN)/nigh-sim try $(JOB)

test:
	$(call need,$(TEST_PACKAGES))
	swift test

test-broker:
	$(call need,$(TEST_PACKAGES) dbus-broker)
	Tests/with-broker.sh swift test --filter BusTests

test-desktop:
	$(call need,$(TEST_PACKAGES) chromium-driver dunst fish fonts-dejavu-core xauth xvfb zsh)
	NIGH_TEST_DESKTOP=yes xvfb-run --auto-servernum swift test --filter DesktopTests

test-library: build
	$(call need,git)
	Tests/outside-package.sh $(BIN)

lab: stage deb
	Tests/Lab/run.sh $(STAGE) $(STAGE).bin $(DEB) $(ARGS)

lint:
	$(call need,shellcheck)
	Tests/Lab/setup.sh
	swift format lint --strict --recursive Package.swift Sources Tests
	$(LAB_PYTHON)/ruff check --no-cache Tests
	$(LAB_PYTHON)/ruff format --no-cache --check Tests
	cd Tests && $(LAB_PYTHON)/mypy --cache-dir ../.build/mypy
	git grep -lE '^#!/bin/(ba)?sh' -- ':!*.md' ':!*.swift' | xargs shellcheck

lintian: deb
	$(call need,lintian)
	lintian --fail-on error,warning $(DEB)/*.changes

fuzz:
	$(call need,$(PACKAGES))
	Tests/Fuzz/run.sh $(ARGS)

bench: bench-simulator bench-host bench-apps bench-lab

bench-simulator: build
	$(BIN)/nigh-sim bench

bench-host: build
	Tests/Lab/setup.sh
	$(LAB_PYTHON)/python Tests/Benchmarks/host.py $(BIN)
	$(LAB_PYTHON)/python Tests/Benchmarks/calls.py $(BIN)

bench-apps: build
	$(call need,mosquitto)
	Tests/Lab/setup.sh
	$(LAB_PYTHON)/python Tests/Benchmarks/apps.py $(BIN)

bench-lab: stage
	Tests/Lab/bench.sh $(STAGE) $(ARGS)

bench-ranging: build
	$(if $(RECORDINGS),,$(error Give the folder of recordings: make bench-ranging RECORDINGS=DIR))
	Tests/Benchmarks/ranging/score.py $(RECORDINGS) --cmd '$(BIN)/nighctl replay --zones 0.5,3 {}'

stage: build
	rm -rf $(STAGE) $(STAGE).bin
	$(MAKE) --silent install DESTDIR=$(STAGE) PREFIX=/usr
	install -D -s -t $(STAGE).bin $(BIN)/nighd $(BIN)/nighctl $(BIN)/nigh-sim

# From a copy, since dpkg-buildpackage writes beside and inside the tree that it builds.
deb: build
	$(call need,build-essential debhelper)
	rm -rf $(DEB)
	mkdir -p $(DEB)/source
	cp -a Makefile Package.swift Sources README.md CHANGELOG.md dbus-policy debian docs units $(DEB)/source
	cd $(DEB)/source && BIN=$(abspath $(BIN)) dpkg-buildpackage --build=binary --no-sign > ../build.log
	rm -r $(DEB)/source $(DEB)/build.log
	@ls $(DEB)/*.deb

install: build
	install -D -s $(BIN)/nighd $(DESTDIR)$(LIBEXECDIR)/nighd
	install -D -s $(BIN)/nighctl $(DESTDIR)$(PREFIX)/bin/nighctl
	install -d $(DESTDIR)$(PREFIX)/sbin
	ln -sfr $(DESTDIR)$(LIBEXECDIR)/nighd $(DESTDIR)$(PREFIX)/sbin/nighd
	@set -e; for file in $(FILES); do \
		sed 's|@LIBEXECDIR@|$(LIBEXECDIR)|; s|@BINDIR@|$(PREFIX)/bin|' $${file%%:*} | \
			install -D -m 644 /dev/stdin $(DESTDIR)$${file#*:}; \
	done
	@set -e; for file in nighd.conf board.conf; do \
		[ -e $(DESTDIR)/etc/nigh/$$file ] || install -D -m 644 units/$$file $(DESTDIR)/etc/nigh/$$file; \
	done
ifeq ($(DESTDIR),)
	systemd-sysusers $(SYSUSERSDIR)/nigh.conf $(SYSUSERSDIR)/nigh-board.conf
	journalctl --update-catalog
	systemctl daemon-reload
	systemctl reload dbus
	systemctl enable nighd
	systemctl restart nighd
	systemctl try-restart nigh-board
	systemctl --global enable nigh-agent nigh-reporter
	@echo "Nigh is installed, and stays off the air until you run: nighctl start"
endif

uninstall:
ifeq ($(DESTDIR),)
	-systemctl disable --now nigh-board nighd
	-$(PREFIX)/bin/nighctl doctor --undo
	-systemctl --global disable nigh-agent nigh-reporter
endif
	rm -f $(DESTDIR)$(LIBEXECDIR)/nighd $(DESTDIR)$(PREFIX)/bin/nighctl $(DESTDIR)$(PREFIX)/sbin/nighd
	rm -f $(foreach file,$(FILES),$(DESTDIR)$(lastword $(subst :, ,$(file))))
ifeq ($(DESTDIR),)
	systemctl daemon-reload
	systemctl reload dbus
	@echo "The key, your friends and your choices are kept in /var/lib/nigh, and the configuration in /etc/nigh."
endif
