# make install, uninstall  with PREFIX and DESTDIR
# make deb                 writes $(BUILD)/jvmdiff_VERSION_ARCHITECTURE.deb
PREFIX ?= /usr/local
# Not every shell expands the ~ in PREFIX=~/.local.
INSTALL_ROOT = $(DESTDIR)$(patsubst ~/%,$(HOME)/%,$(PREFIX))

.PHONY: installable install uninstall deb
installable:
	@ci/dependencies.sh build install
	@$(MAKE) all

install uninstall: export INSTALL_ROOT := $(INSTALL_ROOT)
install: installable
	@packaging/install.sh $(BUILD) "$$INSTALL_ROOT"

uninstall:
	@packaging/uninstall.sh "$$INSTALL_ROOT"

deb: installable
	@packaging/deb.sh $(BUILD) $(BUILD)
