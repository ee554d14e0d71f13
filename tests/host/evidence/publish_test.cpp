#include "host/evidence/bundle/publish.hpp"

#include <fstream>
#include <set>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "tests/host/evidence/sample_report.hpp"
#include "tests/support/diagnoses.hpp"
#include "tests/support/workspace.hpp"

namespace hilt {
namespace {

using Catch::Matchers::ContainsSubstring;
using Names = std::set<std::string>;
using testing::sample_report;
using testing::Workspace;

Names files_in(const fs::path& folder) {
    Names names;
    for (const auto& entry : fs::recursive_directory_iterator(folder)) {
        names.insert(entry.path().lexically_relative(folder).string());
    }
    for (const char* always : {".hilt-files", "bundle.json", "evaluations.csv"}) names.erase(always);
    return names;
}

Report failing(const std::vector<std::string>& names) {
    Report report = sample_report();
    for (const std::string& name : names) testing::add_failure(report, name);
    return report;
}

TEST_CASE("failures get safe names of their own, and go when they are fixed") {
    const Workspace work;
    const fs::path out = work.path() / "new/out";
    publish(failing({"../a b", "T", "t"}), out);
    CHECK(files_in(out) == Names{"report.json", "report.html", "vectors.csv", "failures", "failures/___a_b.csv",
                                 "failures/___a_b.vcd", "failures/T.csv", "failures/T.vcd", "failures/t-2.csv",
                                 "failures/t-2.vcd"});
    CHECK(read_file(out / "failures/t-2.csv") == "test,requirement,repeat,rst_n,a,c,y,origin\nt,,1,0,0,0,0b1x0x,\n");
    CHECK(read_file(out / "failures/t-2.vcd") == "wave of t");
    CHECK_THAT(read_file(out / "report.json"), ContainsSubstring("failures/t-2.vcd"));
    publish(sample_report(), out);
    CHECK(files_in(out) == Names{"report.json", "report.html", "vectors.csv"});
}

TEST_CASE("files that the user wrote or edited stay") {
    const Workspace work;
    publish(failing({"t0"}), work.path());
    for (const char* name : {"vectors.csv", "failures/t0.csv", "failures/mine.vcd"}) work.write(name, "mine");
    for (int run = 0; run < 2; ++run) {
        const OutputFiles files = publish(sample_report(), work.path());
        CHECK(files.vectors == "vectors-2.csv");
        CHECK(files.kept == std::vector<std::string>{"vectors.csv"});
    }
    CHECK(files_in(work.path()) == Names{"report.json", "report.html", "vectors.csv", "vectors-2.csv", "failures",
                                         "failures/t0.csv", "failures/mine.vcd"});
    CHECK(work.read("vectors.csv") == "mine");
}

TEST_CASE("a large file stays if the user edits it after it was hashed early") {
    const Workspace work;
    Report report = sample_report();
    report.attachments.push_back({"large", ".txt", std::string(5'000'000, 'a')});
    publish(report, work.path());
    const EarlyHashes early = hash_early(work.path());
    REQUIRE(early.size() == 1);
    const bool edits = GENERATE(false, true);
    if (edits) std::fstream(work.path() / "large.txt", std::ios::in | std::ios::out) << 'b';
    publish(sample_report(), work.path(), {}, early);
    CHECK(fs::exists(work.path() / "large.txt") == edits);
}

TEST_CASE("the input of a run is neither replaced nor removed, even if hilt wrote it") {
    const Workspace work;
    Report report = failing({"t0"});
    publish(report, work.path());
    const std::string before = work.read("vectors.csv");
    const fs::path input = work.path() / "failures/../vectors.csv";
    CHECK(publish(report, work.path(), input).vectors == "vectors.csv");
    report.tests[0].rows[0].repeat = 9;
    CHECK(publish(report, work.path(), input).vectors == "vectors-2.csv");
    CHECK(work.read("vectors.csv") == before);

    publish(sample_report(), work.path(), work.path() / "failures/t0.csv");
    CHECK(files_in(work.path()) == Names{"report.json", "report.html", "vectors.csv", "failures", "failures/t0.csv"});
}

TEST_CASE("a report that cannot be rendered leaves the earlier results") {
    const Workspace work;
    publish(failing({"t0"}), work.path());
    const Names names = files_in(work.path());
    const std::string vectors = work.read("vectors.csv");
    Report broken = sample_report();
    broken.tests.clear();
    CHECK_THROWS(publish(broken, work.path()));
    CHECK(files_in(work.path()) == names);
    CHECK(work.read("vectors.csv") == vectors);
}

TEST_CASE("an unusable folder is found without touching anything") {
    const Workspace work;
    check_output_folder(work.path() / "a/b");
    CHECK(files_in(work.path()).empty());
    const fs::path file = work.write("report.json", "{}");
    CHECK_THROWS_WITH(check_output_folder(file), testing::Diagnoses("[bad-out-folder] not a folder"));
    CHECK_THROWS_WITH(check_output_folder(file / "out"), testing::Diagnoses("[bad-out-folder] not a folder"));
    CHECK_THROWS_WITH(check_output_folder(work.path()), testing::Diagnoses("[bad-out-folder] reports"));
}

}  // namespace
}  // namespace hilt
