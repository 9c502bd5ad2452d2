# Layout and static checks. clang-tidy leaves a stamp for each file, so only what has changed is checked again.
project_files = $(sort $(patsubst ./%,%,$(shell find . \( -name .git -o -path ./build -o -path './$(BUILD)' \
	-o -name jvmdiff-out \) -prune -o -type f \( $(1) \) -print)))
C_FILES = $(call project_files,-name '*.[ch]')
PYTHON_FILES = $(call project_files,-name '*.py')
SHELL_FILES = $(shell grep -lE '^.!/.*\b(ba)?sh$$' $(call project_files,-perm -u+x -o -name '*.sh')) \
	$(call project_files,-name '*.bash')
TYPED_FILES = $(filter-out tests/%,$(PYTHON_FILES))
TIDY_STAMPS := $(patsubst %.c,$(BUILD)/tidy/%.ok,$(call sources,vm fuzz oracle harness tests))

.PHONY: lint format run-lint lint-layout lint-scripts
lint:
	@ci/dependencies.sh build lint
	@$(MAKE) --keep-going run-lint

format:
	@ci/dependencies.sh lint
	@clang-format-19 -i $(C_FILES)
	@$(PYTHON) -m black --quiet $(PYTHON_FILES)

run-lint: lint-layout lint-scripts $(TIDY_STAMPS)

lint-layout:
	@clang-format-19 --dry-run --Werror $(C_FILES)
	@$(PYTHON) -m black --quiet --check --diff $(PYTHON_FILES)

lint-scripts:
	@shellcheck $(SHELL_FILES)
	@$(PYTHON) -m flake8 $(PYTHON_FILES)
	@$(if $(TYPED_FILES),$(PYTHON) -m mypy --no-error-summary --cache-dir $(BUILD)/mypy $(TYPED_FILES))

# The analyzer does not follow GLib's g_auto variables, and takes each one for a leak or a dead store.
GLIB_CHECKS := --checks=-clang-analyzer-unix.Malloc,-clang-analyzer-unix.Stream,-clang-analyzer-deadcode.DeadStores

# The object stands for the headers that the file includes, and has the flags that it was compiled with beside it.
$(BUILD)/tidy/%.ok: %.c $(BUILD)/obj/%.o .clang-tidy
	$(call step,TIDY)xargs -a $(BUILD)/obj/$*.flags clang-tidy-19 --quiet $(if $(filter vm/%,$<),,$(GLIB_CHECKS)) \
		$< -- -fno-caret-diagnostics && touch $@
