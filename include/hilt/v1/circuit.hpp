#pragma once

#include <concepts>
#include <cstdint>
#include <map>
#include <memory>
#include <source_location>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <hilt/v1/design.hpp>
#include <hilt/v1/error.hpp>

namespace hilt::v1 {

enum class NetType : std::uint8_t { boolean, int8, int16, int32, int64, uint8, uint16, uint32, uint64 };

/// A value in a circuit. Each operator adds a gate to that circuit, and throws unless its operands have one type.
class Net {
public:
    /// `true`, `false`, or a number that takes the type of whatever uses it.
    template <std::integral Number>
        requires(sizeof(Number) <= sizeof(std::uint64_t))
    Net(Number number)
        : Net(static_cast<std::uint64_t>(+number), std::is_signed_v<Number>, std::same_as<Number, bool>) {}

    /// Names the net, for the Verilog and for reports, and returns it.
    // NOLINTNEXTLINE(modernize-use-nodiscard)
    Net named(const std::string& name, std::source_location where = std::source_location::current()) const;
    /// Its low bits, or its bits extended by its own sign.
    [[nodiscard]] Net cast(NetType type) const;

private:
    friend detail::Access;
    struct State;
    Net(std::uint64_t bits, bool is_signed, bool is_boolean);
    explicit Net(std::shared_ptr<const State> state) : state_(std::move(state)) {}
    std::shared_ptr<const State> state_;
};

/// On booleans.
Net operator!(const Net& a);
Net operator&&(const Net& a, const Net& b);
Net operator||(const Net& a, const Net& b);
Net operator^(const Net& a, const Net& b);
Net iff(const Net& a, const Net& b);
Net implies(const Net& a, const Net& b);

/// On any type. `ite` is `condition ? a : b`.
Net ite(const Net& condition, const Net& a, const Net& b);
Net operator==(const Net& a, const Net& b);
Net operator!=(const Net& a, const Net& b);

/// On integers. Results wrap around, and a remainder has the sign of the divisor.
Net operator<(const Net& a, const Net& b);
Net operator<=(const Net& a, const Net& b);
Net operator>(const Net& a, const Net& b);
Net operator>=(const Net& a, const Net& b);
Net operator-(const Net& a);
Net operator+(const Net& a, const Net& b);
Net operator-(const Net& a, const Net& b);
Net operator*(const Net& a, const Net& b);
Net operator/(const Net& a, const Net& b);
Net operator%(const Net& a, const Net& b);

/// A circuit that is being built. Copies share it. Errors and reports give the place of each call.
class Circuit {
public:
    using Where = std::source_location;

    explicit Circuit(std::string name);

    Net input(const std::string& name, NetType type = NetType::boolean, Where where = Where::current());
    /// `value` as a net of this type.
    Net constant(NetType type, const Net& value, Where where = Where::current());
    /// It is `init` in step 0, and then what its next value was in the step before.
    Net latch(const std::string& name, NetType type, const Net& init, Where where = Where::current());
    /// Each latch needs one call of this.
    void set_next(const Net& latch, const Net& next, Where where = Where::current());
    void output(const std::string& name, const Net& net, Where where = Where::current());

    /// A net that must be true in every step.
    void assertion(const std::string& name, const Net& net, Where where = Where::current());
    /// A net that some test should make true.
    void target(const std::string& name, const Net& net, Where where = Where::current());
    /// A net that generated tests keep true.
    void assumption(const std::string& name, const Net& net, Where where = Where::current());
    /// A decision for MC/DC. Its conditions are the given nets, and the inputs, latches and comparisons that are
    /// behind it in other ways. Without any, each boolean output and latch input that a gate drives is one.
    void decision(const std::string& name, const Net& net, const std::vector<Net>& conditions = {},
                  Where where = Where::current());

    /// Adds a copy of another circuit, with a net for each of its inputs. Returns its outputs.
    std::map<std::string, Net> instance(const std::string& name, const Circuit& inner,
                                        const std::map<std::string, Net>& inputs, Where where = Where::current());

    /// One Verilog-2005 module.
    [[nodiscard]] std::string verilog() const;
    /// The circuit as it is now, with its interpreter as the model. `words` are options, as for any design.
    [[nodiscard]] Design design(const std::vector<std::string>& words = {}) const;

private:
    friend detail::Access;
    struct State;
    std::shared_ptr<State> state_;
};

}  // namespace hilt::v1
