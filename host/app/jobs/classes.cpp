// `hilt classes`: the part of jobs.hpp that runs equivalence classes.

#include <chrono>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "hil/core/cache.hpp"
#include "host/app/jobs/test_run.hpp"
#include "host/engine/prove/sat.hpp"
#include "host/frontend/load.hpp"
#include "host/generate/classes/assignment.hpp"
#include "host/generate/classes/class_sequences.hpp"
#include "host/generate/classes/partition.hpp"
#include "host/generate/classes/states.hpp"
#include "host/model/design/disagreement.hpp"
#include "host/model/text/terminal.hpp"
#include "host/run/sources/legal_tests.hpp"

namespace hilt {
namespace {

constexpr std::uint64_t most_written_steps = 2'000'000;

ClassResults describe(const InputSpace& space, const std::vector<InputClass>& classes) {
    const Design& design = space.design();
    ClassResults results;
    for (const Proposition& proposition : space.propositions()) {
        results.propositions.push_back({proposition.name, proposition.text,
                                        proposition.parent ? space.propositions()[*proposition.parent].name : ""});
    }
    for (const InputClass& each : classes) {
        ClassResults::Class& described = results.classes.emplace_back(class_name(results.classes.size()), each.truth);
        for (const Bits& member : each.members) described.members.push_back(write_assignment(member, design.interface));
    }
    return results;
}

/// Fills in the matrix from what the simulator measures. It is the only source of `covered` there.
class Matrix {
public:
    Matrix(InputSpace& space, const std::vector<InputClass>& classes)
        : space_(space), states_(states_of(space.design())) {
        for (const InputClass& each : classes) indices_.emplace(each.truth, indices_.size());
        for (const std::size_t state : states_) {
            const Predicate& predicate = space.design().predicates[state];
            rows_.push_back({predicate.name, predicate.text, std::vector<ClassResults::Cell>(classes.size())});
        }
    }

    void operator()(std::size_t test, std::uint64_t step, const Bits& inputs, const Masked& predicates) {
        const std::optional<Truth> truth = states_.empty() ? std::nullopt : space_.truth_of(inputs);
        for (std::size_t row = 0; truth && row < states_.size(); ++row) {
            ClassResults::Cell& cell = rows_[row].cells[indices_.at(*truth)];
            if (predicates.value[states_[row]] && cell.status != Status::covered) cell = {Status::covered, test, step};
        }
    }

    std::vector<ClassResults::State> conclude(const StateTests& generated) && {
        for (std::size_t row = 0; row < rows_.size(); ++row) {
            for (std::size_t index = 0; index < indices_.size(); ++index) {
                ClassResults::Cell& cell = rows_[row].cells[index];
                const std::optional<Finding>& finding = generated.findings[row][index];
                const bool is_proved = finding && finding->proof != ProofMethod::none;
                if (cell.status == Status::covered ? is_proved : !finding) {
                    throw disagreement(space_.design().predicates[states_[row]].place,
                                       fmt::format("class {} in state '{}' was {}", class_name(index), rows_[row].name,
                                                   is_proved ? "proved impossible, and measured" : "not measured"));
                }
                if (cell.status != Status::covered)
                    cell = {.status = is_proved ? Status::unreachable : Status::unknown, .finding = *finding};
            }
        }
        return std::move(rows_);
    }

private:
    InputSpace& space_;
    std::vector<std::size_t> states_;
    std::map<Truth, std::size_t> indices_;
    std::vector<ClassResults::State> rows_;
};

/// A shard's part of the sequences. Every shard also runs the few tests of the states and the members.
class SharedSource : public TestSource {
public:
    SharedSource(const TestSource& all, Shard shard) : all_(all), shard_(shard) {}

