#include "host/app/cli/conduct.hpp"

#include <fmt/format.h>

#include "host/app/cli/progress.hpp"
#include "host/evidence/bundle/publish.hpp"
#include "host/evidence/exports/exports.hpp"
#include "host/evidence/report/gaps.hpp"
#include "host/evidence/report/totals.hpp"
#include "host/evidence/review/review.hpp"
#include "host/evidence/views/summary.hpp"
#include "host/frontend/circuit/diagram.hpp"
#include "host/model/design/boundary.hpp"
#include "host/model/text/console.hpp"
#include "host/model/text/terminal.hpp"

namespace hilt::cli {
namespace {

Report report_with_progress(const Project& project, const std::function<Report(const SessionOptions&)>& work) {
    Progress progress(project.quiet ? nullptr : stderr);
    return work({.design = project.design,
                 .emitted = project.emitted,
                 .criterion = project.criterion,
                 .model = project.model,
                 .model_timeout = project.model_timeout,
                 .jobs = project.jobs,
                 .simulator = project.simulator,
                 .board = project.on_board ? std::optional(project.board) : std::nullopt,
                 .shard = project.shard,
                 .progress = [&](std::string_view text) { progress.show(text); },
                 .note = [&](std::string_view text) { progress.note(text); }});
}

}  // namespace

ExitStatus conduct(const Project& project, const std::function<Report(const SessionOptions&)>& work) {
    check_output_folder(project.out);
    const review::Review review(project.requirements, project.waivers);
    Report report = report_with_progress(project, work);
    review.apply(report);
    add_gap_sections(report);
    report.provenance.options = project.settings;
    report.provenance.seed = project.seed;
    for (const exports::Format format : project.exports) {
        if (format == exports::Format::testbench && report.spool) {
            report.warnings.push_back(
                {{}, "these tests are too long to export as a testbench", "measure a shorter waveform"});
            continue;
        }
        if (format == exports::Format::testbench && report.boundary && report.boundary->has_pad_without_port()) {
            report.warnings.push_back({{},
                                       "no testbench is exported for an inout of an interface or a black box",
                                       "test it through a wrapper module that has the inout as a port"});
            continue;
        }
        report.attachments.push_back(exports::export_as(format, report, project.fail_under));
    }
    print_warnings(report.warnings);
    if (report.ended_early()) print_message(to_text(*report.board->failure, "error"));
    const SummaryOptions options{.files = publish(report, project.out, project.vectors),
                                 .fail_under = project.fail_under,
                                 .colour = wants_colour(stdout),
                                 .brief = project.quiet};
    fmt::print("{}",
               project.prints_intrepyd ? to_intrepyd_json(*project.diagram, report) : to_summary(report, options));
    return exit_status(report, project.fail_under);
}

}  // namespace hilt::cli
