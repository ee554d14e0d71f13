#include "host/app/jobs/portable_tests.hpp"

#include <algorithm>
#include <utility>

#include "host/frontend/load.hpp"
#include "host/model/vectors/traces.hpp"
#include "host/run/prediction/predictor.hpp"

namespace hilt {
namespace {

class PortableBits {
public:
    explicit PortableBits(const Design& design)
        : design_(design), netlist_(simulated_netlist(design)), of_simulators_(design, netlist_, false) {
        // What is unknown in the hardware too is an x in a simulator, and fails there as it does here. Only a race
        // gives a definite value that means nothing.
        if (design.netlist.races.empty()) of_hardware_.emplace(design, false);
    }

    Test keep(const Test& test) {
        const std::size_t width = design_.interface.output_width();
        Cutter cutter({&test, 1}, design_.interface.input_width(), width, of_simulators_.block_steps());
        Test kept{test.name};
        std::size_t at = block_.steps = 0;
        for (const Row& row : test.rows) {
            const std::size_t first = kept.rows.size();
            for (std::uint64_t i = 0; i < row.repeat; ++i, ++at) {
                if (at == block_.steps && cutter.next(block_)) {
                    predict();
                    at = 0;
                }
                const Bits care = row.expected.care & ~bits_at(simulated_.unknown_outputs, width, at);
                if (kept.rows.size() == first || kept.rows.back().expected.care != care) {
                    Row& part = kept.rows.emplace_back(row);
                    part.expected = {row.expected.value & care, care};
                    part.repeat = 0;
                }
                ++kept.rows.back().repeat;
            }
        }
        return kept;
    }

private:
    /// Leaves the bits that are to go unchecked as the unknown outputs of `simulated_`.
    void predict() {
        of_simulators_.predict(block_, simulated_);
        if (!of_hardware_) return;
        of_hardware_->predict(block_, real_);
        std::ranges::transform(simulated_.unknown_outputs, real_.unknown_outputs, simulated_.unknown_outputs.begin(),
                               [](std::uint64_t simulated, std::uint64_t real) { return simulated & ~real; });
    }

    const Design& design_;
    Netlist netlist_;
    Predictor of_simulators_;
    std::optional<Predictor> of_hardware_;
    Block block_;
    Prediction simulated_;
    Prediction real_;
};

}  // namespace

std::optional<std::vector<Test>> portable_tests(const Report& report) {
    const Interface& interface = report.interface;
    const bool always_ticks = interface.clocks.size() == 1 && interface.rests().empty();
    if (!report.design || always_ticks || report.design->netlist.aig.latches().empty()) return std::nullopt;
    PortableBits bits(*report.design);
    std::vector<Test> tests;
    tests.reserve(report.tests.size());
    for (const Test& test : report.tests) tests.push_back(bits.keep(test));
    return tests;
}

}  // namespace hilt
