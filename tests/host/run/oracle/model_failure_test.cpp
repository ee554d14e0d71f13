#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "tests/host/run/oracle/fixtures.hpp"

using namespace hilt;
using namespace hilt::testing;
using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::EndsWith;

namespace {

Interface actor() {
    return interface_with({{"action", 4}}, {{"y", 32}});
}

Diagnostic compile_error(const Workspace& workspace, const std::string& source) {
    const Error error = error_from([&] { load_source(workspace, actor(), source); });
    CHECK(error.status() == ExitStatus::tool_failed);
    CHECK_THAT(error.diagnostic().message, ContainsSubstring("the model does not compile"));
    return error.diagnostic();
}

}  // namespace

TEST_CASE("a missing model is bad input") {
    const Workspace workspace;
    const fs::path file = workspace.path() / "absent.cpp";
    const Error error = error_from([&] { load_model({file}, actor()); });
    CHECK(error.status() == ExitStatus::bad_input);
    CHECK(error.diagnostic().place.file == file.string());
}

TEST_CASE("a compile error is placed in the user's code") {
    const Workspace workspace;
    const std::string file = (workspace.path() / "model.cpp").string();

    SECTION("a port that does not exist") {
        const Diagnostic error = compile_error(
            workspace, "struct M {\nvoid step(const hilt::Inputs&, hilt::Outputs& out) {\nout.z = 1; } };");
        CHECK(error.place == Place{file, 4, 5});
        CHECK_THAT(error.message, ContainsSubstring("no member named 'z'"));
    }
    SECTION("a header that does not exist") {
        CHECK(compile_error(workspace, "#include \"absent.hpp\"").place == Place{file, 2, 10});
    }
    SECTION("an error in the user's header") {
        const fs::path header = workspace.write("own.hpp", "\n\nint x = y;");
        CHECK(compile_error(workspace, "#include \"own.hpp\"").place == Place{header.string(), 3, 9});
    }
    SECTION("a step that takes its outputs by value, and so would check nothing") {
        const Diagnostic error =
            compile_error(workspace, "struct M { void step(hilt::Inputs, hilt::Outputs) {} };\nHILT_MODEL(M);");
        CHECK(error.place == Place{file, 3, 1});
        CHECK_THAT(error.message, ContainsSubstring("hilt::Outputs& out"));
    }
    SECTION("no HILT_MODEL") {
        const Diagnostic error = compile_error(workspace, "");
        CHECK(error.place == Place{file});
        CHECK_THAT(error.hint, ContainsSubstring("HILT_MODEL("));
    }
}

TEST_CASE("a model that fails in a test is reported as that, and runs the next test") {
    const Interface interface = actor();
    const Workspace workspace;
    const fs::path file = workspace.write("model.cpp", R"(
        #include <cassert>
        #include <cstdio>
        #include <cstdlib>
        #include <stdexcept>
        #include <unistd.h>
        #include "hilt_model.hpp"
        struct Oops {};
        struct Fragile {
            ~Fragile() { if (doomed) std::abort(); }
            void step(const hilt::Inputs& in, hilt::Outputs& out) {
                out.y = steps++;
                if (in.action != 0) std::printf("action %d\n", static_cast<int>(in.action));
                if (in.action == 1) throw std::runtime_error("no such state");
                if (in.action == 2) throw Oops();
                if (in.action == 3) *nowhere = 1;
                assert(in.action != 4);
                if (in.action == 5) std::exit(0);
                while (in.action == 6) pause();
                doomed = in.action == 7;
                if (in.action == 8) usleep(10'000);
            }
            int steps = 0;
            bool doomed = false;
            volatile int* volatile nowhere = nullptr;
        };
        HILT_MODEL(Fragile);)");
    const auto model = load_model({file}, interface);
    const auto failure = [&](Oracle& oracle, std::uint64_t action) {
        const Test test{"t7", {row_of(interface, {0}, 50'000), row_of(interface, {action})}};
        const Error error = error_from([&] { oracle.expect(test); });
        CHECK(error.status() == ExitStatus::tool_failed);
        CHECK(error.diagnostic().place == Place{file.string()});
        return error.diagnostic();
    };

    CHECK(failure(*model, 1).message == "the model threw an exception in test 't7', step 50000: no such state");
    CHECK_THAT(failure(*model, 2).message, EndsWith("step 50000: Oops"));
    CHECK(failure(*model, 3).message == "the model crashed in test 't7', step 50000: Segmentation fault (signal 11)");
    CHECK_THAT(failure(*model, 4).detail, ContainsSubstring("in.action != 4"));
    CHECK(failure(*model, 5).message == "the model exited with status 0 in test 't7', step 50000");
    CHECK_THAT(failure(*model, 7).message, ContainsSubstring("crashed in its destructor, after test 't7'"));

    CHECK(model->expect({"t", {row_of(interface, {8}, 3)}}).at(2) == Masked::exactly(Bits(32, 2)));
    CHECK(failure(*model, 3).detail == "the model last printed:\n  action 3\n");

    const auto impatient = load_model({file, Deadline::Seconds(1)}, interface);
    CHECK(impatient->expect({"longer than the timeout", {row_of(interface, {8}, 130)}}).value.steps() == 130);
    CHECK(failure(*impatient, 6).message == "the model hung in test 't7', step 50000: no progress for 1 s");
}

TEST_CASE("a model that fails before its first step is reported as that") {
    const Workspace workspace;
    const auto message = [&](const std::string& members) {
        const auto model =
            load_source(workspace, actor(),
                        "#include <cstdlib>\nstruct M { void step(const hilt::Inputs&, hilt::Outputs&) {}" + members +
                            "};\nHILT_MODEL(M);");
        return error_from([&] { model->expect({"t", {row_of(actor(), {})}}); }).diagnostic().message;
    };
    CHECK(message("M() { throw \"no table\"; }") ==
          "the model threw an exception in its constructor, before step 0 of test 't': no table");
    CHECK(message("static inline int early = (std::exit(4), 0);") ==
          "the model exited with status 4 while starting, before test 't'");
}
