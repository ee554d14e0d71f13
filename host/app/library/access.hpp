#pragma once

// The public classes live in hilt::v1, so that they can share names with hilt's own. Here `Test` is the public one and
// `hilt::Test` the internal one. Include <hilt/v1/...> only: <hilt/hilt.hpp> would make those names ambiguous.

#include <exception>
#include <string>
#include <string_view>
#include <utility>

#include <hilt/v1/value.hpp>

#include "hil/core/error.hpp"
#include "hil/core/interface.hpp"

namespace hilt::v1 {

struct Value::State {
    hilt::Port port;
    Masked bits;
};

/// The way into the public classes.
struct detail::Access {
    template <typename Public>
    static auto& state(const Public& object) {
        return *object.state_;
    }
    template <typename Public, typename... Parts>
    static Public make(Parts&&... parts) {
        return Public(std::make_shared<typename Public::State>(std::forward<Parts>(parts)...));
    }
    /// Calls `use` with a public object that borrows its state.
    template <typename Public, typename Use, typename... Parts>
    static void lend(Use& use, Parts&&... parts) {
        typename Public::State state{std::forward<Parts>(parts)...};
        Public object(&state);
        use(object);
    }
    /// The bits that a literal gives a port.
    static Masked resolve(const Literal& literal, const hilt::Port& port);
};
using detail::Access;

/// The error for a call that cannot be right.
inline Error misuse(std::string message, std::string hint) {
    return Error(input_error("misuse"_name, {}, std::move(message), std::move(hint)).what());
}

/// Calls into hilt, and turns whatever that throws into the public Error.
template <typename Work>
decltype(auto) guarded(const Work& work) {
    try {
        return work();
    } catch (const Error&) {
        throw;
    } catch (const hilt::Error& error) {
        throw Error(error.what());
    } catch (const std::exception& error) {
        throw Error(tool_error("internal"_name, std::string("unexpected failure: ") + error.what(),
                               "run 'hilt doctor'; if that finds nothing, report this as a bug in hilt")
                        .what());
    }
}

/// A port's part of all inputs or all outputs.
inline Value value_of(const hilt::Port& port, const Masked& all) {
    return Access::make<Value>(port, all.slice(port.offset, port.width));
}

/// Adds a port's expected value to those of all outputs. Throws if that contradicts what they hold.
void add_expected(Masked& all, const hilt::Port& port, const Literal& value);

/// `text` with the first `from` replaced, for messages that were worded for vector files.
std::string reworded(std::string text, std::string_view from, std::string_view to);

}  // namespace hilt::v1
