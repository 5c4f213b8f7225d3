#!/usr/bin/env bash
# usage: installed.sh BUILD TEST
# Installs the build in a temporary folder, and uses that copy as an ordinary user would.
set -euo pipefail
umask 022
build=$1
checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
work=$(mktemp -d)
prefix="$work/a prefix"
home=$work/home
trap 'jobs -p | xargs -r kill 2>/dev/null || true; wait; rm -rf "$work"' EXIT

fail() {
  printf '%s\n' "$*" >&2
  exit 1
}

holds() { grep -qF -- "$2" "$1" || fail "no \"$2\" in $1:" "$(cat "$1")"; }

eventually() {
  local deadline=$((SECONDS + 90))
  until "$@"; do
    ((SECONDS < deadline)) || fail "gave up waiting for: $*"
    sleep 0.05
  done
}

# Installed and then moved, as a copy that is handed on would be.
for component in library program; do
  cmake --install "$build" --component $component --prefix "$work/first" >/dev/null
done
mv "$work/first" "$prefix"
mkdir "$home"
chmod a+rx "$work"
as_user=(env -C / -i PATH="$prefix/bin:$PATH" HOME="$home" ASAN_OPTIONS="${ASAN_OPTIONS:-}")
if ((EUID == 0)); then
  chown 65534 "$home"
  as_user=(setpriv --reuid 65534 --regid 65534 --clear-groups "${as_user[@]}")
fi

# refused ADVICE [NAME=VALUE...] taut ARGUMENT...: it must exit with 1, and give that advice.
refused() {
  local status=0
  "${as_user[@]}" "${@:2}" 2>"$work/message" || status=$?
  ((status == 1)) || fail "exit status $status from: ${*:2}" "$(cat "$work/message")"
  holds "$work/message" "$1"
}

start_display() {
  Xvfb -displayfd 1 -screen 0 1280x720x24 -nolisten tcp -noreset >"$work/display" &
  eventually test -s "$work/display"
  DISPLAY=:$(cat "$work/display")
  export DISPLAY
}

# visit SHOWN [NAME=VALUE...]: opens a scene file, expects the scenes panel to be shown or not,
# flips that, and quits.
visit() {
  rm -f "$work/probe/facts"
  "${as_user[@]}" DISPLAY="$DISPLAY" TAUT_PROBE="$work/probe/facts" "${@:2}" \
    taut "$prefix/share/doc/taut/docs/scenes/spring.json" &
  local program=$! shown=no
  eventually grep -qsE '"frame": ?([3-9]|[0-9]{2})' "$work/probe/facts" # the panels have settled
  if grep -q '"preset ' "$work/probe/facts"; then shown=yes; fi
  [[ $shown == "$1" ]] || fail "the scenes panel is shown: $shown"
  xdotool mousemove 640 10 key F2 key ctrl+q
  wait "$program"
}

TheProgramNeedsNeitherTheCheckoutNorItsOwnFolder() {
  "${as_user[@]}" taut run models --steps 2 --size 160x90 --png "$home/models.png" >"$work/summary"
  "$build/taut" run models --steps 2 >"$work/original"
  holds "$work/summary" "$(grep -o '"hash": *"[0-9a-f]*"' "$work/original" || echo 'a hash')"
  holds "$home/models.png" IHDR
  # Debugging information and sanitizers name the sources, but never read them.
  [[ ${CXXFLAGS:-} != *-fsanitize* ]] || return 0
  find "$prefix" -type f \( -name taut -o -name 'libtaut*' \) -exec strip {} +
  if grep -rlF -e "$checkout/" -e "$build/" "$prefix"; then fail "these name the checkout"; fi
}

TheWindowKeepsItsFilesInTheXdgFolders() {
  start_display
  mkdir -m 777 "$work/probe"
  visit yes XDG_CONFIG_HOME="$home/config" XDG_STATE_HOME="$home/state"
  visit no XDG_CONFIG_HOME="$home/config" XDG_STATE_HOME="$home/state"
  visit yes XDG_CONFIG_HOME= XDG_STATE_HOME=relative # which count as unset
  diff <(cd "$home" && find . -name .cache -prune -o -type f -print | LC_ALL=C sort) - <<'END'
./.config/taut/preferences.json
./.local/state/taut/recent.json
./config/taut/preferences.json
./state/taut/recent.json
END
}

WithNoDisplayTheProgramSaysWhatToDo() {
  refused 'ssh -X' taut
  holds "$work/message" --png
}

WithNoOpenGl33TheProgramSaysWhatToDo() {
  local old_mesa=(MESA_GL_VERSION_OVERRIDE=2.1 __GLX_VENDOR_LIBRARY_NAME=mesa)
  local no_egl=(__EGL_VENDOR_LIBRARY_DIRS="$home")
  refused 'apt install' "${no_egl[@]}" taut run rope --steps 1 --png "$home/rope.png"
  [[ ! -e $home/rope.png ]] || fail "it left a picture"
  "${as_user[@]}" "${no_egl[@]}" taut run rope --steps 1 >/dev/null
  start_display
  refused LIBGL_ALWAYS_SOFTWARE=1 DISPLAY="$DISPLAY" "${old_mesa[@]}" taut
  holds "$work/message" 'OpenGL 3.3'
}

