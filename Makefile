# A front for CMake that also fetches the dependencies. With system packages, call CMake directly.
BUILD ?= build
OPTIONS ?=
TESTS ?=
CTEST_OPTIONS ?=
PREFIX ?= /usr/local
DEPS := $(CURDIR)/.deps
TEST_TOOLS := $(BUILD)/test-tools
WHEEL_TOOLS := $(abspath $(BUILD))/wheel-tools
CONDA := $(firstword $(foreach tool,micromamba mamba conda,$(shell command -v $(tool))))
NEED_CONDA = $(if $(CONDA),,$(error The dependencies need micromamba, mamba or conda: see https://mamba.readthedocs.io))
CONFIGURE = "$(DEPS)/bin/cmake" -S . -B $(BUILD) -G Ninja --log-level=WARNING -DCMAKE_PREFIX_PATH="$(DEPS)" \
	-DCMAKE_MAKE_PROGRAM="$(DEPS)/bin/ninja" -DOCHRE_BUNDLE="$(DEPS)" $(OPTIONS)

.PHONY: all run test install package wheel peers clean

all: $(DEPS)/.ready
	@$(CONFIGURE)
	@"$(DEPS)/bin/cmake" --build $(BUILD)

run: all
	@$(BUILD)/bin/ochre view

test: all $(TEST_TOOLS)/.ready
	@command -v Xvfb >/dev/null || echo "Xvfb is not installed, so the tests that open a window will be skipped."
	@command -v openbox >/dev/null || echo "openbox is not installed, so the test under a window manager will be skipped."
	@PATH="$(abspath $(TEST_TOOLS))/bin:$$PATH" "$(DEPS)/bin/ctest" --test-dir $(BUILD) --output-on-failure --parallel 2 \
		$(if $(TESTS),--tests-regex '$(TESTS)') $(CTEST_OPTIONS)

install: all
	@"$(DEPS)/bin/cmake" --install $(BUILD) --prefix "$(patsubst ~/%,$(HOME)/%,$(PREFIX))"

package: all
	@"$(DEPS)/bin/cpack" --config $(BUILD)/CPackConfig.cmake -B $(BUILD)

wheel: $(DEPS)/.ready $(BUILD)/wheel-tools/.ready
	@$(CONFIGURE) -DOCHRE_PYTHON="$(WHEEL_TOOLS)/include/python3.11"
	@"$(DEPS)/bin/cmake" --build $(BUILD) --target ochre_python
	@rm -rf $(BUILD)/wheel $(BUILD)/ochre-*.whl
	@DESTDIR= "$(DEPS)/bin/cmake" --install $(BUILD) --component wheel --prefix "$(abspath $(BUILD))/wheel"
	@"$(WHEEL_TOOLS)/bin/python" -I python/packaging/pack.py $(BUILD)/wheel $(BUILD)

# Filament's headers need clang, so its benchmark is a project of its own on the installed package.
peers: override PREFIX = $(abspath $(BUILD))/peers/ochre
peers: install
	@CXX=clang++ "$(DEPS)/bin/cmake" -S bench/peers -B $(BUILD)/peers -G Ninja -DCMAKE_BUILD_TYPE=Release \
		-DCMAKE_PREFIX_PATH="$(PREFIX)" -DCMAKE_MAKE_PROGRAM="$(DEPS)/bin/ninja"
	@"$(DEPS)/bin/cmake" --build $(BUILD)/peers

clean:
	rm -rf $(BUILD)

# The link puts the software driver and the validation layer where this Vulkan loader looks for them.
$(DEPS)/.ready: environment.yml
	$(NEED_CONDA)
	rm -rf "$(DEPS)"
	"$(CONDA)" env create --yes --quiet --prefix "$(DEPS)" --file environment.yml
	mkdir -p "$(DEPS)/etc" && ln -s ../share/vulkan "$(DEPS)/etc/vulkan"
	touch "$@"

# The programs that only the tests run. GNU parallel brings its own Perl. conda-forge has no X server or window manager.
$(TEST_TOOLS)/.ready: Makefile
	$(NEED_CONDA)
	rm -rf "$(TEST_TOOLS)"
	"$(CONDA)" create --yes --quiet --prefix "$(abspath $(TEST_TOOLS))" --override-channels --channel conda-forge parallel xdotool
	touch "$@"

# The oldest Python that the wheel serves.
$(BUILD)/wheel-tools/.ready: Makefile
	$(NEED_CONDA)
	rm -rf "$(WHEEL_TOOLS)"
	"$(CONDA)" create --yes --quiet --prefix "$(WHEEL_TOOLS)" --override-channels --channel conda-forge python=3.11 wheel pyelftools
	touch "$@"
