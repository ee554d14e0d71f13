// The commands that end in a report.

#include <algorithm>
#include <functional>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "hil/core/stoppable.hpp"
#include "host/app/cli/commands.hpp"
#include "host/app/cli/interrupt.hpp"
#include "host/app/cli/progress.hpp"
#include "host/app/jobs/conform.hpp"
#include "host/app/jobs/fault_jobs.hpp"
#include "host/app/jobs/jobs.hpp"
#include "host/app/jobs/neighborhood.hpp"
#include "host/app/jobs/portable_tests.hpp"
#include "host/app/jobs/relations.hpp"
#include "host/app/measure/measure.hpp"
#include "host/app/merge/continuation.hpp"
#include "host/app/merge/merge.hpp"
#include "host/app/project/resumption.hpp"
#include "host/evidence/bundle/publish.hpp"
#include "host/evidence/exports/exports.hpp"
#include "host/evidence/report/gaps.hpp"
#include "host/evidence/report/totals.hpp"
#include "host/evidence/review/review.hpp"
#include "host/evidence/views/class_table.hpp"
#include "host/evidence/views/summary.hpp"
#include "host/frontend/circuit/diagram.hpp"
#include "host/model/design/boundary.hpp"
#include "host/model/text/console.hpp"
#include "host/model/text/terminal.hpp"
#include "host/model/vectors/vector_file.hpp"
#include "host/run/nearest/nearest.hpp"

