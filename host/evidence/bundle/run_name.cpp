#include "host/evidence/bundle/run_name.hpp"

#include <fmt/format.h>

#include "hil/core/cache.hpp"
#include "host/evidence/report/json_text.hpp"
#include "host/evidence/report/totals.hpp"
#include "host/model/vectors/vector_file.hpp"

namespace hilt {

std::string name_of_run(const Report& report) {
    std::string all;
    const auto add = [&](const auto&... parts) { ((all += fmt::format("{}\n", parts)), ...); };
    add(report.provenance.design_hash, report.command, to_text(report.criterion), report.target.kind,
        report.target.is_virtual, report.shard.index, report.shard.count, report.suite, report.checked_bits);
    add(report.spool ? report.spool->sha256 : sha256(write_vectors(report.tests, report.interface)));
    for (const InputFile& input : report.provenance.inputs) add(input.sha256);
    // An image's id covers its sources, and not the bytes that a toolchain made of them.
    if (const auto& board = report.board)
        add(board->name, board->serial, board->image, board->bitstream, report.ended_early());
    for (const TestResult& result : report.results) add(verdict_of(result));
    for (const Failure& failure : report.failures) {
        for (const Mismatch& mismatch : failure.mismatches)
            add(mismatch.step, mismatch.port, mismatch.seen().value.hex());
    }
    for (const Section& section : report.sections) add(json_text(section_json(section.data)));
    for (const ObjectiveResult& result : report.coverage) add(to_text(result.status));
    return sha256(all).substr(0, 16);
}

}  // namespace hilt
