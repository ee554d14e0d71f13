#include "host/app/measure/measure.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "hil/core/cache.hpp"
#include "hil/core/parallel.hpp"
#include "host/app/jobs/test_run.hpp"
#include "host/app/measure/account.hpp"
#include "host/evidence/bundle/inputs.hpp"
#include "host/evidence/report/gaps.hpp"
#include "host/model/design/boundary.hpp"
#include "host/model/text/names.hpp"
#include "host/model/text/terminal.hpp"
#include "host/run/waveform/contradictions.hpp"

namespace hilt::measure {
namespace {

/// A test, before it is run.
struct Planned {
    std::string name;
    fs::path file;
    bool is_testbench = false;
    std::size_t position = 0;
};

void check_options(const SessionOptions& options, const Options& given) {
    if (given.waveforms.empty() && given.testbench.empty())
        throw input_error("no-tests"_name, {}, "there is nothing to measure",
                          "give a waveform with --vcd, or a testbench with --testbench");
    if (given.testbench.empty() && (!given.plusargs.empty() || !given.testbench_top.empty()))
        throw input_error("bad-usage"_name, {}, "--plusarg and --testbench-top are for a testbench",
                          "give its files with --testbench");
    if (given.waveforms.empty() && (!given.logs.empty() || !given.verdicts.empty())) {
        throw input_error("bad-usage"_name, {}, "--log and --verdicts are for waveforms",
                          "hilt runs a testbench itself, and --pass-pattern judges what that run prints");
    }
    const bool has_pattern = !given.pass_pattern.empty() || !given.fail_pattern.empty();
    if (given.logs.size() != given.waveforms.size() && (has_pattern || !given.logs.empty())) {
        throw input_error(
            "log-count"_name, {},
            fmt::format("there {} for {}",
                        given.logs.size() == 1 ? "is 1 log" : fmt::format("are {} logs", given.logs.size()),
                        counted(given.waveforms.size(), "waveform")),
            "give each --vcd the --log of its simulation, in the same order");
    }
    if (options.criterion == Criterion::observable) {
        throw input_error("unsupported"_name, {}, "'hilt measure' cannot measure the observable criterion",
                          "measure with another, and give the vectors.csv to 'hilt run --criterion observable'");
    }
    if (options.emitted && !given.testbench.empty()) {
        throw input_error("needs-verilog"_name, {}, "a testbench needs the design as Verilog",
                          "write it with 'hilt emit', and measure that file");
    }
}

/// A test has its file's name, with the folders if another file has the same.
std::vector<Planned> plan(const Options& given) {
    std::vector<Planned> tests;
    std::set<std::string> taken;
    const auto add = [&](const std::string& wanted, const fs::path& file, bool is_testbench) {
        std::string stem(trimmed(printable(wanted)));
        if (stem.empty()) stem = "test";
        std::string name = stem;
        for (std::size_t number = 2; !taken.insert(name).second; ++number) name = fmt::format("{}-{}", stem, number);
        tests.push_back({name, file, is_testbench, tests.size()});
    };
    std::multiset<fs::path> stems;
    for (const fs::path& file : given.waveforms) stems.insert(file.stem());
    for (const fs::path& file : given.waveforms)
        add(stems.count(file.stem()) == 1 ? file.stem() : file.parent_path() / file.stem(), file, false);
    if (given.testbench.empty()) return tests;
    std::string name = given.testbench_top.empty() ? given.testbench.front().stem().string() : given.testbench_top;
    for (const std::string& text : given.plusargs) name += text.starts_with('+') ? text : "+" + text;
    add(name, given.testbench.front(), true);
    return tests;
}

/// By the tests' names, since each shard may have written the waveforms anew, with another date in them.
std::string suite_of(const std::vector<Planned>& tests, const std::string& requirement) {
    std::string text = requirement;
    for (const Planned& test : tests) text += "\n" + test.name;
    return sha256(text).substr(0, 16);
}

std::vector<std::string> hashes_of(const std::vector<Planned>& tests) {
    std::vector<std::string> hashes;
    for (const Planned& test : tests) {
        if (!test.is_testbench) hashes.push_back(sha256_of_file(test.file));
    }
    return hashes;
}

Error without_steps(const Planned& test, const Replayed& replayed, const Interface& interface) {
    const Place place{test.file.string()};
    if (replayed.skipped_steps == 0) {
        std::vector<std::string> clocks;
        clocks.reserve(interface.clocks.size());
        for (const Clock& clock : interface.clocks) clocks.push_back(fmt::format("'{}'", clock.name));
        const std::string lack = clocks.empty() ? "no values that last for any time"
                                                : fmt::format("no active edge of {}", fmt::join(clocks, " or "));
        const std::string& scope = replayed.header.scope;
        return input_error("missing-port"_name, place,
                           printable("the waveform has " + lack + (scope.empty() ? "" : " in " + scope)),
                           "check --scope, and that the simulation ran");
    }
    std::vector<std::string> resets;
    resets.reserve(interface.resets.size());
    for (const Reset& reset : interface.resets)
        resets.push_back(fmt::format("'{}' at {:d}", reset.name, reset.active_high));
    return input_error(
        "no-reset"_name, place,
        fmt::format("this test never resets the design: it must hold {} for {}", fmt::join(resets, " and "),
                    interface.has_plain_clock() ? counted(interface.reset_steps, "clock edge") : "some time"),
        "check --reset, --reset-low and --reset-steps; without a stated reset, a test may start in any way");
}

std::optional<Testbench> testbench_of(const SessionOptions& options, const Options& given) {
    if (given.testbench.empty()) return std::nullopt;
    options.progress("reading the testbench");
    return read_testbench(options.design, given);
}

SessionOptions with_design(SessionOptions options, const std::optional<Testbench>& testbench) {
    if (testbench) options.design = testbench->design;
    return options;
}

/// The options that give `ran`, beyond those of `given`.
std::string further_options(const DesignOptions& given, const DesignOptions& ran) {
    std::string text;
    for (const auto& [flag, list] :
         {std::pair("-G", &DesignOptions::parameters), std::pair("-D", &DesignOptions::defines)}) {
        for (const std::string& value : ran.*list) {
            if (std::ranges::count(given.*list, value) == 0) text += fmt::format(" {} {}", flag, value);
        }
    }
    return text;
}

class Session {
public:
    Session(const SessionOptions& options, const Options& given, const SearchLimits& limits)
        : given_(given),
          limits_(limits),
          scanner_(given),
          cases_(cases_by_waveform(given.verdicts, given.waveforms)),
          testbench_(testbench_of(options, given)),
          options_(with_design(options, testbench_)),
          adopted_(further_options(options.design, options_.design)),
          run_(options_, "measure"),
          report_(run_.report()) {}

