# The Icarus Verilog that tests/differential needs: Debian 12's lacks `break`, `continue` and most casts.
# scripts/setup installs it into .env-test/.
name: hilt-test
channels:
  - conda-forge
  - nodefaults
dependencies:
  - iverilog=13_0
