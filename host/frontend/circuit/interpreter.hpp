#pragma once

// Runs a circuit directly. It is the check on the emitter, so the two share nothing but the circuit.

#include <cstdint>
#include <memory>
#include <vector>

#include "host/frontend/circuit/circuit.hpp"
#include "host/model/vectors/oracle.hpp"

namespace hilt::circuit {

class Interpreter {
public:
    /// The circuit must outlive it.
    explicit Interpreter(const Circuit& circuit);

    /// Takes a step, and returns the bits of every net in it. `inputs` are packed as a design's are: the reset first
    /// if the circuit has state, and then its own inputs. The step after one with the reset is the circuit's step 0.
    const std::vector<std::uint64_t>& step(const Bits& inputs);

private:
    [[nodiscard]] std::uint64_t compute(const Net& net) const;

    const Circuit& circuit_;
    std::vector<NetId> latches_;
    std::vector<std::uint64_t> values_;
    std::vector<std::uint64_t> stored_;
    bool at_start_ = true;
};

/// The number that the bits of a net stand for, in decimal.
std::string decimal(std::uint64_t bits, Type type);

/// The circuit as a behaviour model.
std::unique_ptr<Oracle> make_oracle(std::shared_ptr<const Circuit> circuit, const Interface& interface);

}  // namespace hilt::circuit
