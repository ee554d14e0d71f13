#pragma once

// Who expects what of a word of the outputs, and which of its bits may be compared.

#include <cstdint>
#include <vector>

#include "host/evidence/report/report.hpp"
#include "host/run/pipeline/played_block.hpp"

namespace hilt {

/// The columns of a played block, with zeros for those that it lacks.
class Expected {
public:
    /// The bits of a word that each source of expected values has compared.
    struct Compared {
        std::uint64_t own = 0;  ///< A person's or a model's values in the test's rows.
        std::uint64_t modelled = 0;
        std::uint64_t recorded = 0;
        std::uint64_t lost = 0;      ///< Expected in the opening or as recorded, and unknown. They are not compared.
        std::uint64_t doubtful = 0;  ///< Otherwise expected, and left unknown by the prediction. The solver must say.
    };

    /// The block must outlive their use. With `recorded`, nothing expects anything.
    void look_at(const PlayedBlock& played, OracleKind oracle) {
        zeros_.resize(std::max(zeros_.size(), played.block.steps * played.output_words()));
        const auto column = [&](const std::vector<std::uint64_t>& words) {
            return (words.empty() ? zeros_ : words).data();
        };
        const bool expects = oracle != OracleKind::recorded;
        compares_recorded = !played.has_compared_recorded;
        value = column(expects ? played.block.expected : zeros_);
        care = column(expects ? played.block.care : zeros_);
        model_value = column(played.modelled.value);
        model_care = column(played.modelled.care);
        unknown = played.predicted.unknown_outputs.data();
        solved = column(played.solved);
        differing = column(played.differing);
        simulated = played.simulated.outputs.data();
        actual = played.response().outputs.data();
        inherited = column(played.response().inherited_outputs);
    }

    /// Before the first reset has acted, outputs show the state at power-up, so a model skips the opening.
    [[nodiscard]] Compared at(std::size_t i, bool is_recorded, bool is_open) const {
        const std::uint64_t own = is_recorded ? 0 : care[i];
        const std::uint64_t modelled = is_open ? model_care[i] : 0;
        const std::uint64_t comparable = ~unknown[i] | solved[i] | differing[i];
        return {own & comparable, modelled & comparable, is_recorded && compares_recorded ? care[i] & ~unknown[i] : 0,
                is_recorded || !is_open ? care[i] & unknown[i] : 0, is_open ? (own | modelled) & unknown[i] : 0};
    }

    bool compares_recorded = true;
    const std::uint64_t* value = nullptr;
    const std::uint64_t* care = nullptr;
    const std::uint64_t* model_value = nullptr;
    const std::uint64_t* model_care = nullptr;
    const std::uint64_t* unknown = nullptr;
    const std::uint64_t* solved = nullptr;
    const std::uint64_t* differing = nullptr;
    const std::uint64_t* simulated = nullptr;
    const std::uint64_t* actual = nullptr;
    const std::uint64_t* inherited = nullptr;

private:
    std::vector<std::uint64_t> zeros_;
};

}  // namespace hilt
