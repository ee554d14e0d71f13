#include "host/app/measure/account.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/evidence/report/json_text.hpp"
#include "host/evidence/report/totals.hpp"
#include "host/model/text/terminal.hpp"
#include "host/model/vectors/vector_file.hpp"

namespace hilt::measure {
namespace {

using End = TestbenchRun::End;
using Kind = InputsAtEdges::Kind;

constexpr std::size_t listed_tests = 5;

const char* ending_of(const Outcome& outcome) {
    if (outcome.ended(End::failed)) return "failed";
    if (outcome.ended(End::stopped)) return "stopped";
    if (outcome.ended(End::out_of_events)) return "out of events";
    return outcome.replayed.truncation ? "truncated" : "finished";
}

Json reading_of(Kind kind) {
    if (kind == Kind::no_race) return nullptr;
    return kind == Kind::undecided ? "undecided" : kind == Kind::new_values ? "new" : "old";
}

Json entry_for(const std::string& test, const Outcome& outcome, const Options& given) {
    const Replayed& replayed = outcome.replayed;
    const bool differs = replayed.outputs.mismatch_count != 0;
    return {
        {"test", test},
        {outcome.testbench ? "testbench" : "waveform", outcome.file},
        {"writer", replayed.header.writer},
        {"scope", replayed.header.scope},
        {"end", ending_of(outcome)},
        {"reason", outcome.testbench && !outcome.testbench->reason.empty() ? Json(outcome.testbench->reason) : Json()},
        {"judgement", judgement_json(outcome.judgement, given)},
        {"first_mismatch", differs ? Json(time_text(replayed.failure_time, replayed.header.timescale)) : Json()},
        {"inputs_at_edges", reading_of(replayed.inputs_at_edges.kind)},
        {"steps", replayed.steps},
        {"skipped_steps", replayed.skipped_steps},
        {"added_steps", replayed.added_steps},
        {"gap_steps", replayed.gap_steps},
        {"steps_with_unknown_inputs", replayed.unknown_steps},
        {"withheld_evaluations", replayed.withheld},
        {"unknown_output_bits", replayed.unknown_bits},
        {"guessed_output_bits", replayed.guessed_bits}};
}

std::string names_of(ClockSet clocks, const Interface& interface) {
    std::vector<std::string> names;
    for (std::size_t i = 0; i < interface.clocks.size(); ++i) {
        if ((clocks & clock_bit(i)) != 0) names.push_back(fmt::format("'{}'", interface.clocks[i].name));
    }
    return printable(fmt::format("{}", fmt::join(names, " and ")));
}

void add_warnings(const Outcome& outcome, const Interface& interface, std::vector<Diagnostic>& warnings) {
    const Replayed& replayed = outcome.replayed;
    const auto warn = [&](bool is_due, DiagnosticName name, std::string message, const char* hint) {
        if (is_due) warnings.push_back(warning_of(name, {outcome.file}, std::move(message), hint));
    };
    if (replayed.truncation) {
        warnings.push_back(
            warning_of("truncated-waveform"_name, *replayed.truncation,
                       "the file is truncated here, so its test earns no coverage",
                       "a whole file ends with a line end; let the simulation finish, and check the free disk space"));
    }
    warn(outcome.ended(End::out_of_events), "no-finish"_name, "the testbench ran out of events without calling $finish",
         "if it was still waiting for something, its later checks never ran");
    warn(replayed.unknown_steps != 0, "unknown-inputs"_name,
         fmt::format("an input is x or z in {}; what depends on it earns no coverage",
                     counted(replayed.unknown_steps, "step")),
         "drive every input from time 0");
    warn(replayed.unknown_bits != 0, "not-compared"_name,
         fmt::format("an output is x or z where the design gives a value, first {}; {} not compared",
                     printable(replayed.first_unknown), counted(replayed.unknown_bits, "bit was", "bits were")),
         "check that the design is the one that was simulated, and what --power-up states");
    const std::string race = "inputs change at the time of a clock edge, first at " +
                             time_text(replayed.irregularities.race.value_or(Time()), replayed.header.timescale);
    warn(replayed.inputs_at_edges.kind == Kind::new_values, "race"_name,
         race + ", and the design saw new values at that same edge",
         "that is a race, which another simulator may settle otherwise; drive inputs with <=, or between edges");
    warn(replayed.inputs_at_edges.kind == Kind::undecided && replayed.withheld != 0, "unclear-race"_name,
         race + ", and nothing shows which values the design saw; only what holds for both earns coverage",
         "dump the design's registers too, or drive inputs between edges");
    const Order& order = replayed.inputs_at_edges.order;
    warn(order.late != 0, "late-clock"_name,
         fmt::format("edges of {} came after other edges of the same time, so each has a step of its own",
                     names_of(order.late, interface)),
         "that is a race, which another simulator may settle otherwise; make clocks with =, and not with <=");
    warn(order.first_edge == Order::FirstEdge::doubtful && replayed.withheld != 0, "unclear-first-edge"_name,
         fmt::format("nothing shows whether {} had an edge at time 0; what that could change is taken as unknown",
                     names_of(replayed.irregularities.first_edges, interface)),
         "start each clock at the level before its first edge, or dump the design's registers too");
    warn(replayed.irregularities.gaps != 0, "dump-gap"_name,
         fmt::format("the dump has {}; after one, a register is unknown until it is reset or loaded",
                     counted(replayed.irregularities.gaps, "gap")),
         "dump from time 0, without $dumpoff");
    warn(replayed.irregularities.doubtful_edges != 0, "unknown-clock"_name,
         fmt::format("a clock may have had an edge to or from x, {}; what that could change is taken as unknown",
                     counted(replayed.irregularities.doubtful_edges, "time")),
         "give each clock a value from time 0");
}

std::string note_for(const Outcome& outcome) {
    const Replayed& replayed = outcome.replayed;
    if (replayed.steps == 0) return outcome.file + ": no steps";
    std::string text = fmt::format("{}: {}", outcome.file, counted(replayed.steps, "step"));
    if (!replayed.header.scope.empty()) text += " of " + replayed.header.scope;
    if (replayed.skipped_steps != 0) text += fmt::format(", without the {} before reset", replayed.skipped_steps);
    if (replayed.withheld != 0)
        text += fmt::format("; {} in doubt, and not counted", counted(replayed.withheld, "evaluation"));
    if (const std::optional<Time>& last = replayed.irregularities.left_out)
        text += "; without the changes at its last time, " + time_text(*last, replayed.header.timescale);
    return text;
}

/// Why the test has no pass, beside its mismatches. Empty if it has.
std::string line_for(const std::string& test, const Outcome& outcome, const Interface& interface) {
    if (outcome.ended(End::failed)) return fmt::format("testbench {} failed: {}", test, outcome.testbench->reason);
    if (outcome.ended(End::stopped))
        return fmt::format("testbench {} was stopped: {}", test, outcome.testbench->reason);
    const Replayed& replayed = outcome.replayed;
    if (replayed.outputs.mismatches.empty()) {
        const auto& [testimony, verdict, reason] = outcome.judgement;
        if (verdict == Checks::passed || reason.empty()) return "";
        return fmt::format("test {} {}: {}", test, verdict == Checks::failed ? "failed" : "is unchecked", reason);
    }
    return fmt::format(
        "{}: '{}' first differs from the design at {} (step {}); check the sources, -G and -D{}", outcome.file,
        replayed.outputs.mismatches.front().port, time_text(replayed.failure_time, replayed.header.timescale),
        replayed.outputs.mismatches.front().step,
        interface.has_plain_clock() ? "" : ", and that no delay or race in the simulation spans an edge");
}

void add_testbench(const std::string& test, const TestbenchRun& run, Section& section, Report& report) {
    if (run.end == End::failed) section.failed = fmt::format("testbench {} failed", test);
    if (run.end == End::stopped)
        section.incomplete = fmt::format("testbench {} did not end, and earned no coverage", test);
    if (!run.log_tail.empty()) report.attachments.push_back({"testbench", ".log", run.log_tail});
}

/// Shows what the logs of tests that nothing judged have to say against them.
void add_suspects(std::span<const Outcome> outcomes, const Report& report, Section& section) {
    std::size_t listed = 0;
    for (std::size_t i = 0; i < outcomes.size() && listed < listed_tests; ++i) {
        const Testimony& testimony = outcomes[i].judgement.testimony;
        if (outcomes[i].is_vouched() || report.results[i].has_failed || testimony.lines.suspects.empty()) continue;
        ++listed;
        for (const LogLine& line : testimony.lines.suspects)
            section.lines.push_back(fmt::format("{}:{}: {}", testimony.log, line.number, line.text));
    }
    if (listed != 0) section.caveat = "a log has lines that look like failures";
}

/// The clauses give no counts, since a merge says each of them once.
void add_judgements(std::span<const Outcome> outcomes, const Report& report, Section& section) {
    const auto has_failed = [](const Outcome& outcome) {
        return outcome.judgement.verdict == Checks::failed && !outcome.ended(End::failed);
    };
    if (std::ranges::any_of(outcomes, has_failed)) add_clause(section.failed, "a test did not pass its own checks");
    if (!outcomes.empty() && std::ranges::all_of(outcomes, &Outcome::is_vouched))
        section.passed = "the testbench's own checks passed";
    const auto is_unjudged = [](const Outcome& outcome) {
        return outcome.judgement.reason.empty() && outcome.has_finished() && !outcome.has_failed();
    };
    if (report.oracle != OracleKind::model && std::ranges::any_of(outcomes, is_unjudged)) {
        const std::string how = outcomes.front().testbench ? "" : " with --log, or --verdicts";
        section.notes.push_back({"", "to read a testbench's own verdict, give --pass-pattern" + how, true});
    }
    add_suspects(outcomes, report, section);
}

}  // namespace

void give_account(std::span<const Outcome> outcomes, const Options& given, const std::string& adopted, Report& report) {
    Section section{"measure"};
    Json entries = Json::array();
    std::uint64_t truncated = 0;
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
        const Outcome& outcome = outcomes[i];
        const std::string& test = report.tests[i].name;
        entries.push_back(entry_for(test, outcome, given));
        add_warnings(outcome, report.interface, report.warnings);
        if (outcome.replayed.truncation) ++truncated;
        if (outcome.testbench) add_testbench(test, *outcome.testbench, section, report);
        const std::string line = line_for(test, outcome, report.interface);
        if (!line.empty() && (section.lines.size() < listed_tests || outcome.testbench)) section.lines.push_back(line);
        if (i < listed_tests) section.notes.push_back({i == 0 ? "replayed" : "", note_for(outcome)});
    }
    if (outcomes.size() > listed_tests)
        section.notes.push_back({"", fmt::format("and {} more", outcomes.size() - listed_tests)});
    if (!adopted.empty()) section.notes.push_back({"", printable("from the testbench:" + adopted)});
    add_judgements(outcomes, report, section);
    if (truncated != 0)
        add_clause(section.incomplete,
                   counted(truncated, "waveform is", "waveforms are") + " truncated, and earned no coverage");
    if (totals_of(report).steps > max_vector_steps) {
        report.warnings.push_back(warning_of(
            "too-long"_name, {},
            fmt::format("vectors.csv has over {} steps, which is more than hilt can read back", max_vector_steps),
            "to run, merge or check these tests, measure shorter waveforms"));
    }
    section.data = held(std::move(entries));
    report.sections.push_back(std::move(section));
}

}  // namespace hilt::measure
