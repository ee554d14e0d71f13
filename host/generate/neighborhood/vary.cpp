#include "host/generate/neighborhood/vary.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "host/engine/graph/random.hpp"
#include "host/generate/neighborhood/analysis.hpp"
#include "host/generate/neighborhood/question.hpp"
#include "host/model/text/terminal.hpp"
#include "host/model/vectors/cycle.hpp"
#include "host/model/vectors/traces.hpp"

namespace hilt::neighborhood {
namespace {

constexpr std::uint64_t batch_steps = 200'000;
constexpr std::size_t listed_differences = 5;

/// The first steps of the pattern, with noise in the free bits. Nothing if that left them all as they were.
std::optional<Test> refill(const Pattern& pattern, std::uint64_t steps, std::size_t output_width, Random& random) {
    Test test;
    bool varied = false;
    std::vector<std::uint64_t> noise(words_for(pattern.inputs.care.width()));
    for (std::uint64_t step = 0; step < steps; ++step) {
        for (std::uint64_t& word : noise) word = random.word();
        const Masked inputs = pattern.inputs.at(step);
        const Bits flips = Bits::from_words(inputs.care.width(), noise) & ~inputs.care;
        varied = varied || flips.any();
        test.append({inputs.value ^ flips, Masked::unchecked(output_width)});
    }
    return varied ? std::optional(std::move(test)) : std::nullopt;
}

/// The design's checked outputs after the opening, up to the last of them. Later steps could vary to no purpose.
MaskedTrace checked_outputs(const Analysis& analysis, const Test& test, const Interface& interface, Trace& checked) {
    const MaskedTrace outputs = analysis.outputs(test);
    checked = asked_bits({}, test, outputs.care, interface);
    const std::uint64_t opening = steps_before_opening_ends(test, interface);
    std::uint64_t end = 0;
    for (std::uint64_t step = 0; step < checked.steps(); ++step) {
        if (step < opening) checked.set(step, Bits(checked.width()));
        if (checked.at(step).any()) end = step + 1;
    }
    MaskedTrace expected{Trace(checked.width()), Trace(checked.width())};
    for (std::uint64_t step = 0; step < end; ++step) {
        expected.value.push_back(outputs.value.at(step) & checked.at(step));
        expected.care.push_back(checked.at(step));
    }
    return expected;
}

}  // namespace

Section vary_free(const Design& design, std::span<const Test> tests, std::size_t times, std::uint64_t seed,
                  const Deadline& deadline, const Respond& respond) {
    const Interface& interface = design.interface;
    const Analysis analysis(design, Analysis::Assumptions::kept);
    Section section{"vary_free"};
    auto& tally = section.data.emplace<Refills>(Refills{times, seed});
    const auto finished = [&] {
        add_totals(section);
        return section;
    };
    for (const Test& test : tests) {
        Random random(seed);  // Anew, so that a test has the same refills in a shard as in a single run.
        Trace checked;
        const MaskedTrace expected = checked_outputs(analysis, test, interface, checked);
        const std::uint64_t steps = expected.care.steps();
        const Pattern pattern = analysis.pattern(test, checked, share_of_work(test, tests), deadline);
        for (std::uint64_t step = 0; step < steps; ++step) tally.free += (~pattern.inputs.care.at(step)).count();

        for (std::size_t made = 0; made < times;) {
            std::vector<Test> batch;
            for (; made < times && batch.size() * steps < batch_steps; ++made) {
                std::optional<Test> refilled = refill(pattern, steps, interface.output_width(), random);
                if (!refilled) continue;
                refilled->name = fmt::format("{}.free{}", test.name, made);
                batch.push_back(std::move(*refilled));
            }
            if (batch.empty()) continue;
            const std::vector<MaskedTrace> responses = respond(batch);
            for (std::size_t i = 0; i < responses.size(); ++i) {
                const Verdict verdict = judge(batch[i], interface, expected, responses[i].value, "as in " + test.name);
                ++tally.refills;
                tally.compared_bits += verdict.checked_bits;
                if (verdict.mismatch_count == 0 || ++tally.differed > listed_differences) continue;
                const Mismatch& first = verdict.mismatches.front();
                section.lines.push_back("free bits mattered: " + to_text(first));
                tally.differences.push_back(
                    {first.test, first.step, first.port, to_text(first.expected), to_text(first.actual)});
            }
            if (responses.size() < batch.size()) return finished();
        }
    }
    return finished();
}

}  // namespace hilt::neighborhood
