#include "host/run/forecaster.hpp"

#include <algorithm>

#include "host/engine/rails.hpp"

namespace hilt {
namespace {

/// In all the arrays that a block needs, here and in its users.
constexpr std::size_t most_block_words = std::size_t{4} << 20U;

}  // namespace

Forecaster::Forecaster(const Design& design, bool probes)
    : output_width_(design.interface.output_width()),
      output_words_(words_for(output_width_)),
      lanes_(compile(design, probes)) {}

LaneSimulator Forecaster::compile(const Design& design, bool probes) {
    const Netlist& netlist = design.netlist;
    Aig aig = netlist.aig;
    const Rails rails(aig, netlist.input_width, probes ? netlist.everything() : netlist.outputs);
    std::vector<std::vector<Lit>> groups(4);
    const auto add = [&](std::size_t group, Lit lit, Lit matters) {
        groups[group].push_back(aig.both(matters, rails.surely(lit)));
        groups[group + 1].push_back(aig.both(matters, aig.both(!rails.surely(lit), !rails.surely(!lit))));
    };
    for (const Lit output : netlist.outputs) add(0, output, always);

    std::vector<Probe> all = probes ? netlist.probes : std::vector<Probe>();
    if (probes && !netlist.predicates.empty())
        all.push_back({design.copies.predicate_point(), always, always, netlist.predicates});
    layout_.offsets.resize(design.copies.predicate_point() + 1);
    std::size_t loose_words = 0;
    for (const Probe& probe : all) {
        const std::size_t width = probe.conditions.size() + 2;
        while (groups[2].size() % 64 != 0 && (groups[2].size() % 64) + width > 64) add(2, never, always);
        const Field& field = fields_.emplace_back(Field{probe.point, groups[2].size(), probe.conditions.size()});
        if (field.fits_a_word() && !layout_.offsets[probe.point]) {
            layout_.offsets[probe.point] = field.offset;
        } else {
            loose_words += sizeof(Played::Loose) / sizeof(std::uint64_t);
        }
        add(2, probe.enable, always);
        add(2, probe.outcome, !rails.surely(!probe.enable));
        for (const Lit condition : probe.conditions) add(2, condition, !rails.surely(!probe.enable));
    }
    layout_.words = words_for(groups[2].size());
    fields_at_.resize(groups[2].size());
    enable_bits_.resize(layout_.words);
    for (std::size_t i = 0; i < fields_.size(); ++i) {
        fields_at_[fields_[i].offset] = i;
        enable_bits_[fields_[i].offset / 64] |= std::uint64_t{1} << (fields_[i].offset % 64);
    }
    const std::size_t words =
        1 + (2 * words_for(netlist.input_width)) + (6 * output_words_) + (3 * layout_.words) + loose_words;
    block_steps_ = std::clamp(most_block_words / words, LaneSimulator::segment_steps, LaneSimulator::full_steps);
    return {aig, netlist.input_width, groups};
}

Masked Forecaster::known_outputs(std::size_t step) const {
    return {Bits::from_words(output_width_, {outputs(step), output_words_}),
            ~Bits::from_words(output_width_, {unknown_outputs(step), output_words_})};
}

void Forecaster::copy_outputs(const Block::Piece& piece, MaskedTrace& trace) const {
    const Bits all = Bits::ones(output_width_);
    for (std::size_t i = 0; i < piece.steps; ++i) {
        for (std::size_t word = 0; word < output_words_; ++word) {
            trace.value.words(piece.first_step + i)[word] = outputs(piece.begin + i)[word];
            trace.care.words(piece.first_step + i)[word] = all.words()[word] & ~unknown_outputs(piece.begin + i)[word];
        }
    }
}

Reading Forecaster::read(std::size_t field, std::size_t step) const {
    const auto [point, offset, conditions] = fields_[field];
    const auto value = [&](std::size_t bit) -> std::optional<bool> {
        if (((unknown_record(step)[bit / 64] >> (bit % 64)) & 1U) != 0) return std::nullopt;
        return ((record(step)[bit / 64] >> (bit % 64)) & 1U) != 0;
    };
    if (value(offset) == false) return {false};
    const auto bits = [&](const std::uint64_t* words) {
        if (fields_[field].fits_a_word()) return Bits(conditions, fields_[field].in(words) >> 2U);
        const std::span own(words + (offset / 64), words_for(conditions + 2));
        return Bits::from_words(conditions + 2, own).slice(2, conditions);
    };
    return {value(offset), value(offset + 1), {bits(record(step)), ~bits(unknown_record(step))}};
}

}  // namespace hilt
