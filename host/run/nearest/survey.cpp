#include "host/run/nearest/survey.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include "hil/core/opening.hpp"
#include "host/engine/graph/random.hpp"
#include "host/run/sources/report_tests.hpp"

namespace hilt::nearest {
namespace {

/// In nodes of the netlist times steps that come one after another.
constexpr std::uint64_t most_surveyed = 500'000'000;
/// What a step costs beside its gates.
constexpr std::uint64_t nodes_of_a_step = 3000;
/// How many steps of other tests cost as much as one more of the longest in a block.
constexpr std::uint64_t steps_side_by_side = 16;

bool bit_of(const std::uint64_t* words, std::size_t offset) {
    return ((words[offset / 64] >> (offset % 64)) & 1U) != 0;
}

Netlist watching(Netlist netlist, std::span<const Probe> probes, const Word& outputs) {
    netlist.probes.assign(probes.begin(), probes.end());
    netlist.outputs = outputs;
    return netlist;
}

class Surveyor {
public:
    Surveyor(const Report& report, std::span<const Probe> probes, Needs& needs, Activity& activity)
        : report_(report),
          design_(*report.design),
          needs_(needs),
          activity_(activity),
          netlist_(watching(design_.netlist, probes, activity.sources())),
          predictor_(design_, netlist_, true),
          offered_(probes.size()),
          opening_(design_.interface) {}

    void run() {
        const std::unique_ptr<Source> source = tests_of(report_);
        const std::uint64_t step_cost = netlist_.aig.size() + nodes_of_a_step;
        const std::uint64_t most_steps = std::max<std::uint64_t>(most_surveyed / step_cost, 1);
        const std::size_t block_steps = std::min<std::size_t>(predictor_.block_steps(), most_steps);
        Block block;
        for (std::uint64_t steps = 0; steps < most_steps;) {
            const auto rows =
                std::make_shared<Rows>(Rows{design_.interface.input_width(), design_.interface.output_width()});
            if (!source->next(*rows, block_steps)) return;
            source->complete(*rows);
            for (Cutter cutter(rows, block_steps); steps < most_steps && cutter.next(block);) {
                take(block);
                const std::size_t longest = std::ranges::max(block.pieces, {}, &Block::Piece::steps).steps;
                steps += netlist_.large_memories ? block.steps : longest + (block.steps / steps_side_by_side);
            }
        }
    }

private:
    /// The hashes of some evaluations of a probe, so that few are offered twice.
    using Offered = std::array<std::uint64_t, 64>;

    void take(const Block& block) {
        predictor_.predict(block, prediction_);
        std::vector<bool> counts(block.steps);
        const std::size_t words = words_for(design_.interface.input_width());
        for (const Block::Piece& piece : block.pieces) {
            if (piece.first_step == 0) {
                opening_ = OpeningCount(design_.interface);
                is_legal_ = report_.results.at(piece.test).has_finished;
            }
            for (std::size_t done = 0; done < piece.steps && is_legal_; ++done) {
                const std::size_t at = piece.begin + done;
                const std::span inputs = std::span(block.inputs).subspan(at * words, words);
                is_legal_ = keeps_to_premises(at);
                if (is_legal_ && opening_.is_over()) {
                    offer(at, piece.test, piece.first_step + done);
                    counts[at] = is_running(inputs.data(), piece.first_step + done);
                }
                opening_.take(
                    inputs, 1,
                    block.unknown.empty() ? inputs.first(0) : std::span(block.unknown).subspan(at * words, words));
            }
        }
        activity_.take(prediction_, counts);
    }

    [[nodiscard]] bool keeps_to_premises(std::size_t at) const {
        if (design_.interface.has_stated_resets() && !opening_.holds_resets()) return false;
        const std::uint64_t* record = prediction_.records.data() + (at * predictor_.layout().words);
        return std::ranges::all_of(design_.assumptions, [&](const Assumption& assumption) {
            return (!assumption.in_opening && !opening_.is_over()) ||
                   bit_of(record, predictor_.fields().back().offset + 2 + assumption.predicate);
        });
    }

    /// Whether the step is one that the activity's graph is right for.
    [[nodiscard]] bool is_running(const std::uint64_t* inputs, std::uint64_t step) const {
        const auto is_asserted = [&](const Reset& reset) { return bit_of(inputs, reset.offset) == reset.active_high; };
        return (step != 0 || netlist_.first_step == never) &&
               std::ranges::none_of(design_.interface.resets, is_asserted);
    }

    void offer(std::size_t at, std::size_t test, std::uint64_t step) {
        const std::uint64_t* ones = prediction_.records.data() + (at * predictor_.layout().words);
        const std::uint64_t* unknown = prediction_.unknown_records.data() + (at * predictor_.layout().words);
        for (std::size_t i = 0; i < offered_.size(); ++i) {
            const Predictor::Field& field = predictor_.fields()[i];
            if (field.conditions == 0 || !bit_of(ones, field.offset)) continue;
            const std::uint64_t hash = hash_of(field, ones, unknown);
            if (std::exchange(offered_[i][hash % offered_[i].size()], hash) != hash)
                needs_.offer(field.point, field.read(ones, unknown).conditions, test, step);
        }
    }

    static std::uint64_t hash_of(const Predictor::Field& field, const std::uint64_t* ones,
                                 const std::uint64_t* unknown) {
        constexpr std::uint64_t odd = 0x9e37'79b9'7f4a'7c15;
        if (field.fits_a_word()) return scrambled(field.in(ones) + (odd * field.in(unknown)));
        std::uint64_t hash = 0;
        const std::size_t end = field.offset + field.conditions + 2;
        for (std::size_t word = field.offset / 64; word < words_for(end); ++word) {
            // The last word may begin another field.
            const std::size_t others = word == end / 64 ? 64 - (end % 64) : 0;
            hash = scrambled(hash + (ones[word] << others) + (odd * (unknown[word] << others)));
        }
        return hash;
    }

    const Report& report_;
    const Design& design_;
    Needs& needs_;
    Activity& activity_;
    Netlist netlist_;
    Predictor predictor_;
    Prediction prediction_;
    std::vector<Offered> offered_;  ///< By probe.
    OpeningCount opening_;          ///< Of the present test, like the next.
    bool is_legal_ = true;
};

}  // namespace

Activity survey(const Report& report, Needs& needs) {
    std::vector<Probe> probes = report.design->netlist.probes;
    std::erase_if(probes, [&](const Probe& probe) { return !needs.is_open(probe.point); });
    Activity activity(*report.design, probes);
    Surveyor(report, probes, needs, activity).run();
    return activity;
}

}  // namespace hilt::nearest
