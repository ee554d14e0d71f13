// Prints the processor seconds of each of the library's calls, on about STEPS steps. See bench/commands.sh.
//
// usage: hilt-bench-calls STEPS    in a folder with queue.sv and queue_model.cpp

#include <cstdint>
#include <ctime>
#include <exception>
#include <functional>
#include <iostream>
#include <ranges>
#include <string>
#include <tuple>
#include <vector>

#include <hilt/hilt.hpp>
#include <hilt/sketch.hpp>

namespace {

/// Times a second call, since the first fills the caches. What a model's own process takes is not counted.
void timed(const char* name, const std::function<void()>& call) {
    call();
    const std::clock_t start = std::clock();
    call();
    std::cout << name << ' ' << static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC << '\n' << std::flush;
}

void time_tests(const hilt::Target& target, const hilt::Design& design, std::uint64_t steps) {
    hilt::Test test(design);
    timed("Test::step", [&] {
        test = hilt::Test(design);
        for (std::uint64_t i = 0; i < steps; ++i)
            test.step({{"push", i % 2}, {"pop", i % 3 == 0}, {"data", i}}).expect({{"level", "0b00000xxx"}});
    });
    timed("Test::input", [&] {
        for (std::uint64_t i = 0; i < test.steps(); ++i) std::ignore = test.input(i, "data").number();
    });
    const hilt::Response response = target.run(test);
    timed("Response::at", [&] {
        for (std::uint64_t i = 0; i < steps; ++i) std::ignore = response.at(i, "head").number();
    });
    timed("write_vectors", [&] { hilt::write_vectors({test}, "written.csv"); });
    timed("read_vectors", [&] { std::ignore = hilt::read_vectors(design, "written.csv"); });
}

void time_suite(const hilt::Target& target, const hilt::Design& design, std::uint64_t steps) {
    std::vector<hilt::Test> tests;
    std::vector<hilt::Response> responses;
    timed("random_tests", [&] { tests = hilt::random_tests(design, steps / 10, 10); });
    timed("run", [&] { responses = target.run(tests); });
    timed("run-each", [&] {
        for (const hilt::Test& test : tests) std::ignore = target.run(test);
    });
    timed("judge", [&] { std::ignore = hilt::judge(responses); });
    const hilt::Model model(design, [](hilt::Step& step) { step.expect("level", hilt::masked(0, 0xf8)); });
    timed("judge-callable", [&] { std::ignore = hilt::judge(responses, model); });
    timed("judge-each", [&] {
        for (const hilt::Response& response : responses) std::ignore = hilt::judge(response, model);
    });
    timed("Target::measure", [&] { std::ignore = target.measure(tests); });
    const hilt::Relation relation{"a later step changes nothing",
                                  [](const hilt::Response& source) { return hilt::Test(source.test()).step(); },
                                  [](const hilt::Response& source, const hilt::Response& next) {
                                      return source.at(9, "head") == next.at(9, "head");
                                  }};
    timed("check-relation", [&] { std::ignore = hilt::check(target, relation, tests); });
}

void time_generators(std::uint64_t steps) {
    const auto deep = [&] {
        return hilt::Design({"queue.sv", "-G", "DEPTH=" + std::to_string(steps / 4000), "--proposition", "push: push",
                             "--proposition", "pop: pop", "--state", "full: level == DEPTH"});
    };
    timed("Design", [&] { std::ignore = deep(); });
    timed("mcdc_tests", [&] { std::ignore = hilt::mcdc_tests(deep()); });
    timed("state_tests", [&] { std::ignore = hilt::Classes(deep()).state_tests(); });
    const hilt::Classes classes(deep());
    timed("sequences", [&] {
        for (std::uint64_t i = 0; i < steps / 1024; ++i) classes.for_each_sequence(4, [](const hilt::Test&) {});
    });
    timed("sketch", [&] { hilt::sketch([&] { hilt::either(std::views::iota(std::uint64_t{0}, steps)); }); });
    timed("Circuit", [&] {
        hilt::Circuit circuit("sum");
        const hilt::Net term = circuit.input("term", hilt::NetType::uint8);
        hilt::Net sum = term;
        for (std::uint64_t i = 0; i < steps / 10; ++i) sum = (sum + term).named("sum" + std::to_string(i));
        circuit.output("total", sum);
        std::ignore = circuit.verilog();
    });
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc != 2) return 2;
    const std::uint64_t steps = std::stoull(argv[1]);
    const hilt::Design design({"queue.sv", "--model", "queue_model.cpp"});
    timed("Target", [&] { std::ignore = hilt::Target(design); });
    const hilt::Target target(design);
    time_tests(target, design, steps);
    time_suite(target, design, steps);
    time_generators(steps);
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
