#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "host/run/oracle/model_build.hpp"
#include "tests/host/run/oracle/fixtures.hpp"

using namespace hilt;
using namespace hilt::testing;

namespace {

/// Ports of two words each, so that steps and words cannot be confused.
Interface summer() {
    return interface_with({{"action", 3}, {"x", 64}}, {{"sum", 64}, {"odd"}});
}

fs::path write_model(const Workspace& workspace, bool forks) {
    return workspace.write("model.cpp", std::string("#define STORAGE ") + (forks ? "static inline" : "") + R"(
        #include <cstdio>
        #include <cstdlib>
        struct M {
            ~M() { if (doomed) std::abort(); }
            void step(const hilt::Inputs& in, hilt::Outputs& out) {
                out.sum = sum = 3 * sum + in.x;
                if (in.x % 2 == 1) out.odd = true;
                if (in.action != 0) std::printf("action %d\n", static_cast<int>(in.action));
                if (in.action == 1) throw "oops";
                if (in.action == 2) std::abort();
                for (volatile bool stuck = in.action == 3; stuck;) {}
                doomed = in.action == 4;
            }
            STORAGE std::uint64_t sum = 0;
            bool doomed = false;
        };
        HILT_MODEL(M);)");
}

}  // namespace

TEST_CASE("many tests at once give what each gives alone, wherever the mailbox fills") {
    const bool forks = GENERATE(false, true);
    CAPTURE(forks);
    const Interface interface = summer();
    const Workspace workspace;
    const fs::path file = write_model(workspace, forks);
    REQUIRE(build_model(file, interface).fork_each_test == forks);
    const auto model = load_model({file}, interface);

    // The mailbox holds 9,363 steps of this design.
    std::vector<std::uint64_t> lengths{0, 9'362, 1, 0, 9'363, 9'364, 30'000};
    auto random = seeded(1);
    for (int i = 0; i < (forks ? 50 : 5'000); ++i) lengths.push_back(random() % 8);
    std::vector<Test> tests;
    Trace sums(64);
    for (const std::uint64_t length : lengths) {
        const std::uint64_t x = random();
        tests.push_back({"t", {row_of(interface, {0, x}, length / 2), row_of(interface, {0, ~x}, (length + 1) / 2)}});
        for (std::uint64_t i = 0, sum = 0; i < length; ++i) {
            sum = (3 * sum) + (i < length / 2 ? x : ~x);
            sums.push_back(Bits(64, sum));
        }
    }

    const MaskedTrace together = model->expect_all(tests);
    std::uint64_t differences = 0;
    for (std::uint64_t at = 0; const Test& test : tests) {
        const MaskedTrace alone = model->expect(test);
        for (std::uint64_t step = 0; step < test.steps(); ++step)
            differences += alone.at(step) == together.at(at++) ? 0 : 1;
    }
    CHECK(differences == 0);
    Trace seen(64);
    for (std::uint64_t i = 0; i < together.value.steps(); ++i) seen.push_back(together.value.at(i).slice(0, 64));
    CHECK(seen == sums);
    CHECK(model->expect_all({}).value.steps() == 0);
    CHECK(model->rule_at(tests[1], 0).empty());
}

TEST_CASE("a test that ends in a part without rows leaves nothing to the next") {
    const Interface interface = summer();
    const Workspace workspace;
    const auto model = load_model({write_model(workspace, false)}, interface);
    const Test test{"t", {row_of(interface, {0, 5}, 2)}};
    const MaskedTrace alone = model->expect(test);
    Rows first = rows_of({&test, 1}, interface.input_width(), interface.output_width());
    first.parts.back().ends_test = false;
    Rows second{first.input_width, first.output_width};
    second.begin_part(0, "t", 2);
    second.begin_part(1, "next");
    second.add(test.rows.front());
    Answers answers;
    for (const Rows& rows : {first, second}) {
        Cutter cutter(std::make_shared<Rows>(rows), 100);
        for (Block block; cutter.next(block);) model->answer(block, answers);
    }
    CHECK(Bits::from_words(interface.output_width(), answers.value) == alone.value.at(0));
}

TEST_CASE("a failure among many tests names its own test and step") {
    const bool forks = GENERATE(false, true);
    CAPTURE(forks);
    const Interface interface = summer();
    const Workspace workspace;
    const auto model = load_model({write_model(workspace, forks), Deadline::Seconds(1)}, interface);
    const auto failure = [&](std::uint64_t action, std::uint64_t step) {
        const std::vector<Test> tests{{"long", {row_of(interface, {0}, 18'000)}},
                                      {"empty"},
                                      {"prints", {row_of(interface, {5}, 3)}},
                                      {"bad", {row_of(interface, {0}, step), row_of(interface, {action})}},
                                      {"later", {row_of(interface, {0})}}};
        return error_from([&] { model->expect_all(tests); }).diagnostic();
    };
    CHECK(failure(1, 0).message == "the model threw an exception in test 'bad', step 0: oops");
    CHECK(failure(2, 2'000).message == "the model crashed in test 'bad', step 2000: Aborted (signal 6)");
    CHECK(failure(2, 1).detail == "the model last printed:\n  action 2\n");
    CHECK(failure(3, 4).message == "the model hung in test 'bad', step 4: no progress for 1 s");
    CHECK(failure(4, 4).message == "the model crashed in its destructor, after test 'bad': Aborted (signal 6)");
}