    Report measure() {
        if (const std::vector<Pad>& pads = report_.boundary->pads; !pads.empty()) {
            throw input_error("undriven-inout"_name, run_.design().table.top_place,
                              fmt::format("a waveform does not say who drives the inout '{}'", pads.front().name),
                              "measure the module inside the pads with --top, or give the tests to 'hilt run'");
        }
        const std::string requirement = fmt::format("{}", fmt::join(given_.requirements, "; "));
        std::vector<Planned> tests = plan(given_);
        if (options_.shard.count > 1) report_.suite = suite_of(tests, requirement);
        tests = options_.shard.of(std::move(tests));
        const InstantLogic logic(run_.design());
        sought_ = logic.sought;
        sought_.scope = given_.scope;
        for (const fs::path& file : given_.verdicts) keep_input(report_.provenance, "verdicts", file);
        for (const Planned& test : tests) admit(test);
        const auto hashes = in_background(options_.jobs, [&] { return hashes_of(tests); });
        run_.prepare();

        std::vector<Outcome> outcomes(tests.size());
        std::vector<Waveform> waveforms;
        waveforms.reserve(tests.size());
        for (std::size_t i = 0; i < tests.size(); ++i) waveforms.push_back(waveform_of(tests[i], outcomes[i]));
        WaveformSource source(logic, waveforms, requirement, options_.jobs);
        run_.run(source, OracleKind::vectors, false, {}, std::bind_front(&WaveformSource::review, &source));
        std::vector<Failure> failures;
        for (std::size_t i = 0; i < tests.size(); ++i) {
            outcomes[i].replayed = std::move(waveforms[i].replayed);
            const Verdict& outputs = outcomes[i].replayed.outputs;
            if (outputs.mismatch_count != 0) {
                // The waveform is then not of this design, whatever a model says of the replay.
                std::erase_if(report_.failures, [&](const Failure& of_model) {
                    return of_model.mismatches.front().test == tests[i].name;
                });
                failures.push_back({outputs.mismatches, outputs.mismatch_count});
            }
            conclude(tests[i], outcomes[i], report_.results[i]);
        }
        report_.failures.insert(report_.failures.begin(), failures.begin(), failures.end());
        auto hash = hashes.get().begin();
        for (InputFile& input : report_.provenance.inputs) {
            if (input.role == "waveform") input.sha256 = *hash++;
        }
        strike_assertions_run(outcomes);
        give_account(outcomes, given_, adopted_, report_);
        return run_.conclude_briefly(limits_.timeout);
    }

private:
    void find_shape() {
        std::set<std::string> ports;
        for (const TopPort& port : run_.design().table.ports) ports.insert(port.name);
        shape_ = bench::shape_of(options_.design, ports);
        for (Signal& signal : sought_.signals) {
            const auto found = shape_->parts.find(signal.name);
            if (signal.is_port && found != shape_->parts.end()) signal.parts = found->second;
        }
    }

    /// Finds what is wrong with a test's files before anything is built.
    void admit(const Planned& test) {
        if (test.is_testbench) {
            for (const fs::path& file : given_.testbench) keep_input(report_.provenance, "testbench", file);
            for (const fs::path& file : testbench_->files) {
                const auto is_it = [&](const InputFile& input) { return input.path == place_among_inputs(file); };
                if (std::ranges::none_of(report_.provenance.inputs, is_it))
                    keep_input(report_.provenance, "testbench", file);
            }
            return;
        }
        options_.progress("reading the waveforms");
        if (!shape_) find_shape();
        require_shape({test.file, test.file.string(), sought_}, *shape_);
        report_.provenance.inputs.push_back({"waveform", test.file.string(), place_among_inputs(test.file)});
        if (given_.logs.empty()) return;
        const fs::path& log = given_.logs[test.position];
        std::error_code ignored;
        (fs::file_size(log, ignored) <= largest_kept_log ? keep_input : note_input)(report_.provenance, "log", log);
    }

