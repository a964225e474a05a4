AC_PREREQ([2.69])
AC_INIT([oprofile-ng], [2.0.0])
AC_CONFIG_SRCDIR([libop/cpu.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-pax dist-xz no-dist-gzip -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AC_SYS_LARGEFILE
AM_PROG_AR
AC_PROG_RANLIB
AC_PROG_SED

AC_ARG_WITH([session-dir],
  [AS_HELP_STRING([--with-session-dir=DIR],
    [where opcontrol keeps sessions @<:@/var/lib/oprofile@:>@; boards use /data/oprofile])],
  [sessiondir=$withval], [sessiondir=/var/lib/oprofile])
AC_ARG_WITH([settings-dir],
  [AS_HELP_STRING([--with-settings-dir=DIR],
    [where opcontrol saves its settings @<:@/root/.oprofile@:>@])],
  [settingsdir=$withval], [settingsdir=/root/.oprofile])
for dir in "$sessiondir" "$settingsdir"; do
  AS_CASE([$dir], [/*], [],
    [AC_MSG_ERROR([--with-session-dir and --with-settings-dir need an absolute path, not "$dir"])])
done
AC_SUBST([sessiondir])
AC_SUBST([settingsdir])
AC_DEFINE_UNQUOTED([OP_SESSION_DIR], ["$sessiondir"], [The default session directory.])
AC_DEFINE_UNQUOTED([OP_SETTINGS_DIR], ["$settingsdir"], [The directory of daemonrc.])

AC_ARG_WITH([kernel],
  [AS_HELP_STRING([--with-kernel=DIR],
    [the kernel build tree for "make module" @<:@that of the running kernel@:>@])],
  [kerneldir=$withval], [kerneldir=/lib/modules/$(uname -r)/build])
AC_SUBST([kerneldir])

AC_ARG_ENABLE([werror],
  [AS_HELP_STRING([--enable-werror], [for developers: stricter warnings, as errors])])
AC_ARG_ENABLE([sanitizers],
  [AS_HELP_STRING([--enable-sanitizers], [for developers: build with ASan and UBSan])])
AM_CONDITIONAL([WERROR], [test "$enable_werror" = yes])
AM_CONDITIONAL([SANITIZERS], [test "$enable_sanitizers" = yes])

dnl OP_NEED(library, function, header, Debian package): all that is missing is named at once.
AC_DEFUN([OP_NEED], [
  found=no
  AC_CHECK_HEADER([$3], [AC_CHECK_LIB([$1], [$2], [found=yes])], [], [AC_INCLUDES_DEFAULT])
  AS_IF([test $found = no], [
    missing_libraries="$missing_libraries lib$1"
    missing_packages="$missing_packages $4"])])

OP_NEED([iberty], [xvasprintf], [libiberty/libiberty.h], [libiberty-dev])
OP_NEED([bfd], [bfd_init], [bfd.h], [binutils-dev])
OP_NEED([opcodes], [disassembler], [dis-asm.h], [binutils-dev])
OP_NEED([popt], [poptGetContext], [popt.h], [libpopt-dev])
OP_NEED([elf], [elf_begin], [gelf.h], [libelf-dev])
OP_NEED([dw], [dwarf_get_units], [elfutils/libdw.h], [libdw-dev])
OP_NEED([pfm], [pfm_initialize], [perfmon/pfmlib.h], [libpfm4-dev])
OP_NEED([zstd], [ZSTD_compress], [zstd.h], [libzstd-dev])
OP_NEED([lzma], [lzma_code], [lzma.h], [liblzma-dev])
OP_NEED([debuginfod], [debuginfod_begin], [elfutils/debuginfod.h], [libdebuginfod-dev])
OP_NEED([z], [crc32_z], [zlib.h], [zlib1g-dev])
AS_IF([test -n "$missing_libraries"], [AC_MSG_ERROR([missing:$missing_libraries.
On Debian: apt-get install$missing_packages])])

AC_CHECK_HEADER([cmocka.h], [have_cmocka=yes], [], [[#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>]])
AM_CONDITIONAL([HAVE_CMOCKA], [test "$have_cmocka" = yes])

dnl Without it libiberty.h declares a basename of its own, which clashes with libc's.
AC_CHECK_DECLS([basename(const char *), asprintf, vasprintf, strverscmp])

AC_CONFIG_FILES([Makefile kernel/dkms.conf])
AC_OUTPUT