TheExampleBuildsAgainstTheInstalledLibrary() {
  local example="$prefix/share/doc/taut/examples/swing" library
  # CMake may find /usr/lib by way of the link /lib, which has no include folder beside it.
  mkdir "$work/top" && ln -s "$prefix"/lib* "$work/top"
  cmake -S "$example" -B "$work/swing" -DCMAKE_PREFIX_PATH="$work/top" -DCMAKE_CXX_STANDARD=17
  cmake --build "$work/swing"
  holds "$work/swing/CMakeCache.txt" "taut_DIR:PATH=$work/"
  "$work/swing/swing" | tee "$work/places"
  # Eight places, each 2 m from the pin. The period is 2.9 s, so the sixth is near the far side.
  awk '{ r = sqrt($3 ^ 2 + ($4 - 2) ^ 2); if (r < 1.998 || r > 2.002) bad = 1 } NR == 6 { x = $3 }
       END { exit bad || NR != 8 || x > -1.15 }' "$work/places"
  # shellcheck disable=SC2016 # the backquotes are Markdown's
  diff "$example/swing.cpp" <(sed -n '/^```cpp$/,/^```$/{/^```/!p}' "$checkout/docs/embedding.md")

  library=$(find "$prefix" -name libtaut.so)
  if ldd "$library" | grep -E 'GL|glfw|X11|wayland'; then fail "the library needs a window"; fi
  nm --dynamic --defined-only --demangle "$library" | cut -d ' ' -f 3- >"$work/names"
  if grep '^taut::' "$work/names" | grep -vE '^taut::(Simulation|Error|BlowUpError)::'; then
    fail "the library shows private names"
  fi
}

TheGameShootsItsBoxesDownAndItsSaveOpens() {
  cmake -S "$prefix/share/doc/taut/examples/game" -B "$work/game" -DCMAKE_PREFIX_PATH="$prefix" \
    -DCMAKE_CXX_STANDARD=17
  cmake --build "$work/game"
  "$work/game/game" "$work/end.json" | tee "$work/log"
  # A bullet's momentum is 6 N·s, and a resting box of five times its mass takes most of it.
  awk '/hit box/ && !seen[$4]++ { ++hits; if ($6 < 3 || $6 > 6) bad = 1 } END { exit bad || hits != 4 || $(NF - 1) < 0.4 }' "$work/log"
  holds "$work/log" '4 of 4 boxes are down'
  "$prefix/bin/taut" run "$work/end.json" --steps 1 >"$work/summary"
  holds "$work/summary" '"bodies": 6'
}

TheDesktopEntryAndTheManPageFitTheProgram() {
  local entry=$prefix/share/applications/taut.desktop icon
  desktop-file-validate "$entry"
  [[ -x $prefix/bin/$(sed -n 's/^Exec=\([^ ]*\).*/\1/p' "$entry") ]] || fail "Exec names no program"
  icon=$(sed -n 's/^Icon=//p' "$entry")
  "${as_user[@]}" cat "$prefix/share/icons/hicolor/"{scalable/apps/"$icon".svg,64x64/apps/"$icon".png} >/dev/null
  diff <("$prefix/bin/taut" --help | sed -n '/^Commands:/,$s/^  \([a-z]\+\) .*/\1/p') \
    <(sed -n '/^.SH COMMANDS/,/^.SH EXIT/s/^.B //p' "$prefix/share/man/man1/taut.1")
}

ThePackageHasItsNoticesAndDependsOnTheDrivers() {
  [[ -e /etc/debian_version ]] || exit 77
  local name docs=$work/root/usr/share/doc/taut
  cpack --config "$build/CPackConfig.cmake" -B "$work" -D CPACK_DEBIAN_COMPRESSION_TYPE=none
  dpkg-deb --field "$work"/taut_*.deb Depends >"$work/depends"
  for name in libglfw3 libtbb libhwy libgl1-mesa-dri libegl-mesa0; do holds "$work/depends" $name; done
  dpkg-deb --extract "$work"/taut_*.deb "$work/root"
  diff <(cd "$prefix" && find . ! -type d | sort) <(cd "$work/root/usr" && find . ! -type d | sort)
  "$work/root/usr/bin/taut" check rope
  diff <(sed -n 's/^| \([a-z][a-z0-9-]*\) |.*/\1.txt/p' "$docs/NOTICES.md" | tail -n +2 | sort) \
    <(find "$docs/licences" -size +0 -name '*.txt' ! -name Apache-2.0.txt -printf '%f\n' | sort)
}

"$2"
