# shellcheck shell=bash disable=SC2154 # ./dev reads this, and sets its variables
# The builds for other platforms: test_NAME and package_NAME. Each is a preset of CMakePresets.json,
# and has the folder build/NAME.

tool_packages=(cmake ninja-build python3-glad fonts-inter)

# Makes a conda-forge environment in the folder $1, unless it is there; the rest names its packages.
conda_environment() {
  [[ ! -e $1/.complete ]] || return 0
  if ! command -v micromamba >/dev/null; then
    say "this needs micromamba, to install its tools from conda-forge"
    exit 1
  fi
  say "installing from conda-forge, in $1"
  micromamba create --yes --quiet --override-channels --channel conda-forge --prefix "$1" "${@:2}" >&2
  mkdir -p "$1" && touch "$1/.complete"
}

# $1 is a preset; the rest are targets.
build_preset() {
  local options=(--preset "$1" -DTAUT_DOWNLOADS="$cache/sources")
  if command -v ccache >/dev/null; then options+=(-DCMAKE_CXX_COMPILER_LAUNCHER=ccache); fi
  quietly ${cmake_wrapper:+"$cmake_wrapper"} cmake -S "$root" "${options[@]}" "${cmake_args[@]}"
  cmake --build "$root/build/$1" --parallel "$(nproc)" --target "${@:2}" >&2
}

node_tools() {
  command -v npm >/dev/null || need nodejs npm
  [[ $root/node_modules -nt $root/package-lock.json ]] || (cd "$root" && npm ci --silent >&2)
}

# The screenshots are left in build/screenshots/.
node_test() {
  node_tools
  mkdir -p "$root/build/screenshots"
  TAUT_BUILD=$build node --test --test-reporter=spec "$root/tests/platforms/$1.test.js"
}

run_ctest() {
  ctest --test-dir "$1" --parallel "$(nproc)" --output-on-failure --no-tests=error "${@:2}"
}

# clang-tidy for the files that only this platform compiles. $1 is the preset, $2 a pattern of their
# names, and the rest are flags for clang.
tidy_platform() {
  local files flags=("${@:3}" -w)
  need clang-tidy-19
  mapfile -t files < <(cd "$root" && find src -name '*.cpp' | grep -E "$2")
  quietly cmake -S "$root" --preset "$1" -B "$root/build/$1/lint" -DTAUT_DOWNLOADS="$cache/sources" \
    -DCMAKE_UNITY_BUILD=OFF -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON ${toolchain:+--toolchain "$toolchain"}
  cmake --build "$root/build/$1/lint" --target taut_glad >/dev/null
  printf '%s\0' "${files[@]/#/$root/}" | xargs -0 -n 1 -P "$(nproc)" \
    clang-tidy-19 -p "$root/build/$1/lint" --quiet "${flags[@]/#/--extra-arg=}"
}

emscripten=$cache/emscripten-4.0.9

package_web() {
  need "${tool_packages[@]}"
  conda_environment "$emscripten" emscripten=4.0.9
  PATH=$PATH:$emscripten/bin cmake_wrapper=emcmake build_preset web page
  cmake -E copy "$root/build/web/taut-web.html" "$root/build/taut-web.html" # for other platforms' packages
  cmake -E copy "$root/build/web/taut-web.html" "$build/taut-web.html"
  say "made build/taut-web.html"
}

# A package has the web player, if it can be built here.
add_web_player() {
  if [[ -e $emscripten/.complete ]] || command -v micromamba >/dev/null; then
    package_web
  else
    say "with no micromamba, the web player cannot be built, and the package cannot write web pages"
  fi
}

test_web() {
  local home=$emscripten/lib/emscripten-4.0.9
  package_web
  build_program
  need chromium
  node_test web
  PATH=$PATH:$emscripten/bin toolchain=$home/cmake/Modules/Platform/Emscripten.cmake \
    tidy_platform web '/web[/_]' --target=wasm32-unknown-emscripten --sysroot="$home/cache/sysroot" \
    -isystem"$home/cache/sysroot/include/c++/v1" -isystem"$home/cache/sysroot/include/compat"
}

