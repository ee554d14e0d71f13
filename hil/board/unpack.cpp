#include "hil/board/unpack.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace hilt {
namespace {

std::vector<Evaluation> probed_in(const Bits& response, std::size_t offset, const ProbeLayout& probes) {
    const auto value = [&](std::uint32_t signal) {
        return signal < ProbeWires::first_bit ? signal == ProbeWires::always_true
                                              : response[offset + signal - ProbeWires::first_bit];
    };
    std::vector<Evaluation> evaluations;
    for (const ProbeWires& probe : probes) {
        if (!value(probe.enable)) continue;
        Bits conditions(probe.conditions.size());
        for (std::size_t i = 0; i < conditions.width(); ++i) conditions.set(i, value(probe.conditions[i]));
        evaluations.push_back({probe.point, std::move(conditions), value(probe.outcome)});
    }
    normalise(evaluations);
    return evaluations;
}

/// False if the point has no field, or that is taken.
bool put_in_field(const Evaluation& evaluation, const RecordLayout& layout, std::uint64_t* record) {
    const std::optional<std::size_t> offset = layout.offset_of(evaluation.point);
    if (!offset || ((record[*offset / 64] >> (*offset % 64)) & 1U) != 0) return false;
    const std::uint64_t conditions = evaluation.conditions.width() == 0 ? 0 : evaluation.conditions.words().front();
    record[*offset / 64] |= ((conditions << 2U) | (evaluation.outcome ? 3U : 1U)) << (*offset % 64);
    return true;
}

}  // namespace

void unpack_responses(const Block::Piece& piece, std::span<const std::uint64_t> responses, const ImagePlan& plan,
                      const ProbeLayout& probes, const RecordLayout* layout, Played& played) {
    played.steps = piece.begin + piece.steps;
    if (layout != nullptr) played.records.resize(played.steps * layout->words);
    if (plan.probe_width == 0 && layout == nullptr) {
        played.outputs.insert(played.outputs.end(), responses.begin(), responses.end());
        return;
    }
    const std::size_t width = plan.output_width + plan.probe_width;
    for (std::size_t step = piece.begin; step < played.steps; ++step) {
        const Bits response = Bits::from_words(width, responses.subspan((step - piece.begin) * words_for(width)));
        const Bits outputs = response.slice(0, plan.output_width);
        played.outputs.insert(played.outputs.end(), outputs.words().begin(), outputs.words().end());
        if (layout == nullptr) continue;
        for (Evaluation& evaluation : probed_in(response, plan.output_width, probes)) {
            if (!put_in_field(evaluation, *layout, played.records.data() + (step * layout->words)))
                played.loose.push_back({step, std::move(evaluation)});
        }
    }
}

}  // namespace hilt