    [[nodiscard]] std::uint64_t count() const override {
        return (all_.count() / shard_.count) + (all_.count() % shard_.count > shard_.index ? 1 : 0);
    }
    [[nodiscard]] std::size_t needed_rows() const override { return all_.needed_rows(); }
    void fill(std::uint64_t index, Test& test) const override {
        all_.fill((index * shard_.count) + shard_.index, test);
    }
    void fill_inputs(std::uint64_t index, std::uint64_t* words) const override {
        all_.fill_inputs((index * shard_.count) + shard_.index, words);
    }

private:
    const TestSource& all_;
    Shard shard_;
};

/// Assumptions may keep a class out of every sequence. With a state, each class is applied, or is shown not to be.
SessionOptions with_a_state(SessionOptions options) {
    std::vector<Predicate>& predicates = options.design.predicates;
    const auto has = [&](Predicate::Role role) { return std::ranges::count(predicates, role, &Predicate::role) != 0; };
    if (has(Predicate::Role::assumption) && !has(Predicate::Role::state))
        predicates.push_back({.role = Predicate::Role::state, .text = "1", .name = "anywhere"});
    return options;
}

/// Runs none, and keeps every legal one to be measured.
TestRun::Swept keep_all(const TestSource& all, const Design& design) {
    TestRun::Swept swept;
    LegalTests(all, design).for_each(0, all.count(), [&](std::uint64_t, const Test& test) {
        swept.totals.steps += swept.to_measure.emplace_back(test).steps();
    });
    swept.totals.run = swept.to_measure.size();
    swept.totals.excluded = all.count() - swept.totals.run;
    return swept;
}

void check_size(const ClassSequences& sequences, const ClassOptions& options) {
    const std::uint64_t steps = options.length * sequences.held_steps();
    if (!options.write_all || sequences.count() <= most_written_steps / steps) return;
    throw input_error("too-many"_name, {},
                      fmt::format("{} sequences of {} steps are too many to write; the limit is {} steps",
                                  sequences.count(), steps, most_written_steps),
                      "leave out --write-all, lower --length, or add --strength");
}

}  // namespace

Report run_classes(const SessionOptions& options, const ClassOptions& wanted, const SearchLimits& limits) {
    const SessionOptions completed = with_a_state(options);
    TestRun run(completed, "classes");
    const Design& design = run.design();
    Report& report = run.report();
    options.progress("finding the classes");
    const auto start = std::chrono::steady_clock::now();
    const SearchSettings search = run.generator_options(limits).search;
    InputSpace space(design);
    const std::vector<Truth> truths = enumerate_classes(space, search.deadline);
    Schedule schedule(truths.size(), wanted.length, wanted.strength);
    const auto classes = choose_members(space, truths, wanted, limits.seed, search.deadline, report.warnings);
    const ClassSequences sequences(design, classes, std::move(schedule), limits.seed);
    check_size(sequences, wanted);
    options.note(fmt::format("{} {} of {}", counted(classes.size(), "class makes", "classes make"),
                             counted(sequences.count(), "sequence"),
                             counted(wanted.length * sequences.held_steps(), "step")));

    const StateTests in_states = apply_in_states(space, classes, search);
    report.search = {limits.seed, limits.timeout, Deadline::Seconds(std::chrono::steady_clock::now() - start).count(),
                     in_states.was_cut ? SearchEnd::time_out : SearchEnd::finished};
    run.prepare();
    const SharedSource own(sequences, options.shard);
    TestRun::Swept swept = wanted.write_all ? keep_all(own, design) : run.sweep(own);
    if (swept.totals.run == 0 && swept.totals.is_complete && options.shard.count == 1) {
        const Diagnostic none =
            warning_of("no-legal-sequence"_name, {}, "every sequence of representatives breaks an assumption",
                       "choose others with --representative, or loosen the assumptions");
        if (in_states.tests.empty()) throw Error(ExitStatus::bad_input, none);
        report.warnings.push_back(none);
    }
    std::vector<Test> tests = in_states.tests;
    std::ranges::move(apply_members(design, classes, report.warnings), std::back_inserter(tests));
    const std::size_t first_sequence = tests.size();
    std::ranges::move(std::exchange(swept.to_measure, {}), std::back_inserter(tests));
    Matrix matrix(space, classes);
    run.run(tests, std::ref(matrix));
    // The sweep has counted the sequences that passed, and those that are kept have now run again.
    for (std::size_t i = first_sequence; !wanted.write_all && i < tests.size(); ++i) {
        if (!report.results[i].has_failed) report.checked_bits -= report.results[i].checked_bits;
    }

    ClassResults& results = report.classes.emplace(describe(space, classes));
    results.length = wanted.length;
    results.strength = sequences.schedule().is_exhaustive() ? 0 : wanted.strength;
    results.planned = own.count();
    std::string suite = fmt::format("{} {} {} {}", sequences.count(), wanted.length, wanted.strength, limits.seed);
    for (const ClassResults::Class& each : results.classes) suite += fmt::format("\n{}", fmt::join(each.members, ";"));
    report.suite = sha256(suite).substr(0, 16);
    results.sequences = swept.totals;
    results.states = std::move(matrix).conclude(in_states);
    return run.conclude_briefly(limits.timeout);
}

Classified classify(const SessionOptions& options, const ClassOptions& wanted, const Assignment& vector,
                    double timeout) {
    const Design design = load_design(options.design);
    InputSpace space(design);
    const Masked given = read_inputs(vector, design.interface);
    const Bits quiet = design.interface.with_reset(Bits(given.care.width()), false);
    const Bits inputs = (given.value & given.care) | (quiet & ~given.care);
    for (const Port& port : design.interface.inputs) {
        const bool is_reset =
            std::ranges::find(design.interface.resets, port.name, &Reset::name) != design.interface.resets.end();
        if (is_reset || !(space.read() & ~given.care).slice(port.offset, port.width).any()) continue;
        throw input_error("missing-value"_name, vector.place,
                          fmt::format("the class depends on '{}', which has no value here", port.name),
                          fmt::format("add {}=VALUE", port.name));
    }
    const Deadline deadline{Deadline::Seconds(timeout)};
    const std::vector<Truth> truths = enumerate_classes(space, deadline);
    const std::optional<Truth> truth = space.truth_of(inputs);
    Word lits = space.allowed();
    for (std::size_t bit = 0; bit < inputs.width(); ++bit) {
        if (given.care[bit] || space.read()[bit]) lits.push_back(design.netlist.aig.inputs()[bit].is(inputs[bit]));
    }
    if (!truth || Sat(design.netlist.aig, {}).solve(lits, Sat::no_limit) != Answer::yes) {
        throw input_error("no-class"_name, vector.place,
                          "this vector is in no class: it " +
                              std::string(truth ? "breaks an assumption" : "asserts a reset that no proposition reads"),
                          "classes divide only the vectors that their tests may apply");
    }
    std::vector<Diagnostic> ignored;
    const ClassOptions plain{.representatives = wanted.representatives};
    Classified classified{describe(space, choose_members(space, {*truth}, plain, 0, deadline, ignored)), truths.size()};
    classified.results.classes.front().name =
        class_name(static_cast<std::size_t>(std::ranges::find(truths, *truth) - truths.begin()));
    return classified;
}

}  // namespace hilt
