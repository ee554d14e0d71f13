#pragma once

// Rails for tests whose inputs are all known. They know exactly what the netlist's own rails know, but a register that
// the first step defines needs none, and any other simply starts unknown.

#include <optional>
#include <span>
#include <vector>

#include "hil/core/interface.hpp"
#include "host/engine/graph/rails.hpp"
#include "host/engine/graph/split_copier.hpp"
#include "host/model/design/netlist.hpp"

namespace hilt {

class PlainRails {
public:
    /// For tests whose first step asserts `resets`. The netlist must outlive it.
    PlainRails(const Netlist& netlist, std::span<const Reset> resets, std::span<const Lit> roots);
    PlainRails(const PlainRails&) = delete;
    PlainRails& operator=(const PlainRails&) = delete;

    [[nodiscard]] Aig& aig() { return aig_; }
    /// As in Rails, for a root.
    Lit surely(Lit root) { return rails_->surely(copy_(root)); }
    /// The same for a latch, once the first step is past. It is `unset` if no root depends on it.
    [[nodiscard]] Lit held(Lit latch) const;

private:
    const Netlist& netlist_;
    std::vector<bool> is_needed_;
    Aig aig_;
    SplitCopier copy_;
    std::optional<Rails> rails_;
};

}  // namespace hilt
