#pragma once

#include <optional>
#include <span>

#include "host/engine/graph/words.hpp"
#include "host/frontend/synthesis/yosys.hpp"

namespace hilt {

/// Where a cell's logic is built. Any input of the graph that stands for no net is an unknown bit.
class CellBuilder {
public:
    /// The literal that stands for a net, whether or not its driver has been built.
    Lit net(Net id);
    Word nets(std::span<const Net> ids);
    Word unknown(std::size_t width);

    Aig aig;
    std::vector<Net> net_of_input;  ///< By input of the graph: its net, or `unknown_net`.

private:
    std::vector<Lit> stand_ins_;
};

/// The output `Y` of a combinational cell, with x wherever Verilog gives x. Nothing for any other kind of cell.
std::optional<Word> build_operator(CellBuilder& builder, const Cell& cell);

}  // namespace hilt
