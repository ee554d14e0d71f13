# Libraries and tools that Debian 12 lacks or has too old. scripts/setup installs them into .env/.
name: hilt
channels:
  - conda-forge
  - nodefaults
dependencies:
  - slang-verilog=11.0
  - yosys=0.69
  - verilator=5.052
  - cadical=3.0
  - catch2=3
  - libboost-devel=1.91
  - libusb=1.0.30
  - fmt
  - nlohmann_json
  - tomlplusplus
  - inja
  - openssl
  - libhwy=1.4
  - libutf8proc
  - libdeflate
