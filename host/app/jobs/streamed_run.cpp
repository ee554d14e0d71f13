// The part of test_run.hpp that runs a vector file which is too long for memory.

#include <algorithm>
#include <system_error>

#include <fmt/format.h>

#include "host/app/jobs/test_run.hpp"
#include "host/evidence/bundle/inputs.hpp"
#include "host/evidence/bundle/origins.hpp"
#include "host/model/vectors/stream.hpp"
#include "host/run/pipeline/sieve.hpp"
#include "host/run/pipeline/spooler.hpp"

namespace hilt {
namespace {

constexpr std::size_t part_bytes = std::size_t{1} << 20U;
constexpr std::uintmax_t fewest_streamed_bytes = 4 * part_bytes;

/// The whole tests with these numbers, which are in order.
std::vector<Test> read_again(const fs::path& file, const Interface& interface,
                             const std::vector<std::size_t>& numbers) {
    std::vector<Test> tests;
    if (numbers.empty()) return tests;
    stream_vectors(
        file, interface, part_bytes,
        [&](const Excerpt& part) {
            for (std::size_t i = 0; i < part.tests.size(); ++i) {
                if (!std::ranges::binary_search(numbers, part.first_test + i)) continue;
                if (i != 0 || part.first_step == 0) tests.push_back({part.tests[i].name});
                std::ranges::copy(part.tests[i].rows, std::back_inserter(tests.back().rows));
            }
            return part.first_test <= numbers.back();
        },
        origins_from_bundle(file));
    if (tests.size() != numbers.size())
        throw input_error("file-changed"_name, {file.string()}, "this file has changed while its tests ran",
                          "run them again");
    return tests;
}

}  // namespace

bool TestRun::should_stream(const fs::path& file) const {
    if (options_.board || options_.emitted || options_.shard.count != 1 || options_.criterion == Criterion::observable)
        return false;
    std::error_code code;
    return fs::file_size(file, code) >= fewest_streamed_bytes && !code && can_stream(file);
}

void TestRun::run_streamed(const fs::path& file) {
    are_tests_given_ = true;
    note_input(report_.provenance, "vectors", file);
    prepare();
    report_.oracle = oracle_for({});
    if (!model_) {
        stream_vectors(file, design_.interface, part_bytes, [&](const Excerpt& part) {
            return (report_.oracle = oracle_for(part.tests)) == OracleKind::recorded;
        });
    }

    Examiner examiner(design_.interface, predictor_, model_.get(), rig().responder(), report_);
    Meter meter = crediting_meter({}, true, {});
    Sieve sieve(design_.interface, examiner, report_);
    Spooler spooler(report_);
    std::uint64_t steps = 0;
    const auto take = [&](const PlayedBlock& played) {
        options_.progress(fmt::format("running: {} steps", steps += played.block.steps));
        sieve.take(played);
        spooler.drain(!played.block.pieces.back().ends_test);
    };
    bool has_judge = false;
    const std::vector<Diagnostic> warnings = stream_vectors(
        file, design_.interface, part_bytes,
        [&](const Excerpt& part) {
            has_judge = has_judge || any_judges(part.tests);
            playback().run(part, &meter, model_.get(), take);
            return true;
        },
        origins_from_bundle(file));
    report_.warnings.insert(report_.warnings.end(), warnings.begin(), warnings.end());
    examine_left(read_again(file, design_.interface, sieve.left()), sieve, examiner);
    // Only with a model can the examiner give a test other rows than the sieve did.
    spooler.finish(model_ ? std::span(sieve.left()) : std::span<const std::size_t>());
    finish_run(meter, examiner, {}, has_judge);
}

}  // namespace hilt
