#pragma once

#include "host/frontend/synthesis/wiring.hpp"
#include "host/model/design/design.hpp"

namespace hilt {

/// A copy of a design as Yosys reads it, without the first values that only a type implies.
struct Synthesised {
    /// It needs the design's table and sources alone. Throws an input error for what cannot be synthesised.
    Synthesised(const Design& design, Variant variant)
        : Synthesised(design, variant, variant == Variant::instrumented) {}
    /// `deviates` is as in Amendments. Only proofs need it, and they are about the instrumented copy.
    Synthesised(const Design& design, Variant variant, bool deviates);
    Synthesised(const Synthesised&) = delete;
    Synthesised& operator=(const Synthesised&) = delete;

    SourceSet sources;
    Amendments amendments;
    Cells cells;
    Wiring wiring;  ///< It refers to the sources and the cells.
};

}  // namespace hilt
