#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "tests/host/run/oracle/fixtures.hpp"

using namespace hilt;
using namespace hilt::testing;
using Catch::Matchers::EndsWith;

TEST_CASE("the first rule that applies gives the outputs, from the steps so far") {
    const Interface interface = interface_with({{"ask", 4}, {"x", 8}}, {{"y", 16}});
    const Workspace workspace;
    const auto model = load_source(workspace, interface, R"(
        using namespace hilt;
        template <int question>
        bool asks(const History& h) { return h.now().ask == question; }
        bool odd(const Inputs& in) { return in.x % 2 == 1; }
        HILT_RULES(
            Rule{"size", asks<1>, [](const History& h, Outputs& out) { out.y = h.size(); }},
            {"hidden", asks<1>, [](auto&, auto& out) { out.y = 999; }},
            {"index", asks<2>, [](auto& h, auto& out) { out.y = h[h.now().x].x; }},
            {"ago", asks<3>, [](auto& h, auto& out) { out.y = h.ago(h.now().x).x; }},
            {"latest", asks<4>, [](auto& h, auto& out) { if (auto* in = h.earlier().latest(odd)) out.y = in->x; }},
            {"since", asks<5>, [](auto& h, auto& out) { out.y = h.earlier().since(odd).size(); }},
            {"after", asks<6>, [](auto& h, auto& out) { out.y = h.earlier().after(odd).size(); }},
            {"count", asks<7>, [](auto& h, auto& out) { out.y = h.earlier().count(odd); }},
            {"any", asks<8>, [](auto& h, auto& out) { out.y = h.earlier().any(odd); }},
        );)");
    const auto test_of = [&](const std::vector<std::uint64_t>& earlier, std::uint64_t ask, std::uint64_t x) {
        Test test{"t"};
        for (const std::uint64_t value : earlier) test.rows.push_back(row_of(interface, {0, value}));
        test.rows.push_back(row_of(interface, {ask, x}));
        return test;
    };
    const auto answers = [&](const std::vector<std::uint64_t>& earlier) {
        std::string text;
        for (std::uint64_t ask = 0; ask <= 8; ++ask) {
            const Masked y = model->expect(test_of(earlier, ask, 1)).at(earlier.size());
            text += y.care.any() ? std::to_string(y.value.words()[0]) + " " : "x ";
        }
        return text;
    };
    CHECK(answers({10, 12, 14}) == "x 4 12 14 x 3 3 0 0 ");
    CHECK(answers({3, 20, 2, 2, 2, 2, 2, 2, 7, 4, 6}) == "x 12 20 6 7 3 2 2 1 ");

    const Test test{"t", {row_of(interface, {1}, 20'000), row_of(interface, {0}), row_of(interface, {8})}};
    CHECK(model->expect(test).value.at(19'999) == Bits(16, 20'000));
    CHECK(model->rule_at(test, 0) == "size");
    CHECK(model->rule_at(test, 19'999) == "size");
    CHECK(model->rule_at(test, 20'000).empty());
    CHECK(model->rule_at(test, 20'001) == "any");

    CHECK_THAT(error_from([&] { model->expect(test_of({0}, 3, 2)); }).diagnostic().message,
               EndsWith("in test 't', step 1: hilt::History: there is no such step"));
}