namespace hilt::cli {
namespace {

Report report_with_progress(const Project& project, const std::function<Report(const SessionOptions&)>& work) {
    Progress progress(project.quiet ? nullptr : stderr);
    SessionOptions options = session_options(project);
    options.progress = [&](std::string_view text) { progress.show(text); };
    options.note = [&](std::string_view text) { progress.note(text); };
    return work(options);
}

/// Effort grows from round to round, so a search with no more time would not get past the rounds that this one had.
std::string way_to_resume(const Invocation& invocation, const Report& report) {
    const Project& project = invocation.project;
    if (project.shard.count > 1 || !report.search) return "";
    return resuming_command(invocation,
                            report.search->end == SearchEnd::time_out ? 2 * project.timeout : project.timeout);
}

/// What every command that tests a design does around its own `work`: checks the output folder, shows progress,
/// publishes the report and prints its summary. With `resumable`, that says how to go on with a search that was cut.
ExitStatus conduct(const Project& project, const std::function<Report(const SessionOptions&)>& work,
                   const Invocation* resumable = nullptr) {
    check_output_folder(project.out);
    const Stoppable<EarlyHashes> early(project.jobs, std::bind_front(hash_early, project.out));
    const Review review(project.requirements, project.waivers);
    Report report = report_with_progress(project, work);
    review.apply(report);
    add_approaches(report);
    add_gap_sections(report);
    report.provenance.options = project.settings;
    report.provenance.seed = project.seed;
    for (const ExportFormat format : project.exports) {
        // A testbench has every row.
        if (format == ExportFormat::testbench && report.spool && !report.runs.empty())
            report.tests = read_vectors(std::exchange(report.spool, {})->vectors(), report.interface).tests;
        if (format == ExportFormat::testbench && report.spool) {
            report.warnings.push_back(warning_of("not-exported"_name, {},
                                                 "these tests are too long to export as a testbench",
                                                 "measure a shorter waveform"));
            continue;
        }
        if (format == ExportFormat::testbench && report.boundary && report.boundary->has_pad_without_port()) {
            report.warnings.push_back(warning_of("not-exported"_name, {},
                                                 "no testbench is exported for an inout of an interface or a black box",
                                                 "test it through a wrapper module that has the inout as a port"));
            continue;
        }
        const auto portable = format == ExportFormat::testbench ? portable_tests(report) : std::nullopt;
        report.attachments.push_back(
            export_as(format, report, project.fail_under, portable ? *portable : report.tests));
    }
    print_warnings(report.warnings);
    if (report.ended_early()) print_message(to_text(*report.board->failure, "error"));
    const SummaryOptions options{.files = publish(report, project.out, project.vectors, early.get()),
                                 .fail_under = project.fail_under,
                                 .colour = wants_colour(stdout),
                                 .brief = project.quiet,
                                 .resuming = resumable == nullptr ? "" : way_to_resume(*resumable, report)};
    fmt::print("{}",
               project.prints_intrepyd ? to_intrepyd_json(*project.diagram, report) : to_summary(report, options));
    return exit_status(report, project.fail_under);
}

SearchLimits limits_of(const Project& project) {
    return {.seed = project.seed, .timeout = project.timeout};
}

ExitStatus influence_command(const Project& project) {
    if (project.vectors.empty() || project.question.step || !project.question.ports.empty())
        throw input_error("bad-usage"_name, {}, "--influence is about whole tests from a vector file",
                          "give --vectors, and leave out --word, --step and --port");
    return conduct(project, [&](const SessionOptions& options) {
        return run_influence(options, project.vectors, project.question.test, limits_of(project));
    });
}

}  // namespace

ExitStatus mcdc_command(const Invocation& invocation) {
    const Project& project = invocation.project;
    if (project.prints_intrepyd && !project.diagram)
        throw input_error("not-a-diagram"_name, {}, "intrepyd's format is for diagrams, and this design is none",
                          "leave out --format");
    const SearchLimits limits =
        with_interrupt(limits_of(project), "stopping the search to run and write what it found");
    std::optional<ScratchFolder> scratch;
    const auto work = [&](const SessionOptions& options) {
        if (project.results.empty()) return run_mcdc(options, limits);
        return continue_from(project.results, scratch.emplace(), [&](const Report& earlier) {
            Report report = run_mcdc(options, limits, &earlier);
            report.provenance.options = project.settings;
            report.provenance.seed = project.seed;
            return report;
        });
    };
    return conduct(project, work, &invocation);
}

ExitStatus run_command(const Project& project) {
    if (!project.words.empty() && !project.automaton)
        throw input_error("not-an-automaton"_name, {}, "words are for automata, and this design is none",
                          "give its tests with --vectors");
    return conduct(project, [&](const SessionOptions& options) {
        if (project.vary_free > 0) {
            return run_varied(options, {project.vectors, project.words, project.automaton.get()}, project.vary_free,
                              {project.seed, project.timeout});
        }
        const bool keeps_rows = std::ranges::count(project.exports, ExportFormat::testbench) != 0;
        return project.words.empty() ? run_vectors(options, project.vectors, project.timeout, keeps_rows)
                                     : run_words(options, *project.automaton, project.words, project.timeout);
    });
}

ExitStatus measure_command(const Project& project) {
    const SearchLimits limits = with_interrupt({.timeout = project.timeout}, "stopping the test");
    return conduct(
        project, [&](const SessionOptions& options) { return measure::run_measure(options, project.measure, limits); });
}

ExitStatus classes_command(const Project& project) {
    if (!project.classify) {
        return conduct(project, [&](const SessionOptions& options) {
            return run_classes(options, project.classes, limits_of(project));
        });
    }
    const Classified found = classify({.design = project.design}, project.classes, *project.classify, project.timeout);
    for (const std::string& line : class_table(found.results)) fmt::print("{}\n", printable(line));
    fmt::print("\nthe vector is in {}, one of {}\n", found.results.classes.front().name,
               counted(found.class_count, "class", "classes"));
    return ExitStatus::passed;
}

ExitStatus relations_command(const Project& project) {
    return conduct(project, [&](const SessionOptions& options) {
        return run_relations(options, project.relations, project.automaton.get(), limits_of(project));
    });
}

ExitStatus conform_command(const Project& project) {
    const automata::Loaded specification = automata::load(project.conform.specification, project.reading);
    const conform::Job job{specification, project.automaton.get(), project.conform, project.classes};
    return conduct(project, [&](SessionOptions options) {
        options.model.clear();
        return run_conformance(std::move(options), job, limits_of(project));
    });
}

ExitStatus explain_command(const Project& project) {
    if (project.influence) return influence_command(project);
    return conduct(project, [&](const SessionOptions& options) {
        return run_explained(options, {project.vectors, project.words, project.automaton.get()}, project.question,
                             project.timeout);
    });
}

ExitStatus mutate_command(const Project& project) {
    return conduct(project, [&](const SessionOptions& options) {
        return run_mutation(options, project.vectors, project.kill, limits_of(project));
    });
}

ExitStatus merge_command(const Project& project) {
    return conduct(project, [&](const SessionOptions& options) {
        options.progress("merging");
        return merge_folders(project.results);
    });
}

}  // namespace hilt::cli
