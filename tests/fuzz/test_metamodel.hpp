#pragma once

#include "host/generate/relations/program.hpp"

namespace hilt::relations {

/// The classes of a design with the inputs `value` and `decode` and the output `result`, without reading one.
struct TestMetamodel {
    Property value{"value", {.kind = Type::Kind::integer, .width = 8}, true};
    Property decode{"decode", {.kind = Type::Kind::bit, .width = 1}, true};
    Property result{"result", {.kind = Type::Kind::integer, .width = 8, .is_signed = true}};
    Class step{"Step", {value, decode}};
    Class answered_step{"Step", {value, decode, result}};
    Class test{"Test", {{"steps", Type::list_of(Type::object(step)), true}}};
    Class response{"Test", {{"steps", Type::list_of(Type::object(answered_step))}}};
    Metamodel metamodel{{&test}, &response, true};
};

}  // namespace hilt::relations