    /// Empty unless a testbench's word may rest on unknown bits.
    [[nodiscard]] std::string doubt_of(const Outcome& outcome, const Testimony& testimony) const {
        if (!outcome.testbench) {
            if (outcome.replayed.guessed_bits == 0 || (!testimony.lines.pass && testimony.cases.empty())) return "";
            return "its simulator gave a value to an output that is unknown, and its checks may rest on that; use four "
                   "states or --testbench, or state --power-up";
        }
        if (!testimony.lines.pass || !outcome.has_finished()) return "";
        const std::optional<Place>& read = outcome.replayed.doubt;
        if (read && !read->file.empty())
            return fmt::format("its checks rest on an unknown value, read at {}", to_text(*read));
        const auto dissents = [&](const fs::path& log) {
            const LogFindings lines = scanner_.scan(log, "testbench.log");
            return !lines.pass || lines.failure;
        };
        return read || std::ranges::any_of(outcome.testbench->fill_logs, dissents)
                   ? "its checks may rest on unknown values"
                   : "";
    }

    /// A testbench is built from the sources, with their checks.
    void strike_assertions_run(const std::vector<Outcome>& outcomes) {
        if (!testbench_ ||
            std::ranges::none_of(outcomes, [](const Outcome& outcome) { return outcome.testbench.has_value(); }))
            return;
        std::set<std::pair<fs::path, std::size_t>> run;
        for (const auto& [file, line] : testbench_->bench.checks_run)
            run.emplace(fs::weakly_canonical(options_.design.folder / file), line);
        std::erase_if(report_.omissions.assertions, [&](const UnrunAssertion& assertion) {
            return run.contains(
                {fs::weakly_canonical(options_.design.folder / assertion.place.file), assertion.place.line});
        });
    }

    [[nodiscard]] Testimony testimony_in(const fs::path& log, const std::string& name) const {
        options_.progress("reading the log");
        return {name, sha256_of_file(log), scanner_.scan(log, name)};
    }

    /// Runs a testbench, and judges a test by what is known before its replay.
    Waveform waveform_of(const Planned& test, Outcome& outcome) {
        const auto on_progress = [this, &test](std::uint64_t bytes) {
            if (limits_.interrupt != nullptr && *limits_.interrupt)
                throw tool_error("interrupted"_name, fmt::format("interrupted in test '{}'", test.name),
                                 "nothing was written");
            options_.progress(fmt::format("running: {}, {} MB", test.name, bytes / 1'000'000));
        };
        outcome.file = test.file.string();
        Recording recording{test.file, outcome.file, sought_, on_progress};
        Testimony testimony;
        if (test.is_testbench) {
            const TestbenchRun& run = outcome.testbench.emplace(
                run_testbench(*testbench_, run_.design(), options_, given_, limits_, scratch_.path()));
            recording = {run.waveform, outcome.file, sought_, on_progress, run.fills, &run.dependence, run.reads};
            recording.sought.scope = testbench_->bench.scope;
            testimony = testimony_in(run.log, "testbench.log");
            // The run itself has shown whether there was one.
            testimony.lines.simulator_error.reset();
        } else {
            if (!given_.logs.empty()) testimony = testimony_in(given_.logs[test.position], given_.logs[test.position]);
            testimony.cases = cases_[test.position];
        }
        outcome.judge(std::move(testimony), given_);
        return {test.name, std::move(recording), outcome.has_finished() && !outcome.has_failed()};
    }

    void conclude(const Planned& test, Outcome& outcome, TestResult& result) const {
        Testimony testimony = outcome.judgement.testimony;
        testimony.doubt = doubt_of(outcome, testimony);
        outcome.judge(std::move(testimony), given_);
        if (outcome.replayed.steps == 0 && outcome.has_finished() && !outcome.has_failed())
            throw without_steps(test, outcome.replayed, report_.interface);
        result.has_finished = outcome.has_finished();
        result.has_failed = result.has_failed || outcome.has_failed();
        result.is_vouched = outcome.is_vouched();
        result.position = test.position;
    }

    const Options& given_;
    const SearchLimits& limits_;
    LogScanner scanner_;
    std::vector<std::vector<JunitCase>> cases_;  ///< By waveform.
    std::optional<Testbench> testbench_;
    SessionOptions options_;
    std::string adopted_;
    TestRun run_;
    Report& report_;
    Sought sought_;
    ScratchFolder scratch_;  ///< For the testbench.
    std::optional<bench::Shape> shape_;
};

}  // namespace

Report run_measure(const SessionOptions& options, const Options& given, const SearchLimits& limits) {
    check_options(options, given);
    return Session(options, given, limits).measure();
}

}  // namespace hilt::measure
