#include <hilt/catch2.hpp>

#include "tests/library/fixture.hpp"

using namespace hilt;

TEST_CASE("a test knows each step's inputs, however its rows were repeated, split and read") {
    const Design design(fixture::accumulator());
    Test test = Test::without_reset(design);
    std::vector<std::uint64_t> values;
    for (std::uint64_t value = 0; value < 12; ++value) {
        test.step({{"value", value}}).repeat(1 + (value % 3));
        if (value % 2 == 0) test.expect({{"age", 1}});
        values.insert(values.end(), 1 + (value % 3), value);
    }
    const std::string file = fixture::file("rows.csv", "");
    write_vectors({test}, file);
    values.push_back(values.back());
    for (Test each : {test, read_vectors(design, file).front()}) {
        REQUIRE(each.step().steps() == values.size());
        for (std::size_t step = 0; step < values.size(); ++step) CHECK(each.input(step, "value") == values[step]);
    }
}
