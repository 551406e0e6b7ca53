#!/bin/bash
# Rebuilds python.zip, its checksum and NOTICES.txt beside this script. It needs Debian 13 (trixie) with deb-src
# entries for the main and security archives, and these packages:
#
#   apt-get install --no-install-recommends clang-19 lld-19 llvm-19 libclang-rt-19-dev-wasm32 wasi-libc \
#     python3.13 make dpkg-dev tzdata zip
set -euo pipefail
export LC_ALL=C.UTF-8 TZ=UTC

out=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cc="clang-19 --target=wasm32-wasi -ffile-prefix-map=$work=."

fetch() {
  apt-get source --download-only python3.13 zlib
  dpkg-source -x zlib_*.dsc zlib
  dpkg-source --skip-patches -x python3.13_*.dsc cpython
  # Debian's series starts with its own file layout and build flags, which do not suit WASI. The fixes follow.
  local series=cpython/debian/patches/series first=revert-logger-disable.diff name
  if sed "/^$first/q" $series | grep '^CVE'; then
    echo "Those fixes would be skipped: Debian has reordered its patches." >&2
    exit 1
  fi
  for name in $(sed -n "/^$first/,\$p" $series | grep -v '^#'); do
    patch -d cpython -p1 <"cpython/debian/patches/$name"
  done
}

build_zlib() (
  cd zlib
  $cc -O2 -c adler32.c compress.c crc32.c deflate.c inffast.c inflate.c inftrees.c trees.c uncompr.c zutil.c
  llvm-ar-19 rcs libz.a ./*.o
)

build_python() (
  cd cpython
  # wazero cannot serve the absolute sleeps that clock_nanosleep asks for; without it, time.sleep uses nanosleep.
  CONFIG_SITE=Tools/wasm/config.site-wasm32-wasi ./configure \
    --host=wasm32-unknown-wasi --build="$(./config.guess)" --with-build-python=python3.13 --prefix=/ \
    --disable-test-modules --without-ensurepip --disable-ipv6 --without-system-libmpdec --with-pkg-config=no \
    CC="$cc" AR=llvm-ar-19 OPT="-DNDEBUG -O2" ZLIB_CFLAGS=-I../zlib ZLIB_LIBS=../zlib/libz.a \
    ac_cv_func_clock_nanosleep=no ac_cv_lib_rt_clock_nanosleep=no
  make -j"$(nproc)" python.wasm pybuilddir.txt
)

write_notices() {
  section() { printf '\n\n======== %s ========\n\n' "$1"; cat; }
  echo "python.zip holds the following software, built from these Debian packages:"
  echo
  local name
  for name in cpython zlib; do
    echo "$(dpkg-parsechangelog -l $name/debian/changelog -S Source)" \
      "$(dpkg-parsechangelog -l $name/debian/changelog -S Version)"
  done
  dpkg-query -W -f '${Package} ${Version}\n' wasi-libc libclang-rt-19-dev-wasm32 tzdata
  echo
  echo "CPython is changed only by Debian's fixes. Its tests and the packages that cannot work are left out."
  section "CPython and the software that it incorporates" <cpython/Doc/license.rst
  section "Expat" <cpython/Modules/expat/COPYING
  sed '/\*\//q' cpython/Modules/_hacl/Hacl_Hash_SHA2.c | section "HACL*"
  sed '/\*\//q' cpython/Modules/_hacl/include/krml/internal/target.h | section "KaRaMeL"
  sed '/\*\//q' cpython/Modules/_blake2/impl/blake2.h | section "BLAKE2"
  section "Debian's record of copyrights in CPython" <cpython/debian/copyright
  section "zlib" <zlib/LICENSE
  section "wasi-libc, with musl, cloudlibc and dlmalloc" </usr/share/doc/wasi-libc/copyright
  section "compiler-rt" </usr/share/doc/libclang-rt-19-dev-wasm32/copyright
  section "Time zone database" </usr/share/doc/tzdata/copyright
  section "Apache License 2.0" </usr/share/common-licenses/Apache-2.0
  section "CC0 1.0" </usr/share/common-licenses/CC0-1.0
}

pack() {
  local lib=root/lib/python3.13
  mkdir -p root/lib root/usr/share
  llvm-strip-19 -o root/python.wasm cpython/python.wasm
  cp -r cpython/Lib $lib
  # The build's directory is no part of the runtime.
  sed "s|$work|.|g" cpython/build/lib.*/_sysconfigdata_*.py >"$lib/$(basename cpython/build/lib.*/_sysconfigdata_*.py)"
  (cd $lib && rm -rf test idlelib tkinter turtledemo turtle.py ensurepip venv pydoc_data curses sqlite3 site-packages)
  python3.13 -m compileall -q -b -f -s root -p / --invalidation-mode unchecked-hash $lib
  find $lib -name __pycache__ -prune -exec rm -r {} +
  find $lib -type f ! -name '*.pyc' -delete
  find $lib -type d -empty -delete
  # Python warns at start unless the directory for extension modules exists.
  mkdir $lib/lib-dynload
  mkdir root/usr/share/zoneinfo
  tar -C /usr/share/zoneinfo --exclude=localtime -chf - --hard-dereference . | tar -C root/usr/share/zoneinfo -xf -
  write_notices >root/NOTICES.txt
  cp root/NOTICES.txt "$out"
  find root -exec touch -d "@$SOURCE_DATE_EPOCH" {} +
  rm -f "$out/python.zip"
  (cd root && find . -mindepth 1 | sort | zip -q -9 -X "$out/python.zip" -@)
  (cd "$out" && sha256sum python.zip >python.zip.sha256)
}

cd "$work"
fetch
SOURCE_DATE_EPOCH=$(dpkg-parsechangelog -l cpython/debian/changelog -S Timestamp)
export SOURCE_DATE_EPOCH
build_zlib
build_python
pack
