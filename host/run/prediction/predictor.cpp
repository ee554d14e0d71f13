#include "host/run/prediction/predictor.hpp"

#include <algorithm>

#include "host/model/vectors/traces.hpp"
#include "host/run/prediction/array_simulator.hpp"

namespace hilt {
namespace {

/// In all the arrays that a block needs, here and in its users.
constexpr std::size_t most_block_words = std::size_t{4} << 20U;

}  // namespace

Predictor::Predictor(const Design& design, const Netlist& netlist, bool probes)
    : design_(design),
      netlist_(netlist),
      has_probes_(probes),
      resets_(netlist.first_step == never ? std::vector<Reset>() : design.interface.resets),
      output_width_(netlist.outputs.size()),
      output_words_(words_for(output_width_)) {
    lay_out();
    if (netlist.large_memories) {
        arrays_ = std::make_shared<ArraySimulator>(netlist, roots(), std::bind_front(&Predictor::columns, this));
    } else {
        lanes_ = compile_plain();
    }
}

std::vector<Lit> Predictor::roots() const {
    return has_probes_ ? netlist_.everything() : netlist_.outputs;
}

BlockSimulator Predictor::compile_plain() {
    plain_rails_ = std::make_unique<PlainRails>(netlist_, resets_, roots());
    Aig& aig = plain_rails_->aig();
    return {aig, netlist_.input_width, columns(aig, std::bind_front(&PlainRails::surely, plain_rails_.get()))};
}

bool Predictor::opens_with_reset(const Block& block) const {
    const std::size_t words = words_for(netlist_.input_width);
    return std::ranges::all_of(resets_, [&](const Reset& reset) {
        return std::ranges::all_of(block.pieces, [&](const Block::Piece& piece) {
            if (piece.first_step != 0 || piece.steps == 0) return true;
            const std::uint64_t word = block.inputs[(piece.begin * words) + (reset.offset / 64)];
            return (((word >> (reset.offset % 64)) & 1U) != 0) == reset.active_high;
        });
    });
}

void Predictor::generalise(bool masks_inputs) {
    const std::vector<Lit> paused = lanes_->paused();
    const std::unique_ptr<PlainRails> before = std::move(plain_rails_);
    resets_.clear();
    Aig masked;
    std::optional<Rails> rails;
    if (masks_inputs) {
        rails.emplace(netlist_.aig, masked, netlist_.input_width, roots());
        lanes_.emplace(masked, 2 * netlist_.input_width, columns(masked, [&](Lit lit) { return rails->surely(lit); }));
    } else {
        lanes_ = compile_plain();
    }
    const Aig& aig = masks_inputs ? masked : plain_rails_->aig();
    const auto rail_of = [&](Lit lit) { return rails ? rails->surely(lit) : plain_rails_->held(lit); };
    const auto is_sure = [&](Lit lit) {
        return before->held(lit) == always || std::ranges::binary_search(paused, before->held(lit));
    };
    lanes_->pause_at(carried_state(netlist_.aig, aig, rail_of, is_sure));
}

void Predictor::run(const Block& block) {
    if (arrays_) {
        arrays_->run(block);
        return;
    }
    if (plain_rails_ && (!block.unknown.empty() || !opens_with_reset(block))) generalise(!block.unknown.empty());
    if (plain_rails_) {
        lanes_->run(block);
        return;
    }
    const std::size_t width = netlist_.input_width;
    masked_.pieces = block.pieces;
    masked_.steps = block.steps;
    masked_.inputs.clear();
    for (std::size_t step = 0; step < block.steps; ++step) {
        const auto bits = [&](std::span<const std::uint64_t> words) {
            return words.empty() ? Bits(width) : bits_at(words, width, step);
        };
        const Bits both = masked_inputs(bits(block.inputs), bits(block.unknown));
        masked_.inputs.insert(masked_.inputs.end(), both.words().begin(), both.words().end());
    }
    lanes_->run(masked_);
}

std::vector<Probe> Predictor::probes() const {
    std::vector<Probe> all = has_probes_ ? netlist_.probes : std::vector<Probe>();
    if (has_probes_ && !netlist_.predicates.empty())
        all.push_back({design_.table.predicate_point(), always, always, netlist_.predicates});
    return all;
}

void Predictor::lay_out() {
    layout_.offsets.resize(design_.table.predicate_point() + 1);
    std::size_t loose_words = 0;
    std::size_t bits = 0;
    for (const Probe& probe : probes()) {
        const std::size_t width = probe.conditions.size() + 2;
        if ((bits % 64) + width > 64) bits = words_for(bits) * 64;
        const Field& field = fields_.emplace_back(Field{probe.point, bits, probe.conditions.size()});
        if (field.fits_a_word() && !layout_.offsets[probe.point]) {
            layout_.offsets[probe.point] = field.offset;
        } else {
            loose_words += sizeof(Played::Loose) / sizeof(std::uint64_t);
        }
        bits += width;
    }
    layout_.words = words_for(bits);
    fields_at_.resize(bits);
    enable_bits_.resize(layout_.words);
    for (std::size_t i = 0; i < fields_.size(); ++i) {
        fields_at_[fields_[i].offset] = i;
        enable_bits_[fields_[i].offset / 64] |= std::uint64_t{1} << (fields_[i].offset % 64);
    }
    const std::size_t words =
        1 + (2 * words_for(netlist_.input_width)) + (6 * output_words_) + (3 * layout_.words) + loose_words;
    block_steps_ = std::clamp(most_block_words / words, BlockSimulator::segment_steps, BlockSimulator::full_steps);
}

std::vector<std::vector<Lit>> Predictor::columns(Aig& aig, const std::function<Lit(Lit)>& surely) const {
    std::vector<std::vector<Lit>> groups(4);
    const auto add = [&](std::size_t group, Lit lit, Lit matters) {
        groups[group].push_back(aig.both(matters, surely(lit)));
        groups[group + 1].push_back(aig.both(matters, aig.both(!surely(lit), !surely(!lit))));
    };
    for (const Lit output : netlist_.outputs) add(0, output, always);
    auto field = fields_.begin();
    for (const Probe& probe : probes()) {
        for (const std::size_t offset = (field++)->offset; groups[2].size() < offset;) add(2, never, always);
        add(2, probe.enable, always);
        add(2, probe.outcome, !surely(!probe.enable));
        for (const Lit condition : probe.conditions) add(2, condition, !surely(!probe.enable));
    }
    return groups;
}

void Predictor::predict(const Block& block, Prediction& prediction) {
    run(block);
    const auto take = [&](std::size_t group, std::size_t words, std::vector<std::uint64_t>& column) {
        const std::uint64_t* const values = arrays_ ? arrays_->values(group) : lanes_->values(group);
        column.assign(values, values + (block.steps * words));
    };
    take(0, output_words_, prediction.outputs);
    take(1, output_words_, prediction.unknown_outputs);
    take(2, layout_.words, prediction.records);
    take(3, layout_.words, prediction.unknown_records);
}

MaskedTrace Predictor::outputs(const Test& test) {
    MaskedTrace whole{Trace(output_width_), Trace(output_width_)};
    Cutter cutter({&test, 1}, design_.interface.input_width(), output_width_, block_steps_);
    Prediction prediction;
    for (Block block; cutter.next(block);) {
        predict(block, prediction);
        for (std::size_t step = 0; step < block.steps; ++step) {
            whole.value.push_back(bits_at(prediction.outputs, output_width_, step));
            whole.care.push_back(~bits_at(prediction.unknown_outputs, output_width_, step));
        }
    }
    return whole;
}

Reading Predictor::Field::read(const std::uint64_t* record, const std::uint64_t* unknown_record) const {
    const auto value = [&](std::size_t bit) -> std::optional<bool> {
        if (((unknown_record[bit / 64] >> (bit % 64)) & 1U) != 0) return std::nullopt;
        return ((record[bit / 64] >> (bit % 64)) & 1U) != 0;
    };
    if (value(offset) == false) return {false};
    const auto bits = [&](const std::uint64_t* words) {
        if (fits_a_word()) return Bits(conditions, in(words) >> 2U);
        const std::span own(words + (offset / 64), words_for(conditions + 2));
        return Bits::from_words(conditions + 2, own).slice(2, conditions);
    };
    return {value(offset), value(offset + 1), {bits(record), ~bits(unknown_record)}};
}

}  // namespace hilt
