#include <catch2/catch_test_macros.hpp>

#include "host/evidence/report/spool_writer.hpp"
#include "host/model/vectors/vector_file.hpp"
#include "tests/support/workspace.hpp"

namespace hilt::testing {

TEST_CASE("a spool gains the column of clocks when a late step needs it") {
    const Interface interface{.inputs = {{"d"}}, .clocks = {{.name = "a", .rest = 1}, {.name = "b,c", .rest = 2}}};
    const auto row = [](std::uint64_t inputs) { return Row{Bits(3, inputs), Masked::unchecked(0), 2, "R1,\n\"R2\","}; };
    const std::vector<Test> tests{{"one,\ntwo", {row(0), row(1)}}, {"late", {row(1), row(4)}}};
    SpoolWriter writer(interface);
    writer.write(rows_of({tests.data(), 1}, 3, 0));
    writer.mark();
    for (std::size_t i = 0; i < 2; ++i) {
        Rows rows{3, 0};
        rows.begin_part(1, "late", 2 * i);
        rows.add(tests[1].rows[i]);
        writer.write(rows);
    }
    const Workspace work;
    writer.copy_from_mark(work.path() / "late.csv");
    CHECK(work.read("late.csv") == write_vectors({&tests[1], 1}, interface));
    const std::shared_ptr<Spool> spool = writer.finish();
    CHECK(read_file(spool->vectors()) == write_vectors(tests, interface));
    CHECK(spool->sha256 == sha256(write_vectors(tests, interface)));
}

}  // namespace hilt::testing
