#pragma once

// The types of mrDSL, and the classes that features navigate.

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace hilt::relations {

struct Class;

struct Type {
    /// A `bit` is a port of one bit, and serves as a Boolean and as an Int.
    enum class Kind : std::uint8_t { boolean, bit, integer, real, string, object, list, set, bag };

    Kind kind = Kind::boolean;
    const Class* of = nullptr;             ///< For an object.
    std::shared_ptr<const Type> item;      ///< For a collection.
    std::size_t width = 0;                 ///< For a port's value, else 0.
    bool is_signed = false;                ///< The same.
    std::span<const std::string> symbols;  ///< For a string that is one of a known few.
    bool is_name = false;                  ///< Whether those are names of states, and no alphabet.

    static Type collection(Kind kind, const Type& item) { return {kind, nullptr, std::make_shared<Type>(item)}; }
    static Type list_of(const Type& item) { return collection(Kind::list, item); }
    static Type object(const Class& of) { return {Kind::object, &of}; }

    [[nodiscard]] bool is_truth() const { return kind == Kind::boolean || kind == Kind::bit; }
    [[nodiscard]] bool is_integer() const { return kind == Kind::integer || kind == Kind::bit; }
    [[nodiscard]] bool is_number() const { return is_integer() || kind == Kind::real; }
    [[nodiscard]] bool is_collection() const { return item != nullptr; }
};

/// As "a List of Int".
std::string to_text(const Type& type);

struct Property {
    std::string name;
    Type type;
    bool can_change = false;  ///< Whether a follow-up may differ from its source in it.
};

struct Class {
    std::string name;
    std::vector<Property> properties;
    /// Whether its objects are a fixed few, which their first property tells apart. Others come and go.
    bool is_fixed = false;
};

/// What the relations on one design can speak of.
struct Metamodel {
    /// The classes that variables have. Running the design takes one object of each, in this order.
    std::vector<const Class*> inputs;
    const Class* response = nullptr;  ///< What that gives.
    /// Whether the response lists steps with ports. Otherwise it has one property, which plain output features read.
    bool has_steps = false;
};

}  // namespace hilt::relations
