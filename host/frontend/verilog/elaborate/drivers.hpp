#pragma once

// Everything that gives a value to a net, and which nets may be left floating.

#include <cstdint>
#include <vector>

#include "host/frontend/verilog/elaborate/members.hpp"
#include "host/frontend/verilog/elaborate/uses.hpp"

namespace hilt {

struct Driver {
    /// A copy is any other way for a value to get into a signal: through an input port, or in procedural code.
    enum class Kind : std::uint8_t { assignment, gate, port, copy };

    Kind kind = Kind::assignment;
    const ast::Symbol* member = nullptr;  ///< The assignment, net, gate or instance.
    Signals signals;                      ///< Those that it drives.
    const ast::Expression* target = nullptr;
    const ast::Expression* value = nullptr;
    const ast::PortSymbol* port = nullptr;
};

class Drivers {
public:
    explicit Drivers(const Elaboration& design);

    /// Whether it is, or is tied to, an `inout`, or may be given a z by a continuous driver. Instances share their
    /// text, so what holds of a signal in one is taken to hold in all.
    [[nodiscard]] bool is_tristate(const ast::Symbol& signal) const { return tristates_.contains(signal.location); }
    /// Whether reading it may give z. The outside always drives an `inout`.
    [[nodiscard]] bool floats(const ast::Symbol& signal) const;
    void make_tristate(const ast::Symbol& signal) { tristates_.insert(signal.location); }
    void drive_from_outside(const ast::Symbol& signal) { driven_outside_.insert(signal.location); }
    /// Follows tri-state nets and z through the design.
    void spread();
    [[nodiscard]] bool is_copied(const ast::Symbol& signal) const { return copies_.contains(signal.location); }

    std::vector<Driver> all;

private:
    void add(const ast::Symbol& symbol);
    void add_ports(const ast::InstanceSymbol& instance);
    [[nodiscard]] bool gives_z(const Driver& driver) const;

    const Elaboration& design_;
    std::set<slang::SourceLocation> tristates_;
    std::set<slang::SourceLocation> driven_outside_;
    std::set<slang::SourceLocation> copies_;  ///< Those that get a z by a copy.
};

}  // namespace hilt
