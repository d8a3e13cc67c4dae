#!/bin/sh
# The first part of both postinst and prerm.
set -e

# Prints the id of each process that runs one of this package's programs, also a replaced one.
running() {
  find /proc -mindepth 2 -maxdepth 2 -name exe -lname '/opt/localguard/localguard*' 2>/dev/null | cut -d/ -f3
}

