#pragma once

// intrepyd's diagram files, version 3, and the results that its `mcdc` command prints.

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "hil/core/files.hpp"
#include "host/frontend/circuit/circuit.hpp"
#include "host/model/design/emitted.hpp"

namespace hilt {
struct Report;
}

namespace hilt::circuit {

/// A diagram's `testgen` section. Its decisions are the circuit's.
struct Testgen {
    std::optional<std::uint64_t> depth;  ///< The longest test, in steps after the first.
    std::optional<double> timeout;       ///< In seconds for each condition.
};

/// What a block became.
struct BlockNets {
    std::string name;
    std::vector<std::optional<NetId>> outputs;  ///< That of a `?` constant with no type has no one net.
};

struct Loaded {
    Circuit circuit;
    Testgen testgen;
    Emitted emitted;
    std::map<std::int64_t, BlockNets> blocks;  ///< By id.
    std::map<std::int64_t, NetId> inputs;      ///< The input blocks at the top level.
};

/// Whether the name is that of a diagram.
bool is_diagram_file(const fs::path& path);

/// Throws an input error that names the block at fault and its place. If there are `decisions`, those blocks take the
/// place of the diagram's own.
Loaded load(const fs::path& path, std::span<const std::int64_t> decisions = {});

/// Throws an input error if tests could show nothing of the diagram. Generated tests need a decision, an assertion or
/// a target to aim at; for others an output is enough.
void require_something_to_test(const Loaded& loaded, bool are_tests_generated);

/// The report of a run on `loaded.emitted`, as one line with its line end.
std::string to_intrepyd_json(const Loaded& loaded, const Report& report);

}  // namespace hilt::circuit
