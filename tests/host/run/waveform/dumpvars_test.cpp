#include <string>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "host/run/testbench/build.hpp"
#include "tests/support/diagnoses.hpp"

TEST_CASE("a waveform that Verilator opens in an unknown way stops the build") {
    const std::string names = "vlSymsp->_vm_contextp__->dumpfile(\"tb.vcd\"s);";
    std::vector<std::string> known{names, "void Vtop__Syms::_traceDumpOpen() { open(); }"};
    hilt::measure::disable_dumpvars(known);
    CHECK(known.back() == "void Vtop__Syms::_traceDumpOpen() { return; open(); }");

    std::vector<std::string> renamed{names, "void Vtop__Syms::_openDump() { open(); }"};
    CHECK_THROWS_WITH(hilt::measure::disable_dumpvars(renamed), hilt::testing::Diagnoses("[dumpvars-not-disabled]"));

    std::vector<std::string> without{"void Vtop::eval_step() {}"};
    CHECK_NOTHROW(hilt::measure::disable_dumpvars(without));
}
