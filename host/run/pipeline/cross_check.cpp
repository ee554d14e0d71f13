#include "host/run/pipeline/cross_check.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "host/model/design/disagreement.hpp"
#include "host/model/vectors/traces.hpp"

namespace hilt {
namespace {

std::string in_step(const Moment& moment) {
    return fmt::format("in test {}, step {}", moment.rows.name(moment.test), moment.step);
}

/// Left to right, as the conditions are written.
std::string with_conditions(const Masked& conditions) {
    std::string text;
    for (std::size_t i = 0; i < conditions.value.width(); ++i)
        text += conditions.care[i] ? (conditions.value[i] ? '1' : '0') : 'x';
    return text.empty() ? "" : " with conditions " + text;
}

bool allows(const Reading& reading, const Evaluation& evaluation) {
    return reading.enabled != false && reading.outcome != !evaluation.outcome &&
           reading.conditions.matches(evaluation.conditions);
}

}  // namespace

void check_outputs(const Design& design, const Block& block, const Prediction& predicted,
                   std::span<const std::uint64_t> actual) {
    const auto wrong = [&](std::size_t i) {
        return (predicted.outputs[i] ^ actual[i]) & ~predicted.unknown_outputs[i];
    };
    std::uint64_t any = 0;
    for (std::size_t i = 0; i < actual.size(); ++i) any |= wrong(i);
    if (any == 0) return;

    std::size_t first = 0;
    while (wrong(first) == 0) ++first;
    const std::size_t width = design.interface.output_width();
    const std::size_t at = first / words_for(width);
    const Block::Piece& piece = block.piece_at(at);
    const Masked all_wanted{bits_at(predicted.outputs, width, at), ~bits_at(predicted.unknown_outputs, width, at)};
    for (const Port& port : design.interface.outputs) {
        const Masked wanted = all_wanted.slice(port.offset, port.width);
        const Bits seen = bits_at(actual, width, at).slice(port.offset, port.width);
        if (wanted.matches(seen)) continue;
        throw disagreement(std::ranges::find(design.table.ports, port.name, &TopPort::name)->place,
                           fmt::format("{}, output '{}' is {} in the netlist and {} on the target",
                                       in_step({*block.rows, piece.test, piece.first_step + at - piece.begin}),
                                       port.name, to_text(wanted), to_text(seen)));
    }
    throw std::logic_error("a target has set a bit past its outputs");
}

void check_point(const Point& point, std::span<const Reading> readings, std::span<const Evaluation> measured,
                 const Moment& moment, std::vector<Known>& known) {
    for (const Reading& reading : readings) {
        if (reading.enabled != true || std::ranges::any_of(measured, std::bind_front(allows, std::cref(reading))))
            continue;
        throw disagreement(point, fmt::format("{}, the netlist executes it{}, and the target did not", in_step(moment),
                                              with_conditions(reading.conditions)));
    }
    known.clear();
    for (const Evaluation& evaluation : measured) {
        std::optional<Known> most;
        for (const Reading& reading : readings) {
            if (!allows(reading, evaluation)) continue;
            Known own = Known::nothing;
            if (reading.enabled && reading.outcome)
                own = reading.conditions.care.all() ? Known::everything : Known::outcome;
            most = std::max(most.value_or(own), own);
        }
        const auto fault = [&](std::string_view what) {
            return disagreement(
                point, fmt::format("{}, the target executed it{} and outcome {:d}, {}", in_step(moment),
                                   with_conditions(Masked::exactly(evaluation.conditions)), evaluation.outcome, what));
        };
        if (!most) throw fault("and the netlist does not");
        if (most == Known::everything && point.tree.outcome(evaluation.conditions) != evaluation.outcome)
            throw fault("which its tree does not give");
        known.push_back(*most);
    }
}

void check_predicates(const Design& design, const Masked& predicted, const Bits& measured, const Moment& moment) {
    for (std::size_t i = 0; i < measured.width(); ++i) {
        if (!predicted.care[i] || predicted.value[i] == measured[i]) continue;
        throw disagreement(design.predicates[i].place,
                           fmt::format("{}, `{}` is {} in the netlist and not on the target", in_step(moment),
                                       design.predicates[i].text, predicted.value[i]));
    }
}

}  // namespace hilt
