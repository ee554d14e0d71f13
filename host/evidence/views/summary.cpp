#include "host/evidence/views/summary.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include <fmt/format.h>

#include "host/evidence/report/approach.hpp"
#include "host/evidence/report/totals.hpp"
#include "host/evidence/views/board_notes.hpp"
#include "host/evidence/views/class_table.hpp"
#include "host/evidence/views/clock_notes.hpp"
#include "host/evidence/views/holes.hpp"
#include "host/evidence/views/omission_notes.hpp"
#include "host/model/text/terminal.hpp"

namespace hilt {
namespace {

enum class Colour : std::uint8_t { none = 0, bold = 1, red = 31, green = 32, yellow = 33, cyan = 36 };

constexpr std::size_t listed_unknown = 25;
constexpr std::size_t listed_unreachable = 10;
constexpr std::size_t listed_obstacles = 10;
constexpr std::size_t listed_failures = 5;
constexpr std::size_t listed_mismatches = 3;
constexpr std::size_t listed_names = 3;
constexpr std::size_t listed_omissions = 5;

std::string share(std::uint64_t part, std::uint64_t whole) {
    const std::optional<double> value = percent(part, whole);
    return value ? fmt::format("{:.1f}%", *value) : "-";
}

class Summary {
public:
    Summary(const Report& report, const SummaryOptions& options)
        : report_(report), options_(options), totals_(totals_of(report)) {}

    std::string render() && {
        if (!options_.brief) {
            add_design();
            if (report_.classes) {
                for (const std::string& text : class_table(*report_.classes)) line(text);
                line();
            }
            std::vector<Hole> holes = holes_of(report_);
            // These go when the mismatch is mended, or the shards are merged.
            std::erase_if(holes, [](const Hole& hole) {
                return hole.reason == only_failing_tests || hole.reason == in_another_shard;
            });
            const auto proved = std::ranges::find(holes, Status::unreachable, &Hole::status);
            const auto waived = std::ranges::find(holes.begin(), proved, Status::waived, &Hole::status);
            add_holes({holes.begin(), waived}, listed_unknown, Colour::yellow);
            add_holes({waived, proved}, listed_unreachable, Colour::cyan);
            add_holes({proved, holes.end()}, listed_unreachable, Colour::cyan);
            add_obstacles({holes.begin(), waived});
        }
        add_failures();
        for (const Section& section : report_.sections) {
            for (const std::string& text : section.lines) line(text);
            if (!section.lines.empty()) line();
        }
        add_table();
        add_notes();
        add_verdict();
        return std::move(text_);
    }

private:
    /// Everything goes through here, so no control character of the user's reaches the terminal.
    void add(std::string_view text, Colour colour = Colour::none) {
        const bool paint = options_.colour && colour != Colour::none;
        text_ += paint ? fmt::format("\x1b[{}m{}\x1b[0m", static_cast<int>(colour), printable(text)) : printable(text);
    }

    void line(std::string_view text = {}, Colour colour = Colour::none) {
        add(text, colour);
        text_ += '\n';
    }

    void field(std::string_view label, std::string_view text, Colour colour = Colour::none) {
        add(fmt::format("{:<12}", label), Colour::bold);
        line(text, colour);
    }

    [[nodiscard]] std::string path_of(const std::string& name) const { return (options_.files.folder / name).string(); }

    void add_design() {
        const Interface& interface = report_.interface;
        field("design", fmt::format("{} ({}, {})", interface.top, counted(interface.inputs.size(), "input"),
                                    counted(interface.outputs.size(), "output")));
        if (interface.clocks.empty()) field("clock", "none");
        for (const Clock& clock : interface.clocks) field("clock", describe(clock, interface));
        if (interface.resets.empty()) field("reset", "none");
        for (const Reset& reset : interface.resets) {
            field("reset", fmt::format("{}, active {}, {}synchronous, held for {}", reset.name,
                                       reset.active_high ? "high" : "low", reset.asynchronous ? "a" : "",
                                       describe_opening(interface)));
        }
        if (const auto& registers = report_.registers_without_reset; !registers.empty()) {
            field("power-up",
                  fmt::format("{} without reset, {}: {}", counted(registers.size(), "register"),
                              report_.power_up == PowerUp::zero ? "assumed to start at 0" : "taken as unknown",
                              some_of(registers, listed_names)));
            if (report_.power_up == PowerUp::unknown)
                field("", "to cover or check what rests on them, reset them, or state power-up = \"zero\"");
        }
        if (const auto& patterns = report_.provenance.design.zero_patterns; !patterns.empty())
            field("power-up", "assumed to start at 0: " + some_of(patterns, listed_names));
        for (const auto& [text, in_opening] : report_.assumptions)
            field("assuming", in_opening ? text : text + ", once the opening reset is over");
        line();
    }