bench_web() {
  package_web
  build_program
  need chromium
  node_tools
  TAUT_BUILD=$build node "$root/tests/platforms/web_speed.js"
}

package_windows() {
  need "${tool_packages[@]}" g++-mingw-w64-x86-64-posix
  add_web_player
  build_preset windows taut
  cpack --config "$root/build/windows/CPackConfig.cmake" -B "$root/build" >&2
}

test_windows() {
  local headers
  package_windows
  need wine wine64 xvfb xdotool imagemagick libglx-mesa0 libgl1-mesa-dri
  node_test windows
  headers=$(dirname "$(x86_64-w64-mingw32-g++-posix -print-libgcc-file-name)")/include/c++
  tidy_platform windows /windows/ --target=x86_64-w64-mingw32 -isystem{"$headers","$headers/x86_64-w64-mingw32"}
}

test_arm64() {
  need "${tool_packages[@]}" g++-aarch64-linux-gnu qemu-user
  build_preset arm64 taut test_physics test_sandbox
  run_ctest "$root/build/arm64" "$@"
}

test_clang() {
  need "${program_packages[@]}" "${test_packages[@]}" clang-19
  build_preset clang test_sandbox
  run_ctest "$root/build/clang" "$@"
}

test_conda() {
  local environment
  environment=$cache/conda-$(sha1sum <"$root/packaging/environment.yml" | cut -c 1-8)
  conda_environment "$environment" --file "$root/packaging/environment.yml"
  # Its compiler is always the newest, and may warn of anything.
  CMAKE_ARGS="${CMAKE_ARGS:-} -DTAUT_WERROR=OFF" TAUT_BUILD=$root/build/conda \
    micromamba run --prefix "$environment" "$root/dev" test "$@"
}

python_tools=$cache/python-3.12

# Installs the module with pip, from the checkout or from the URL $1, with no network. Debian 12 has no
# scikit-build-core, so the tools are conda-forge's.
install_python_module() {
  local options=()
  need "${program_packages[@]}"
  conda_environment "$python_tools" python=3.12 pip scikit-build-core pybind11 numpy matplotlib-base pytest mypy ruff
  if command -v ccache >/dev/null; then options+=(-C cmake.define.CMAKE_CXX_COMPILER_LAUNCHER=ccache); fi
  rm -rf "$build/python/site"
  quietly "$python_tools/bin/pip" install --no-index --no-deps --no-build-isolation \
    --target "$build/python/site" "${options[@]}" "$@"
  export PYTHONPATH=$build/python/site PYTHONDONTWRITEBYTECODE=1
}

test_python() {
  install_python_module -C build-dir="$build/python/objects" "$root"
  (
    cd "$root" || exit
    "$python_tools/bin/ruff" format --no-cache --check src/python examples tests/python
    "$python_tools/bin/ruff" check --no-cache src/python examples tests/python
    PYTHONPATH='' "$python_tools/bin/mypy" --cache-dir "$build/python/mypy" src/python/taut examples/*.py
    "$python_tools/bin/pytest" -q -p no:cacheprovider tests/python "$@"
  )
}

# The last commit, with no graphics, and less optimised so that it builds quickly.
test_python-git() {
  install_python_module -C cmake.define.TAUT_LIBRARY_ONLY=ON -C cmake.define.CMAKE_CXX_FLAGS_RELEASE=-O1 "git+file://$root"
  "$python_tools/bin/pytest" -q -p no:cacheprovider "$root/tests/python" -k 'not picture and not card'
}

bench_python() {
  install_python_module -C build-dir="$build/python/objects" "$root"
  "$python_tools/bin/python" "$root/tests/python/bench.py" "$("$root/dev" bench empty-step)"
}

# Debian's GLFW for Wayland replaces the one for X11, so it is unpacked apart.
test_wayland() {
  build_program
  need weston xvfb xdotool imagemagick libwayland-cursor0 libwayland-egl1
  if [[ ! -d $build/wayland/usr ]]; then
    mkdir -p "$build/wayland"
    (cd "$build/wayland" && apt-get download -qq libglfw3-wayland && dpkg-deb --extract ./*.deb .)
  fi
  node_test wayland
}
