#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "tests/host/run/oracle/fixtures.hpp"

namespace hilt::testing {

TEST_CASE("a one-bit output takes no number that is true but even") {
    using Catch::Matchers::ContainsSubstring;
    // The first ones are errors. The others give what is beside them.
    const std::vector<std::pair<std::string, std::string>> ways{{"out.flag = in.way | 4", "number"},
                                                                {"out.flag = std::uint64_t{1} << 63", "number"},
                                                                {"out.flag = -128", "number"},
                                                                {"out.flag = ~1U", "number"},
                                                                {"out.flag = Mode::two", "number"},
                                                                {"out.flag = hilt::Wide<100>(1) << 70", "number"},
                                                                {"out.flag = Proxy()", "number"},
                                                                {"out.flag = hilt::masked(2, true)", "number"},
                                                                {"out.flag = hilt::masked(1, 4)", "mask"},
                                                                {"out.flag = 3", "1"},
                                                                {"out.flag = -1", "1"},
                                                                {"out.flag = ~int{true}", "0"},
                                                                {"out.flag = hilt::masked(2, 0)", "x"},
                                                                {"out.flag = 4; out.flag = true", "1"},
                                                                {"out.flag = 4; out.flag = hilt::unchecked", "x"},
                                                                {"out.flag = 0; out.pair = 4", "0"}};
    std::string cases;
    for (std::size_t i = 0; i < ways.size(); ++i)
        cases += "case " + std::to_string(i) + ": " + ways[i].first + "; break;\n";
    const Workspace workspace;
    const Interface interface = interface_with({{"way", 8}}, {{"flag", 1}, {"pair", 2}});
    const auto model = load_source(workspace, interface,
                                   "enum class Mode { two = 2 }; struct Proxy { operator int() const { return 6; } };\n"
                                   "struct M { void step(const hilt::Inputs& in, hilt::Outputs& out) {\n"
                                   "switch (in.way) {" +
                                       cases + "} } };\nHILT_MODEL(M);");
    for (std::size_t i = 0; i < ways.size(); ++i) {
        const auto& [code, result] = ways[i];
        CAPTURE(code);
        const Test test{"t", {row_of(interface, {255}, 2), row_of(interface, {i})}};
        if (result.size() == 1) {
            const MaskedTrace expected = model->expect(test);
            CHECK(to_text(Masked{expected.value.at(2), expected.care.at(2)}.slice(0, 1)) == result);
            continue;
        }
        CHECK_THAT(error_from([&] { model->expect(test); }).what(),
                   ContainsSubstring("test 't', step 2, the model gave the one-bit output 'flag' an even " + result) &&
                       ContainsSubstring("!= 0") && ContainsSubstring("& 1"));
    }
}

}  // namespace hilt::testing