    void add_hole(const Hole& hole, Colour colour) {
        add(to_text(place_of(hole)) + ": ", Colour::bold);
        add(to_text(hole.status), colour);
        line(": " + subject_of(hole));
        const MarkedLine source = marked_line(hole);
        if (!source.text.empty()) line(fmt::format("{:>6} | {}", hole.point->place.line, source.text));
        if (!source.marks.empty()) {
            add("       | ");
            line(source.marks, colour);
        }
        if (!hole.reason.empty()) line("  reason: " + hole.reason);
        if (hole.nearest != nullptr) {
            line(fmt::format("  nearest{}: {}", hole.instances.size() > 1 ? ", in " + hole.instances.front() : "",
                             hole.nearest->text));
        }
        if (hole.instances.size() > 1) {
            line(fmt::format("  in {} instances: {}", hole.instances.size(), some_of(hole.instances, listed_names)));
        } else if (hole.instances.front() != report_.interface.top) {
            line("  in " + hole.instances.front());
        }
        line();
    }

    void add_holes(std::span<const Hole> holes, std::size_t listed, Colour colour) {
        for (const Hole& hole : holes.first(std::min(holes.size(), listed))) add_hole(hole, colour);
        if (holes.size() <= listed) return;
        line(fmt::format("... and {} in report.json",
                         counted(holes.size() - listed, fmt::format("more {} hole", to_text(holes.front().status)))));
        line();
    }

    /// Only if it tells more than the list of the holes does.
    void add_obstacles(std::span<const Hole> unknown) {
        const auto is_behind = [](const Hole& hole) {
            return hole.nearest != nullptr && hole.nearest->way != Approach::Way::own;
        };
        if (unknown.size() <= listed_unknown && std::ranges::none_of(unknown, is_behind)) return;
        const std::vector<Obstacle> obstacles = obstacles_of(report_);
        if (obstacles.empty()) return;
        line(fmt::format("{:>8}  where the tests stop", "unknown"), Colour::bold);
        for (const Obstacle& obstacle : std::span(obstacles).first(std::min(obstacles.size(), listed_obstacles))) {
            const Point& point = report_.points[obstacle.point()];
            add(fmt::format("{:>8}  ", obstacle.unknowns), Colour::yellow);
            add(to_text(point.place) + ": ", Colour::bold);
            line(name_of(point) + (point.instance == report_.interface.top ? "" : " in " + point.instance));
            line(fmt::format("{:10}{}", "", obstacle.approach->stop_text));
        }
        if (obstacles.size() > listed_obstacles) {
            std::size_t others = 0;
            for (const Obstacle& obstacle : std::span(obstacles).subspan(listed_obstacles)) others += obstacle.unknowns;
            line(fmt::format("{:>8}  at {} in report.html", others,
                             counted(obstacles.size() - listed_obstacles, "more place")));
        }
        line();
    }

    void add_failure(const Failure& failure, const FailureFiles& files) {
        const std::size_t shown = std::min(failure.mismatches.size(), listed_mismatches);
        std::string_view cause;
        for (const Mismatch& mismatch : std::span(failure.mismatches).first(shown)) {
            const std::string source =
                mismatch.rule.empty() ? mismatch.source : fmt::format("{}, rule '{}'", mismatch.source, mismatch.rule);
            add("mismatch", Colour::red);
            line(fmt::format(": test {}, step {}, port {}: expected {} ({}), actual {}", mismatch.test, mismatch.step,
                             mismatch.port, to_text(mismatch.expected), source, to_text(mismatch.seen())));
            if (mismatch.cause.empty() || std::exchange(cause, mismatch.cause) == mismatch.cause) continue;
            line("  " + mismatch.cause);
            line("  hint: " + mismatch.cure);
        }
        if (failure.mismatch_count > shown)
            line(fmt::format("  and {} more in this test", failure.mismatch_count - shown));
        if (failure.shrunk && !files.vectors.empty()) {
            line(fmt::format("  shrunk to {}: {}", counted(failure.shrunk->steps(), "step"), path_of(files.vectors)));
        }
        if (!files.waveform.empty()) line("  waveform: " + path_of(files.waveform));
        for (const std::string& text : failure.mismatches.front().inputs.lines) line("  " + text);
        line();
    }

