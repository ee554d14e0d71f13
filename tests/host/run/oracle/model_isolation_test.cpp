#include "host/run/oracle/model_isolation.hpp"

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "host/run/oracle/model_build.hpp"
#include "tests/host/run/oracle/fixtures.hpp"

using namespace hilt;
using namespace hilt::testing;

TEST_CASE("each kind of state outside a model's object gets a fork for each test") {
    const std::string body = GENERATE("static int n; out.y = ++n;", "static int n = 7; out.y = ++n;",
                                      "thread_local int n; out.y = ++n;", "out.y = ++shared;", "out.y = std::rand();");
    CAPTURE(body);
    const Interface interface = interface_with({}, {{"y", 32}});
    const Workspace workspace;
    const auto model = load_source(workspace, interface,
                                   "#include <cstdlib>\nstruct M { static inline int shared = 0;"
                                   "void step(const hilt::Inputs&, hilt::Outputs& out) {" +
                                       body + "} };\nHILT_MODEL(M);");
    const Test test{"t", {row_of(interface, {}, 2)}};
    const MaskedTrace first = model->expect(test);
    CHECK(first.at(0) != first.at(1));
    CHECK(model->expect(test).value == first.value);
}

TEST_CASE("a model with all its state in members shares a process, and still starts afresh") {
    const Interface interface = interface_with({{"key", 8}}, {{"y", 32}});
    const Workspace workspace;
    const auto model = load_source(workspace, interface, R"(
        #include <map>
        #include <vector>
        struct M {
            M() {}
            void step(const hilt::Inputs& in, hilt::Outputs& out) {
                out.y = ++seen[in.key] + ++list[in.key] + ++forgotten;
            }
            std::map<int, int> seen;
            std::vector<int> list = std::vector<int>(10);
            volatile int forgotten;
        };
        HILT_MODEL(M);)");
    const ModelProgram program = build_model(workspace.path() / "model.cpp", interface);
    CHECK_FALSE(program.fork_each_test);
    for (const std::uint64_t steps : {1, 40'000, 3}) {
        CHECK(model->expect({"t", {row_of(interface, {4}, steps)}}).value.at(steps - 1) == Bits(32, 3 * steps));
    }

    const Error error = error_from([&] { model->expect({"t", {row_of(interface, {9}), row_of(interface, {10})}}); });
    CHECK(error.diagnostic().message == "the model crashed in test 't', step 1: Aborted (signal 6)");
}

TEST_CASE("a table of symbols that is not understood means a fork") {
    const std::string code = "f()  |0000|  T |  FUNC|0010|  |.text\n";
    CHECK(is_self_contained(code));
    CHECK_FALSE(is_self_contained(""));
    CHECK_FALSE(is_self_contained("0000 T f()\n"));
    CHECK_FALSE(is_self_contained(code + "n    |0000|  d |OBJECT|0004|  |mine\n"));
    CHECK_FALSE(is_self_contained(code + "n    |0004|  C |OBJECT|0004|  |*COM*\n"));
    CHECK_FALSE(is_self_contained(code + "operator|(A, B)|  |  U |NOTYPE|  |  |*UND*\n"));
}
