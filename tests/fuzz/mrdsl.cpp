// mrDSL is read and checked, and each feature is evaluated.

#include "hil/core/encoding.hpp"
#include "host/generate/relations/evaluate.hpp"
#include "tests/fuzz/fuzz.hpp"
#include "tests/fuzz/test_metamodel.hpp"

namespace hilt::fuzz {

void mrdsl(const std::string& bytes) {
    using namespace relations;
    static const TestMetamodel classes;
    Program program = read_program(as_text(bytes).value_or(""), "r.mrdsl");
    check_program(program, classes.metamodel);

    const Value one(Integer(1));
    const Value steps(Shape::list, {Value(Shape::object, {Value(Integer(200)), one, Value(Integer(-3))}),
                                    Value(Shape::object, {one, Value(Integer(0)), Value()})});
    for (const Feature& feature : program.features) {
        Frame frame{Value(Shape::object, {steps})};
        to_text(evaluate(*feature.definition, frame), feature.definition->type);
        require(frame.size() == 1, "evaluating leaves the frame as it was");
    }
}

}  // namespace hilt::fuzz
