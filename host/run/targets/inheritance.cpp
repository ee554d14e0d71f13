#include "host/run/targets/inheritance.hpp"

#include <bit>
#include <span>

#include "hil/core/opening.hpp"
#include "host/engine/graph/copier.hpp"

namespace hilt {
namespace {

/// The design with every register unknown at first, and one more output, which is known once they all are.
Design with_any_start(const Design& design, bool probes) {
    const Netlist& from = design.netlist;
    const std::vector<bool> matters = from.aig.cone(probes ? from.observed() : from.outputs);
    Design anywhere = design;
    Netlist& netlist = anywhere.netlist = {.input_width = from.input_width};
    Aig& aig = netlist.aig;
    Copier copy(from.aig, aig);
    copy.copy_inputs(from.aig.inputs().size());
    const Lit is_first = aig.add_latch(true);
    aig.set_next(is_first, never);
    std::vector<Lit> latches;
    Lit parity = never;
    for (const Aig::Latch& latch : from.aig.latches()) {
        // What is no register of the design follows its clocks, which a board rewinds before each test.
        const bool is_rewound = from.registers[latches.size()].name.empty();
        const Lit own = latches.emplace_back(aig.add_latch(is_rewound && latch.initial));
        if (is_rewound) {
            copy.bind(latch.value, own);
            continue;
        }
        const bool is_fixed = latch.next == latch.value || latch.next == Lit::constant(latch.initial);
        copy.bind(latch.value, is_fixed ? Lit::constant(latch.initial) : aig.choose(is_first, aig.add_input(), own));
        if (matters[latch.value.node()]) parity = aig.differ(parity, copy(latch.value));
    }
    for (std::size_t i = 0; i < latches.size(); ++i) aig.set_next(latches[i], copy(from.aig.latches()[i].next));
    netlist.outputs = copy(from.outputs);
    netlist.predicates = copy(from.predicates);
    for (const Probe& probe : from.probes)
        netlist.probes.push_back({probe.point, copy(probe.enable), copy(probe.outcome), copy(probe.conditions)});
    // The words of a large memory are in no latch, so they are never all known.
    if (from.large_memories) parity = aig.add_input();
    netlist.outputs.push_back(parity);
    anywhere.interface.outputs.push_back({.offset = design.interface.output_width()});
    return anywhere;
}

}  // namespace

Inheritance::Inheritance(const Design& design, bool probes)
    : design_(design),
      all_outputs_(Bits::ones(design.interface.output_width())),
      anywhere_(with_any_start(design, probes)),
      from_power_up_(design, probes),
      from_anywhere_(anywhere_, probes) {}

std::vector<bool> Inheritance::take(const Block& block, Played& played) {
    const bool goes_on = block.pieces.front().first_step != 0;
    std::vector<bool> needs(goes_on ? 1 : 0, false);
    // A board gets the values of undriven inputs like any others.
    starts_ = {.pieces = {block.pieces.begin() + (goes_on ? 1 : 0), block.pieces.end()},
               .steps = block.steps,
               .inputs = block.inputs};
    if (starts_.pieces.empty()) return needs;
    if (starts_.pieces.front().test < next_test_) shown_.clear();
    next_test_ = starts_.pieces.back().test + 1;
    from_power_up_.predict(starts_, at_power_up_);
    from_anywhere_.predict(starts_, after_others_);
    for (const Block::Piece& piece : starts_.pieces) {
        needs.push_back(needs_power_up(block, piece));
        for (std::size_t i = 0; !needs.back() && i < piece.steps; ++i) mark(piece.begin + i, block.steps, played);
    }
    return needs;
}

bool Inheritance::needs_power_up(const Block& block, const Block::Piece& piece) {
    const Rows& rows = *block.rows;
    const bool is_opened = opens_with_reset(rows, rows.part_of(piece.test), design_.interface);
    const bool earns = is_opened || !design_.interface.has_stated_resets();
    const std::size_t opening_end = piece.begin + opening_length(rows, rows.part_of(piece.test), design_.interface);
    const std::size_t words = block.care.empty() ? 0 : all_outputs_.words().size();
    for (std::size_t step = piece.begin; step < piece.begin + piece.steps; ++step) {
        bool needs = false;
        for (const std::size_t field : earns ? dependent_fields(step) : std::vector<std::size_t>())
            needs = step >= opening_end || is_new(field, step) || needs;
        for (std::size_t word = 0; word < words; ++word) {
            const std::uint64_t doubted = block.care[(step * words) + word] & doubted_outputs(step, word);
            needs = needs || (doubted & ~at_power_up_.unknown_outputs[(step * words) + word]) != 0;
            // What only SAT can show to be known, it shows from power-up.
            needs = needs || (doubted != 0 && step >= opening_end);
        }
        if (needs) return true;
    }
    if (piece.ends_test || piece.steps == 0) return false;
    const std::size_t state = all_outputs_.width();
    return ((doubted_outputs(piece.begin + piece.steps - 1, state / 64) >> (state % 64)) & 1U) != 0;
}

std::vector<std::size_t> Inheritance::dependent_fields(std::size_t step) const {
    std::vector<std::size_t> fields;
    for (std::size_t word = 0, field = 0; word < from_power_up_.layout().words; ++word) {
        for (std::uint64_t left = dependent_record(step, word); left != 0; left &= left - 1) {
            const std::size_t bit = (word * 64) + static_cast<std::size_t>(std::countr_zero(left));
            while (from_power_up_.fields()[field].offset + from_power_up_.fields()[field].conditions + 2 <= bit)
                ++field;
            // The last field may be that of the predicates, which a board does not measure.
            if (field < design_.netlist.probes.size() && (fields.empty() || fields.back() != field))
                fields.push_back(field);
        }
    }
    return fields;
}

bool Inheritance::is_new(std::size_t field, std::size_t step) {
    const std::size_t first = step * from_power_up_.layout().words;
    const auto [enabled, outcome, conditions] =
        from_power_up_.fields()[field].read(&at_power_up_.records[first], &at_power_up_.unknown_records[first]);
    return enabled == true &&
           shown_.emplace(from_power_up_.fields()[field].point, outcome, conditions.value, conditions.care).second;
}

void Inheritance::mark(std::size_t step, std::size_t block_steps, Played& played) const {
    const auto add = [&](std::vector<std::uint64_t>& column, std::size_t words, std::size_t word, std::uint64_t bits) {
        if (bits == 0) return;
        column.resize(block_steps * words);
        column[(step * words) + word] |= bits;
    };
    const std::span<const std::uint64_t> all = all_outputs_.words();
    for (std::size_t word = 0; word < all.size(); ++word)
        add(played.inherited_outputs, all.size(), word, doubted_outputs(step, word) & all[word]);
    for (const std::size_t index : dependent_fields(step)) {
        const Predictor::Field& field = from_power_up_.fields()[index];
        const auto bit_at = [&](std::size_t bit) {
            return dependent_record(step, bit / 64) & (std::uint64_t{1} << (bit % 64));
        };
        // From power-up, the field of a probe that is not executed is all 0, whatever its conditions are.
        const bool is_whole = bit_at(field.offset) != 0;
        for (std::size_t bit = field.offset; bit < field.offset + field.conditions + 2; ++bit) {
            add(played.inherited_records, from_power_up_.layout().words, bit / 64,
                is_whole ? std::uint64_t{1} << (bit % 64) : bit_at(bit));
        }
    }
}

}  // namespace hilt
