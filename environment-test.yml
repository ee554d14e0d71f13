# What only the tests need. scripts/setup installs it into .env-test/.
# Debian 12's Icarus Verilog lacks the `break`, `continue` and casts of tests/differential. The others read the exports.
name: hilt-test
channels:
  - conda-forge
  - nodefaults
dependencies:
  - iverilog=13_0
  - lcov=1.16
  - junitparser=4.0