    void add_failures() {
        const std::size_t count = report_.failures.size();
        for (std::size_t i = 0; i < std::min(count, listed_failures); ++i)
            add_failure(report_.failures[i], options_.files.failure(i));
        if (count <= listed_failures) return;
        line(fmt::format("... and {} in report.json", counted(count - listed_failures, "more failed test")));
        line();
    }

    void add_table() {
        const Tally& all = totals_.objectives;
        if (all.total() == 0) {
            field("coverage", "nothing to measure: hilt found no decision or case arm in the design", Colour::yellow);
            return;
        }
        constexpr std::string_view layout = "{:<12}{:>6}{:>10}{:>13}{}{:>10}";
        const auto waived = [&](const auto& cell) { return all.waived == 0 ? "" : fmt::format("{:>9}", cell); };
        line(fmt::format(layout, "", "total", "covered", "unreachable", waived("waived"), "unknown"), Colour::bold);
        for (const ObjectiveKind kind : objective_kinds) {
            const Tally& tally = totals_.of(kind);
            line(fmt::format(layout, plural_of(kind), tally.total(), tally.covered, tally.unreachable,
                             waived(tally.waived), tally.unknown));
        }
        line();
        field("coverage",
              fmt::format("{} closure, {} covered ({} MC/DC and branches)", share(all.closed(), all.total()),
                          share(all.covered, all.total()), to_text(report_.criterion)),
              all.unknown == 0 ? Colour::none : Colour::yellow);
        if (const auto failed = std::ranges::count(report_.results, true, &TestResult::has_failed); failed != 0) {
            field("", counted(static_cast<std::uint64_t>(failed), "test") + " failed, and earned no coverage",
                  Colour::yellow);
        }
    }

    void add_note(const Note& note) {
        field(note.label, note.text, note.needs_attention ? Colour::yellow : Colour::none);
    }

    void add_search(const SearchSummary& search) {
        const bool can_go_on = search.end != SearchEnd::finished && totals_.objectives.unknown != 0;
        if (search.end == SearchEnd::time_out && can_go_on) {
            field("search",
                  fmt::format("cut short by the time-out of {} s; a longer --timeout may find more", search.timeout),
                  Colour::yellow);
        } else if (search.end == SearchEnd::interrupted) {
            field("search",
                  fmt::format("interrupted after {:.1f} s; these are the tests found by then", search.seconds),
                  Colour::yellow);
        }
        if (can_go_on && !options_.resuming.empty()) field("to resume", options_.resuming);
    }

    void add_notes() {
        if (!report_.skipped.empty()) {
            field("skipped",
                  counted(report_.skipped.size(), "construct") + " not analysed and not counted; see report.json");
        }
        for (const Note& note : omission_notes(report_.omissions, listed_omissions)) add_note(note);
        if (const std::size_t count = report_.assumptions.size(); count != 0)
            field("assumed", fmt::format("tests and proofs hold under {}", counted(count, "assumption")));
        for (const Note& note : clock_notes(report_)) add_note(note);
        for (const Note& note : class_notes(report_)) add_note(note);
        for (const Section& section : report_.sections) {
            for (const Note& note : section.notes) add_note(note);
        }
        const std::string where =
            report_.runs.empty()
                ? fmt::format("run on {}{}", report_.target.is_virtual ? "a virtual " : "", report_.target.kind)
                : "from " + counted(report_.runs.size(), "run");
        field("tests", fmt::format("{}{}, {}, {}", counted(report_.tests.size(), "test"),
                                   report_.classes ? " kept" : "", counted(totals_.steps, "step"), where));
        for (const Note& note : board_notes(report_)) add_note(note);
        if (report_.search) add_search(*report_.search);
        if (report_.equivalence != Equivalence::proved) {
            field("probes", "not proved to leave the design unchanged, so the outputs come from the original source",
                  Colour::yellow);
        }
        const OutputFiles& files = options_.files;
        for (const std::string& name : files.kept) field("kept", path_of(name) + " is yours, so it was not replaced");
        for (const std::string& name : files.attachments) field("written", path_of(name));
        if (files.report.empty()) return;
        const std::string page = files.page.empty() ? "" : ", " + path_of(files.page);
        field("results", fmt::format("{}, {}{}", path_of(files.report), path_of(files.vectors), page));
    }

