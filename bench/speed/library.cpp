// Prints the steps per second of the library's calls on a vector file: run(), run() with judge(), and measure().
//
// usage: hilt-bench-library PROJECT FILE

#include <algorithm>
#include <chrono>
#include <exception>
#include <functional>
#include <iostream>
#include <tuple>

#include <hilt/hilt.hpp>

namespace {

double shortest_seconds(const std::function<void()>& work) {
    std::chrono::duration<double> shortest = std::chrono::hours(1);
    for (int run = 0; run < 3; ++run) {
        const auto start = std::chrono::steady_clock::now();
        work();
        shortest = std::min<decltype(shortest)>(shortest, std::chrono::steady_clock::now() - start);
    }
    return shortest.count();
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc != 3) return 2;
    const hilt::Design design(argv[1]);
    const hilt::Target target(design, {"--jobs", "1"});
    const std::vector<hilt::Test> tests = hilt::read_vectors(design, argv[2]);
    double steps = 0;
    for (const hilt::Test& test : tests) steps += static_cast<double>(test.steps());

    bool has_passed = false;
    const double run = shortest_seconds([&] { std::ignore = target.run(tests); });
    const double judge = shortest_seconds([&] { has_passed = hilt::judge(target.run(tests)).passed(); });
    const double measure = shortest_seconds([&] { std::ignore = target.measure(tests); });
    std::cout << steps / run << ' ' << steps / judge << ' ' << steps / measure << '\n';
    return has_passed ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
