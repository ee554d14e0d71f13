#include "host/oracle/model.hpp"

#include <utility>
#include <variant>

#include "host/oracle/model_build.hpp"
#include "host/oracle/model_errors.hpp"
#include "host/oracle/model_process.hpp"

namespace hilt {
namespace {

class ModelOracle final : public Oracle {
public:
    ModelOracle(ModelOptions options, Interface interface)
        : options_(std::move(options)),
          interface_(std::move(interface)),
          program_(build_model(options_.file, interface_)) {}

    MaskedTrace expect(const Test& test) override {
        // The process is kept only if the test ends well: otherwise it is dead, or in the middle of a test.
        std::unique_ptr<ModelProcess> process = std::move(process_);
        if (!process) process = std::make_unique<ModelProcess>(program_, interface_, options_.timeout);
        std::variant<MaskedTrace, ModelFailure> result = process->run(test);
        if (const auto* failure = std::get_if<ModelFailure>(&result)) {
            throw model_run_error(options_.file, test.name, *failure, options_.timeout);
        }
        process_ = std::move(process);
        return std::get<MaskedTrace>(std::move(result));
    }

private:
    ModelOptions options_;
    Interface interface_;
    ModelProgram program_;
    std::unique_ptr<ModelProcess> process_;
};

}  // namespace

std::unique_ptr<Oracle> load_model(const ModelOptions& options, const Interface& interface) {
    return std::make_unique<ModelOracle>(options, interface);
}

}  // namespace hilt