    [[nodiscard]] std::string checks() const {
        const bool has_model = report_.oracle == OracleKind::model;
        std::string text;
        const auto with_sections = [&](std::string Section::* what) {
            for (const Section& section : report_.sections) add_clause(text, section.*what);
            return text;
        };
        switch (verdict_of(report_)) {
            case Checks::failed:
                if (!report_.failures.empty()) {
                    text = fmt::format("{} in {} of {}", counted(totals_.mismatches, "mismatch", "mismatches"),
                                       report_.failures.size(),
                                       counted(report_.tests.size(), report_.classes ? "kept test" : "test"));
                }
                return with_sections(&Section::failed);
            case Checks::passed:
                if (report_.checked_bits != 0) {
                    text = fmt::format("{} matched {}", counted(report_.checked_bits, "output bit"),
                                       has_model ? report_.model_name : "the expected values");
                }
                return with_sections(&Section::passed);
            case Checks::incomplete:
                if (!report_.ended_early()) return with_sections(&Section::incomplete);
                return fmt::format("the board failed after {} of {}, with no mismatch until then",
                                   report_.board->unbroken.size(), counted(report_.tests.size(), "test"));
            case Checks::unchecked:
                break;
        }
        if (report_.oracle == OracleKind::recorded && report_.board) {
            return "the board agrees with the simulation, which says nothing of correctness; check it with --model";
        }
        if (report_.oracle == OracleKind::recorded) {
            return "the outputs were only recorded from the design, which says nothing of correctness; check them with "
                   "--model, or review vectors.csv and clear its column 'origin'";
        }
        if (std::ranges::any_of(report_.warnings,
                                [](const Diagnostic& warning) { return warning.name.text == "judged-in-part"; }))
            return "the model judged no test whole; the warnings say which steps it could not judge";
        return fmt::format("no output bit was compared; give expected values in the {}",
                           has_model ? "model" : "vector file");
    }

    void add_verdict() {
        const Checks verdict = verdict_of(report_);
        std::string text = checks();
        const bool misses = misses_closure(report_, options_.fail_under);
        if (misses && !report_.blocker.empty()) {
            text = fmt::format("--fail-under cannot be met while {}; {}", report_.blocker, text);
        } else if (misses) {
            const Tally& all = totals_.objectives;
            text =
                fmt::format("{} --fail-under {}; {}",
                            all.total() == 0 ? "there is no coverage to meet"
                                             : fmt::format("closure of {} is below", share(all.closed(), all.total())),
                            *options_.fail_under, text);
        }
        line();
        if (verdict == Checks::incomplete) {
            add("INCOMPLETE", Colour::red);
        } else if (exit_status(report_, options_.fail_under) != ExitStatus::passed) {
            add("FAILED", Colour::red);
        } else if (verdict == Checks::passed) {
            add("PASSED", Colour::green);
            if (totals_.objectives.unknown > 0) {
                text += fmt::format(", but {} unknown",
                                    counted(totals_.objectives.unknown, "objective is", "objectives are"));
            }
            if (totals_.state_pairs.unknown > 0)
                text += fmt::format("; {} unknown", counted(totals_.state_pairs.unknown, "state and class pair is",
                                                            "state and class pairs are"));
        } else {
            add("UNCHECKED", Colour::yellow);
        }
        for (const Section& section : report_.sections) {
            const bool is_said = misses && section.caveat == report_.blocker;
            if (verdict != Checks::failed && !section.caveat.empty() && !is_said) text += "; " + section.caveat;
        }
        if (const std::string caveat = omission_caveat(report_.omissions); !caveat.empty()) text += "; " + caveat;
        if (report_.shard.count > 1)
            text += fmt::format("; this is only shard {} of {}", report_.shard.index + 1, report_.shard.count);
        line(": " + text);
    }

    const Report& report_;
    const SummaryOptions& options_;
    Totals totals_;
    std::string text_;
};

}  // namespace

std::string to_summary(const Report& report, const SummaryOptions& options) {
    return Summary(report, options).render();
}

}  // namespace hilt
