#!/bin/sh
# Generates configure and Makefile.in; needs autoconf, automake and pkg-config.
set -eu
exec autoreconf --install "$(dirname "$0")"
